"""A run's pictures, held to one every stride so that each maps back to its tick."""

from contextlib import ExitStack
from fractions import Fraction
from pathlib import Path

from runbox_desktop.media.encode import ClipWriter
from runbox_desktop.media.pixels import Pixels
from runbox_desktop.record._clip import whole_clip
from runbox_desktop.record._error import RecordError


class Capture:
    def __init__(self, rate: Fraction, stride: int) -> None:
        self.start = 0
        self.next_tick: int | None = None
        """The tick of the next picture. Before the first, any will do."""
        self._rate = rate
        self._stride = stride
        self._open = ExitStack()
        self._clip: ClipWriter | None = None
        self._size = ""
        self._broken = False

    def add(self, folder: Path, tick: int, pixels: Pixels) -> None:
        self._check_whole()
        size = f"{pixels.shape[1]}×{pixels.shape[0]}"
        if self._clip is None:
            self._clip = self._open.enter_context(whole_clip(folder, self._rate))
            self.start = tick
            self._size = size
        elif size != self._size:
            raise RecordError(f"The picture of tick {tick} is {size}, and the first was {self._size}. Keep one size.")
        self._broken = True
        # An error unwinds the clip, which deletes its scratch file. Otherwise it stays open.
        with self._open as opened:
            self._clip.add(pixels)
            self._open = opened.pop_all()
        self._broken = False
        self.next_tick = tick + self._stride

    def finish(self) -> None:
        self._check_whole()
        self._open.close()

    def _check_whole(self) -> None:
        if self._broken:
            raise RecordError("The clip was lost to an earlier error, so the run is not written. Record it again.")
