"""Which tick each picture of a clip shows, from its count and its timestamps, and what is uncertain."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from types import MappingProxyType
from typing import Literal, NamedTuple

from runbox_desktop.core.problems import RunWarning
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.runs.run import stated_capture
from runbox_desktop.core.text import count_of
from runbox_desktop.core.timing.clip_timing import ClipTiming

DEFAULT_RATE = Fraction(60)
_USUAL_RATES = (30, 50, 60, 100, 120, 144, 240)
_RATE_TOLERANCE = Fraction(2, 1000)
_TOLERANCE = 2
"""In pictures: harnesses differ over the first tick and the last."""

Placing = Literal["count", "timestamps"]


class GameSetting(NamedTuple):
    """What the user says of a game whose files do not."""

    tick_rate: float | None = None
    capture_start: int | Literal["stride"] | None = None
    """`stride` is for a harness that first captures after one stride: tick 1 at stride 1, tick 3 at stride 3."""
    ignore_fields: tuple[str, ...] = ()
    """Fields of events that differ between any two runs, such as a wall-clock time."""
    place_by: Placing | None = None
    """For a clip that fits two readings."""
    runs: Mapping[str, Placing] = MappingProxyType({})
    """The same for single runs, by `choice_key`."""

    def rate_of(self, run: Item) -> Fraction | None:
        if run.tick_rate:
            return run.tick_rate
        return Fraction(str(self.tick_rate)) if self.tick_rate else None

    def placing_of(self, run: Item) -> Placing | None:
        return self.runs.get(choice_key(run), self.place_by)


def choice_key(run: Item) -> str:
    """The key that a choice of placing is stored under. It changes when the run or its clip is written again."""
    return f"{run.origin}@{run.digest[:8]}:{run.clip.size if run.clip else 0}"


class Reading(NamedTuple):
    """One way to lay a clip on a run."""

    placing: Placing
    tick_rate: Fraction
    stride: int
    ticks: Sequence[int]
    warnings: tuple[RunWarning, ...]
    between_ticks: frozenset[int] = frozenset()
    text: str = ""
    """What it takes the clip for, when there is another to choose from."""


def readings_of(run: Item, clip: ClipTiming, setting: GameSetting) -> list[Reading]:
    """The one reading that fits the clip, or two that fit and disagree, with the likelier first."""
    evidence = _Evidence(run, clip, setting)
    return evidence.of_even_clip() if clip.even else evidence.of_uneven_clip()


class _Evidence:
    """What a run, its clip and the game's setting say of the clip's place, and the readings that follow."""

    def __init__(self, run: Item, clip: ClipTiming, setting: GameSetting) -> None:
        self._run, self._clip, self._setting = run, clip, setting
        self._stated_stride, self._stated_start = stated_capture(run)
        self._count = len(clip.stamps)
        self._stride = self._stated_stride or 1
        self._stated_rate = setting.rate_of(run)

    def of_even_clip(self) -> list[Reading]:
        if self._count_fits(self._stride):
            return self._with_late_start(self._by_count(self._stride))
        rate = self._rate_of_stamps()
        stamped = self._by_stamps(rate)
        stride = None if self._stated_stride else self._inferred_stride(rate)
        if stride is None:
            return [stamped if self._ends_with_run(rate) else self._out_of_sync(stamped)]
        pictures = count_of(self._count, "picture")
        message = f"{pictures} for {self._run.frames} ticks: read as one picture every {stride} ticks."
        counted = self._by_count(stride, RunWarning("stride-inferred", message))
        if _is_same_rate(self._clip.rate * stride, rate):
            return [counted]
        counted = counted._replace(text=f"one picture every {stride} ticks")
        if self._ends_with_run(rate):
            return [stamped._replace(text=f"{float(self._clip.rate):.4g} pictures a second, in real time"), counted]
        if stamped.ticks[-1] > self._run.frames:
            return [counted]
        early = RunWarning("clip-stopped-early", f"The clip stops at tick {stamped.ticks[-1]} of {self._run.frames}.")
        text = f"stopped early, at tick {stamped.ticks[-1]}"
        return [counted, stamped._replace(warnings=(*stamped.warnings, early), text=text)]

    def of_uneven_clip(self) -> list[Reading]:
        run, stride = self._run, self._stride
        rate = self._rate_of_stamps()
        stamped = self._by_stamps(rate)
        rest = run.frames - self._start(stride)
        if stride == 1 and self._count in (run.frames, rest, rest + 1):
            # One picture for each tick, stamped by a wall clock. Unless the run has one tick more, and it was dropped.
            counted = self._by_count(1)
            if not self._has_true_gap(stamped):
                return [counted]
            both = [counted._replace(text="one picture for each tick"), stamped._replace(text="a picture is missing")]
            return both if self._count == run.frames else both[::-1]
        if self._count_fits_closely(stride) and stamped.ticks[-1] > run.frames + self._start(stride):
            # Every picture is there, and by their timestamps the last would be of a tick that the run does not have.
            return [self._by_count(stride)]
        if self._ends_with_run(rate):
            return [stamped]
        own_rate = self._clip.rate * stride
        if self._ends_with_run(own_rate) and not self._clip.between_ticks(self._clip.rate):
            # Encoded at the wrong rate, but its gaps are whole pictures, and with them the count fits.
            return [self._by_stamps(own_rate)._replace(tick_rate=rate)]
        if self._count_fits_closely(stride):
            return [self._by_count(stride)]
        return [self._out_of_sync(self._by_count(stride) if self._count_fits(stride) else stamped)]

    def _with_late_start(self, counted: Reading) -> list[Reading]:
        """A clip that is short by as many pictures as its timestamps begin late has most likely lost its first."""
        stride = counted.stride
        lost = round(self._clip.lead * self._clip.rate)
        short = (self._run.frames - self._start(stride)) // stride + 1 - self._count
        if not 0 < lost <= short or (lost == 1 and self._count_fits_closely(stride)):
            return [counted]
        ticks = [tick + lost * stride for tick in counted.ticks]
        late = counted._replace(placing="timestamps", ticks=ticks, text=f"its first picture is of tick {ticks[0]}")
        return [late, counted._replace(text=f"its first picture is of tick {counted.ticks[0]}")]

    def _start(self, stride: int) -> int:
        if self._stated_start is not None:
            return self._stated_start
        return stride if self._setting.capture_start == "stride" else self._setting.capture_start or 0

    def _lengths(self, stride: int) -> tuple[int, int]:
        # A capture that begins late covers only the rest of the run.
        return self._run.frames, self._run.frames - self._start(stride)

    def _count_fits(self, stride: int) -> bool:
        return any(abs(self._count * stride - length) <= _TOLERANCE * stride for length in self._lengths(stride))

    def _count_fits_closely(self, stride: int) -> bool:
        return any(self._count - length // stride in (0, 1) for length in self._lengths(stride))

    def _inferred_stride(self, tick_rate: Fraction) -> int | None:
        by_rate = round(tick_rate / self._clip.rate)
        if by_rate >= 2 and _is_same_rate(self._clip.rate * by_rate, tick_rate) and self._count_fits(by_rate):
            return by_rate
        count = self._count
        length = self._run.frames - self._start(1)
        near = {length // count, -(-length // count), length // max(count - 1, 1)}
        fitting = (stride for stride in near if stride >= 2 and self._count_fits_closely(stride))
        # A stride that the run's length is a multiple of is likelier than its neighbours.
        return min(fitting, key=lambda stride: (length % stride > 0, abs(count * stride - length)), default=None)

    def _ends_with_run(self, tick_rate: Fraction) -> bool:
        """Whether by its timestamps the clip ends where the run does."""
        begins, ends = self._clip.reach(tick_rate)
        slack = _TOLERANCE * self._stride
        return any(begins - slack <= length <= ends + slack for length in self._lengths(self._stride))

    def _has_true_gap(self, stamped: Reading) -> bool:
        """Whether the timestamps lie on the run's ticks, and skip at least one."""
        rising = all(a < b for a, b in pairwise(stamped.ticks))
        gap = stamped.ticks[-1] - stamped.ticks[0] >= self._count
        return rising and gap and not stamped.between_ticks and stamped.ticks[-1] <= self._run.frames

    def _rate_at(self, stride: int) -> Fraction:
        usual = (Fraction(each) for each in _USUAL_RATES if _is_same_rate(self._clip.rate * stride, Fraction(each)))
        return self._stated_rate or next(usual, DEFAULT_RATE)

    def _rate_of_stamps(self) -> Fraction:
        """With neither a rate nor a stride stated, the clip's own rate may be the tick rate, or a share of it."""
        first = self._rate_at(self._stride)
        others = () if self._stated_rate or self._stated_stride else (DEFAULT_RATE,)
        return next(filter(self._ends_with_run, (first, *others)), first)

    def _rate_warnings(self, rate: Fraction) -> tuple[RunWarning, ...]:
        message = f"The clip has {float(self._clip.rate):.4g} pictures a second, not {float(rate):.4g}."
        return () if _is_same_rate(self._clip.rate, rate) else (RunWarning("clip-rate", message),)

    def _by_count(self, stride: int, *warnings: RunWarning) -> Reading:
        start = self._start(stride)
        rate = self._rate_at(stride)
        ticks = range(start, start + self._count * stride, stride)
        return Reading("count", rate, stride, ticks, (*warnings, *self._rate_warnings(rate / stride)))

    def _by_stamps(self, rate: Fraction) -> Reading:
        clip, stride = self._clip, self._stride
        start = self._start(stride)
        ticks = tuple(start + tick for tick in clip.ticks(rate))
        warnings = self._rate_warnings(self._rate_at(stride) / stride)
        interval = stride / rate if self._stated_stride else None
        missing = {} if clip.even else clip.missing(interval)
        if missing:
            count = sum(missing.values())
            message = (
                f"{count_of(count, 'picture is', 'pictures are')} missing, the first after tick {ticks[min(missing)]}. "
                "The others are placed by their timestamps."
            )
            warnings += (RunWarning("pictures-missing", message),)
        return Reading("timestamps", rate, stride, ticks, warnings, clip.between_ticks(rate))

    def _out_of_sync(self, reading: Reading) -> Reading:
        frames = self._run.frames
        seconds = frames / reading.tick_rate
        message = (
            f"The clip lasts {float(self._clip.duration):.2f} s ({count_of(self._count, 'picture')}) and the run "
            f"{float(seconds):.2f} s ({frames} ticks), so pictures may not match their ticks."
        )
        if self._clip.duration < seconds:
            message += " The clip may have stopped early."
        return reading._replace(
            warnings=(*reading.warnings, RunWarning("clip-out-of-sync", message, "Clip out of sync"))
        )


def _is_same_rate(a: Fraction, b: Fraction) -> bool:
    return abs(a - b) <= b * _RATE_TOLERANCE
