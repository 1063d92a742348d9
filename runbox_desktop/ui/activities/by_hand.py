"""The real game, linked to the window. It follows the pair, and its choices go to the current activity."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.verdicts.verdict import Answer
from runbox_desktop.games.harness import Harness
from runbox_desktop.games.live_game import Ended
from runbox_desktop.games.protocol import Button
from runbox_desktop.games.running_game import Watch
from runbox_desktop.games.takes import Take
from runbox_desktop.services.by_hand.pairs import Pair, take_of
from runbox_desktop.services.by_hand.session import HandSession, Listener
from runbox_desktop.services.by_hand.status import HandStatus
from runbox_desktop.ui.activities.current import Activities, ByHandChoice, Reason
from runbox_desktop.ui.activities.question_queue import Asked, QuestionQueue
from runbox_desktop.ui.jobs import Job, Jobs
from runbox_desktop.ui.state.notices import Notice
from runbox_desktop.ui.state.record_queue import RecordQueue
from runbox_desktop.ui.state.session import Session
from runbox_desktop.ui.state.slots import Slots

_TOPIC = "by hand"


class LinkedGame(QObject):
    changed = Signal()

    def __init__(
        self, session: Session, slots: Slots, activities: Activities, questions: QuestionQueue, recording: RecordQueue
    ) -> None:
        super().__init__(slots)
        self.jobs = Jobs("by hand", 1, self)
        self.hand: HandSession | None = None
        """There is one while a game is linked."""
        self.status = HandStatus()
        self.reason: Callable[[], Reason | None] = lambda: None
        """What the person has typed about the open question."""
        self._session, self._slots, self._activities = session, slots, activities
        self._questions, self._recording = questions, recording
        self._job: Job | None = None
        self._pair: Pair | None = None
        self._judged: Pair | None = None
        self._loaded: object = None
        """What the slots held when the game last followed them."""
        self._has_started = False
        self._side_asked_for: int | None = None
        self._offered_for: Asked | None = None
        slots.changed.connect(self._follow_slots)
        slots.replaced.connect(self._forget_blind_pair)
        slots.filled_unasked.connect(self._pause_clips)
        session.leaving.connect(self.stop)
        for signal in (questions.changed, activities.changed, slots.changed):
            signal.connect(self._follow_question)

    def harness_of(self, run: Item | None) -> Harness | None:
        """The harness of this run's game, if runbox.toml says how it is played."""
        if not isinstance(run, Run):
            return None
        try:
            harness = self._recording.harness(run.game)
        except Refusal:
            return None
        return harness if harness.command("play") else None

    @property
    def can_play_pair(self) -> bool:
        a, b = self._slots.unmasked
        return a is not None and self.harness_of(b) is not None

    @property
    def is_being_judged(self) -> bool:
        """A pair is in the game, and the person has yet to choose."""
        return self._pair is not None and self._pair is not self._judged

    def play_pair(self, side: int = 0) -> None:
        """Links the game, with this side of the loaded pair in hand."""
        if harness := self.harness_of(self._slots.unmasked[side]):
            self._once_linked(harness, partial(self._put_slots_in_hand, side))

    def play(self, harness: Harness, take: Take) -> None:
        """Links the game, with these values in hand."""

        def put_in_hand() -> None:
            self._loaded = self._slots_now()
            self.tune(harness, take)

        self._once_linked(harness, put_in_hand)

    def tune(self, harness: Harness, take: Take) -> None:
        if self.hand is None or self.hand.harness.name != harness.name:
            return
        if self.hand.harness.game != harness.game:
            # The linked game does not know a parameter that has been added since.
            self.play(harness, take)
            return
        self._has_started = True
        self.hand.tune(take)

    def press(self, button: Button) -> None:
        if self.hand:
            self.hand.press(button)

    def stop(self) -> None:
        if self._job:
            self._job.cancel()
        self.hand = self._job = self._pair = self._loaded = None
        self.status = HandStatus()
        self.changed.emit()

    def _once_linked(self, harness: Harness, then: Callable[[], object]) -> None:
        def link() -> None:
            if self.hand is None or (self.hand.harness.name, self.hand.harness.game) != (harness.name, harness.game):
                self._link(harness)
            then()

        def agreed_to_play() -> None:
            # Replays decide what can be set on the running game.
            if harness.command("record"):
                self._recording.once_agreed(harness, "record", link)
            else:
                link()

        self._recording.once_agreed(harness, "play", agreed_to_play)

    def _link(self, harness: Harness) -> None:
        self.stop()

        def on_gui_thread(handle: Callable[..., object]) -> Callable[..., None]:
            def if_still_linked(*arguments: object) -> None:
                if self.hand is hand:
                    handle(*arguments)

            return partial(self.jobs.post, if_still_linked)

        listener = Listener(
            on_gui_thread(self._on_chosen), on_gui_thread(self._on_pair_refused), on_gui_thread(self._on_status)
        )
        self.hand = hand = HandSession(harness, listener)
        self._has_started = False
        self._job = self.jobs.start(lambda job: hand.run(Watch(job.check_cancelled)), self._on_ended, self._on_failed)
        self._tell("")
        self.changed.emit()

    def _slots_now(self) -> tuple[list[object], bool]:
        return [run and (run.key, run.digest) for run in self._slots.unmasked], self._slots.blind

    def _forget_blind_pair(self) -> None:
        """A blind pair that is offered again has been shuffled again, even if it has come out the same."""
        if self._slots.blind:
            self._loaded = None

    def _follow_slots(self) -> None:
        runs, blind = self._slots_now()
        if self.hand is None or self._loaded == (runs, blind):
            return
        if self._pair and self._loaded == (runs, True):
            self._loaded = runs, blind
            self._pair = self._judged = replace(self._pair, blind=False)
            self.hand.reveal(self._pair)
        else:
            self._put_slots_in_hand(None)

    def _put_slots_in_hand(self, side: int | None) -> None:
        """With no `side`, the person did not ask for this, so a run that is alone leaves the game as it is."""
        assert self.hand
        a, b = self._slots.unmasked
        self._loaded = self._slots_now()
        self._pair = None
        self.hand.drop_pair()
        if a and b and a.game == self.hand.harness.name:
            try:
                self._pair = Pair.of(self.hand.harness, a, b, blind=self._slots.blind)
            except Refusal as refusal:
                self._go_on_without_pair(refusal, side)
                return
            self._side_asked_for = side
            self._pause_clips()
            self._tell("")
            self.hand.compare(self._pair, side or 0)
        elif side is not None:
            self._play_alone(side)

    def _pause_clips(self) -> None:
        """Clips that loop would take the processor from the game, and their sound would mix with its own."""
        if self._pair:
            self._slots.player.pause()

    def _on_pair_refused(self, pair: Pair, refusal: Refusal) -> None:
        if pair is self._pair:
            self._pair = None
            self._go_on_without_pair(refusal, self._side_asked_for)

    def _go_on_without_pair(self, refusal: Refusal, side: int | None) -> None:
        self._tell(str(refusal), error=True)
        if side is not None or not self._has_started:
            self._play_alone(side or 0)

    def _play_alone(self, side: int) -> None:
        """A side of a blind pair is never played alone."""
        assert self.hand
        if run := self._slots.pair[side]:
            try:
                self.tune(self.hand.harness, take_of(self.hand.harness, run))
            except Refusal as refusal:
                self._tell(str(refusal), error=True)
        if not self._has_started:
            self.stop()

    def _follow_question(self) -> None:
        """A question that asks to be answered by hand starts the game when its runs come up."""
        asked = self._questions.current
        if asked is None or asked is self._offered_for or not asked.question.by_hand:
            return
        if self._questions.on_screen and self.can_play_pair:
            self._offered_for = asked
            if self.hand is None or self._pair is None:
                self.play_pair()

    def _on_chosen(self, pair: Pair, answer: Answer) -> None:
        hand = self.hand
        assert hand
        if pair is self._pair:
            self._judged = pair
            self._activities.choose(answer, self.reason(), ByHandChoice(hand.saved, hand.not_saved))
        else:
            hand.not_saved()

    def _on_status(self, status: HandStatus) -> None:
        self._has_started = self._has_started or bool(status.in_hand)
        self.status = status
        self.changed.emit()

    def _on_ended(self, ended: Ended) -> None:
        self.stop()
        self._tell(ended.sentence, error=ended.is_fault)

    def _on_failed(self, refusal: Refusal) -> None:
        self._on_ended(Ended(str(refusal), is_fault=True))

    def _tell(self, text: str, *, error: bool = False) -> None:
        self._session.notices.tell(Notice(text, error=error, topic=_TOPIC, anonymous=True))
