"""Finding the cheapest timing that reaches a goal, with few plays of the game.

To be sure of the cheapest, every cheaper one must be known to miss, and there are thousands. So the search has
three stages.

1. *Find* any timing that reaches the goal. It moves the likeliest presses first, in coarse steps before fine ones,
   aims by how far each miss was, and halves the gap between two misses of different kinds. A miss that gets clearly
   further becomes an *anchor*, around which it looks too.
2. *Shrink* it: move each press back as far as the goal allows, and see whether another press does it for less.
3. *Make sure*: try the remaining timings from the cheapest up, for as long as the budget lasts.

Invariants:

- The answer has been played, and reached the goal. It is the cheapest of all that did.
- No timing is played twice, none that is not allowed, and no more than the budget.
- A timing is *ruled out* without being played only if it has the same input as a miss up to the tick at which that
  miss was certain. Everything else that a miss tells only changes the order.
- `is_sure` is true only if stage 3 came to its end.
"""

import heapq
import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import combinations, count, pairwise, product
from typing import NamedTuple

from runbox_desktop.core.presses.presses import FURTHEST, Presses, Timing, cost_of, shifted

USUAL_TIMINGS = 12
"""Once it has an answer, a search that is not thorough tries to make sure only until it has played so many."""
_COARSE = 4
_MOST_SUSPECTS = 12
_MOST_RIVALS = 3
_CLEARLY_NEARER = 0.7
_LOOKS_PER_PLAY = 50
"""Stage 3 passes over timings without playing them, and on a long tape there is no end to those."""


class Attempt(NamedTuple):
    """What came of playing one timing."""

    misses: int
    """How many parts of the goal were missed."""
    distance: float = 0
    """How far the numbers were from the goal's, in any unit. It is infinite if the game crashed."""
    lost_at: int | None = None
    """No input after this tick could have saved it."""


class Nearest(NamedTuple):
    timing: Timing | None
    """None if none was found."""
    is_sure: bool
    """No cheaper timing reaches the goal, or, without a timing, none at all."""
    tried: int
    sure_below: int
    """Every timing that costs less than this misses."""


class _OutOfBudget(Exception):
    pass


def find_nearest(presses: Presses, play: Callable[[Timing], Attempt], budget: int, *, thorough: bool) -> Nearest:
    """The budget counts the tape's own timing. A `thorough` search spends all of it to make sure."""
    search = _Search(presses, play, budget)
    with suppress(_OutOfBudget):
        if not search.reaches(presses.as_taped):
            search.find()
        if search.best:
            search.shrink()
        if search.best and not thorough:
            search.budget = min(budget, USUAL_TIMINGS)
        search.make_sure(_LOOKS_PER_PLAY * budget)
    return Nearest(search.best, search.is_sure, len(search.attempts), search.sure_below)


