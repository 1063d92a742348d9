"""The open project's runbox.toml, kept equal to what is on disk."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from runbox_desktop.playback.jobs import Job, Jobs
from runbox_desktop.recording.project_file import NAME, ProjectFile
from runbox_desktop.services.measuring import Measurer
from runbox_desktop.services.project import Project
from runbox_desktop.system.files import file_stamp
from runbox_desktop.ui.state.notices import Notices


class OpenProjectFile(QObject):
    changed = Signal()

    def __init__(self, notices: Notices, parent: QObject) -> None:
        super().__init__(parent)
        self.jobs = Jobs("project file", 1, self)
        self._notices = notices
        self.open(None)

    @property
    def file(self) -> ProjectFile:
        return self.measurer.file

    def open(self, project: Project | None) -> None:
        self._folder = project.folder if project and not project.is_ledger else None
        self._stamp: object = None
        self.measurer = Measurer(ProjectFile())
        self.is_read = self._folder is None

    def look(self, *, afresh: bool = False) -> None:
        folder, measurer, before = self._folder, self.measurer, None if afresh else self._stamp
        if folder is None:
            return
        if afresh:
            measurer.forget()

        def read(_: Job) -> None:
            if (stamp := [file_stamp(folder / NAME)]) != before:
                self.jobs.post(take, stamp, ProjectFile(folder))

        def take(stamp: object, file: ProjectFile) -> None:
            if measurer is self.measurer:
                self._stamp, measurer.file, self.is_read = stamp, file, True
                self.changed.emit()

        self.jobs.start(read)

    def change(self, edit: Callable[[Path], object], done: Callable[[], object] = lambda: None) -> None:
        """`edit` is given the project's folder, on another thread."""

        def saved(_: object) -> None:
            self.look()
            done()

        if folder := self._folder:
            self.jobs.start(lambda _: edit(folder), saved, lambda refusal: self._notices.refuse(refusal, NAME))
