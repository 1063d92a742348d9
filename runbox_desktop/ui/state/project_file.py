"""The open project's runbox.toml and its games' present values, kept equal to what is on disk."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.config.parameter import Tuning
from runbox_desktop.games.config.project_file import NAME, ProjectFile
from runbox_desktop.services.comparing.measuring import Measurer
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.recording.batch import harness_of
from runbox_desktop.system.files import file_stamp
from runbox_desktop.ui.jobs import Job, Jobs
from runbox_desktop.ui.state.notices import Notices


def _read_values(project: Project, file: ProjectFile, game: str) -> Tuning | str:
    """A game's present values, or why they can't be read."""
    try:
        return harness_of(project, file, game).present()
    except Refusal as refusal:
        return str(refusal)


class OpenProjectFile(QObject):
    changed = Signal()
    values_changed = Signal()
    """A game's own files have other values, while runbox.toml is the same."""

    def __init__(self, notices: Notices, parent: QObject) -> None:
        super().__init__(parent)
        self.jobs = Jobs("project file", 1, self)
        self.value_jobs = Jobs("game values", 1, self)
        self._reading_values: Job | None = None
        self._notices = notices
        self.open(None)

    @property
    def file(self) -> ProjectFile:
        return self.measurer.file

    def open(self, project: Project | None) -> None:
        self._folder = project.folder if project and not project.is_ledger else None
        self._project = project
        self._stamp: object = None
        self._values: dict[str, Tuning | str] = {}
        self.measurer = Measurer(ProjectFile())
        self.is_read = self._folder is None

    def look(self, *, afresh: bool = False) -> None:
        project, folder, measurer = self._project, self._folder, self.measurer
        before = None if afresh else self._stamp
        if project is None or folder is None:
            return
        if afresh:
            measurer.forget()

        def read(_: Job) -> None:
            if (stamp := [file_stamp(folder / NAME)]) != before:
                file = ProjectFile(folder)
                self.jobs.post(take, stamp, file, {game: _read_values(project, file, game) for game in file.games})

        def take(stamp: object, file: ProjectFile, values: dict[str, Tuning | str]) -> None:
            if measurer is self.measurer:
                self._stamp, self._values = stamp, values
                measurer.file = file
                self.is_read = True
                self.changed.emit()

        self.jobs.start(read)

    def values_of(self, game: str) -> Tuning:
        """As they were last read, for a game of the file. Raises Refusal if they could not be."""
        values = self._values[game]
        if isinstance(values, str):
            raise Refusal(values)
        return dict(values)

    def look_at_values(self, game: str) -> None:
        """Reads them again on another thread, as that takes many milliseconds for a large game."""
        project, file = self._project, self.file
        if project is None:
            return

        def take(values: Tuning | str) -> None:
            if file is self.file and values != self._values[game]:
                self._values[game] = values
                self.values_changed.emit()

        if self._reading_values:
            self._reading_values.cancel()
        self._reading_values = self.value_jobs.start(lambda _: _read_values(project, file, game), take)

    def change(self, edit: Callable[[Path], object], done: Callable[[], object] = lambda: None) -> None:
        """`edit` is given the project's folder, on another thread."""

        def saved(_: object) -> None:
            self.look()
            done()

        if folder := self._folder:
            self.jobs.start(lambda _: edit(folder), saved, lambda refusal: self._notices.refuse(refusal, NAME))
