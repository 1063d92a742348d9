"""The open project as the window knows it: its live catalog, its verdicts and the user's settings."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from runbox_desktop import disk
from runbox_desktop.core.catalog import Catalog
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.findings import Problem
from runbox_desktop.core.timebase import GameSetting
from runbox_desktop.core.verdict import Verdicts
from runbox_desktop.playback.jobs import Job, Jobs
from runbox_desktop.runs.watcher import Watcher
from runbox_desktop.services import settings
from runbox_desktop.services.judging import Judge
from runbox_desktop.services.project import Project
from runbox_desktop.ui.notices import Notice
from runbox_desktop.verdicts.store import DamagedStore, Store

T = TypeVar("T")
_OTHER_WRITERS_MS = 1000


class Session(QObject):
    opened = Signal()
    """Another project, with nothing known of it yet."""
    leaving = Signal()
    """The last moment to save into the project that is open."""
    scanned = Signal()
    judged = Signal()
    configured = Signal()
    noticed = Signal(Notice)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.project: Project | None = None
        self.catalog = Catalog()
        self.is_scanned = False
        self.verdicts = Verdicts()
        self.gallery_problem: Problem | None = None
        self.settings = settings.Settings()
        self._watcher: Watcher | None = None
        self._stamps: object = None
        # One thread, so that writes happen in the order of the clicks.
        self._writes = Jobs("verdicts", 1, self)
        self._edits = 0
        self._poll = QTimer(self, interval=_OTHER_WRITERS_MS)
        self._poll.timeout.connect(self._look_for_other_writers)

    @property
    def saving(self) -> bool:
        return not self._writes.idle

    def load_settings(self) -> None:
        try:
            self.settings = settings.load()
        except Refusal as refusal:
            self.tell(Notice(f"{refusal} The defaults are in use.", error=True, topic="settings"))
        self.configured.emit()

    def game_setting(self, game: str) -> GameSetting:
        return self.settings.game(self.project, game) if self.project else GameSetting()

    def configure(self, edit: Callable[[settings.Settings], None]) -> None:
        edit(self.settings)
        self._edits += 1
        self.configured.emit()
        self._writes.start(lambda _: settings.change(edit), refused=lambda refusal: self.refuse(refusal, "settings"))

    def tell(self, notice: Notice) -> None:
        self.noticed.emit(notice)

    def refuse(self, refusal: Refusal, topic: str = "") -> None:
        offer = ("Restore", self._restore) if isinstance(refusal, DamagedStore) else None
        self.tell(Notice(str(refusal), error=True, topic="store" if offer else topic, offer=offer))

    def open(self, project: Project) -> None:
        self._leave()
        self.project, self.catalog, self.verdicts = project, Catalog(), Verdicts()
        self.is_scanned, self.gallery_problem, self._stamps = False, None, None
        self.tell(Notice("", topic="watch"))
        self.configure(lambda stored: stored.remember(project))
        self.opened.emit()
        watcher = self._watcher = Watcher(
            project.locator(),
            lambda catalog: self._writes.post(self._on_catalog, watcher, catalog),
            lambda text: self._writes.post(self.tell, Notice(text, topic="watch", stays=True)),
        )
        watcher.start()
        self._poll.start()

    def rescan(self) -> None:
        if self._watcher:
            self._watcher.rescan()
        self._stamps = None

    def judge(
        self,
        act: Callable[[Judge], T],
        saved: Callable[[T], object] | None = None,
        refused: Callable[[Refusal], object] | None = None,
    ) -> None:
        """`saved` is called only once the verdict is on disk."""
        if self.project is None:
            return
        judge = Judge(self.project, "window")

        def done(outcome: tuple[T, Verdicts]) -> None:
            self._take(judge.project, outcome[1])
            if saved:
                saved(outcome[0])

        def failed(refusal: Refusal) -> None:
            if refused:
                refused(refusal)
            if not refused or isinstance(refusal, DamagedStore) or judge.project is not self.project:
                self.refuse(refusal, "store")

        self._writes.start(lambda _: (act(judge), judge.read()), done, failed)

    def close(self) -> None:
        self._leave()
        self._writes.close(finish=True)

    def _leave(self) -> None:
        self.leaving.emit()
        self._poll.stop()
        if self._watcher:
            self._watcher.stop()
        self._watcher = None

    def _on_catalog(self, watcher: Watcher, catalog: Catalog) -> None:
        if watcher is self._watcher:
            first, self.catalog, self.is_scanned = not self.is_scanned, catalog, True
            self.scanned.emit()
            if first:
                self._look_for_other_writers()

    def _take(self, project: Project, verdicts: Verdicts) -> None:
        if project is self.project and verdicts.ids != self.verdicts.ids:
            self.verdicts = verdicts
            self.judged.emit()

    def _look_for_other_writers(self) -> None:
        """The command line writes verdicts and settings too, and runbox's gallery its own file."""
        if self.project is None or not self.is_scanned or self.saving:
            return
        judge, catalog, before = Judge(self.project, "window"), self.catalog, self._stamps

        def look(_: Job) -> None:
            stamps = judge.stamp(), disk.stamp(settings.path())
            if stamps == before:
                return
            self._writes.post(setattr, self, "_stamps", stamps)
            problem = judge.import_gallery(catalog)
            self._writes.post(seen, problem, judge.read())
            with suppress(Refusal):
                self._writes.post(reconfigured, settings.load())

        def seen(problem: Problem | None, verdicts: Verdicts) -> None:
            self._take(judge.project, verdicts)
            if judge.project is self.project and problem != self.gallery_problem:
                self.gallery_problem = problem
                self.scanned.emit()

        def reconfigured(stored: settings.Settings) -> None:
            # A change of ours that waits behind this look is not in what was read.
            if self._edits == edits and stored != self.settings:
                self.settings = stored
                self.configured.emit()

        edits = self._edits
        self._writes.start(look, refused=lambda refusal: self.refuse(refusal, "store"))

    def _restore(self) -> None:
        def restored(message: str) -> None:
            self._stamps = None
            self.tell(Notice(message, topic="store", stays=True))

        self._writes.start(lambda _: Store().restore(), restored, self.refuse)
