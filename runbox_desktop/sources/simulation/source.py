"""A project's batches as a source."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from runbox_desktop.core.catalog import Catalog
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.findings import Problem
from runbox_desktop.core.item import Item
from runbox_desktop.sources.following import Poller
from runbox_desktop.sources.simulation import batches
from runbox_desktop.sources.simulation.batch_item import BatchItem
from runbox_desktop.sources.simulation.episode_item import EpisodeItem
from runbox_desktop.sources.simulation.places import batch_key
from runbox_desktop.sources.source import Describer, Source


class Listing:
    """It reads only those that have changed, and never runs anything."""

    def __init__(self, project_folder: Path, check_cancelled: Callable[[], None] = lambda: None) -> None:
        self.catalog = Catalog()
        self._folder, self._check_cancelled = project_folder, check_cancelled
        self._stamps: dict[str, object] = {}

    def refresh(self) -> bool:
        folders = {batch_key(each.name): each for each in batches.batch_folders(self._folder)}
        changes: dict[str, Item | Problem | None] = dict.fromkeys(self._stamps.keys() - folders.keys())
        before, self._stamps = self._stamps, {key: batches.stamp(folder) for key, folder in folders.items()}
        for key, folder in folders.items():
            self._check_cancelled()
            if key not in before or before[key] != self._stamps[key]:
                try:
                    changes[key] = BatchItem.of(batches.read_batch(folder))
                except Refusal as refusal:
                    changes[key] = Problem(key, str(folder), "batch-unreadable", str(refusal), "")
        if changes:
            self.catalog = self.catalog.changed(changes)
        return bool(changes)


SIMULATION = Source(
    lambda project: None if project.is_ledger else Poller(partial(Listing, project.folder)),
    {
        BatchItem: Describer(BatchItem.facts, BatchItem.changes),
        EpisodeItem: Describer(EpisodeItem.facts, EpisodeItem.changes),
    },
    is_output=False,
)
