"""What the slots show at one moment."""

from typing import NamedTuple

from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.timing.timebase import Timebase
from runbox_desktop.media.pixels import Pixels, Size


class Shot(NamedTuple):
    """What one slot shows."""

    run: Item
    timebase: Timebase
    tick: int
    """The run's own tick."""
    picture: int | None
    pixels: Pixels | None
    size: Size | None
    """The clip's own, which the pixels may be smaller than."""
    fault: str | None
    is_proxy: bool = False
    """The pixels are a small copy of the right picture, until that is decoded."""

    @property
    def waiting(self) -> bool:
        return self.run.clip is not None and self.pixels is None and self.fault is None


class Showing(NamedTuple):
    """All slots at one tick. It is only ever replaced whole."""

    tick: int
    shots: tuple[Shot | None, ...]

    @property
    def without_proxies(self) -> "Showing":
        return self._replace(
            shots=tuple(each._replace(pixels=None) if each and each.is_proxy else each for each in self.shots)
        )
