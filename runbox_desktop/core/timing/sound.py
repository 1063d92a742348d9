"""A run's sound, and which of its samples belong to which ticks."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from runbox_desktop.core.problems import RunWarning
from runbox_desktop.core.timing.clip_timing import ClipTiming
from runbox_desktop.core.timing.timebase import Timebase

SAMPLE_RATE = 48_000
Samples = NDArray[np.int16]
"""Left and right, at SAMPLE_RATE."""

_MOST_STRETCH = 0.02
_SLACK_SECONDS = 0.04


def sample_at(tick: int, tick_rate: Fraction) -> int:
    """The first sample of a tick. It is rounded only here, so that the samples of two ticks meet without a gap."""
    return math.floor(tick * SAMPLE_RATE / tick_rate)


@dataclass(frozen=True, eq=False)
class Soundtrack:
    samples: Samples
    start: int
    """The tick of its first sample."""
    pace: Fraction
    """How many of its samples there are to a tick."""

    def of_ticks(self, first: int, count: int, length: int) -> Samples:
        """What is heard during these ticks of the run, as `length` samples. Outside the sound it is silence."""
        begin, end = (math.floor((tick - self.start) * self.pace) for tick in (first, first + count))
        rows = begin + np.arange(length) * (end - begin) // max(length, 1)
        known = (rows >= 0) & (rows < len(self.samples))
        heard = np.zeros((length, 2), np.int16)
        heard[known] = self.samples[rows[known]]
        return heard


def soundtrack_of(samples: Samples, timebase: Timebase, clip: ClipTiming | None, start: int) -> Soundtrack | RunWarning:
    """Place a sound so that it begins with the first picture, or without a clip at the tick `start`.

    A sound that can't be kept in step with the pictures gives a warning instead.
    """
    pace = SAMPLE_RATE / timebase.tick_rate
    if clip is None or len(timebase.ticks) < 2:
        return Soundtrack(samples, timebase.start if clip else start, pace)
    ticks = np.array(timebase.ticks) - timebase.start
    seconds = np.array(clip.stamps) * float(clip.unit)

    def keeps_to_pictures(pace: Fraction, slack: float) -> bool:
        return bool(np.abs(ticks * float(pace) / SAMPLE_RATE - seconds).max() <= slack)

    stretched = clip.stamps[-1] * clip.unit * SAMPLE_RATE / max(int(ticks[-1]), 1)
    slack = 0.002 if timebase.by_count else _SLACK_SECONDS + float(1 / timebase.tick_rate)
    if keeps_to_pictures(pace, slack):
        return Soundtrack(samples, timebase.start, pace)
    if abs(stretched / pace - 1) <= _MOST_STRETCH and keeps_to_pictures(stretched, _SLACK_SECONDS):
        return Soundtrack(samples, timebase.start, stretched)
    shown = float(timebase.tick_rate / timebase.stride)
    message = (
        f"The sound is left out: the clip's timestamps do not run at the {shown:.4g} pictures a second that its "
        "ticks do, so the sound would not match them."
    )
    return RunWarning("sound-left-out", message)
