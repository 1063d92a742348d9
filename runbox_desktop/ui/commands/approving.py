"""Approving a run from the window, and the offer to do so beside the run that it would replace."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu

from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.runs.result_reader import APPROVED_NAME
from runbox_desktop.core.runs.run import Run
from runbox_desktop.presentation.wording import feel_change_text
from runbox_desktop.services.gate.approving import approve
from runbox_desktop.ui.actions.registry import Actions
from runbox_desktop.ui.state.notices import Notice
from runbox_desktop.ui.state.session import Session
from runbox_desktop.ui.state.slots import Slots

_TOPIC = "approve"


class ApprovalActions(QObject):
    def __init__(self, session: Session, slots: Slots, actions: Actions, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._slots = slots
        self._actions = actions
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
        file = session.project_file.file
        setting = session.game_setting(run.game)
        note = session.verdicts.note_of(run.key)

        def done(outcome: tuple[Path, list[str]]) -> None:
            _, remarks = outcome
            text = f"“{run.label}” is approved. Commit {APPROVED_NAME}, and `runbox gate` holds the game to it."
            session.notices.tell(Notice(" ".join((text, *remarks)), topic="approval", stays=bool(remarks)))
            session.look_at_approvals()

        # The copy in the bay is about to be replaced.
        for slot, loaded in enumerate(self._slots.pair):
            if isinstance(loaded, Run) and loaded.is_approved_copy:
                self._slots.eject(slot)
        session.approvals.jobs.start(
            lambda job: approve(project, file, run, note or None, setting, job.check_cancelled),
            done,
            session.notices.refuse,
        )

    def _may_approve(self, run: Item | None) -> bool:
        return isinstance(run, Run) and run.passed_every_check and not self._session.approvals.is_approved(run)

    def _refresh(self) -> None:
        a, b = self._slots.pair
        self._actions.enable(self._may_approve(b), "approve")
        approvals = self._session.approvals
        changes = approvals.changes_in(b) if a and b and approvals.is_approved(a) else ()
        offered = (b, changes) if changes else None
        if offered == self._offered:
            return
        self._offered = offered
        if not changes:
            self._session.notices.tell(Notice("", topic=_TOPIC))
            return
        earliest = sorted(changes, key=lambda each: (each.tick is None, each.tick))[:2]
        text = f"B has the approved tuning, and another result: {'; '.join(map(feel_change_text, earliest))}."
        offer = ("Approve B", partial(self.approve, b))
        self._session.notices.tell(Notice(text, topic=_TOPIC, offer=offer, stays=True))
