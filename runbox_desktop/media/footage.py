"""A clip as it lies on the timeline."""

from typing import NamedTuple

from runbox_desktop.core.timebase import Timebase
from runbox_desktop.media.playable import Playable


class Footage(NamedTuple):
    playable: Playable
    timebase: Timebase
    offset: int
    """The tick on the timeline at which its own tick 0 lies."""

    def picture_at(self, tick: int) -> int:
        return self.timebase.picture_at(tick - self.offset)

    @property
    def ticks(self) -> set[int]:
        """Those on the timeline that it has a picture of."""
        return {tick + self.offset for tick in self.timebase.ticks if tick <= self.timebase.frames}
