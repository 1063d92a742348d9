"""Following the window's work on batches and playtests: one job at a time for each one's folder."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from runbox_desktop.core.errors import Refusal
from runbox_desktop.ui.jobs import Job, Jobs
from runbox_desktop.ui.state.session import Session

T = TypeVar("T")
_MOST_AT_ONCE = 4


class FolderJobs(QObject):
    changed = Signal()
    """A job has begun or ended."""

    def __init__(self, session: Session, topic: str, parent: QObject) -> None:
        """A refusal becomes a notice with this topic."""
        super().__init__(parent)
        self._session, self._topic = session, topic
        self._jobs = Jobs(topic, _MOST_AT_ONCE, self)
        self._working: dict[Path, Job] = {}

    def works_on(self, folder: Path) -> bool:
        """False for one that the command line is playing, which is cancelled there."""
        return folder in self._working

    def cancel(self, folder: Path) -> None:
        if job := self._working.pop(folder, None):
            job.cancel()
            self.changed.emit()

    def start(self, folder: Path | None, work: Callable[[Job], T], done: Callable[[T], object]) -> None:
        """`folder` is None for work that has yet to make one. Once another project is open, its end is not told."""
        if folder in self._working:
            return
        project = self._session.project

        def forget() -> None:
            if folder:
                del self._working[folder]
            self.changed.emit()

        def on_done(outcome: T) -> None:
            forget()
            if project is self._session.project:
                done(outcome)

        def on_refused(refusal: Refusal) -> None:
            forget()
            if project is self._session.project:
                self._session.notices.refuse(refusal, self._topic)

        job = self._jobs.start(work, on_done, on_refused)
        if folder:
            self._working[folder] = job
        self.changed.emit()
