"""Finding the numbers that give wanted measures, in few tries, as each try is a run of the game.

A *point* has each number as a share of its range. Its *misses* are how far each measure is from its goal, counted in
that goal's tolerances, so a point is *reached* when no miss is above 1. *Slopes* say how each miss changes with each
share. They are measured once, and then corrected by every step (Broyden's method). Each step is the shortest that the
slopes say will end the misses, kept inside the ranges. The answer is always a point that was really tried.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Values = dict[str, float]
Measured = Mapping[str, float | None]
Slopes = dict[str, dict[str, float]]
"""For each number, how much each measure changes over the number's whole range, judged from near one point."""

MOST_TRIES = 60
_PROBE = 0.1
"""The share by which a number is moved to measure its slopes. A measure in ticks does not show a smaller move."""
_AIM = 0.3
"""The misses that the search would like. Of a measure in ticks, that is the very tick."""
_MOST_POLISHING_STEPS = 2
_MOST_FAILED_STEPS = 3
_SCATTERED = 8


class Axis(NamedTuple):
    low: float
    high: float
    decimals: int

    def at(self, share: float) -> float:
        return min(max(round(self.low + share * (self.high - self.low), self.decimals), self.low), self.high)

    def share_of(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)

    def probes(self, value: float) -> list[float]:
        """The values to measure a slope against, the best first."""
        share = self.share_of(value)
        least = max(_PROBE, 10.0**-self.decimals / (self.high - self.low))
        inwards = least if share < 0.5 else -least
        values = (self.at(share + move) for move in (inwards, -inwards))
        return [each for each in values if each != value]


class Goal(NamedTuple):
    value: float
    tolerance: float

    @classmethod
    def near(cls, value: float, *, in_ticks: bool) -> "Goal":
        """Within 1 %, or one tick. Nothing is within 1 % of zero, so that is met within a thousandth."""
        tolerance = abs(value) / 100 or 0.001
        return cls(value, max(tolerance, 1) if in_ticks else tolerance)

    def is_met_by(self, value: float | None) -> bool:
        return value is not None and abs(value - self.value) <= self.tolerance * (1 + 1e-9)


def slopes_along(
    name: str, axis: Axis, start: Values, measure: Callable[[Values], Measured], *, both_ways: bool = True
) -> dict[str, float]:
    """How each measure changes with one number. A measure that has no value on either side is left out.

    With `both_ways`, a measure that is flat on one side is tried on the other, as a jump may end at a ceiling.
    """
    here = {key: value for key, value in measure(start).items() if value is not None}
    slopes: dict[str, float] = {}
    for probe in axis.probes(start[name]):
        move = axis.share_of(probe) - axis.share_of(start[name])
        for key, value in measure(start | {name: probe}).items():
            if key in here and value is not None:
                slopes[key] = max(slopes.get(key, 0.0), (value - here[key]) / move, key=abs)
        has_flat = any(abs(slope) <= abs(here[key]) / 100 for key, slope in slopes.items())
        if len(slopes) == len(here) and not (both_ways and has_flat):
            break
    return slopes


def strongest(slopes: Slopes, goals: Mapping[str, Goal]) -> list[str]:
    """Up to one number for each goal: each is the one that does most of what those before it can't."""
    effects = {name: _column(each, goals) for name, each in slopes.items()}
    chosen: list[str] = []
    while effects and len(chosen) < len(goals):
        name = max(effects, key=lambda each: float(np.linalg.norm(effects[each])))
        effect = effects.pop(name)
        if np.linalg.norm(effect) < 1:
            break
        chosen.append(name)
        effects = {other: each - effect * (each @ effect) / (effect @ effect) for other, each in effects.items()}
    return chosen


def _column(slopes: Mapping[str, float], goals: Mapping[str, Goal]) -> Floats:
    return np.array([slopes.get(name, 0) / goal.tolerance for name, goal in goals.items()])


def fit(
    axes: Mapping[str, Axis],
    start: Values,
    goals: Mapping[str, Goal],
    measure: Callable[[Values], Measured],
    slopes: Slopes | None = None,
    *,
    thorough: bool = True,
) -> Values:
    """The values that reach the goals, or else the nearest that were tried. `slopes` may be from an earlier fit.

    If going downhill from the start does not reach them, a `thorough` fit looks over the whole of the ranges.
    """
    search = _Search(axes, goals, measure)
    first = search.attempt(start)
    search.descend(first, search.matrix_of(slopes) if slopes else None)
    if thorough and not search.best.is_reached:
        for each in search.scatter()[:2]:
            if not search.best.is_reached:
                search.descend(each, None)
    return search.best.values


