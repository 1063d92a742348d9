"""Estimating a person's taste from their choices between pairs of points in the unit cube.

Utility is a Gaussian process, a choice is a probit of the difference of two utilities, and the posterior is the Laplace
approximation (Chu and Ghahramani, 2005). The next point is the one that, beside the best so far, gives the highest
expected utility of the better of the two (EUBO; Lin and others, 2022).
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
UnitPoint = tuple[float, ...]
Snap = Callable[[Floats], Floats]
"""Moves each row to the nearest point that the game can be given."""

_LENGTH = 0.3
_NOISE = 0.55
_BOWL = 1.0
_CANDIDATES = 600
_MOST_NEWTON_STEPS = 40
_LEAST_CHOICES = 10
_LEAST_EVIDENCE = 0.3
_erfc = np.vectorize(math.erfc, otypes=[float])


class Preference(NamedTuple):
    winner: UnitPoint
    loser: UnitPoint
    tie: bool = False


def _cdf(z: Floats) -> Floats:
    return np.asarray(np.maximum(_erfc(-z / math.sqrt(2)) / 2, 1e-300))


def _pdf(z: Floats) -> Floats:
    return np.asarray(np.exp(-z * z / 2) / math.sqrt(2 * math.pi))


def _kernel(left: Floats, right: Floats) -> Floats:
    squared = ((left[:, None] - right[None]) ** 2).sum(axis=2)
    return np.asarray(np.exp(-squared / (2 * _LENGTH**2 * left.shape[1])))


def _prior(points: Floats) -> Floats:
    """People choose a range around what they expect to like, so its ends are a little less likely."""
    return np.asarray(-_BOWL * 4 * ((points - 0.5) ** 2).mean(axis=1))


class Taste:
    def __init__(self, preferences: Sequence[Preference], dimensions: int) -> None:
        self._dimensions = dimensions
        self._winners, self._losers = (
            np.array([each[side] for each in preferences], float).reshape(-1, dimensions) for side in (0, 1)
        )
        ties = np.array([each.tie for each in preferences], bool)
        # The unknowns are the differences of utility themselves, one for each choice. A tie is half a win each way.
        won, lost = np.where(ties, 0.5, 1), np.where(ties, 0.5, 0)
        covariance = self._with_choices(self._winners) - self._with_choices(self._losers)
        expected = _prior(self._winners) - _prior(self._losers)
        gaps = expected
        unit = np.eye(len(ties))
        self._weights = np.zeros(len(ties))
        bend = np.ones(len(ties))
        self._precision: NDArray[np.floating] = unit
        for _ in range(_MOST_NEWTON_STEPS):
            if not preferences:
                break
            z = np.clip(gaps / _NOISE, -30, 30)
            up, down = _pdf(z) / _cdf(z), _pdf(z) / _cdf(-z)
            slope = (won * up - lost * down) / _NOISE
            bend = np.maximum((won * up * (z + up) + lost * down * (down - z)) / _NOISE**2, 1e-9)
            self._precision = np.linalg.inv(covariance + unit / bend)
            self._weights = self._precision @ (gaps - expected + slope / bend)
            before, gaps = gaps, expected + covariance @ self._weights
            if np.abs(gaps - before).max() < 1e-5:
                break
        fit = (won * np.log(2 * _cdf(gaps / _NOISE)) + lost * np.log(2 * _cdf(-gaps / _NOISE))).sum()
        cost = self._weights @ covariance @ self._weights + np.linalg.slogdet(unit + covariance * bend)[1]
        self.is_mixed = bool(len(ties) >= _LEAST_CHOICES and fit - cost / 2 < _LEAST_EVIDENCE)
        """By its Bayes factor, a taste explains the choices hardly better than a coin does."""

    def _with_choices(self, points: Floats) -> Floats:
        return _kernel(points, self._winners) - _kernel(points, self._losers)

    def mean(self, points: Floats) -> Floats:
        return _prior(points) + self._with_choices(points) @ self._weights

    def favourite(self, points: Sequence[UnitPoint]) -> UnitPoint:
        return points[int(self.mean(np.array(points)).argmax())]

    def suggestion(self, snap: Snap) -> UnitPoint:
        random = np.random.default_rng(0)
        points = np.vstack([random.random((_CANDIDATES, self._dimensions)), self._winners])
        for spread in (0.1, 0.03, 0.01):
            top = points[self.mean(points).argmax()]
            points = snap(np.vstack([top, top + random.normal(0, spread, (_CANDIDATES // 3, self._dimensions))]))
        return tuple(points[self.mean(points).argmax()].tolist())

    def challenger(self, holder: UnitPoint, snap: Snap, taken: Sequence[UnitPoint], seed: int) -> UnitPoint | None:
        """What to put against the best so far. None if every point on offer is taken."""
        random, shape = np.random.default_rng(seed), (_CANDIDATES // 2, self._dimensions)
        points = snap(np.vstack([random.random(shape), holder + random.normal(0, 0.2, shape)]))
        points = points[np.abs(points[:, None] - np.array([holder, *taken])).max(axis=2).min(axis=1) > 1e-9]
        if not len(points):
            return None
        held = np.array([holder])
        gain, against = self.mean(points) - self.mean(held), self._with_choices(points) - self._with_choices(held)
        variance = 2 - 2 * _kernel(points, held)[:, 0] - ((against @ self._precision) * against).sum(axis=1)
        spread = np.sqrt(np.maximum(variance, 1e-12))
        return tuple(points[(gain * _cdf(gain / spread) + spread * _pdf(gain / spread)).argmax()].tolist())

    def chances(self, through: UnitPoint, axis: int, places: Floats) -> Floats:
        """For each place along one axis, the chance that it is the best of them, with the other values as given."""
        points = np.tile(through, (len(places), 1))
        points[:, axis] = places
        against = self._with_choices(points)
        sizes, directions = np.linalg.eigh(_kernel(points, points) - against @ self._precision @ against.T)
        draws = np.random.default_rng(0).standard_normal((4000, len(places)))
        best = (self.mean(points) + draws @ (directions * np.sqrt(sizes.clip(0))).T).argmax(axis=1)
        return np.bincount(best, minlength=len(places)) / len(draws)


def next_pair(
    made: Sequence[Preference], start: UnitPoint, failed: Sequence[UnitPoint], snap: Snap, *, ahead: bool = False
) -> tuple[UnitPoint, UnitPoint | None]:
    """The best so far and its challenger. With `ahead`, the challenger does not depend on the last answer."""
    tried = [point for point in dict.fromkeys([start, *(p for each in made for p in each[:2])]) if point not in failed]

    def holder_and_taste(choices: Sequence[Preference]) -> tuple[UnitPoint, Taste]:
        taste = Taste(choices, len(start))
        holder = taste.favourite(tried or [start])
        if failed:
            # A point that fails counts as having lost to the best so far.
            losses = [Preference(holder, each) for each in failed]
            taste = Taste([*choices, *losses], len(start))
        return holder, taste

    holder, taste = holder_and_taste(made)
    if not (ahead and made):
        return holder, taste.challenger(holder, snap, failed, len(made))
    # The open pair counts as a tie, so that the same question is not prepared again.
    one, other = sorted(made[-1][:2])
    leader, taste = holder_and_taste([*made[:-1], Preference(one, other, tie=True)])
    challenger = taste.challenger(leader, snap, [*failed, one, other], len(made))
    if challenger in (None, holder):
        return next_pair(made, start, failed, snap)
    return holder, challenger
