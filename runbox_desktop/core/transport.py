"""The playhead: where it is, how it steps, and where the passing of time takes it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from runbox_desktop.core.placing import DEFAULT_RATE
from runbox_desktop.core.timebase import Timebase

SPEEDS = tuple(Fraction(each) for each in ("1/10", "1/4", "1/2", "1", "2", "4"))
# While play is less late than this, it catches up by showing every tick a little sooner. Later, it skips.
_CATCH_UP = Fraction(1, 8)
_REFRESH_RATE = 60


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

    def fit(self, runs: Sequence[tuple[Timebase, int]]) -> None:
        """Span these runs, each with the timeline tick at which its own tick 0 lies."""
        self.first = min((offset for _, offset in runs), default=0)
        self.last = max((timebase.frames + offset for timebase, offset in runs), default=0)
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
        self.tick, self._since = tick, now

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
        return self.loop_range if self.looping and self.loop_range else (self.first, self.last)

    def play(self, now: Fraction, direction: int = 1) -> None:
        self.direction = direction
        begin, end = self.bounds[::direction]
        if self.tick == end or not min(begin, end) <= self.tick <= max(begin, end):
            self.tick = begin
        self.playing, self._since = begin != end, now

    def hold(self, now: Fraction) -> None:
        """A picture is not ready: the time until now does not count."""
        self._since = now

    def advance(self, now: Fraction) -> None:
        pace = self.rate * self.speed
        due = math.floor((now - self._since) * pace)
        if not self.playing or due < 1:
            return
        count = due if now - self._since > _CATCH_UP + 1 / pace else min(due, math.ceil(pace / _REFRESH_RATE))
        self._since += count / pace
        low, high = self.bounds
        tick = self.tick + count * self.direction
        if self.looping:
            self.tick = low + (tick - low) % (high - low + 1)
        else:
            self.tick = self.clamp(tick)
            self.playing = self.tick != (high if self.direction > 0 else low)

    def wait(self, now: Fraction) -> Fraction:
        """How long until the next tick is due."""
        return max(self._since + 1 / (self.rate * self.speed) - now, Fraction(0))
