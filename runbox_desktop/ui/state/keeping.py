"""The open project's kept runs. They are copied on a thread of their own, so that no verdict waits for a clip."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from runbox_desktop.core.runs.catalog import Catalog
from runbox_desktop.core.verdicts.standing import Verdicts
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.verdicts.keeping import Keeper, KeepingOutcome
from runbox_desktop.sources.runs.kept import Kept, KeptStore
from runbox_desktop.system.files import file_stamp
from runbox_desktop.ui.jobs import Job, Jobs
from runbox_desktop.ui.state.notices import Notices


class Keeping(QObject):
    changed = Signal()

    def __init__(self, notices: Notices, parent: QObject) -> None:
        super().__init__(parent)
        self.jobs = Jobs("kept", 1, self)
        self._refuse = partial(notices.refuse, topic="kept")
        self.open(None)

    def open(self, project: Project | None) -> None:
        self.kept, self.is_read = Kept(), False
        self._keeper = Keeper(KeptStore(project.id)) if project else None
        self._stamp: object = None

    def retry(self) -> None:
        self._stamp = None
        if self._keeper:
            self._keeper = Keeper(self._keeper.kept_store)

    def look(self) -> None:
        self.change(None)

    def change(self, act: Callable[[KeptStore], object] | None) -> None:
        if self._keeper is None:
            return
        store, before = self._keeper.kept_store, self._stamp

        def work(_: Job) -> None:
            if act:
                act(store)
            if (stamp := [file_stamp(store.folder)]) != before or act:
                self.jobs.post(take, stamp, store.read())

        def take(stamp: object, kept: Kept) -> None:
            if self._keeper and self._keeper.kept_store is store:
                news = kept != self.kept or not self.is_read
                self._stamp, self.kept, self.is_read = stamp, kept, True
                if news:
                    self.changed.emit()

        self.jobs.start(work, refused=self._refuse)

    def keep(self, live: Catalog, verdicts: Verdicts, keys: set[str] | None) -> None:
        """Copy what the verdicts ask for: of the runs with these keys, or of all."""
        keeper, kept = self._keeper, self.kept

        def done(outcome: KeepingOutcome) -> None:
            if outcome.refusals:
                self._refuse(outcome.refusals[0])
            if outcome.copied:
                self.change(lambda _: None)

        if keeper and verdicts.latest_time:
            self.jobs.start(lambda _: keeper.keep(live, verdicts, kept, keys), done)
