"""A project's playtests as a source."""

from functools import partial
from pathlib import Path

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.problems import Problem
from runbox_desktop.sources.folder_listing import FolderListing
from runbox_desktop.sources.following import Poller
from runbox_desktop.sources.playtest.files import NAME, PLAYTESTS, Playtest, playtests_folder
from runbox_desktop.sources.playtest.items import PlaytestItem, PlaythroughItem
from runbox_desktop.sources.source import Describer, Source
from runbox_desktop.system.files import file_stamp
from runbox_desktop.system.runner_lock import is_running


class PlaytestListing(FolderListing):
    def folders(self) -> list[Path]:
        return [each.parent for each in playtests_folder(self.project_folder).glob(f"*/{NAME}")]

    def stamp(self, folder: Path) -> object:
        return is_running(folder), file_stamp(folder / NAME)

    def read(self, folder: Path) -> PlaytestItem:
        # The lock comes first: a runner that finishes between the two looks must not seem to have been killed.
        running = is_running(folder)
        return PlaytestItem.of(folder, Playtest.at(folder), running=running)

    def problem(self, folder: Path, refusal: Refusal) -> Problem:
        return Problem(f"{PLAYTESTS}/{folder.name}", str(folder / NAME), "playtest-unreadable", str(refusal), "")


PLAYTEST = Source(
    lambda project: None if project.is_ledger else Poller(partial(PlaytestListing, project.folder)),
    {
        PlaytestItem: Describer(PlaytestItem.facts, PlaytestItem.changes),
        PlaythroughItem: Describer(PlaythroughItem.facts, PlaythroughItem.changes),
    },
    is_output=False,
)
