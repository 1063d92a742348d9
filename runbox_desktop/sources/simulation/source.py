"""A project's batches as a source."""

from functools import partial
from pathlib import Path

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.problems import Problem
from runbox_desktop.sources.folder_listing import FolderListing
from runbox_desktop.sources.following import Poller
from runbox_desktop.sources.simulation import batches
from runbox_desktop.sources.simulation.batch_item import BatchItem
from runbox_desktop.sources.simulation.episode_item import EpisodeItem
from runbox_desktop.sources.simulation.places import batch_key
from runbox_desktop.sources.source import Describer, Source


class BatchListing(FolderListing):
    def folders(self) -> list[Path]:
        return batches.batch_folders(self.project_folder)

    def stamp(self, folder: Path) -> object:
        return batches.stamp(folder)

    def read(self, folder: Path) -> BatchItem:
        return BatchItem.of(batches.read_batch(folder))

    def problem(self, folder: Path, refusal: Refusal) -> Problem:
        return Problem(batch_key(folder.name), str(folder), "batch-unreadable", str(refusal), "")


SIMULATION = Source(
    lambda project: None if project.is_ledger else Poller(partial(BatchListing, project.folder)),
    {
        BatchItem: Describer(BatchItem.facts, BatchItem.changes),
        EpisodeItem: Describer(EpisodeItem.facts, EpisodeItem.changes),
    },
    is_output=False,
)
