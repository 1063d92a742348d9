"""The questions that wait for the operator, one at a time. Only a saved choice is ever an answer."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from PySide6.QtCore import QTimer, Signal

from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.verdicts.verdict import ChoiceVerdict, Ruling, Verdict
from runbox_desktop.services.projects.open_request import Question, Reply
from runbox_desktop.services.verdicts.inbox import Queued
from runbox_desktop.ui.activities.activity import Activity, Meaning
from runbox_desktop.ui.activities.current import Activities
from runbox_desktop.ui.activities.picking import Picking
from runbox_desktop.ui.state.notices import Notice
from runbox_desktop.ui.state.question_socket import CLOSED, TIMED_OUT, Caller, QuestionServer
from runbox_desktop.ui.state.session import Session
from runbox_desktop.ui.state.slots import Slots

_BEAT_MS = 100
RETRY_MS = 2000
_FIND_SECONDS = 10


@dataclass(eq=False)
class Asked:
    question: Question
    reply: Callable[[Reply], object]
    since: float = field(default_factory=time.monotonic)
    announced: bool = False
    queued: Queued | None = None
    """It is from the inbox, where its asker reads the answer from the verdicts."""

    @property
    def seconds_left(self) -> float | None:
        timeout = self.question.timeout
        return None if timeout is None else timeout - (time.monotonic() - self.since)


class QuestionQueue(Activity):
    """This is the current activity while the open question's pair is on screen.

    The question stays open while the person looks at other runs. One about more than two runs is answered by a pick.
    """

    changed = Signal()
    arrived = Signal()
    ticked = Signal()

    def __init__(self, session: Session, slots: Slots, activities: Activities, picking: Picking) -> None:
        super().__init__(slots)
        self.current: Asked | None = None
        self.takes_calls = True
        self.typed: Callable[[], str | None] = lambda: None
        """The reason so far, which goes to the asker even when no answer does."""
        self._session, self._activities, self._picking = session, activities, picking
        self._waiting: list[Asked] = []
        self._server = QuestionServer(self)
        self._beat = QTimer(self, interval=_BEAT_MS)
        self._beat.timeout.connect(self._attend)
        self._retry = QTimer(self, singleShot=True, interval=RETRY_MS)
        self._retry.timeout.connect(self.listen)
        self._server.called.connect(self._on_called)
        for signal in (session.opened, session.retried):
            signal.connect(self.listen)
        session.leaving.connect(self._on_leaving)
        for signal in (slots.changed, picking.changed, self.changed):
            signal.connect(self._follow_screen)
        activities.count_as_busy(lambda: self.current is not None)

    @property
    def on_screen(self) -> bool:
        """The bay holds the very pair that is asked about."""
        if self.current and (queued := self.current.queued) and queued.is_knockout:
            return (pick := self._picking.current) is not None and pick.start.asked == queued.id
        return self._activities.current is self

    def meaning(self, a: Item, b: Item) -> Meaning:
        asked = self.current
        assert asked
        plain = super().meaning(a, b)
        queued = asked.queued.id if asked.queued else None

        def then(choice: Verdict) -> None:
            assert isinstance(choice, ChoiceVerdict)
            self._answer(asked, choice)
            plain.then(choice)

        return Meaning(plain.occasion._replace(question=asked.question.text, asked=queued), then)

    def _follow_screen(self) -> None:
        """Begin this activity when the question's pair comes on screen, and end it when either of them goes."""
        asked, activities = self.current, self._activities
        self._picking.question = None
        if asked is None:
            activities.end(self)
        elif asked.queued and asked.queued.is_knockout:
            activities.end(self)
            if self.on_screen:
                self._picking.question = asked.question.text
        elif not self.holds(asked.question):
            activities.end(self)
        elif activities.current in (activities.browsing, activities.blind):
            activities.begin(self)

    def holds(self, question: Question) -> bool:
        loaded = {(run.origin, run.digest) for run in self._slots.unmasked if run}
        return not self._slots.wall and loaded == {question.a.identity, question.b.identity}

    def listen(self) -> None:
        if self.takes_calls and self._session.project:
            self._server.listen(self._session.project)
        # Another window of this project may be taking the questions, and may close.
        if self.takes_calls and self._session.project and not self._server.listening:
            self._retry.start()

    def put(self, question: Question, reply: Callable[[Reply], object]) -> Asked:
        self._waiting.append(Asked(question, reply))
        self._beat.start()
        return self._waiting[-1]

    def take_up(self, queued: Queued) -> None:
        """The person asked for it, so it comes up at once. Any other question waits behind it."""
        if self.current and self.current.queued:
            self.put_off()
        a, b = queued.runs[:2]
        question = Question(a=a, b=b, text=queued.text, blind=queued.blind, by_hand=queued.by_hand)
        self.current = Asked(question, lambda _: None, queued=queued)
        self._waiting.insert(0, self.current)
        self._beat.start()
        self._slots.taken_over.emit()
        self.show_pair()
        self.changed.emit()

    def put_off(self) -> None:
        if asked := self.current:
            self._end(asked, None)
            self._hide_runs_of(asked)

    def rule(self, asked: Asked, ruling: Ruling, note: str, saved: Callable[[], object]) -> None:
        """End a question of the inbox without a choice."""

        def done(_: Verdict) -> None:
            saved()
            self._end(asked, None)
            self._hide_runs_of(asked)

        if queued := asked.queued:
            self._session.judging.give(lambda judge: judge.add(**queued.reply(ruling, note)), done)

    def _hide_runs_of(self, asked: Asked) -> None:
        if asked.queued and asked.queued.is_knockout:
            self._picking.leave()
        elif self._slots.blind:
            self._slots.unblind(forget=True)

    def show_pair(self) -> None:
        verdicts = self._session.verdicts
        if self.current and (queued := self.current.queued) and queued.is_knockout:
            if pick := queued.knockout_in(verdicts):
                self._picking.resume(pick.start.id)
            elif runs := queued.runs_in(self._session.catalog, verdicts):
                self._picking.start(runs, queued.blind, queued.id)
        elif self.current and (pair := self._find(self.current.question)):
            # This ends a pick or a guided tuning that was begun while the question was open.
            self._activities.end(self._activities.current)
            self._slots.offer(*pair, blind=self.current.question.blind)

    def _answer(self, asked: Asked, choice: ChoiceVerdict) -> None:
        winner = choice.winner
        by_hand = bool(choice.by_hand)
        if winner is None:
            self._end(asked, Reply(answer="tie", note=choice.note, by_hand=by_hand))
        else:
            key = self._session.verdicts.key_of(winner)
            first = winner.identity == asked.question.a.identity
            self._end(asked, Reply(answer="a" if first else "b", winner=key, note=choice.note, by_hand=by_hand))

    def decline(self) -> None:
        if self.current:
            self._end(self.current, Reply(reason="The question was declined."))

    def _on_called(self, caller: Caller) -> None:
        def take(question: Question) -> None:
            asked = self.put(question, caller.reply)
            caller.hung_up.connect(lambda: self._end(asked, None, "The question was withdrawn."))

        caller.asked.connect(take)

    def _on_leaving(self) -> None:
        self._retry.stop()
        self._server.close()
        for asked in list(self._waiting):
            self._end(asked, CLOSED)

    def _find(self, question: Question) -> tuple[Item, Item] | None:
        a, b = (self._session.listed(run) for run in (question.a, question.b))
        return (a, b) if a and b and (a.digest, b.digest) == (question.a.digest, question.b.digest) else None

    def _attend(self) -> None:
        self._end_those_that_are_over()
        self.ticked.emit()
        if self._waiting and self.current is None:
            self._try_to_show(self._waiting[0])

    def _end_those_that_are_over(self) -> None:
        for asked in list(self._waiting):
            if (left := asked.seconds_left) is not None and left < 0 and not self._session.saving:
                self._end(asked, TIMED_OUT, "The question timed out.")
            elif asked.queued and (ending := asked.queued.ending_in(self._session.verdicts)):
                ruled_on = asked is self.current and self.on_screen and ending.kind == "reply"
                self._end(asked, None)
                if ruled_on:
                    self._hide_runs_of(asked)

    def _try_to_show(self, asked: Asked) -> None:
        # Playing holds a question back only if it would take the pair away.
        stays = self.holds(asked.question) and not asked.question.blind and self._slots.watching
        if not self._find(asked.question):
            if self._session.is_scanned and time.monotonic() - asked.since > _FIND_SECONDS:
                self._end(
                    asked,
                    Reply(
                        reason="The window does not list those runs: they have changed, or it has other output open."
                    ),
                )
        elif self._activities.busy or (self._slots.watching and not stays):
            if not asked.announced:
                asked.announced = True
                self._session.notices.tell(
                    Notice(
                        "A question is waiting. It comes up when you stop playing and end your note.",
                        topic="question",
                        stays=True,
                        anonymous=True,
                    )
                )
                self.arrived.emit()
        else:
            self._session.notices.tell(Notice("", topic="question"))
            self.current = asked
            if stays:
                self._slots.filled_unasked.emit()
            else:
                self.show_pair()
            self.changed.emit()
            self.arrived.emit()

    def _end(self, asked: Asked, reply: Reply | None, notice: str = "") -> None:
        if asked not in self._waiting:
            return
        self._waiting.remove(asked)
        if not self._waiting:
            self._beat.stop()
        if asked.announced:
            self._session.notices.tell(Notice("", topic="question"))
        if asked is self.current:
            self.current = None
            if reply:
                reply = reply.model_copy(update={"note": reply.note or self.typed()})
            if notice:
                self._session.notices.tell(Notice(notice, topic="question", anonymous=True))
            self.changed.emit()
        if reply:
            asked.reply(reply)
