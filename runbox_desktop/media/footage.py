"""A clip as it lies on the timeline."""

from typing import NamedTuple

from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.timing.placing import GameSetting
from runbox_desktop.core.timing.stutter import picture_faults
from runbox_desktop.core.timing.timebase import Timebase
from runbox_desktop.media.playable import Playable
from runbox_desktop.media.probe import Clip


def timebase_of(run: Item, clip: Clip | None, setting: GameSetting, changes: bytes | None = None) -> Timebase:
    """A run's timebase, with all its clip's warnings. `changes` are known once all of it has been decoded."""
    timebase = Timebase.of(run, clip.timing if clip else None, setting)
    faults = picture_faults(run, timebase, changes) if changes else []
    return timebase.with_warnings([*faults, *clip.warnings]) if clip else timebase


class Footage(NamedTuple):
    playable: Playable
    timebase: Timebase
    offset: int
    """The tick on the timeline at which its own tick 0 lies."""

    def picture_at(self, tick: int) -> int:
        return self.timebase.picture_at(tick - self.offset)

    @property
    def ticks(self) -> set[int]:
        """The ticks on the timeline that it has a picture of."""
        return {tick + self.offset for tick in self.timebase.ticks if tick <= self.timebase.frames}
