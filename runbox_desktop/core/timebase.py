"""The one place where ticks, pictures and timestamps are converted, in whole numbers and fractions."""

import math
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from types import MappingProxyType
from typing import Literal, NamedTuple

from runbox_desktop.core.findings import RunWarning
from runbox_desktop.core.run import Run

DEFAULT_RATE = Fraction(60)
_USUAL_RATES = (30, 50, 60, 100, 120, 144, 240)
_RATE_TOLERANCE = Fraction(2, 1000)
_COUNT_TOLERANCE = 2
# WebM keeps time in whole milliseconds, so picture 1 of 60 a second is stamped 17 ms and not 16.67.
_STAMP_TOLERANCE = Fraction(1, 1000)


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


class ClipTiming(NamedTuple):
    stamps: Sequence[int]
    """Each picture's timestamp in `unit` seconds, in presentation order, from 0."""
    unit: Fraction
    rate: Fraction
    duration: Fraction


@dataclass(frozen=True, slots=True)
class Timebase:
    frames: int
    tick_rate: Fraction
    stride: int
    start: int
    ticks: Sequence[int]
    """The tick that each picture shows. Empty without a clip."""
    by_count: bool
    warnings: tuple[RunWarning, ...]
    rate_known: bool = True
    """False when nothing told the tick rate, and the usual one is assumed."""

    @property
    def known_rate(self) -> Fraction | None:
        return self.tick_rate if self.rate_known else None

    @property
    def out_of_sync(self) -> bool:
        return any(each.code == "clip-out-of-sync" for each in self.warnings)

    @classmethod
    def of(cls, run: Run, clip: ClipTiming | None, setting: GameSetting) -> "Timebase":
        stated_rate = run.tick_rate or (Fraction(str(setting.tick_rate)) if setting.tick_rate else None)
        if clip is None:
            return cls(run.frames, stated_rate or DEFAULT_RATE, 1, 0, (), True, (), stated_rate is not None)

        def start_for(stride: int) -> int:
            if run.capture_start is not None:
                return run.capture_start
            return stride if setting.capture_start == "stride" else setting.capture_start or 0

        def lengths(stride: int) -> tuple[int, int]:
            # A capture that begins late covers only the rest of the run.
            return run.frames, run.frames - start_for(stride)

        def fits(stride: int) -> bool:
            return any(abs(count * stride - length) <= _COUNT_TOLERANCE * stride for length in lengths(stride))

        warnings = []
        count = len(clip.stamps)
        stride = run.capture_stride or 1
        if run.capture_stride is None and not fits(1):
            length = lengths(1)[1]
            near = sorted({length // count, -(-length // count)}, key=lambda each: abs(count * each - length))
            if inferred := next((each for each in near if each >= 2 and fits(each)), None):
                stride = inferred
                message = f"{count} pictures for {run.frames} ticks: read as one picture every {stride} ticks."
                warnings.append(RunWarning("stride-inferred", message))

        start = start_for(stride)
        rate = stated_rate or _usual_rate(clip.rate * stride) or DEFAULT_RATE
        if not _close(clip.rate, rate / stride):
            message = f"The clip has {float(clip.rate):.4g} pictures a second, not {float(rate / stride):.4g}."
            warnings.append(RunWarning("clip-rate", message))
        if fits(stride):
            return cls(
                run.frames, rate, stride, start, range(start, start + count * stride, stride), True, (*warnings,)
            )

        if all(abs(clip.duration * rate - length) > stride for length in lengths(stride)):
            message = (
                f"The clip lasts {float(clip.duration):.2f} s ({count} pictures) and the run "
                f"{float(run.frames / rate):.2f} s ({run.frames} ticks), so pictures may not match their ticks."
            )
            warnings.append(RunWarning("clip-out-of-sync", message))
        slack = min(_STAMP_TOLERANCE * rate, Fraction(1, 2))
        ticks = tuple(start + math.ceil(stamp * clip.unit * rate - slack) for stamp in clip.stamps)
        return cls(run.frames, rate, stride, start, ticks, False, (*warnings,))

    def picture_at(self, tick: int) -> int:
        """The last picture at or before the tick, or the first picture before that."""
        return max(bisect_right(self.ticks, tick if self.by_count else min(tick, self.frames)) - 1, 0)

    def tick_of(self, picture: int) -> int:
        return self.ticks[picture]


def _close(a: Fraction, b: Fraction) -> bool:
    return abs(a - b) <= b * _RATE_TOLERANCE


def _usual_rate(rate: Fraction) -> Fraction | None:
    return next((Fraction(each) for each in _USUAL_RATES if _close(rate, Fraction(each))), None)
