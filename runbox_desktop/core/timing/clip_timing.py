"""What a clip's timestamps say, before any run is laid against them."""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby, pairwise
from statistics import median_low
from typing import NamedTuple

# WebM keeps time in whole milliseconds, so picture 1 of 60 a second is stamped 17 ms and not 16.67.
_ROUNDING = Fraction(1, 1000)


class ClipTiming(NamedTuple):
    stamps: Sequence[int]
    """Each picture's timestamp in `unit` seconds, in presentation order, from 0."""
    unit: Fraction
    rate: Fraction
    duration: Fraction
    lead: Fraction = Fraction(0)
    """The first picture's own timestamp in seconds. Most often it is only the container's."""

    @property
    def gaps(self) -> list[int]:
        return [later - earlier for earlier, later in pairwise(self.stamps)]

    @property
    def even(self) -> bool:
        """Whether the timestamps are evenly spaced. Uneven ones came from a clock, and even ones may not have."""
        gaps = self.gaps or [0]
        spread = max(gaps) - min(gaps)
        return spread * self.unit <= 2 * _ROUNDING and 2 * spread <= min(gaps)

    def reach(self, tick_rate: Fraction) -> tuple[Fraction, Fraction]:
        """The ticks at which the last picture begins and ends."""
        last = self.stamps[-1]
        held = last - self.stamps[-2] if len(self.stamps) > 1 else 0
        return last * self.unit * tick_rate, max(self.duration, (last + held) * self.unit) * tick_rate

    def ticks(self, tick_rate: Fraction) -> list[int]:
        """The tick of each picture: the first that is not before it, unless the picture is only a little late."""
        scale = self.unit * tick_rate
        slack = min(max(_ROUNDING * tick_rate, Fraction(1, 4)), Fraction(1, 2))
        # This is ceil(stamp × scale − slack) in whole numbers, which are much quicker than fractions.
        denominator = scale.denominator * slack.denominator
        step = scale.numerator * slack.denominator
        less = slack.numerator * scale.denominator
        return [-((less - stamp * step) // denominator) for stamp in self.stamps]

    def between_ticks(self, tick_rate: Fraction) -> frozenset[int]:
        """The pictures whose timestamp is no tick's."""
        scale = float(self.unit * tick_rate)
        slack = float(_ROUNDING * tick_rate) * 1.01
        return frozenset(at for at, stamp in enumerate(self.stamps) if abs(math.remainder(stamp * scale, 1)) > slack)

    def missing(self, interval: Fraction | None) -> dict[int, int]:
        """For each picture after which some are missing, how many. `interval` is in seconds, if it is known."""
        gaps = self.gaps
        usual = float(interval / self.unit) if interval else median_low(gaps or [0]) or 1
        lost = (math.floor(gap / usual + 0.25) - 1 for gap in gaps)
        return {at: count for at, count in enumerate(lost) if count > 0}


def spread_out(stamps: Sequence[int]) -> list[int]:
    """Sorted stamps, with pictures that share one spread over the gap that this left beside them."""
    result = list(stamps)
    at = 0
    for stamp, same in groupby(stamps):
        count = len(list(same))
        before = stamp - result[at - 1] if at else 0
        after = stamps[at + count] - stamp if at + count < len(stamps) else 0
        for place in range(count):
            if before > after:
                result[at + place] = stamp - (count - 1 - place) * before // count
            else:
                result[at + place] = stamp + place * after // count
        at += count
    return result