class _Search:
    def __init__(self, presses: Presses, play: Callable[[Timing], Attempt], budget: int) -> None:
        self.budget = budget
        self.attempts: dict[Timing, Attempt] = {}
        self.best: Timing | None = None
        self.is_sure = False
        self.sure_below = 0
        self._presses, self._play = presses, play

    def reaches(self, timing: Timing) -> bool:
        attempt = self._attempt(timing)
        return attempt is not None and not attempt.misses

    def _attempt(self, timing: Timing) -> Attempt | None:
        """None for a timing that is not allowed, or is ruled out."""
        if timing in self.attempts:
            return self.attempts[timing]
        if not self._presses.allows(timing) or self._is_ruled_out(timing):
            return None
        if len(self.attempts) >= self.budget:
            raise _OutOfBudget
        attempt = self.attempts[timing] = self._play(timing)
        if not attempt.misses and (self.best is None or _size_of(timing) < _size_of(self.best)):
            self.best = timing
        return attempt

    def _is_ruled_out(self, timing: Timing) -> bool:
        for other, attempt in self.attempts.items():
            if attempt.lost_at is None:
                continue
            each_press = zip(self._presses.all, timing, other, strict=True)
            if all(one == two or press.tick + min(one, two) > attempt.lost_at for press, one, two in each_press):
                return True
        return False

    def find(self) -> None:
        anchor = self._presses.as_taped
        queue: list[tuple[float, int, int, Timing, Timing]] = []
        order = count()

        def look_around(centre: Timing) -> None:
            # Of two that are as likely, the one around the newer anchor comes first.
            age = -len(self.attempts)
            for doubt, timing in self._around(centre):
                heapq.heappush(queue, (doubt, age, next(order), centre, timing))

        look_around(anchor)
        while queue and self.best is None:
            *_, centre, timing = heapq.heappop(queue)
            if timing in self.attempts or self._attempt(timing) is None:
                continue
            self._look_between(timing)
            timing = self._aim(centre, timing)
            if self._gets_further(timing, anchor):
                anchor = timing
                look_around(anchor)

    def _suspects(self, timing: Timing) -> list[int]:
        """The presses that are likeliest to be at fault come first: the last before the loss, or else the shortest."""
        presses, lost_at = self._presses.all, self.attempts[timing].lost_at
        if lost_at is None:
            return sorted(range(len(presses)), key=lambda index: presses[index].release - presses[index].tick)

        def doubt(index: int) -> tuple[bool, int]:
            tick = presses[index].tick + timing[index]
            return tick > lost_at, abs(lost_at - tick)

        return sorted(range(len(presses)), key=doubt)

    def _around(self, centre: Timing) -> Iterator[tuple[float, Timing]]:
        """Timings with one or two more presses moved, each with how much it is doubted to be the answer."""
        suspects = self._suspects(centre)[:_MOST_SUSPECTS]
        for rank, index in enumerate(suspects):
            for size in range(1, FURTHEST + 1):
                for by in (-size, size):
                    yield _doubt_of_step(size) * (1 + rank / 2), shifted(centre, index, by)
        steps = [sign * size for size in range(_COARSE, FURTHEST, _COARSE) for sign in (-1, 1)]
        for rank, (first, second) in enumerate(pairwise(suspects)):
            for one, two in product(steps, steps):
                doubt = 16 + 2 * (abs(one) + abs(two))
                yield doubt * (1 + rank / 2), shifted(shifted(centre, first, one), second, two)

    def _look_between(self, timing: Timing) -> None:
        """Where a press is too early in one miss and too late in the next, a narrow band may lie between them."""
        for index in range(len(timing)):
            for gap in (-_COARSE, _COARSE):
                near, far = timing, shifted(timing, index, gap)
                while self.best is None and abs(far[index] - near[index]) > 1 and self._miss_otherwise(near, far):
                    middle = shifted(near, index, (far[index] - near[index]) // 2)
                    if self._attempt(middle) is None:
                        break
                    if self._miss_otherwise(near, middle):
                        far = middle
                    else:
                        near = middle

    def _miss_otherwise(self, one: Timing, other: Timing) -> bool:
        if other not in self.attempts:
            return False
        return self._presses_before_loss(self.attempts[one]) != self._presses_before_loss(self.attempts[other])

    def _aim(self, centre: Timing, timing: Timing) -> Timing:
        """From the nearest miss so far, it goes on in a straight line to where the distance would be 0."""
        before = centre
        while self.best is None:
            distance, earlier = self.attempts[timing].distance, self.attempts[before].distance
            if not 0 < distance < min(each.distance for other, each in self.attempts.items() if other != timing):
                break
            share = min(distance / (earlier - distance), 2 * FURTHEST)
            guess = tuple(now + _outwards(share * (now - then)) for then, now in zip(before, timing, strict=True))
            if guess in self.attempts or self._attempt(guess) is None:
                break
            if self.attempts[guess].distance >= distance:
                break
            before, timing = timing, guess
        return timing

    def _gets_further(self, timing: Timing, anchor: Timing) -> bool:
        new, old = self.attempts[timing], self.attempts[anchor]
        if math.isinf(new.distance):
            return False
        new_stage = (self._presses_before_loss(new), -new.misses)
        old_stage = (self._presses_before_loss(old), -old.misses)
        if new_stage != old_stage:
            return new_stage > old_stage
        return new.distance < _CLEARLY_NEARER * old.distance

    def _presses_before_loss(self, attempt: Attempt) -> int:
        return len([press for press in self._presses.all if attempt.lost_at is None or press.tick <= attempt.lost_at])

    def shrink(self) -> None:
        before = None
        while self.best is not None and self.best != before:
            before = self.best
            moved = [index for index, by in enumerate(before) if by]
            for index in moved:
                self._move_back(index)
            for first, second in combinations(moved, 2):
                self.reaches(_one_tick_back(_one_tick_back(self.best, first), second))
            if self.best == before:
                # One press that does it for the same cost is the plainer answer.
                self._try_rivals(cost_of(before) if len(moved) > 1 else cost_of(before) - 1)

    def _move_back(self, index: int) -> None:
        """By halving, between the best timing and the nearest known miss on the way back to the tape's tick."""
        assert self.best
        home = shifted(self.best, index, -self.best[index])
        side, good = _outwards(self.best[index] / FURTHEST), abs(self.best[index])
        if self.reaches(home):
            return
        bad = max((size for size in range(good) if shifted(home, index, side * size) in self.attempts), default=0)
        while good - bad > 1:
            middle = (good + bad) // 2
            if self.reaches(shifted(home, index, side * middle)):
                good = middle
            else:
                bad = middle

    def _try_rivals(self, cost: int) -> None:
        """Sees whether one of the likeliest presses does it alone, for this cost."""
        if cost < 1:
            return
        as_taped = self._presses.as_taped
        for index in self._suspects(as_taped)[:_MOST_RIVALS]:
            for by in (-cost, cost):
                if self.reaches(shifted(as_taped, index, by)):
                    return

    def make_sure(self, looks: int) -> None:
        for cost in range(self._presses.highest_cost + 1):
            self.sure_below = cost
            if self.best is not None and cost_of(self.best) == cost:
                break
            for timing in self._presses.timings_that_cost(cost):
                looks -= 1
                if looks < 0:
                    return
                if self.reaches(timing):
                    self.is_sure = True
                    return
        self.is_sure = True


def _size_of(timing: Timing) -> tuple[int, int]:
    """Of two timings of one cost, the one that moves fewer presses is the smaller."""
    return cost_of(timing), len(timing) - timing.count(0)


def _doubt_of_step(size: int) -> float:
    """Most bands are several ticks wide, so every fourth tick is tried well before those between."""
    if size % _COARSE == 0:
        return size
    if size % 2 == 0:
        return 16 + 2 * size
    return 28 + 2 * size


def _outwards(number: float) -> int:
    return math.ceil(number) if number > 0 else math.floor(number)


def _one_tick_back(timing: Timing, index: int) -> Timing:
    return shifted(timing, index, -_outwards(timing[index] / FURTHEST))
