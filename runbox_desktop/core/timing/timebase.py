"""The one converter between ticks and pictures."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from runbox_desktop.core.problems import RunWarning
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.timing.clip_timing import ClipTiming
from runbox_desktop.core.timing.placing import DEFAULT_RATE, GameSetting, Placing, readings_of


@dataclass(frozen=True, slots=True)
class Timebase:
    frames: int
    tick_rate: Fraction
    stride: int = 1
    ticks: Sequence[int] = ()
    """The tick that each picture shows. Empty without a clip."""
    by_count: bool = True
    warnings: tuple[RunWarning, ...] = ()
    rate_known: bool = True
    """False when nothing told the tick rate, and the usual one is assumed."""
    between_ticks: frozenset[int] = frozenset()
    """The pictures that were taken between two ticks, and may show either."""
    choices: tuple[tuple[Placing, str], ...] = ()
    """If the clip fits two readings: each, with what it takes the clip for."""

    @classmethod
    def of(cls, run: Item, clip: ClipTiming | None, setting: GameSetting) -> "Timebase":
        if clip is None:
            rate = setting.rate_of(run)
            return cls(run.frames, rate or DEFAULT_RATE, rate_known=rate is not None)
        readings = readings_of(run, clip, setting)
        chosen = setting.placing_of(run)
        used = next((each for each in readings if each.placing == chosen), readings[0])
        choices = tuple((each.placing, each.text) for each in readings) if len(readings) > 1 else ()
        warnings = used.warnings
        if choices and chosen is None:
            early = any(each.code == "clip-stopped-early" for each in readings[1].warnings)
            caption = "The clip may have stopped early" if early else "The clip fits two ways"
            message = f"{caption}. It is shown as “{used.text}”, and “{readings[1].text}” fits too."
            warnings += (RunWarning("clip-ambiguous", message, caption),)
        return cls(
            frames=run.frames,
            tick_rate=used.tick_rate,
            stride=used.stride,
            ticks=used.ticks,
            by_count=used.placing == "count",
            warnings=warnings,
            between_ticks=used.between_ticks,
            choices=choices,
        )

    @property
    def start(self) -> int:
        return self.ticks[0] if self.ticks else 0

    @property
    def known_rate(self) -> Fraction | None:
        return self.tick_rate if self.rate_known else None

    @property
    def undecided(self) -> bool:
        """Whether it waits for a person to choose between two readings."""
        return any(each.code == "clip-ambiguous" for each in self.warnings)

    def with_warnings(self, more: Sequence[RunWarning]) -> "Timebase":
        return replace(self, warnings=(*self.warnings, *more))

    def doubts_at(self, tick: int) -> list[str]:
        """What must be written on the picture that is shown for this tick."""
        tick = min(max(tick, 0), self.frames)
        return [each.caption for each in self.warnings if each.caption and (each.ticks is None or tick in each.ticks)]

    def picture_at(self, tick: int) -> int:
        """The last picture at or before the tick, or the first picture before that."""
        return max(bisect_right(self.ticks, tick if self.by_count else min(tick, self.frames)) - 1, 0)

    def tick_of(self, picture: int) -> int:
        return self.ticks[picture]
