"""The threads that follow one project on disk, one for each of its sources."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Qt, Signal

from runbox_desktop.core.runs.catalog import Catalog
from runbox_desktop.core.runs.result_reader import RESULT_NAME
from runbox_desktop.core.runs.run import Run
from runbox_desktop.services.projects.project import Project
from runbox_desktop.sources.following import Listener
from runbox_desktop.sources.table import followers_of
from runbox_desktop.system.files import file_stamp

_RECORDINGS = "recordings"


class _Ahead(NamedTuple):
    """A run that the window has recorded, and that the watcher has not listed yet."""

    run: Run
    stamp: object
    """Of its result, when it was handed over."""


def _stamp_of(run: Run) -> object:
    return file_stamp(Path(run.folder, RESULT_NAME))


class Feeds(QObject):
    """Its signals come on the GUI thread, and none comes after `stop`."""

    changed = Signal()
    warned = Signal(str)
    _heard = Signal(str, object, bool)

    def __init__(self, project: Project) -> None:
        super().__init__()
        self.found: dict[str, Catalog] = {}
        """What each source has so far, by its name."""
        self._followers = followers_of(project)
        self._unfinished = set(self._followers)
        self._stopped = False
        self._scanned = Catalog()
        """The recordings as the watcher last gave them."""
        self._ahead: dict[str, _Ahead] = {}
        self._heard.connect(self._take, Qt.ConnectionType.QueuedConnection)

    @property
    def complete(self) -> bool:
        return not self._unfinished

    def start(self) -> None:
        def hear(name: str, whole: bool, news: Catalog | str) -> None:
            self._heard.emit(name, news, whole)

        for name, follower in self._followers.items():
            follower.start(Listener(partial(hear, name, True), partial(hear, name, False), partial(hear, name, False)))

    def rescan(self) -> None:
        for follower in self._followers.values():
            follower.rescan()

    def add(self, run: Run) -> None:
        """List a run that has just been recorded, without waiting for the watcher to find it."""
        if self._stopped or _RECORDINGS not in self._followers:
            return
        self._followers[_RECORDINGS].expect(run.key)
        if stamp := _stamp_of(run):
            self._ahead[run.key] = _Ahead(run, stamp)
            self._list_recordings()
            self.changed.emit()

    def check_those_ahead(self) -> None:
        """The watcher says nothing of a run that is deleted before it has seen it, so this is called now and then."""
        if not self._stopped and any(_stamp_of(run) != stamp for run, stamp in self._ahead.values()):
            self._list_recordings()
            self.changed.emit()

    def stop(self) -> None:
        self._stopped = True
        for follower in self._followers.values():
            follower.stop()

    def _take(self, name: str, news: Catalog | str, whole: bool) -> None:
        if self._stopped:
            return
        if isinstance(news, str):
            self.warned.emit(news)
            return
        if name == _RECORDINGS:
            self._scanned = news
            self._list_recordings()
        else:
            self.found[name] = news
        if whole:
            self._unfinished.discard(name)
        self.changed.emit()

    def _list_recordings(self) -> None:
        """A scan may have begun before a run was there. The run stays listed until a scan has it, or it changes."""
        for run, stamp in list(self._ahead.values()):
            if _is_in(self._scanned, run) or _stamp_of(run) != stamp:
                del self._ahead[run.key]
        ahead = {key: each.run for key, each in self._ahead.items()}
        self.found[_RECORDINGS] = self._scanned.changed(ahead) if ahead else self._scanned


def _is_in(catalog: Catalog, run: Run) -> bool:
    listed = catalog.runs.get(run.key)
    return listed is not None and listed.digest == run.digest
