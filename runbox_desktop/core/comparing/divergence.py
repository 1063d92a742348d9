"""The first place where the events of two runs differ."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import groupby, zip_longest
from typing import Any, NamedTuple

from runbox_desktop.core.runs.events import Event, fold
from runbox_desktop.core.scalars import number, unquote

TOLERANCE = 0.001
"""Numbers this close count as equal: an engine's 32-bit floats have rounding errors of about this size."""
POSITION = ("x", "y", "z")

_Fields = Mapping[str, Any]


class Divergence(NamedTuple):
    tick: int
    event: str
    field: str | None = None
    """None when one run has the event and the other does not."""
    a: Any = None
    b: Any = None
    """The field's two values, or without a field, how many such events each run has at the tick."""


class _TickEvents(NamedTuple):
    tick: int
    events: list[Event]


def first_divergence(
    a: Iterable[Event], b: Iterable[Event], ignored: Collection[str] = (), only: Collection[str] | None = None
) -> Divergence | None:
    """Events come in order of tick, and their order within one does not count. `only` and `ignored` name fields."""
    left_out = {fold(name) for name in ignored}

    def is_compared(folded: str) -> bool:
        return folded not in left_out and (only is None or folded in only)

    for one, other in zip_longest(_by_tick(a), _by_tick(b)):
        if one == other:
            continue
        tick = min(side.tick for side in (one, other) if side)
        left = one.events if one and one.tick == tick else []
        right = other.events if other and other.tick == tick else []
        if found := _within_a_tick(tick, left, right, is_compared):
            return found
    return None


def _by_tick(events: Iterable[Event]) -> Iterator[_TickEvents]:
    return (_TickEvents(tick, list(group)) for tick, group in groupby(events, lambda event: event.tick))


def _within_a_tick(tick: int, a: list[Event], b: list[Event], is_compared: Callable[[str], bool]) -> Divergence | None:
    kinds: dict[str, tuple[list[_Fields], list[_Fields]]] = {}
    spelled: dict[str, str] = {}
    for side, events in enumerate((a, b)):
        for event in events:
            fields = {"x": event.x, "y": event.y, **event.fields}
            folded = Counter(map(fold, fields))
            # Two fields of one event that are spelled alike are still two.
            names = {name: fold(name) if folded[fold(name)] == 1 else name for name in fields}
            spelled |= {each: name for name, each in names.items()}
            compared = {names[name]: value for name, value in fields.items() if is_compared(fold(name))}
            kinds.setdefault(event.name, ([], []))[side].append(compared)
    for kind, (left, right) in kinds.items():
        if len(left) != len(right):
            return Divergence(tick, kind, None, len(left), len(right))
        if unmatched := _unmatched_pair(left, right):
            one, other = unmatched
            name = _differing(one, other)[0]
            return Divergence(tick, kind, spelled[name], one.get(name), other.get(name))
    return None


def _unmatched_pair(left: list[_Fields], right: list[_Fields]) -> tuple[_Fields, _Fields] | None:
    """An event that equals none in the other run, and the most similar of those that are unmatched there."""
    if len(left) > 1:
        left, right = sorted(left, key=order_of_fields), sorted(right, key=order_of_fields)
    apart = [(one, other) for one, other in zip(left, right, strict=True) if _differing(one, other)]
    # A rounding error can change the sorted order, so those that were not side by side are tried against each other.
    others = [other for _, other in apart]
    for one, _ in apart:
        at = next((at for at, other in enumerate(others) if not _differing(one, other)), None)
        if at is None:
            return one, min(others, key=lambda other: len(_differing(one, other)))
        del others[at]
    return None


def order_of_fields(fields: _Fields) -> list[tuple[str, float, str]]:
    """A key that sorts the events of one tick alike in two runs, despite small rounding errors."""
    numbers = ((name, number(value), value) for name, value in sorted(fields.items()) if value is not None)
    return [(name, round(size or 0, 2), repr(value) if size is None else "") for name, size, value in numbers]


def _differing(a: _Fields, b: _Fields) -> list[str]:
    return [name for name in {**a, **b} if not alike(a.get(name), b.get(name))]


def alike(a: Any, b: Any, tolerance: float = TOLERANCE) -> bool:
    if isinstance(a, dict) and isinstance(b, dict):
        return all(alike(a.get(name), b.get(name), tolerance) for name in {**a, **b})
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(alike(*both, tolerance) for both in zip(a, b, strict=True))
    a, b = unquote(a), unquote(b)
    if number(a) is None or number(b) is None:
        return bool(a == b)
    # Rounded, because 100.001 − 100 is a little over 0.001 in binary.
    return bool(round(abs(a - b), 9) <= tolerance)
