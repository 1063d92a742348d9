"""Which event or span of B is which of A, and how far apart they are."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple, TypeVar

from runbox_desktop.core.comparing.comparison import Change, Comparison, delta, measured_alike
from runbox_desktop.core.comparing.divergence import Divergence, alike, first_divergence
from runbox_desktop.core.runs.events import Event
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.text import scalar
from runbox_desktop.core.tracks.measure import Span, group_of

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
        return delta(_length_of(self.spans[0]), _length_of(self.spans[1]))


def _length_of(span: Span | None) -> int | None:
    """Only a completed span has one."""
    if span is None or span.end is None or span.aborted_by:
        return None
    return span.end - span.start


def _paired(
    a: Iterable[T], b: Iterable[T], key: Callable[[T], Hashable]
) -> Iterator[tuple[int, T, T | None, T | None]]:
    """Pairs the nth of a kind with the nth. Yields n, one of the two that exists, A's and B's."""
    groups: dict[Hashable, tuple[list[T], list[T]]] = defaultdict(lambda: ([], []))
    for side, items in enumerate((a, b)):
        for item in items:
            groups[key(item)][side].append(item)
    for left, right in groups.values():
        for index, (one, other) in enumerate(zip_longest(left, right)):
            either = left[index] if index < len(left) else right[index]
            yield index + 1, either, one, other


def matches(a: Item, b: Item) -> list[Match]:
    """In order of time. With `measure.by`, only those with the same value of that field are partners."""
    by = a.rule.by if a.rule.by == b.rule.by else None
    found = [*_event_matches(a, b, by), *_span_matches(a, b, by)]
    return sorted(found, key=lambda each: each.a if each.a is not None else each.b or 0)


def _event_matches(a: Item, b: Item, by: str | None) -> Iterator[Match]:
    def group(event: Event) -> Hashable:
        return group_of(event, by) if by else None

    for number, event, one, other in _paired(a.markers, b.markers, lambda each: (each.name, group(each))):
        name = _name_of(event.name, number, by, group(event))
        match = Match(name, one.tick if one else None, other.tick if other else None)
        if one and other:
            match = match._replace(dx=delta(one.x, other.x), dy=delta(one.y, other.y))
        yield match


def _span_matches(a: Item, b: Item, by: str | None) -> Iterator[Match]:
    axis = a.rule.axis.lower()
    pairs = _paired(a.measurement.spans, b.measurement.spans, lambda each: each.group if by else None)
    for number, span, one, other in pairs:
        moved = delta(one.value, other.value) if one and other and measured_alike(a, b) else None
        yield Match(
            _name_of("span", number, by, span.group),
            one.start if one else None,
            other.start if other else None,
            dx=moved if axis == "x" else None,
            dy=moved if axis == "y" else None,
            spans=(one, other),
        )


def differing_spans(a: Sequence[Span], b: Sequence[Span], by: str | None) -> list[Change]:
    """Each span of one measure whose value differs. There are none unless a run has several."""
    if len(a) < 2 and len(b) < 2:
        return []
    changes = []
    for number, span, one, other in _paired(a, b, lambda each: each.group):
        name = _name_of("span", number, by, span.group)
        changes.append(Change(name, one.value if one else None, other.value if other else None))
    return [each for each in changes if not alike(each.a, each.b)]


def _name_of(kind: str, number: int, by: str | None, group: object) -> str:
    if group is None or by is None:
        return f"{kind} {number}"
    name = f"{kind}, {by} {scalar(group)}"
    return f"{name} ({number})" if number > 1 else name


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
