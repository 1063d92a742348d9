"""The rules for ranking numbers: what each is changed to, which are tried together, and which are ticked."""

import re
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import NamedTuple

from runbox_desktop.games.engine import GameNumber

Try = Callable[[Mapping[str, int | float]], float | None]
"""Replays with these values, by their paths. Returns how far that moved the player, or None if the game failed."""

MOST_TICKED = 6
_SMALL_CHANGE = 0.25
_LARGE_CHANGE = 0.5
_CHANGE_OF_ZERO = 25
_PARTS = 4
"""A group that has an effect is split into this many."""
_FEW = 8
_LARGEST_COUNT = 3
_LEAST_SHARE = 0.03
"""A number is ticked only if it has this share of the best one's worth."""
_FEEL = re.compile(
    "jump|speed|gravity|accel|decel|friction|fall|dash|veloc|force|thrust|drag|damp|flap|grip|steer|turn|impulse|"
    "coyote|buffer|sensitiv|boost|bounce|power|strength|torque|slide|glide|air|run|walk",
    re.IGNORECASE,
)
_DETAIL = re.compile(
    r"(^|_)(min|time|timer|mult|multiplier|threshold|damping|cooldown|buffer|max_fall)(_|$)", re.IGNORECASE
)
_NOT_FEEL = re.compile(
    r"(^|_)(start|spawn|initial|pos|position|offset|size|width|margin|tile|screen|health|hp|lives|score|damage|"
    r"layer|mask|index|id|level|count|volume|pitch|dir|direction|facing|sign|epsilon|fps|up|down|left|right|"
    r"pad|padding|frame)(_|$)",
    re.IGNORECASE,
)


class Ranked(NamedTuple):
    number: GameNumber
    effect: float = 0
    """How far a change of a quarter moves the player, in the game's own units."""
    tried: int | float | None = None
    """The value that showed this."""
    is_ticked: bool = False


def values_to_try(number: GameNumber, stretch: float = 1) -> list[int | float]:
    """A small change, and a larger one the other way, as a limit may show only when it is lowered.

    Numbers that are tried together each get another `stretch`, so that their changes can't cancel out.
    """
    value = number.value
    if value == 0:
        return _within_limits(number, [1 if isinstance(value, int) else _LARGE_CHANGE * stretch])
    # A share such as 0.9 may mean something quite different above 1.
    way = -1 if isinstance(value, float) and 0.7 < abs(value) <= 1 else 1
    changes = [value * way * _SMALL_CHANGE * stretch, -value * way * _LARGE_CHANGE * stretch]
    if isinstance(value, int):
        return _within_limits(number, [value + (round(each) or (1 if each > 0 else -1)) for each in changes])
    return _within_limits(number, [float(f"{value + each:.3g}") for each in changes])


def _within_limits(number: GameNumber, values: list[int | float]) -> list[int | float]:
    if number.limits:
        low, high = number.limits
        values = [type(number.value)(min(max(each, low), high)) for each in values]
    return [each for each in values if each != number.value]


def rank(numbers: Sequence[GameNumber], attempt: Try, jobs: int, report: Callable[[float], object]) -> list[Ranked]:
    """In the order of `numbers`. A group that moves nothing is ruled out by one replay."""
    found: dict[str, Ranked] = {}
    with ThreadPoolExecutor(jobs, "try numbers") as pool:
        try:
            near = [each for each in numbers if each.is_near and values_to_try(each)]
            far = [each for each in numbers if not each.is_near and values_to_try(each)]
            groups = _chunks(near, 1 if len(near) <= _FEW else _PARTS) + _chunks(far, _PARTS**2)
            found |= _search(pool, groups, 0, attempt, lambda share: report(0.75 * share))
            rest = [each for each in numbers if each.path not in found and len(values_to_try(each)) > 1]
            found |= _search(pool, _chunks(rest, _PARTS**2), 1, attempt, lambda share: report(0.75 + 0.25 * share))
        finally:
            pool.shutdown(cancel_futures=True)
    return [found.get(each.path, Ranked(each)) for each in numbers]


def _chunks(numbers: Sequence[GameNumber], size: int) -> list[Sequence[GameNumber]]:
    """Neighbours stay together, as those of a dash all do nothing if nobody dashed."""
    return [numbers[at : at + size] for at in range(0, len(numbers), size)]


def _search(
    pool: ThreadPoolExecutor,
    groups: list[Sequence[GameNumber]],
    which: int,
    attempt: Try,
    report: Callable[[float], object],
) -> dict[str, Ranked]:
    """Tries each number's first or second value. Returns those that have an effect, by their paths."""

    def try_group(group: Sequence[GameNumber]) -> float | None:
        values = {}
        for at, number in enumerate(group):
            choices = values_to_try(number, 1 + at / _PARTS**2 / 2)
            values[number.path] = choices[min(which, len(choices) - 1)]
        return attempt(values)

    found = {}
    total, settled = sum(map(len, groups)), 0
    running: dict[Future[float | None], Sequence[GameNumber]] = {pool.submit(try_group, each): each for each in groups}
    while running:
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            group, effect = running.pop(future), future.result()
            if len(group) > 1 and effect != 0:
                parts = _chunks(group, -(-len(group) // _PARTS))
                running |= {pool.submit(try_group, each): each for each in parts}
                continue
            if effect:
                found[group[0].path] = _for_a_quarter(group[0], values_to_try(group[0])[which], effect)
            settled += len(group)
            report(settled / total)
    return found


def _for_a_quarter(number: GameNumber, tried: int | float, effect: float) -> Ranked:
    """A 2 or a 0 can't change by just a quarter, and must not rank higher for that."""
    change = abs(tried / number.value - 1) if number.value else _CHANGE_OF_ZERO
    return Ranked(number, float(f"{effect * min(_SMALL_CHANGE / change, 1):.4g}"), tried)


def with_ticks(ranked: Sequence[Ranked]) -> list[Ranked]:
    """The largest effect comes first, and the few that matter most to the feel are ticked."""
    ordered = sorted(ranked, key=lambda each: each.effect, reverse=True)
    worthy = sorted((each for each in ordered if worth(each)), key=worth, reverse=True)[:MOST_TICKED]
    ticked = {each.number.path for each in worthy if worth(each) >= _LEAST_SHARE * worth(worthy[0])}
    return [each._replace(is_ticked=each.number.path in ticked) for each in ordered]


def worth(ranked: Ranked) -> float:
    """How much it matters to the feel. A start position moves the player as far as a speed does, and is no feel."""
    number = ranked.number
    # A bare number needs a name first, which is an edit that the person must agree to.
    if number.code:
        return 0
    if _FEEL.search(number.name):
        weight = 1.0
    elif _NOT_FEEL.search(number.name):
        weight = 0.001
    else:
        weight = 0.4
    # A grace time or a count decides whether a whole jump happens, which says little about how it feels.
    if _DETAIL.search(number.name) or (isinstance(number.value, int) and abs(number.value) <= _LARGEST_COUNT):
        weight *= 0.3
    # What moves the pipes also moves a bird that hits one.
    if not number.is_near:
        weight *= 0.3
    if number.is_state:
        weight *= 0.2
    if number.value == 0:
        weight *= 0.1
    return ranked.effect * weight
