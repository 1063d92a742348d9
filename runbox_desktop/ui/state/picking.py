"""Leading the operator through a pick. All that is known of it is in the verdicts, so it can be left at any time."""

from PySide6.QtCore import QObject, Signal

from runbox_desktop.core.item import Item
from runbox_desktop.core.pick import Pick
from runbox_desktop.ui.state.notices import Notice
from runbox_desktop.ui.state.session import Session
from runbox_desktop.ui.state.slots import Slots


class Picking(QObject):
    changed = Signal()
    finished = Signal(str)

    def __init__(self, session: Session, slots: Slots) -> None:
        super().__init__(slots)
        self._session, self._slots = session, slots
        self._active: str | None = None
        self._ended: str | None = None
        self._step: object = None
        session.opened.connect(self.leave)
        session.judged.connect(self._advance)
        slots.taken_over.connect(self.leave)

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

    def resume(self, pick: str) -> None:
        self._active, self._step = pick, None
        self._advance()

    def resume_last(self) -> None:
        if pick := self.resumable:
            self.resume(pick.start.id)

    def leave(self) -> None:
        active, self._active, self._ended = self._active, None, None
        if active:
            if self._slots.blind:
                self._slots.unblind(forget=True)
            self.changed.emit()

    def discard(self) -> None:
        if pick := self.resumable:
            self._session.judging.give(lambda judge: judge.undo(pick.start))

    def _advance(self) -> None:
        ended = self._session.verdicts.pick(self._ended)
        if ended and not ended.finished:
            # Its last choice was undone.
            self._active, self._ended, self._step = self._ended, None, None
        pick = self.current
        if pick is None:
            if self._active:
                self.leave()
        elif pick.finished:
            self._active, self._ended = None, self._active
            self._slots.unblind()
            self.finished.emit(pick.start.id)
        elif pick.choices != self._step:
            self._step = pick.choices
            self._offer(pick)
        self.changed.emit()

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
