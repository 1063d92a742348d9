"""Estimates with their 95 % confidence intervals."""

import math
from collections.abc import Sequence
from functools import lru_cache
from statistics import NormalDist, fmean
from typing import NamedTuple

_Z = NormalDist().inv_cdf(0.975)
_AS_GOOD_AS_NORMAL = 1e7
_NEWTON_STEPS = 6
_SIMPSON = (1, *(4, 2) * 63, 4, 1)
"""The weights of Simpson's rule for 128 intervals."""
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


@lru_cache(1024)
def student_t(freedom: float) -> float:
    """Student's t at 97.5 %, for any degrees of freedom from 1, whole or not.

    With t = √freedom × tan(angle), the density is a power of cos(angle). Newton's method finds the angle that holds
    47.5 %, from the normal distribution's, which is always short of it.
    """
    if freedom > _AS_GOOD_AS_NORMAL:
        return _Z
    scale = math.exp(math.lgamma((freedom + 1) / 2) - math.lgamma(freedom / 2)) / math.sqrt(math.pi)

    def density(angle: float) -> float:
        return scale * math.pow(math.cos(angle), freedom - 1)

    angle = math.atan(_Z / math.sqrt(freedom))
    for _ in range(_NEWTON_STEPS):
        step = angle / (len(_SIMPSON) - 1)
        held = math.fsum(weight * density(at * step) for at, weight in enumerate(_SIMPSON)) * step / 3
        angle += (0.475 - held) / density(angle)
    return math.sqrt(freedom) * math.tan(angle)


def _squared_error(values: Sequence[float]) -> float:
    center = fmean(values)
    return math.fsum((each - center) ** 2 for each in values) / (len(values) - 1) / len(values)


def share(hits: int, count: int) -> Estimate:
    """Wilson's interval, which stays honest at 0 and at all."""
    center = (hits + _Z**2 / 2) / (count + _Z**2)
    half = _Z * math.sqrt(hits * (count - hits) / count + _Z**2 / 4) / (count + _Z**2)
    return Estimate(hits / count, center - half if hits else 0, center + half if hits < count else 1)


def mean(values: Sequence[float]) -> Estimate:
    half = student_t(len(values) - 1) * math.sqrt(_squared_error(values)) if len(values) > 1 else math.inf
    center = fmean(values)
    return Estimate(center, center - half, center + half)


def mean_difference(a: Sequence[float], b: Sequence[float], *, paired: bool) -> Estimate:
    """B − A. Unpaired, by Welch."""
    estimate = mean([_difference(*pair) for pair in zip(a, b, strict=True)]) if paired else _welch(a, b)
    # A handful of games that happen to agree show no spread, and that is not certainty.
    if estimate.value and estimate.low == estimate.high and min(len(a), len(b)) < _FEWEST_FOR_CERTAINTY:
        return Estimate(estimate.value, -math.inf, math.inf)
    return estimate


def _difference(a: float, b: float) -> float:
    """B − A, or 0 where they differ only as the same floats do when they are added in another order."""
    return 0 if math.isclose(a, b, rel_tol=1e-12) else b - a


def _welch(a: Sequence[float], b: Sequence[float]) -> Estimate:
    value = _difference(fmean(a), fmean(b))
    if min(len(a), len(b)) < 2:
        return Estimate(value, -math.inf, math.inf)
    one, other = _squared_error(a), _squared_error(b)
    spread = one**2 / (len(a) - 1) + other**2 / (len(b) - 1)
    half = student_t((one + other) ** 2 / spread) * math.sqrt(one + other) if spread else 0
    return Estimate(value, value - half, value + half)


def share_difference(a: Sequence[bool], b: Sequence[bool], *, paired: bool) -> Estimate:
    """B − A, by Agresti and Min when paired and by Agresti and Caffo when not. Both hold for few games."""
    if paired:
        pairs = list(zip(a, b, strict=True))
        gained = pairs.count((False, True)) + 0.5
        lost = pairs.count((True, False)) + 0.5
        count = len(a) + 2
        center = (gained - lost) / count
        error = math.sqrt(gained + lost - (gained - lost) ** 2 / count) / count
    else:
        one, other = ((sum(side) + 1) / (len(side) + 2) for side in (a, b))
        center = other - one
        error = math.sqrt(one * (1 - one) / (len(a) + 2) + other * (1 - other) / (len(b) + 2))
    return Estimate(fmean(b) - fmean(a), max(center - _Z * error, -1), min(center + _Z * error, 1))
