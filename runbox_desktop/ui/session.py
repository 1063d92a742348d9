"""The open project as the window knows it: its live catalog, its verdicts, its kept runs and the user's settings."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from runbox_desktop import disk
from runbox_desktop.core.catalog import Catalog
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.findings import Problem
from runbox_desktop.core.placing import GameSetting
from runbox_desktop.core.run import Run
from runbox_desktop.core.standing import Verdicts
from runbox_desktop.core.verdict import Judged
from runbox_desktop.playback.jobs import Job, Jobs
from runbox_desktop.runs.kept import Kept, Shelf
from runbox_desktop.services import settings
from runbox_desktop.services.gallery import import_gallery
from runbox_desktop.services.judging import Judge
from runbox_desktop.services.keeping import Keeper, Outcome
from runbox_desktop.services.presence import Presence
from runbox_desktop.services.project import Project
from runbox_desktop.services.relinking import follow_links
from runbox_desktop.ui.feeds import Feeds
from runbox_desktop.ui.notices import Notice
from runbox_desktop.verdicts.store import DamagedStore, Store

T = TypeVar("T")
_OTHER_WRITERS_MS = 1000


class Session(QObject):
    opened = Signal()
    """Another project, with nothing known of it yet."""
    leaving = Signal()
    """The last moment to save into the project that is open."""
    glanced = Signal(object)
    """A few of the latest runs of a large output, before all of it is read."""
    scanned = Signal()
    retried = Signal()
    """The operator asks for all that failed to be tried again."""
    judged = Signal()
    configured = Signal()
    noticed = Signal(Notice)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.project: Project | None = None
        self.settings = settings.Settings()
        self.presence = Presence()
        self._judge: Judge | None = None
        self._forget()
        self._feeds: Feeds | None = None
        self._edits = 0
        # One thread, so that writes happen in the order of the clicks. Copying a clip must not hold them up.
        self._writes, self._copies = Jobs("verdicts", 1, self), Jobs("kept", 1, self)
        self._poll = QTimer(self, interval=_OTHER_WRITERS_MS)
        self._poll.timeout.connect(self._on_poll)

    def _forget(self) -> None:
        self.catalog, self.verdicts, self.kept = Catalog(), Verdicts(), Kept()
        self.is_scanned = False
        self._live: Catalog | None = None
        self._batches = Catalog()
        self._gallery_problem: Problem | None = None
        self._stamps: object = None
        self._looked = False
        self._keeper: Keeper | None = None
        self.inherited: datetime | None = None
        """The time of the last verdict that the project had when it was opened."""

    @property
    def saving(self) -> bool:
        return not (self._writes.idle and self._copies.idle)

    def load_settings(self) -> None:
        try:
            self.settings = settings.load()
        except Refusal as refusal:
            self.tell(Notice(f"{refusal} The defaults are in use.", error=True, topic="settings"))
        self.configured.emit()

    def listed(self, judged: Judged) -> Run | None:
        """What stands in the catalog in the place of a run that was judged."""
        return self.catalog.runs.get(self.verdicts.key_of(judged))

    def reference_for(self, run: Run) -> Run | None:
        """What the window measures a run against: its scenario's baseline, or with none pinned the run before."""
        return self.baseline_of(run) or self.catalog.previous(run)

    def baseline_of(self, run: Run) -> Run | None:
        return self.catalog.runs.get(self.verdicts.baseline_for(run) or "")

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
        self._forget()
        self.project, self._judge, self._keeper = project, Judge(project, "window"), Keeper(Shelf(project.id))
        self.tell(Notice("", topic="watch"))
        self.opened.emit()
        self._feeds = feeds = Feeds(project)
        feeds.glanced.connect(self.glanced)
        feeds.found_runs.connect(self._on_runs)
        feeds.found_batches.connect(self._on_batches)
        feeds.warned.connect(lambda text: self.tell(Notice(text, topic="watch", stays=True)))
        self._look()
        feeds.start()
        self.configure(lambda stored: stored.remember(project))
        self._poll.start()

    def rescan(self) -> None:
        if self._feeds:
            self._feeds.rescan()
        self._stamps, self._keeper = None, self._keeper and Keeper(self._keeper.shelf)
        self._look()
        self.retried.emit()

    def judge(
        self,
        act: Callable[[Judge], T],
        saved: Callable[[T], object] | None = None,
        refused: Callable[[Refusal], object] | None = None,
    ) -> None:
        """`saved` is called only once the verdict is on disk."""
        judge, owners = self._judge, self.verdicts.owners
        if judge is None:
            return

        def work(_: Job) -> tuple[T, Verdicts]:
            self.presence.announce(judge)
            judge.owners = owners
            return act(judge), judge.read()

        def done(outcome: tuple[T, Verdicts]) -> None:
            if judge.project is self.project:
                self._merge(outcome[1])
            if saved:
                saved(outcome[0])

        def failed(refusal: Refusal) -> None:
            if refused:
                refused(refusal)
            if not refused or isinstance(refusal, DamagedStore) or judge.project is not self.project:
                self.refuse(refusal, "store")

        self._writes.start(work, done, failed)

    def shelve(self, act: Callable[[Shelf], object]) -> None:
        """Change the kept runs."""
        project = self.project

        def done(kept: Kept) -> None:
            if project is self.project:
                self.kept = kept
                self._merge(self.verdicts, rescanned=True)

        def work(_: Job) -> Kept:
            shelf = Shelf(project.id if project else "")
            act(shelf)
            return shelf.read()

        self._copies.start(work, done, lambda refusal: self.refuse(refusal, "kept"))

    def close(self) -> None:
        self._leave()
        self._writes.close(finish=True)
        self._copies.close(finish=True)
        self.presence.close()

    def _leave(self) -> None:
        self.leaving.emit()
        self._poll.stop()
        if self._feeds:
            self._feeds.stop()

    def _on_batches(self, batches: Catalog) -> None:
        if batches != self._batches:
            self._batches = batches
            self._merge(self.verdicts, rescanned=True)

    def _on_runs(self, catalog: Catalog) -> None:
        first, self._live = self._live is None, catalog
        self._merge(self.verdicts, rescanned=True)
        if first:
            self._look()

    def _merge(self, verdicts: Verdicts, *, rescanned: bool = False) -> None:
        """Nothing is shown until both the runs and the verdicts are known, as the baseline decides the first pair."""
        owners = self.verdicts.owners
        rescanned = rescanned and self._live is not None and self._looked
        if rescanned and self._live:
            self.catalog, owners = self.kept.among(self._live)
            self.catalog = self.catalog.joined(self._batches)
            if self._gallery_problem:
                self.catalog = self.catalog.changed({self._gallery_problem.key: self._gallery_problem})
            self.is_scanned = True
        news = verdicts.since(self.verdicts)
        rejudged = news != [] or owners != self.verdicts.owners
        if rejudged:
            self.verdicts = verdicts.among(owners)
        if rescanned:
            self.scanned.emit()
        if rejudged:
            self.judged.emit()
        if rescanned or rejudged:
            self._keep(None if rescanned or news is None else {run.key for each in news for run in each.runs})

    def _keep(self, keys: set[str] | None) -> None:
        keeper, live, verdicts, kept = self._keeper, self._live, self.verdicts, self.kept

        def done(outcome: Outcome) -> None:
            for refusal in outcome.refusals[:1]:
                self.refuse(refusal, "kept")
            if outcome.copied:
                self.shelve(lambda _: None)

        if keeper and live and verdicts.latest_time:
            self._copies.start(lambda _: keeper.keep(live, verdicts, kept, keys), done)

    def _on_poll(self) -> None:
        if not self.saving:
            self._look()

    def _look(self) -> None:
        """The command line writes verdicts, kept runs and settings too, and runbox's gallery its own file."""
        judge, live, before, edits = self._judge, self._live, self._stamps, self._edits
        if judge is None:
            return
        shelf, first, afresh = Shelf(judge.project.id), live is None and not self._looked, self._looked and not before

        def look(_: Job) -> None:
            if first:
                with suppress(Refusal):
                    follow_links(judge.project)
            stamps = judge.stamp(), disk.stamp(settings.path()), disk.stamp(shelf.folder), live is None
            if stamps == before:
                return
            problem = verdicts = None
            try:
                problem = import_gallery(judge, live) if live else None
                verdicts = judge.read(afresh=afresh)
            finally:
                self._writes.post(seen, stamps, problem, verdicts, shelf.read())
            with suppress(Refusal):
                self._writes.post(reconfigured, settings.load())

        def seen(stamps: object, problem: Problem | None, verdicts: Verdicts | None, kept: Kept) -> None:
            if judge.project is self.project:
                if verdicts and not self._looked:
                    self.inherited = verdicts.latest_time
                rescanned = afresh or not self._looked or (problem, kept) != (self._gallery_problem, self.kept)
                self._stamps, self._looked, self._gallery_problem, self.kept = stamps, True, problem, kept
                self._merge(verdicts or self.verdicts, rescanned=rescanned)

        def reconfigured(stored: settings.Settings) -> None:
            # A change of ours that waits behind this look is not in what was read.
            if self._edits == edits and stored != self.settings:
                self.settings = stored
                self.configured.emit()

        self._writes.start(look, refused=lambda refusal: self.refuse(refusal, "store"))

    def _restore(self) -> None:
        def restored(message: str) -> None:
            self.tell(Notice(message, topic="store", stays=True))
            self.rescan()

        self._writes.start(lambda _: Store().restore(), restored, self.refuse)
