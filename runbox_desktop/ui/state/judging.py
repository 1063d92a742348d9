"""The window's way to the verdict store: its own verdicts go in, and those of other writers come out."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.problems import Problem
from runbox_desktop.core.runs.catalog import Catalog
from runbox_desktop.core.verdicts.standing import Owners, Verdicts
from runbox_desktop.services.projects.presence import Presence
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.projects.relinking import follow_links
from runbox_desktop.services.verdicts.judging import Judge
from runbox_desktop.services.verdicts.runbox_marks import import_runbox_marks
from runbox_desktop.sources.runs.folder import BUSY
from runbox_desktop.ui.jobs import Job, Jobs
from runbox_desktop.ui.state.notices import Notice, Notices
from runbox_desktop.verdicts.store import BusyStore, DamagedStore, Store

T = TypeVar("T")


class Judging(QObject):
    read = Signal(object, bool)
    """The verdicts, or None if they can't be read, and whether the catalog must be made again."""
    restored = Signal()

    def __init__(self, notices: Notices, parent: QObject) -> None:
        super().__init__(parent)
        self.presence = Presence()
        # One thread, so that writes happen in the order of the clicks.
        self.jobs = Jobs("verdicts", 1, self)
        self._notices = notices
        self.open(None)

    def open(self, project: Project | None) -> None:
        self._judge = Judge(project, "window") if project else None
        self._stamp: object = None
        self.owners: Owners = {}
        self.is_read = False
        self.problem: Problem | None = None
        """What is wrong with runbox's own verdict file."""
        self.inherited: datetime | None = None
        """The time of the last verdict that the project had when it was opened."""

    def give(
        self,
        act: Callable[[Judge], T],
        saved: Callable[[T], object] | None = None,
        refused: Callable[[Refusal], object] | None = None,
    ) -> None:
        """`saved` is called only once the verdict is on disk."""
        judge, owners = self._judge, self.owners
        if judge is None:
            return

        def work(_: Job) -> tuple[T, Verdicts]:
            self.presence.announce(judge)
            judge.owners = owners
            return act(judge), judge.read()

        def done(outcome: tuple[T, Verdicts]) -> None:
            if judge is self._judge:
                self.read.emit(outcome[1], False)
            if saved:
                saved(outcome[0])

        def failed(refusal: Refusal) -> None:
            if refused:
                refused(refusal)
            if not refused or isinstance(refusal, DamagedStore) or judge is not self._judge:
                self.refuse(refusal)

        self.jobs.start(work, done, failed)

    def look(self, live: Catalog | None, *, afresh: bool = False) -> None:
        """Read the verdicts if they have changed. runbox's own marks are taken in once the runs are known."""
        judge = self._judge
        before = None if afresh else self._stamp
        first = not self.is_read
        if judge is None:
            return

        def read(_: Job) -> None:
            if first:
                with suppress(Refusal):
                    follow_links(judge.project)
            if (stamp := (judge.stamp(), live is None)) == before:
                return
            problem = verdicts = None
            try:
                problem = import_runbox_marks(judge, live) if live else None
                verdicts = judge.read(afresh=afresh)
            finally:
                self.jobs.post(take, stamp, problem, verdicts)

        def take(stamp: object, problem: Problem | None, verdicts: Verdicts | None) -> None:
            if judge is self._judge:
                if verdicts and not self.is_read:
                    self.inherited = verdicts.latest_time
                anew = afresh or not self.is_read or problem != self.problem
                self._stamp, self.is_read, self.problem = stamp, True, problem
                if problem and problem.code == BUSY:
                    self._stamp = None
                self.read.emit(verdicts, anew)

        def refused(refusal: Refusal) -> None:
            if isinstance(refusal, BusyStore):
                self._stamp = None
            self.refuse(refusal)

        self.jobs.start(read, refused=refused)

    def refuse(self, refusal: Refusal) -> None:
        offer = ("Restore", self._restore) if isinstance(refusal, DamagedStore) else None
        self._notices.tell(Notice(str(refusal), error=True, topic="store", offer=offer))

    def _restore(self) -> None:
        def restored(message: str) -> None:
            self._notices.tell(Notice(message, topic="store", stays=True))
            self.restored.emit()

        self.jobs.start(lambda _: Store().restore(), restored, self.refuse)
