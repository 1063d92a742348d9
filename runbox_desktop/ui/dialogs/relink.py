"""Relinking a project that has moved: when the operator asks, and unasked when its runs were judged elsewhere."""

from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QComboBox, QWidget

from runbox_desktop.core.text import count_of
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.projects.relinking import OtherProject, likely_origins, origin_to_offer, relink
from runbox_desktop.ui.actions.registry import Actions
from runbox_desktop.ui.common.widgets import label, set_role
from runbox_desktop.ui.dialogs.base import Dialog
from runbox_desktop.ui.jobs import Jobs
from runbox_desktop.ui.state.notices import Notice
from runbox_desktop.ui.state.session import Session


class RelinkDialog(Dialog):
    def __init__(self, session: Session, others: list[OtherProject], parent: QWidget) -> None:
        super().__init__("Relink a Moved Project", parent)
        self._session = session
        self.old = QComboBox()
        self.old.setAccessibleName("Where the project was")
        self.old.addItems([path for path, _ in others])
        # It can't be undone, so nothing is chosen for the operator without evidence.
        self.old.setCurrentIndex(0 if others[0].shared else -1)
        self._shared = [count for _, count in others]
        self._evidence = label(wrap=True)
        about = (
            "Where was this project before? Its verdicts, kept runs and game timings are added to this one's for good."
        )
        self.fill(label(about, wrap=True), self.old, self._evidence)
        self.old.currentIndexChanged.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        at = self.old.currentIndex()
        self.ok.setEnabled(at >= 0)
        shared = self._shared[at] if at >= 0 else None
        found = f"Runs that were judged there and are here: {shared or 'none'}"
        self._evidence.setText("No other project has judged these runs. Choose its old folder." if at < 0 else found)
        set_role(self._evidence, "dim" if shared else "warn")

    def accept(self) -> None:
        session, old = self._session, Path(self.old.currentText())

        def relinked(count: int) -> None:
            session.notices.tell(Notice(f"Relinked: {count_of(count, 'verdict')} added.", topic="store"))
            session.rescan()

        session.judging.give(lambda judge: relink(judge.project, old), relinked)
        super().accept()


class Relinking(QObject):
    def __init__(self, session: Session, actions: Actions, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._window = session, window
        self._searched: Project | None = None
        self._jobs = Jobs("relink", 1, self)
        actions.bind({"relink": self._ask})
        session.opened.connect(lambda: session.notices.tell(Notice("", topic="relink")))
        session.scanned.connect(self._search)
        self._search()

    def _search(self) -> None:
        session, project = self._session, self._session.project
        runs, verdicts = session.catalog.runs, session.verdicts

        def offer(origin: OtherProject | None) -> None:
            if origin and project is session.project:
                text = f"{origin.text} If the project has moved, relink it to see those verdicts here."
                session.notices.tell(Notice(text, topic="relink", offer=("Relink…", self._ask), stays=True))

        if project and runs and project is not self._searched:
            self._searched = project
            self._jobs.start(lambda _: origin_to_offer(project, runs, verdicts), offer)

    def _ask(self) -> None:
        session, runs = self._session, self._session.catalog.runs

        def ask(others: list[OtherProject]) -> None:
            text = "" if others else "No other project has verdicts, so there is nothing to relink."
            session.notices.tell(Notice(text, topic="relink"))
            if others:
                RelinkDialog(session, others, self._window).open()

        session.judging.give(lambda judge: likely_origins(judge.project, runs), ask)
