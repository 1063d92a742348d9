"""A project's batches as a catalog."""

from collections.abc import Callable
from pathlib import Path

from runbox_desktop.core.catalog import Catalog
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.findings import Problem
from runbox_desktop.core.run import Run
from runbox_desktop.simulation import batches
from runbox_desktop.simulation.batch_detail import BatchDetail
from runbox_desktop.simulation.places import batch_key


class Listing:
    """It reads only those that have changed, and never runs anything."""

    def __init__(self, project_folder: Path, breathe: Callable[[], None] = lambda: None) -> None:
        self.catalog = Catalog()
        self._folder, self._breathe = project_folder, breathe
        self._stamps: dict[str, object] = {}

    def refresh(self) -> bool:
        folders = {batch_key(each.name): each for each in batches.batch_folders(self._folder)}
        changes: dict[str, Run | Problem | None] = dict.fromkeys(self._stamps.keys() - folders.keys())
        before, self._stamps = self._stamps, {key: batches.stamp(folder) for key, folder in folders.items()}
        for key, folder in folders.items():
            self._breathe()
            if key not in before or before[key] != self._stamps[key]:
                try:
                    changes[key] = BatchDetail(batches.read_batch(folder)).as_run()
                except Refusal as refusal:
                    changes[key] = Problem(key, str(folder), "batch-unreadable", str(refusal), "")
        if changes:
            self.catalog = self.catalog.changed(changes)
        return bool(changes)
