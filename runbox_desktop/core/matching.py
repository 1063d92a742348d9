"""Which event or span of B is which of A, and how far apart they are."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import zip_longest
from typing import NamedTuple, TypeVar

from runbox_desktop.core.comparison import Comparison, delta, measured_alike
from runbox_desktop.core.divergence import Divergence, first_divergence
from runbox_desktop.core.item import Item
from runbox_desktop.core.measure import Span, group_of
from runbox_desktop.core.text import scalar

T = TypeVar("T")


class Match(NamedTuple):
    """Ticks are each run's own. A side that has no partner is None."""

    name: str
    a: int | None
    b: int | None
    dx: float | None = None
    dy: float | None = None
    spans: tuple[Span | None, Span | None] | None = None

    @property
    def ticks(self) -> float | None:
        """How much later B's event is, or how much longer its span."""
        if self.spans is None:
            return delta(self.a, self.b)
        return delta(
            *(
                span.end - span.start if span and span.end is not None and not span.aborted_by else None
                for span in self.spans
            )
        )


def _paired(
    a: Iterable[T], b: Iterable[T], key: Callable[[T], Hashable]
) -> Iterator[tuple[int, T, T | None, T | None]]:
    """The nth of a kind with the nth: its number, either of them, A's and B's."""
    groups: dict[Hashable, tuple[list[T], list[T]]] = defaultdict(lambda: ([], []))
    for side, items in enumerate((a, b)):
        for item in items:
            groups[key(item)][side].append(item)
    for left, right in groups.values():
        for at, (one, other) in enumerate(zip_longest(left, right)):
            yield at + 1, (left if at < len(left) else right)[at], one, other


def matches(a: Item, b: Item) -> list[Match]:
    """In order of time. With `measure.by`, only those with the same value of that field are partners."""
    by = a.rule.by if a.rule.by == b.rule.by else None

    def named(kind: str, number: int, group: object) -> str:
        if group is None or by is None:
            return f"{kind} {number}"
        return f"{kind}, {by} {scalar(group)}" + (f" ({number})" if number > 1 else "")

    found = []
    for number, event, one, other in _paired(a.markers, b.markers, lambda each: (each.name, by and group_of(each, by))):
        name = named(event.name, number, group_of(event, by) if by else None)
        moved = (delta(one.x, other.x), delta(one.y, other.y)) if one and other else (None, None)
        found.append(Match(name, one.tick if one else None, other.tick if other else None, *moved))
    for number, span, first, second in _paired(
        a.measurement.spans, b.measurement.spans, lambda each: by and each.group
    ):
        value = delta(first.value, second.value) if first and second and measured_alike(a, b) else None
        along = (None, value) if a.rule.axis.lower() == "y" else (value if a.rule.axis.lower() == "x" else None, None)
        starts = (first.start if first else None, second.start if second else None)
        found.append(
            Match(named("span", number, span.group), starts[0], starts[1], along[0], along[1], (first, second))
        )
    return sorted(found, key=lambda each: each.a if each.a is not None else each.b or 0)


class Alignment(NamedTuple):
    """How B lies against A: both at their first event of a kind, then nudged by some ticks."""

    kind: str | None = None
    nudge: int = 0

    def offset(self, a: Item, b: Item) -> int | None:
        """The tick of A at which B's tick 0 lies, or None when either has no such event."""
        if self.kind is None:
            return self.nudge
        first, second = (next((event.tick for event in run.events if event.name == self.kind), None) for run in (a, b))
        return None if first is None or second is None else first - second + self.nudge


def common_kinds(a: Item, b: Item) -> list[str]:
    theirs = {event.name for event in b.markers}
    return [kind for kind in dict.fromkeys(event.name for event in a.markers) if kind in theirs]


def aligned_divergence(comparison: Comparison, offset: int) -> Divergence | None:
    """Where the events first differ, in A's ticks, counting only ticks that both runs have begun by."""
    a, b = comparison.a, comparison.b
    if not offset:
        return comparison.divergence
    shifted = (event._replace(tick=event.tick + offset) for event in b.markers)
    left, right = ((event for event in events if event.tick >= max(offset, 0)) for events in (a.markers, shifted))
    return first_divergence(left, right, comparison.ignored_fields)
