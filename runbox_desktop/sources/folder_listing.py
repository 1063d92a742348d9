"""For a source that keeps each item in a folder of its own."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from pathlib import Path

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.problems import Problem
from runbox_desktop.core.runs.catalog import Catalog
from runbox_desktop.core.runs.item import Item


class FolderListing(ABC):
    """It reads only those that have changed, and never runs anything."""

    def __init__(self, project_folder: Path, check_cancelled: Callable[[], None] = lambda: None) -> None:
        self.catalog = Catalog()
        self.project_folder, self._check_cancelled = project_folder, check_cancelled
        self._known: dict[Path, tuple[object, str]] = {}
        """The stamp and the key of each folder that has been read."""

    @abstractmethod
    def folders(self) -> Iterable[Path]: ...

    @abstractmethod
    def stamp(self, folder: Path) -> object: ...

    @abstractmethod
    def read(self, folder: Path) -> Item: ...

    @abstractmethod
    def problem(self, folder: Path, refusal: Refusal) -> Problem: ...

    def refresh(self) -> bool:
        """Returns whether the catalog changed."""
        before = self._known
        self._known = {}
        changes: dict[str, Item | Problem | None] = {}
        for folder in self.folders():
            self._check_cancelled()
            stamp = self.stamp(folder)
            old_stamp, key = before.get(folder, (None, ""))
            if stamp != old_stamp:
                try:
                    found: Item | Problem = self.read(folder)
                except Refusal as refusal:
                    found = self.problem(folder, refusal)
                key = found.key
                changes[key] = found
            self._known[folder] = stamp, key
        gone = {key for _, key in before.values()} - {key for _, key in self._known.values()}
        changes |= dict.fromkeys(gone)
        if changes:
            self.catalog = self.catalog.changed(changes)
        return bool(changes)
