"""The threads that follow one project on disk, one for each of its sources."""

from functools import partial

from PySide6.QtCore import QObject, Qt, Signal

from runbox_desktop.core.catalog import Catalog
from runbox_desktop.services.project import Project
from runbox_desktop.sources.following import Listener
from runbox_desktop.sources.table import followers_of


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

    def expect(self, key: str) -> None:
        for follower in self._followers.values():
            follower.expect(key)

    def stop(self) -> None:
        self._stopped = True
        for follower in self._followers.values():
            follower.stop()

    def _take(self, name: str, news: Catalog | str, whole: bool) -> None:
        if self._stopped:
            return
        if isinstance(news, str):
            self.warned.emit(news)
        else:
            self.found[name] = news
            self._unfinished -= {name} if whole else set()
            self.changed.emit()