class _Try(NamedTuple):
    values: Values
    point: Floats
    misses: Floats
    """Infinite for a measure that has no value."""

    @property
    def distance(self) -> float:
        return math.hypot(*self.misses)

    @property
    def worst(self) -> float:
        return float(np.abs(self.misses).max())

    @property
    def is_reached(self) -> bool:
        return self.worst <= 1 + 1e-9


class _Search:
    def __init__(
        self, axes: Mapping[str, Axis], goals: Mapping[str, Goal], measure: Callable[[Values], Measured]
    ) -> None:
        self._axes, self._goals, self._measure_anew = axes, goals, measure
        self._measured: dict[tuple[float, ...], Measured] = {}
        self._tries: list[_Try] = []

    @property
    def best(self) -> _Try:
        return min(self._tries, key=lambda each: (not each.is_reached, each.distance))

    def attempt(self, values: Values) -> _Try:
        return self._try_of(values, self._measure(values))

    def matrix_of(self, slopes: Slopes) -> Floats:
        return np.column_stack([_column(slopes[name], self._goals) for name in self._axes])

    def scatter(self) -> list[_Try]:
        """Tries points that are spread evenly along every axis, and returns them with the nearest first."""
        random = np.random.default_rng(0)
        shares = np.column_stack([random.permutation(np.linspace(0, 1, _SCATTERED)) for _ in self._axes])
        return sorted((self.attempt(self._values_at(point)) for point in shares), key=lambda each: each.distance)

    def descend(self, here: _Try, slopes: Floats | None) -> None:
        """Steps towards the goals until they are met, or slopes that were just measured lead no nearer."""
        if here.worst <= _AIM or math.isinf(here.distance):
            return
        measured_at = math.inf
        while True:
            if slopes is None:
                measured_at = here.distance
                slopes = self.matrix_of(
                    {name: slopes_along(name, axis, here.values, self._measure) for name, axis in self._axes.items()}
                )
            here = self._follow(here, slopes)
            if self.best.is_reached or here.distance > 0.8 * measured_at:
                return
            slopes = None

    def _follow(self, here: _Try, slopes: Floats) -> _Try:
        """Steps until several in a row have gained next to nothing. Returns the nearest point on the way."""
        longest = 1.0
        failed = polished = 0
        while here.worst > _AIM and failed < _MOST_FAILED_STEPS and polished < _MOST_POLISHING_STEPS:
            if here.is_reached:
                polished += 1
            there = self.attempt(self._values_at(here.point + _step(here, slopes, longest)))
            move = there.point - here.point
            if not move.any():
                break
            if math.isfinite(there.distance):
                slopes = slopes + np.outer(there.misses - here.misses - slopes @ move, move) / (move @ move)
            failed = 0 if there.distance < 0.95 * here.distance else failed + 1
            if there.distance < here.distance:
                here = there
                longest *= 2
            elif there.distance > here.distance:
                longest = float(np.abs(move).max()) / 2
        return here

    def _measure(self, values: Values) -> Measured:
        """No point is measured twice. Once the tries are used up, new points have no values."""
        key = tuple(values[name] for name in self._axes)
        if key not in self._measured and len(self._measured) < MOST_TRIES:
            measured = self._measure_anew(values)
            self._measured[key] = {name: measured.get(name) for name in self._goals}
            self._tries.append(self._try_of(values, self._measured[key]))
        return self._measured.get(key, {})

    def _try_of(self, values: Values, measured: Measured) -> _Try:
        misses = []
        for name, goal in self._goals.items():
            value = measured.get(name)
            misses.append(math.inf if value is None else (value - goal.value) / goal.tolerance)
        point = [axis.share_of(values[name]) for name, axis in self._axes.items()]
        return _Try(values, np.array(point), np.array(misses))

    def _values_at(self, point: Sequence[float] | Floats) -> Values:
        return {name: axis.at(float(share)) for (name, axis), share in zip(self._axes.items(), point, strict=True)}


def _step(here: _Try, slopes: Floats, longest: float) -> Floats:
    """A number that would leave its range stops at the end of it, and the others make up for that."""
    step = np.zeros(len(here.point))
    free = np.ones(len(step), bool)
    while free.any():
        left = here.misses + slopes[:, ~free] @ step[~free]
        step[free] = np.linalg.lstsq(slopes[:, free], -left, rcond=1e-6)[0]
        inside = np.clip(here.point + step, 0, 1) - here.point
        excess = np.abs(step - inside)
        if excess.max() < 1e-12:
            break
        furthest = excess.argmax()
        step[furthest] = inside[furthest]
        free[furthest] = False
    return step * min(1, longest / max(float(np.abs(step).max()), 1e-12))
