"""The threads that follow one project on disk: its runs or its ledger, and its batches."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal

from runbox_desktop.core.catalog import Catalog
from runbox_desktop.courtesy import right_of_way
from runbox_desktop.runs.watcher import Watcher
from runbox_desktop.services.polling import Poller, Source
from runbox_desktop.services.project import Project
from runbox_desktop.simulation.places import simulations_folder


# Each reader is imported on its own thread, and only by a project that needs it.
def _ledger(path: Path, breathe: Callable[[], None]) -> Source:
    from runbox_desktop.ledger.reader import Reader

    return Reader(path, breathe)


class _Batches:
    def __init__(self, folder: Path, breathe: Callable[[], None]) -> None:
        self.catalog = Catalog()
        self._folder, self._breathe = folder, breathe
        self._listing: Source | None = None

    def refresh(self) -> bool:
        if self._listing is None:
            if not os.path.isdir(simulations_folder(self._folder)):
                return False
            from runbox_desktop.simulation.listing import Listing

            self._listing = Listing(self._folder, self._breathe)
        changed = self._listing.refresh()
        self.catalog = self._listing.catalog
        return changed


class Feeds(QObject):
    """Its signals come on the GUI thread, and none comes after `stop`."""

    glanced = Signal(object)
    found_runs = Signal(object)
    found_batches = Signal(object)
    warned = Signal(object)
    _heard = Signal(str, object)

    def __init__(self, project: Project) -> None:
        super().__init__()
        self._stopped = False
        self._heard.connect(self._pass_on, Qt.ConnectionType.QueuedConnection)
        glanced, runs, batches, warned = (
            partial(self._heard.emit, name) for name in ("glanced", "found_runs", "found_batches", "warned")
        )
        self._runs: Watcher | Poller
        self._batches: Poller | None = None
        if project.is_ledger:
            self._runs = Poller(partial(_ledger, project.folder), runs)
        else:
            self._runs = Watcher(project.locator(), runs, warned, glanced)
            self._batches = Poller(partial(_Batches, project.folder), batches)
            self.found_runs.connect(self._batches.start, Qt.ConnectionType.SingleShotConnection)

    def start(self) -> None:
        self._runs.start()

    def rescan(self) -> None:
        self._runs.rescan()

    def stop(self) -> None:
        self._stopped = True
        for each in filter(None, (self._runs, self._batches)):
            each.stop()

    def _pass_on(self, name: str, news: Catalog | str) -> None:
        if not self._stopped:
            with right_of_way():
                getattr(self, name).emit(news)
