"""The decoded pictures of one clip, within a budget of bytes, and which of them to decode next."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from runbox_desktop.media.pixels import Pixels, Size, size_of

_LEAST_PICTURES = 4
_NEAR = 60
_LONGEST_STEP = 10
_LEAST_SWEEP = 48
_SHORT_RUNWAY, _SHORT_SWEEP = 110, 80


def picture_bytes(size: Size) -> int:
    return size[0] * size[1] * 3


class PictureCache:
    """Holds a window of pictures around the playhead, most of it in the direction of travel.

    A picture of another size than the wanted one stands in until it is replaced, and is the first to go.
    """

    def __init__(self, count: int, keyframes: Sequence[int]) -> None:
        self.count, self._keyframes = count, keyframes
        self.used = 0
        self.size: Size = (0, 0)
        self.window = range(0)
        self._pictures: dict[int, Pixels] = {}
        self._sharp = bytearray(count)
        self._spare: list[int] = []
        self._budget = self._at = 0
        self._direction, self._travelling = 1, False
        self.is_late = False
        """Play is waiting for the playhead's picture, so those that it has skipped are not worth converting."""

    @property
    def at(self) -> int:
        return self._at

    @property
    def going_back(self) -> bool:
        """The playhead is stepping back, or has no other way to go."""
        return (self._travelling and self._direction < 0) or self._at == self.count - 1

    def get(self, index: int) -> Pixels | None:
        return self._pictures.get(index)

    def is_sharp(self, index: int) -> bool:
        """The picture is here, at the size that is wanted."""
        return bool(self._sharp[index])

    def size_for(self, index: int) -> Size | None:
        """The size at which this picture is wanted, or None if it is not. Any thread may ask."""
        if self.is_late and index < self._at:
            return None
        return self.size if index in self.window and not self._sharp[index] else None

    def aim(self, at: int, direction: int, size: Size, budget: int, loop: range | None = None) -> None:
        """`loop` is the pictures that play will go round."""
        resized, rebudgeted = size != self.size, budget != self._budget
        if at != self._at:
            self._travelling = abs(at - self._at) <= _LONGEST_STEP
        self._at, self._direction, self._budget = at, direction, budget
        if resized:
            self.size = size
            self._sharp = bytearray(self.count)
            for index, pixels in self._pictures.items():
                self._sharp[index] = size_of(pixels) == size
        window = self._window_for(min(max(budget // picture_bytes(size), _LEAST_PICTURES), self.count), loop)
        if resized or rebudgeted or window != self.window:
            self.window = window
            spare = (index for index in self._pictures if index not in window or not self._sharp[index])
            self._spare = sorted(spare, key=lambda index: abs(index - at))
            self._evict()

    def put(self, index: int, pixels: Pixels) -> None:
        if index not in self.window or size_of(pixels) != self.size:
            return
        self._drop(index)
        self._pictures[index], self._sharp[index] = pixels, True
        self.used += pixels.nbytes
        self._evict()

    def next_sweep(self) -> tuple[int, int] | None:
        """The first and last picture to decode next: the playhead's, then near ones, then the rest."""
        at, low, high = self._at, self.window.start, self.window.stop
        if not self._sharp[at]:
            return at, at
        # A sweep that stops between keyframes would have to decode its way there again.
        after = bisect_right(self._keyframes, at + _NEAR)
        near_high = min(self._keyframes[after], high) if after < len(self._keyframes) else high
        near = [self._above(near_high), self._below(max(at - _NEAR, low))]
        far = [self._above(high), self._below(low)]
        if self._direction < 0:
            near.reverse()
            far.reverse()
        # After a jump the next step may go either way. After a step it most likely goes the same way.
        in_order = [near[0], far[0], near[1], far[1]] if self._travelling else near + far
        return next(filter(None, in_order), None)

    def stretches(self) -> Iterator[range]:
        """The runs of pictures that are ready."""
        end = 0
        while (start := self._sharp.find(1, end)) >= 0:
            end = self._sharp.find(0, start)
            end = self.count if end < 0 else end
            yield range(start, end)

    def _above(self, stop: int) -> tuple[int, int] | None:
        first = self._sharp.find(0, self._at, stop)
        return (first, self._sharp.rfind(0, first, stop)) if first >= 0 else None

    def _below(self, stop: int) -> tuple[int, int] | None:
        last = self._sharp.rfind(0, stop, self._at)
        if last < 0:
            return None
        # Decoding only goes forwards, so going back is by whole groups from a keyframe.
        own = bisect_right(self._keyframes, last) - 1
        earlier = bisect_right(self._keyframes, max(last - _LEAST_SWEEP, 0)) - 1
        start = self._keyframes[earlier if last - self._keyframes[earlier] < 2 * _LEAST_SWEEP else own]
        if self._at - last < _SHORT_RUNWAY and self._direction < 0:
            # Converting a picture costs as much as decoding it, so with the playhead close, less is taken at once.
            start = max(start, last - _SHORT_SWEEP)
        return self._sharp.find(0, max(start, self.window.start), last + 1), last

    def _window_for(self, capacity: int, loop: range | None) -> range:
        at, old = self._at, self.window
        if loop and at in loop and len(loop) <= capacity:
            start = loop.start - (capacity - len(loop)) // 2
        else:
            # The window moves in strides. Sliding it would cost a seek for each picture when going back.
            ahead = old.stop - 1 - at if self._direction > 0 else at - old.start
            if len(old) == capacity and at in old and ahead >= capacity // 2:
                return old
            behind = capacity // 8
            start = at - behind if self._direction > 0 else at + behind + 1 - capacity
        start = max(min(start, self.count - capacity), 0)
        return range(start, start + capacity)

    def _evict(self) -> None:
        while self.used > self._budget and self._spare:
            index = self._spare.pop()
            if index not in self.window or not self._sharp[index]:
                self._drop(index)

    def _drop(self, index: int) -> None:
        if (pixels := self._pictures.pop(index, None)) is not None:
            self.used -= pixels.nbytes
            self._sharp[index] = False
