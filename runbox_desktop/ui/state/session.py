"""The open project as the window knows it: its catalog and its verdicts, kept equal to what is on disk."""

from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from runbox_desktop.core.runs.catalog import Catalog
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.timing.placing import GameSetting
from runbox_desktop.core.verdicts.best import current_best
from runbox_desktop.core.verdicts.standing import Verdicts
from runbox_desktop.core.verdicts.verdict import Judged
from runbox_desktop.services.comparing.measuring import file_problems
from runbox_desktop.services.projects.contents import Contents, live_output
from runbox_desktop.services.projects.project import Project
from runbox_desktop.system.folders import user_folder
from runbox_desktop.ui.state.approvals import Approvals
from runbox_desktop.ui.state.feeds import Feeds
from runbox_desktop.ui.state.judging import Judging
from runbox_desktop.ui.state.keeping import Keeping
from runbox_desktop.ui.state.notices import Notice, Notices
from runbox_desktop.ui.state.preferences import Preferences
from runbox_desktop.ui.state.project_file import OpenProjectFile

_OTHER_WRITERS_MS = 1000


class Session(QObject):
    opened = Signal()
    """Another project has been opened, and nothing is known of it yet."""
    leaving = Signal()
    """The last moment to save into the project that is open."""
    filling = Signal()
    """The catalog holds more of a first scan that is not over."""
    scanned = Signal()
    retried = Signal()
    """The operator asks for all that failed to be tried again."""
    judged = Signal()
    polled = Signal()
    """It is time to look for what the command line has written."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.project: Project | None = None
        self.notices = Notices(self)
        self.preferences = Preferences(self.notices, self)
        self.judging = Judging(self.notices, self)
        self.keeping = Keeping(self.notices, self)
        self.project_file = OpenProjectFile(self.notices, self)
        self.approvals = Approvals(self.notices, self)
        self._writers = (self.judging.jobs, self.keeping.jobs, self.preferences.jobs, self.project_file.jobs)
        self._feeds: Feeds | None = None
        self._forget()
        self._poll = QTimer(self, interval=_OTHER_WRITERS_MS)
        self._poll.timeout.connect(self._on_poll)
        self.judging.read.connect(self._merge)
        self.judging.restored.connect(self.rescan)
        self.keeping.changed.connect(self._merge)
        self.project_file.changed.connect(self._merge)

    def _forget(self) -> None:
        self.catalog, self.output, self.verdicts = Catalog(), Catalog(), Verdicts()
        self.is_scanned = False
        self._live: Catalog | None = None

    @property
    def saving(self) -> bool:
        return not all(jobs.idle for jobs in self._writers)

    @property
    def dialog_folder(self) -> Path:
        """Where a file dialog starts: at the open project. The sample is the app's own, and no place to save in."""
        project = self.project
        if project is None or project.folder.is_relative_to(user_folder("data").resolve()):
            return Path.home()
        return project.folder.parent if project.is_ledger else project.folder

    def listed(self, judged: Judged) -> Item | None:
        """What stands in the catalog in the place of a run that was judged."""
        return self.catalog.runs.get(self.verdicts.key_of(judged))

    def reference_for(self, run: Item) -> Item | None:
        """What the window measures a run against: its scenario's baseline, or with none pinned the run before."""
        return (self.baseline_of(run) or self.catalog.previous(run)) if self.is_scanned else None

    def baseline_of(self, run: Item) -> Item | None:
        return self.catalog.runs.get(self.verdicts.baseline_for(run) or "")

    def best_in(self, group: tuple[str, str]) -> Item | None:
        return current_best(self.verdicts, self.catalog.scenarios.get(group, ()))

    def game_setting(self, game: str) -> GameSetting:
        return self.preferences.settings.game(self.project, game) if self.project else GameSetting()

    def open(self, project: Project) -> None:
        self._leave()
        self._forget()
        self.project = project
        self.judging.open(project)
        self.keeping.open(project)
        self.project_file.open(project)
        self.approvals.open(project)
        self.notices.tell(Notice("", topic="watch"))
        self._feeds = Feeds(project)
        self._feeds.changed.connect(self._on_found)
        self._feeds.warned.connect(lambda text: self.notices.tell(Notice(text, topic="watch", stays=True)))
        self.opened.emit()
        self._look()
        self._feeds.start()
        self.preferences.change(lambda stored: stored.remember(project))
        self._poll.start()

    def rescan(self) -> None:
        if self._feeds:
            self._feeds.rescan()
        self.keeping.retry()
        self._look(afresh=True)
        self.retried.emit()

    def add_recorded(self, run: Run) -> None:
        """Put a run that the window has recorded into the catalog at once."""
        if self._feeds:
            self._feeds.add(run)

    def close(self) -> None:
        self._leave()
        for jobs in self._writers:
            jobs.close(finish=True)
        self.judging.presence.close()

    def _leave(self) -> None:
        self.leaving.emit()
        self._poll.stop()
        if self._feeds:
            self._feeds.stop()

    def _on_poll(self) -> None:
        if self._feeds:
            self._feeds.check_those_ahead()
        if not self.saving:
            self._look()

    def _look(self, *, afresh: bool = False) -> None:
        """The command line writes verdicts, kept runs and settings too."""
        self.judging.look(self._live, afresh=afresh)
        self.keeping.look()
        self.preferences.look()
        self.project_file.look(afresh=afresh)
        self.look_at_approvals()
        self.polled.emit()

    def look_at_approvals(self) -> None:
        if self.is_scanned:
            self.approvals.look(self.catalog, self.project_file.measurer)

    def _on_found(self) -> None:
        assert self._feeds
        live = live_output(self._feeds.found)
        if not self._feeds.complete:
            self.catalog = live
            self.filling.emit()
            return
        first = self._live is None
        self._live = live
        self._merge()
        if first:
            self.judging.look(live)

    def _merge(self, verdicts: Verdicts | None = None, rescanned: bool = True) -> None:
        """The first scan is over once the verdicts and the kept runs are known too, as they decide the first pair."""
        verdicts = verdicts or self.verdicts
        all_read = self.judging.is_read and self.keeping.is_read and self.project_file.is_read
        rescanned = rescanned and self._live is not None and all_read
        if rescanned and self._feeds:
            problems = (self.judging.problem, *file_problems(self.project_file.file))
            contents = Contents.of(self._feeds.found, self.keeping.kept, *problems)
            self.output, self.catalog, self.judging.owners = contents
            self.is_scanned = True
        news = verdicts.since(self.verdicts)
        rejudged = news != [] or self.judging.owners != self.verdicts.owners
        if rejudged:
            self.verdicts = verdicts.among(self.judging.owners)
        if rescanned:
            self.scanned.emit()
            self.look_at_approvals()
        if rejudged:
            self.judged.emit()
        if self._live and self.is_scanned and (rescanned or rejudged):
            keys = None if rescanned or news is None else {run.key for each in news for run in each.runs}
            self.keeping.keep(self._live, self.verdicts, keys)
