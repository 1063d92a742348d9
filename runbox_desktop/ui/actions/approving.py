"""Approving a run from the window, and the offer to do so beside the run that it would replace."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu

from runbox_desktop.core.item import Item
from runbox_desktop.core.result_reader import APPROVED_NAME
from runbox_desktop.core.run import Run
from runbox_desktop.presentation.wording import feel_change_text
from runbox_desktop.services.approving import approve
from runbox_desktop.ui.actions.registry import Actions
from runbox_desktop.ui.state.notices import Notice
from runbox_desktop.ui.state.session import Session
from runbox_desktop.ui.state.slots import Slots

_TOPIC = "approve"


class ApprovalActions(QObject):
    def __init__(self, session: Session, slots: Slots, actions: Actions, parent: QObject) -> None:
        super().__init__(parent)
        self._session, self._slots, self._actions = session, slots, actions
        self._offered: object = None
        actions.bind({"approve": lambda: self.approve(slots.b)})
        for signal in (slots.changed, session.approvals.changed):
            signal.connect(self._refresh)
        self._refresh()

    def add_to(self, menu: QMenu, run: Item) -> None:
        if isinstance(run, Run):
            menu.addAction("Approve for the Gate", partial(self.approve, run)).setEnabled(self._may_approve(run))
        if self._session.approvals.of(run):
            menu.addAction("Compare with the Approved Run", partial(self._slots.compare_with_approved, run))

    def approve(self, run: Item | None) -> None:
        session, project = self._session, self._session.project
        if run is None or project is None:
            return
        file, setting, note = (
            session.project_file.file,
            session.game_setting(run.game),
            session.verdicts.note_of(run.key),
        )

        def done(outcome: tuple[Path, list[str]]) -> None:
            text = f"“{run.label}” is approved. Commit {APPROVED_NAME}, and `runbox gate` holds the game to it."
            session.notices.tell(Notice(" ".join((text, *outcome[1])), topic="approval", stays=bool(outcome[1])))
            session.look_at_approvals()

        # The copy in the bay is about to be replaced.
        for slot, loaded in enumerate(self._slots.pair):
            if isinstance(loaded, Run) and loaded.is_approved_copy:
                self._slots.eject(slot)
        session.approvals.jobs.start(
            lambda _: approve(project, file, run, note or None, setting), done, session.notices.refuse
        )

    def _may_approve(self, run: Item | None) -> bool:
        return isinstance(run, Run) and run.passed and not self._session.approvals.is_approved(run)

    def _refresh(self) -> None:
        a, b = self._slots.pair
        self._actions.enable(self._may_approve(b), "approve")
        changes = self._session.approvals.changes_in(b) if a and b and self._session.approvals.is_approved(a) else ()
        if self._offered != (offered := (b, changes) if changes else None):
            self._offered = offered
            first = sorted(changes, key=lambda each: (each.tick is None, each.tick))[:2]
            text = f"B has the approved tuning, and another result: {'; '.join(map(feel_change_text, first))}."
            offer = ("Approve B", partial(self.approve, b))
            self._session.notices.tell(Notice(text * bool(changes), topic=_TOPIC, offer=offer, stays=True))
