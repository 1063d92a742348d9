"""The playhead: where it is, how it steps, and where the passing of time takes it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from runbox_desktop.core.timing.placing import DEFAULT_RATE
from runbox_desktop.core.timing.timebase import Timebase

SPEEDS = tuple(Fraction(each) for each in ("1/10", "1/4", "1/2", "1", "2", "4"))
# While play is less late than this, it catches up by showing every tick a little sooner. Later, it skips.
_CATCH_UP = Fraction(1, 8)
_REFRESH_RATE = 60
# After waiting for a picture, play leaves out up to this many ticks to keep its speed. Beyond that, it slows down.
_MOST_SKIPPED = 8


@dataclass
class Transport:
    """Times are seconds on any steady clock. `first` and `last` are both on the timeline."""

    first: int = 0
    last: int = 0
    tick: int = 0
    stride: int = 1
    origin: int = 0
    rate: Fraction = DEFAULT_RATE
    speed: Fraction = Fraction(1)
    direction: int = 1
    playing: bool = False
    looping: bool = False
    loop_range: tuple[int, int] | None = None
    _since: Fraction = Fraction(0)
    """When `tick` was due."""
    _unpictured: int = 0
    """How many ticks at the end come after the last picture, only because the next picture was not due yet."""
    _has_waited: bool = False

    def fit(self, runs: Sequence[tuple[Timebase, int]]) -> None:
        """Span these runs, each with the timeline tick at which its own tick 0 lies."""
        self.first = min((offset for _, offset in runs), default=0)
        self.last = max((timebase.frames + offset for timebase, offset in runs), default=0)
        filmed = [(timebase, offset) for timebase, offset in runs if timebase.ticks]
        self._unpictured = 0
        if any(timebase.frames + offset == self.last for timebase, offset in filmed):
            self._unpictured = self.last - max(_end_of_play(timebase) + offset for timebase, offset in filmed)
        self.stride, self.origin, self.rate = 1, 0, DEFAULT_RATE
        if runs:
            coarsest, offset = max(runs, key=lambda each: (each[0].stride, len(each[0].ticks) > 0))
            self.stride, self.origin, self.rate = coarsest.stride, coarsest.start + offset, coarsest.tick_rate
        else:
            self.playing = False
        self.tick = self.clamp(self.tick)
        if self.loop_range:
            self.set_loop_range(*self.loop_range)

    def clamp(self, tick: int) -> int:
        return max(self.first, min(self.last, tick))

    def seek(self, tick: int, now: Fraction) -> None:
        tick = self.clamp(tick)
        if tick != self.tick and not self.playing:
            self.direction = 1 if tick > self.tick else -1
        self.tick = tick
        self._since = now

    def step(self, count: int) -> None:
        """Move by pictures of the run with the largest stride, and pause."""
        self.playing = False
        self.direction = 1 if count > 0 else -1
        at = Fraction(self.tick - self.origin, self.stride)
        lowest = math.ceil(Fraction(self.first - self.origin, self.stride))
        highest = (self.last - self.origin) // self.stride
        target = min(math.floor(at) + count, highest) if count > 0 else max(math.ceil(at) + count, lowest)
        tick = self.origin + target * self.stride
        if (tick - self.tick) * count > 0:
            self.tick = tick

    def set_loop_range(self, start: int, end: int) -> None:
        start, end = sorted((self.clamp(start), self.clamp(end)))
        self.loop_range = (start, end) if start < end else None

    @property
    def bounds(self) -> tuple[int, int]:
        """The ticks that play stays within."""
        if self.looping and self.loop_range:
            return self.loop_range
        return self.first, self.last - self._unpictured

    def play(self, now: Fraction, direction: int = 1) -> None:
        self.direction = direction
        low, high = self.bounds
        begin, end = (low, high) if direction > 0 else (high, low)
        if self.tick == end or not low <= self.tick <= high:
            self.tick = begin
        self.playing = begin != end
        self._since = now

    def hold(self, now: Fraction) -> None:
        """Leave the time until now out of the count, because a picture was not ready."""
        self._since = now

    def skip_ahead(self, now: Fraction) -> None:
        """A picture came late. The next tick is the one that is due by then, so that play keeps its speed."""
        self._since = max(self._since, now - _MOST_SKIPPED / (self.rate * self.speed))
        self._has_waited = True

    def advance(self, now: Fraction) -> None:
        pace = self.rate * self.speed
        due = math.floor((now - self._since) * pace)
        if not self.playing or due < 1:
            return
        is_far_behind = now - self._since > _CATCH_UP + 1 / pace
        count = due if is_far_behind or self._has_waited else min(due, math.ceil(pace / _REFRESH_RATE))
        self._has_waited = False
        self._since += count / pace
        low, high = self.bounds
        tick = self.tick + count * self.direction
        if self.looping:
            self.tick = low + (tick - low) % (high - low + 1)
        else:
            self.tick = max(low, min(high, tick))
            self.playing = self.tick != (high if self.direction > 0 else low)

    def wait(self, now: Fraction) -> Fraction:
        """How long until the next tick is due."""
        return max(self._since + 1 / (self.rate * self.speed) - now, Fraction(0))


def _end_of_play(timebase: Timebase) -> int:
    """The tick of the run's last picture. If its clip stops early, it is the run's last tick, so that this is seen."""
    if len(timebase.ticks) > 1 and 0 <= timebase.frames - timebase.ticks[-1] <= timebase.stride:
        return timebase.ticks[-1]
    return timebase.frames
