"""Estimates with their 95 % confidence intervals."""

import math
from collections.abc import Sequence
from statistics import NormalDist, fmean
from typing import NamedTuple

_Z = NormalDist().inv_cdf(0.975)
_T = {1: 12.706, 2: 4.303, 3: 3.182, 4: 2.776}
# Six differences of one sign have a chance of 1 in 32.
_FEWEST_FOR_CERTAINTY = 6


class Estimate(NamedTuple):
    value: float
    low: float
    high: float
    """Both ends are infinite when there is too little to tell."""

    @property
    def within_noise(self) -> bool:
        return self.low <= 0 <= self.high


def _t(freedom: float) -> float:
    """Student's t at 97.5 %, by the Cornish-Fisher expansion where that is good to 0.1 %."""
    if freedom < 5:
        return _T[max(int(freedom), 1)]
    z, n = _Z, freedom
    return (
        z
        + (z**3 + z) / (4 * n)
        + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * n**2)
        + (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / (384 * n**3)
    )


def _squared_error(values: Sequence[float]) -> float:
    center = fmean(values)
    return math.fsum((each - center) ** 2 for each in values) / (len(values) - 1) / len(values)


def share(hits: int, count: int) -> Estimate:
    """Wilson's interval, which stays honest at 0 and at all."""
    center = (hits + _Z**2 / 2) / (count + _Z**2)
    half = _Z * math.sqrt(hits * (count - hits) / count + _Z**2 / 4) / (count + _Z**2)
    return Estimate(hits / count, center - half if hits else 0, center + half if hits < count else 1)


def mean(values: Sequence[float]) -> Estimate:
    half = _t(len(values) - 1) * math.sqrt(_squared_error(values)) if len(values) > 1 else math.inf
    return Estimate(center := fmean(values), center - half, center + half)


def mean_difference(a: Sequence[float], b: Sequence[float], *, paired: bool) -> Estimate:
    """B − A. Unpaired, by Welch."""
    estimate = mean([_beyond_dust(*pair) for pair in zip(a, b, strict=True)]) if paired else _welch(a, b)
    # A handful of games that happen to agree show no spread, and that is not certainty.
    if estimate.value and estimate.low == estimate.high and min(len(a), len(b)) < _FEWEST_FOR_CERTAINTY:
        return Estimate(estimate.value, -math.inf, math.inf)
    return estimate


def _beyond_dust(a: float, b: float) -> float:
    """Adding the same floats in another order is no difference."""
    return 0 if math.isclose(a, b, rel_tol=1e-12) else b - a


def _welch(a: Sequence[float], b: Sequence[float]) -> Estimate:
    value = _beyond_dust(fmean(a), fmean(b))
    if min(len(a), len(b)) < 2:
        return Estimate(value, -math.inf, math.inf)
    one, other = _squared_error(a), _squared_error(b)
    spread = one**2 / (len(a) - 1) + other**2 / (len(b) - 1)
    half = _t((one + other) ** 2 / spread) * math.sqrt(one + other) if spread else 0
    return Estimate(value, value - half, value + half)


def share_difference(a: Sequence[bool], b: Sequence[bool], *, paired: bool) -> Estimate:
    """B − A, by Agresti and Min when paired and by Agresti and Caffo when not. Both hold for few games."""
    if paired:
        gained, lost = (
            sum(pair == kind for pair in zip(a, b, strict=True)) + 0.5 for kind in ((False, True), (True, False))
        )
        count = len(a) + 2
        center, error = (gained - lost) / count, math.sqrt(gained + lost - (gained - lost) ** 2 / count) / count
    else:
        one, other = ((sum(side) + 1) / (len(side) + 2) for side in (a, b))
        center, error = other - one, math.sqrt(one * (1 - one) / (len(a) + 2) + other * (1 - other) / (len(b) + 2))
    return Estimate(fmean(b) - fmean(a), max(center - _Z * error, -1), min(center + _Z * error, 1))
