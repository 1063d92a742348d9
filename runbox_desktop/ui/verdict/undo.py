"""Undo and redo, which never reach a verdict that the operator has no reason to expect."""

from collections.abc import Callable

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.verdicts.standing import Verdicts
from runbox_desktop.core.verdicts.verdict import Verdict, pick_of
from runbox_desktop.services.verdicts.judging import Judge
from runbox_desktop.ui.activities.picking import Picking
from runbox_desktop.ui.state.session import Session
from runbox_desktop.ui.state.slots import Slots

Report = Callable[[str, Verdict], None]


class UndoHistory:
    def __init__(
        self, session: Session, slots: Slots, picking: Picking, saved: Report, refused: Callable[[Refusal], None]
    ) -> None:
        self._session, self._slots, self._saved, self._refused = session, slots, saved, refused
        self._picking = picking
        self._undone: list[tuple[Verdict, Verdict]] = []
        """Each verdict with its undo."""
        session.opened.connect(self._undone.clear)

    def undoable(self, verdicts: Verdicts) -> Verdict | None:
        """This window's last verdict. With none, the last of a window that is closed, if its runs are in the bay."""
        presence, inherited = self._session.judging.presence, self._session.judging.inherited
        for verdict in verdicts.newest("window"):
            if presence.gave(verdict):
                return verdict
            if inherited and verdict.at <= inherited:
                return verdict if self._in_hand(verdict) and not presence.another_gave(verdict) else None
        return None

    def _in_hand(self, verdict: Verdict) -> bool:
        pick = self._picking.current
        if verdict.only_informs:
            return any(
                run and run.key.startswith(verdict.runs[0].key.rpartition("/")[0]) for run in self._slots.unmasked
            )
        loaded = {run.key for run in self._slots.unmasked if run}
        return pick_of(verdict) == pick.start.id if pick else all(key in loaded for key in verdict.keys)

    @property
    def redoable(self) -> Verdict | None:
        if not self._undone:
            return None
        verdict, undo_id = self._undone[-1][0], self._undone[-1][1].id
        later = self._session.verdicts.after(undo_id)
        return None if any(map(self._session.judging.presence.gave, later)) else verdict

    def undo(self) -> None:
        def act(judge: Judge) -> tuple[Verdict, Verdict]:
            # Read again, as a verdict may have been on its way when the key was pressed.
            if last := self.undoable(judge.read()):
                return last, judge.undo(last)
            raise Refusal("There is nothing to undo.")

        def saved(both: tuple[Verdict, Verdict]) -> None:
            self._undone.append(both)
            self._saved("Undone", both[0])

        self._session.judging.give(act, saved, self._refused)

    def redo(self) -> None:
        if self.redoable:
            verdict, undo = self._undone.pop()
            self._session.judging.give(
                lambda judge: judge.undo(undo), lambda _: self._saved("Redone", verdict), self._refused
            )
