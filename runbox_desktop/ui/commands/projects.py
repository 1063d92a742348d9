"""The ways into a project: the dialog, the recent ones, a dropped folder and the sample."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog, QWidget

from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.projects.sample import sample_project
from runbox_desktop.services.projects.settings import Recent
from runbox_desktop.system.folders import user_folder
from runbox_desktop.ui.actions.registry import Actions
from runbox_desktop.ui.common.widgets import menu_text
from runbox_desktop.ui.jobs import Job, Jobs
from runbox_desktop.ui.state.notices import Notice
from runbox_desktop.ui.state.session import Session


class ProjectActions(QObject):
    def __init__(self, session: Session, actions: Actions, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._window = session, window
        self._recent = actions.menus["recent"]
        self._jobs = Jobs("open", 1, self)
        self._nearby = Jobs("nearby", 1, self)
        self._job: Job | None = None
        actions.bind(
            {"open": self.ask, "open-ledger": self.ask_for_ledger, "sample": self.open_sample, "rescan": session.rescan}
        )
        session.preferences.changed.connect(self._list_recent)
        session.opened.connect(self._on_opened)
        session.scanned.connect(self._on_scanned)
        self._searched: Project | None = None

    def ask(self) -> None:
        ours = user_folder("data").resolve()
        folders = (Path(each.folder) for each in self._session.preferences.settings.recent)
        start = next((each.parent for each in folders if not each.is_relative_to(ours)), Path.home())
        if folder := QFileDialog.getExistingDirectory(self._window, "Open Project", str(start)):
            self.open_path(Path(folder))

    def ask_for_ledger(self) -> None:
        start = str(self._session.dialog_folder)
        if file := QFileDialog.getOpenFileName(self._window, "Open File", start, "Ledgers (*.jsonl *.ndjson)")[0]:
            self.open_path(Path(file))

    def open_path(self, path: Path, out: Path | None = None) -> None:
        self._open(lambda: Project.at(path, out))

    def open_recent(self, recent: Recent) -> None:
        self.open_path(Path(recent.folder), Path(recent.out) if recent.out else None)

    def open_sample(self) -> None:
        self._session.notices.tell(Notice("Playing and recording the sample project's runs…", topic="open", stays=True))
        self._open(sample_project)

    def _open(self, find: Callable[[], Project]) -> None:
        def found(project: Project) -> None:
            self._session.notices.tell(Notice("", topic="open"))
            self._session.open(project)

        if self._job:
            self._job.cancel()
        self._job = self._jobs.start(
            lambda _: find(), found, lambda refusal: self._session.notices.refuse(refusal, "open")
        )

    def _on_opened(self) -> None:
        self._session.notices.tell(Notice("", topic="nearby"))

    def _on_scanned(self) -> None:
        session, project = self._session, self._session.project

        def offer(folder: Path | None) -> None:
            if folder and project is session.project and not session.catalog.runs:
                way = ("Open It", partial(self.open_path, folder))
                session.notices.tell(
                    Notice(f"There are runs in the folder {folder.name}.", topic="nearby", offer=way, stays=True)
                )

        if session.catalog.runs:
            self._on_opened()
        elif project and project is not self._searched:
            self._searched = project
            self._nearby.start(lambda _: project.runs_nearby(), offer)

    def _list_recent(self) -> None:
        self._recent.clear()
        for recent in self._session.preferences.settings.recent:
            self._recent.addAction(menu_text(recent.folder), partial(self.open_recent, recent))
        self._recent.setEnabled(not self._recent.isEmpty())
