"""Leading the operator through a pick. All that is known of it is in the verdicts, so it can be left at any time."""

from PySide6.QtCore import Signal

from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.tuning.pick import Pick
from runbox_desktop.services.verdicts.judging import Occasion
from runbox_desktop.ui.activities.activity import Activity, Meaning
from runbox_desktop.ui.activities.current import Activities
from runbox_desktop.ui.state.notices import Notice
from runbox_desktop.ui.state.session import Session
from runbox_desktop.ui.state.slots import Slots


class Picking(Activity):
    changed = Signal()
    finished = Signal(str)

    def __init__(self, session: Session, slots: Slots, activities: Activities) -> None:
        super().__init__(slots)
        self.question: str | None = None
        """The words of the inbox's question that this pick answers, if it answers one."""
        self._session, self._activities = session, activities
        self._active: str | None = None
        self._just_finished: str | None = None
        """The pick that goes on if its last choice is undone."""
        self._offered_after: object = None
        """The choices that had been made when the pair on screen was offered."""
        session.judged.connect(self._advance)
        for signal in (session.opened, slots.taken_over):
            signal.connect(self._forget_finished)

    @property
    def current(self) -> Pick | None:
        return self._session.verdicts.pick(self._active)

    @property
    def resumable(self) -> Pick | None:
        return self._session.verdicts.open_pick

    def start(self, runs: list[Item], blind: bool, asked: str | None = None) -> None:
        self._session.judging.give(
            lambda judge: judge.start_pick(runs, blind, asked), lambda start: self.resume(start.id)
        )

    def meaning(self, a: Item, b: Item) -> Meaning:
        """A blind pick stays blind until its last choice."""
        return Meaning(Occasion(blind=self._slots.blind, pick=self._active, question=self.question))

    def resume(self, pick: str) -> None:
        self._activities.begin(self)
        self._active = pick
        self._just_finished = self._offered_after = None
        self._advance()

    def resume_last(self) -> None:
        if pick := self.resumable:
            self.resume(pick.start.id)

    def leave(self) -> None:
        self._activities.end(self)

    def clean_up(self) -> None:
        if self._active:
            self._active = None
            if self._slots.blind:
                self._slots.unblind(forget=True)
            self.changed.emit()

    def discard(self) -> None:
        if pick := self.resumable:
            self._session.judging.give(lambda judge: judge.undo(pick.start))

    def _forget_finished(self) -> None:
        self._just_finished = None

    def _advance(self) -> None:
        earlier = self._session.verdicts.pick(self._just_finished)
        if earlier and not earlier.finished:
            # Its last choice was undone.
            self.resume(earlier.start.id)
            return
        pick = self.current
        if pick is None:
            self.leave()
        elif pick.finished:
            self._finish(pick)
        elif pick.choices != self._offered_after:
            self._offered_after = pick.choices
            self._offer(pick)
        self.changed.emit()

    def _finish(self, pick: Pick) -> None:
        """The last pair stays on screen, with its names shown."""
        self._active = None
        self._just_finished = pick.start.id
        self.leave()
        self._slots.unblind()
        self.finished.emit(pick.start.id)

    def _offer(self, pick: Pick) -> None:
        runs = []
        for judged in pick.left:
            run = self._session.listed(judged)
            if run is None or judged.differs_from(run):
                text = (
                    f"The pick can't go on: “{judged.label}” is gone or has changed. Its choices so far are in the log."
                )
                self._session.notices.tell(Notice(text, error=True, topic="pick"))
                self.leave()
                return
            runs.append(run)
        self._slots.offer(runs[0], runs[1], blind=pick.start.blind)
        self._slots.player.expect(runs[2:4])
