"""A run's markers by kind, for finding them by tick however many there are."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from heapq import merge
from itertools import pairwise

from runbox_desktop.core.runs.events import NOTE, Event
from runbox_desktop.core.runs.item import Item


def _tick(event: Event) -> int:
    return event.tick


class Markers:
    def __init__(self, run: Item, notes: Sequence[tuple[int, str]] = ()) -> None:
        """`notes` are the operator's, each with its tick."""
        self.run, self.notes = run, notes
        by_kind: dict[str, list[Event]] = defaultdict(list)
        for event in run.markers:
            by_kind[event.name].append(event)
        for tick, text in sorted(notes):
            by_kind[NOTE].append(Event(tick, NOTE, None, None, {"text": text}))
        self.by_kind = dict(by_kind)
        self.ticks = {kind: [event.tick for event in events] for kind, events in self.by_kind.items()}

    @cached_property
    def placed(self) -> list[Event]:
        """The markers that have a position."""
        return [event for event in self.run.markers if event.x is not None or event.y is not None]

    @cached_property
    def corners(self) -> list[tuple[float, float]]:
        """The least and the greatest of those positions, or nothing."""
        xs, ys = [event.x or 0 for event in self.placed], [event.y or 0 for event in self.placed]
        return [(min(xs), min(ys)), (max(xs), max(ys))] if xs else []

    def within(self, kind: str, first: float, last: float) -> range:
        """Which of the kind's events lie at these ticks or between them."""
        ticks = self.ticks[kind]
        return range(bisect_left(ticks, first), bisect_right(ticks, last))

    def between(self, first: float, last: float, hidden: Collection[str] = ()) -> Iterator[Event]:
        """The markers at these ticks or between them, in order of tick."""
        kinds = [self._of_kind(kind, first, last) for kind in self.by_kind if kind not in hidden]
        return merge(*kinds, key=_tick)

    def _of_kind(self, kind: str, first: float, last: float) -> Iterator[Event]:
        events = self.by_kind[kind]
        return (events[index] for index in self.within(kind, first, last))

    def after(self, tick: int, direction: int, hidden: Collection[str] = ()) -> int | None:
        """The nearest tick with a marker, strictly beyond this one."""
        found = []
        for kind, ticks in self.ticks.items():
            at = bisect_right(ticks, tick) if direction > 0 else bisect_left(ticks, tick) - 1
            if kind not in hidden and 0 <= at < len(ticks):
                found.append(ticks[at])
        return min(found, default=None) if direction > 0 else max(found, default=None)

    def histogram(self, kind: str, edges: Sequence[float]) -> list[int]:
        """How many lie from each edge up to the next."""
        return [high - low for low, high in pairwise(bisect_left(self.ticks[kind], edge) for edge in edges)]
