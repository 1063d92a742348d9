"""One run's markers and spans along a line, as shapes.

The window's timeline, the strip on a picture, the exported pictures and the exported page each only draw these.
However many events a run has, there are no more shapes than the lane has room for.
"""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from runbox_desktop.core.runs.events import Event
from runbox_desktop.core.runs.markers import Markers
from runbox_desktop.presentation.numbers import amount
from runbox_desktop.presentation.wording import event_text, span_text

NUMBER_HEIGHT = 14
_NUMBER_PADDING = 5
_NUMBER_PLACES = (0.5, 0.27, 0.73)
"""Where along the measured span its number is tried, as shares of the span's length."""
_CLEAR_OF_A_MARKER = 5
_ROOM_FOR_A_MARKER = 14
_RISES = (0, -8, 8)
"""Markers at one place are put at these heights in turn."""
_COLUMN_WIDTH = 3
_REACH = 7
_MOST_TOLD = 8
_MOST_KINDS = 60
_MOST_SPANS = 400


class LaneBar(NamedTuple):
    """A filled rectangle in the colour of a kind of event or, with no kind, in the lane's own colour."""

    left: float
    top: float
    width: float
    height: float
    alpha: float
    event: str | None = None


class LaneMarker(NamedTuple):
    """The shape of a kind of event, with an edge in the colour of the ground."""

    x: float
    y: float
    event: str


class LaneNumber(NamedTuple):
    """The measured value, in the lane's colour on a box of the ground's. The playhead passes behind it."""

    x: float
    y: float
    """Its middle."""
    width: float
    room: float
    """How wide it could be and still be clear of the markers, for a drawer that stretches the lane."""
    text: str


MarkerLaneShape = LaneBar | LaneMarker | LaneNumber


@dataclass(frozen=True)
class MarkerLane:
    markers: Markers
    left: float
    top: float
    width: float
    height: float
    first: float
    last: float
    """The run's own ticks at the lane's two ends."""
    hidden: Collection[str] = ()
    """The kinds of event that are left out."""

    def x_of(self, tick: float) -> float:
        return self.left + (tick - self.first) * self.width / max(self.last - self.first, 1)

    def tick_at(self, x: float) -> float:
        return self.first + (x - self.left) * max(self.last - self.first, 1) / max(self.width, 1)

    def shapes(self, width_of: Callable[[str], float] | None) -> list[MarkerLaneShape]:
        """From back to front. `width_of` measures text in the drawer's font, and without it there is no number."""
        shapes: list[MarkerLaneShape] = [*self.crowds(), self.run_line(), *self._spans()]
        measured = self.markers.run.measurement.span
        if measured and measured.end is not None:
            bar = self._bar(measured.start, measured.end, 4, 1)
            shapes.append(bar)
            text = amount(measured.value)
            if width_of and (number := self._number_on(bar, text, width_of(text) + 2 * _NUMBER_PADDING)):
                shapes.append(number)
        shapes += self.single_markers()
        return shapes

    def run_line(self) -> LaneBar:
        return self._bar(0, self.markers.run.frames, 1, 0.45)

    def single_markers(self) -> Iterator[LaneMarker]:
        """A marker for each event of the kinds that there is room for."""
        sparse, _ = self._sparse_and_crowded
        # An event past the end has no place of its own, and is drawn at the end.
        last = self.last if self.last < self.markers.run.frames else math.inf
        stacked: Counter[int] = Counter()
        for kind in sparse:
            for at in self.markers.within(kind, self.first, last):
                x = self.x_of(min(self.markers.ticks[kind][at], self.last))
                place = round(x / 3)
                yield LaneMarker(x, self._middle + _RISES[stacked[place] % len(_RISES)], kind)
                stacked[place] += 1

    def crowds(self) -> Iterator[LaneBar]:
        """Stacked columns that show how dense the other kinds are."""
        _, crowded = self._sparse_and_crowded
        if not crowded:
            return
        lefts = range(round(self.left), round(self.left + self.width) + 1, _COLUMN_WIDTH)
        edges = [self.tick_at(left) for left in (*lefts, lefts[-1] + _COLUMN_WIDTH)]
        counts = {kind: self.markers.histogram(kind, edges) for kind in crowded[-_MOST_KINDS:]}
        tallest = max(sum(column) for column in zip(*counts.values(), strict=True))
        unit = (self.height - 4) / max(tallest, 2)
        for at, left in enumerate(lefts):
            top = self.top + self.height - 2
            for kind, columns in counts.items():
                if columns[at]:
                    height = max(columns[at] * unit, 1)
                    top -= height
                    yield LaneBar(left, top, _COLUMN_WIDTH - 1, height, 0.6, kind)

    def marker_at(self, x: float) -> Event | None:
        """The nearest event within reach. One that has a marker of its own comes before those in a crowd."""
        low, high, at = self.tick_at(x - _REACH), self.tick_at(x + _REACH), self.tick_at(x)
        for kinds in self._sparse_and_crowded:
            near = (self.markers.by_kind[kind][each] for kind in kinds for each in self.markers.within(kind, low, high))
            if found := min(near, key=lambda event: abs(event.tick - at), default=None):
                return found
        return None

    def describe(self, x: float) -> str:
        """The events or the span at this place, for a tooltip."""
        run = self.markers.run
        if marker := self.marker_at(x):
            there = islice(self.markers.between(marker.tick, marker.tick, self.hidden), _MOST_TOLD)
            lines = [event_text(each, run.unit) for each in there]
            low, high = self.tick_at(x - _REACH), self.tick_at(x + _REACH)
            near = sum(self._counts(low, high).values())
            if near > len(lines):
                lines.append(f"and {near - len(lines):,} more nearby")
            return "\n".join(lines)
        tick = self.tick_at(x)
        for span in (run.measurement.span, *run.measurement.spans):
            if span and span.start <= tick <= (run.frames if span.end is None else span.end):
                ticks, outcome = span_text(span, run.rule)
                return f"{'Measured span' if span is run.measurement.span else 'Span'} {ticks}: {outcome}"
        return ""

    @property
    def _middle(self) -> float:
        return self.top + self.height / 2

    def _counts(self, first: float, last: float) -> dict[str, int]:
        shown = (kind for kind in self.markers.ticks if kind not in self.hidden)
        return {kind: len(self.markers.within(kind, first, last)) for kind in shown}

    @cached_property
    def _sparse_and_crowded(self) -> tuple[list[str], list[str]]:
        """The kinds that there is room to draw as markers, rarest first, and those that are drawn as a density."""
        counts = self._counts(self.first, self.last)
        room = self.width / _ROOM_FOR_A_MARKER
        sparse, crowded = [], []
        for kind in sorted(counts, key=counts.__getitem__):
            room -= counts[kind]
            if room >= 0:
                sparse.append(kind)
            else:
                crowded.append(kind)
        return sparse, crowded

    def _bar(self, start: float, end: float, height: float, alpha: float) -> LaneBar:
        left, right = (self.x_of(min(max(tick, self.first), self.last)) for tick in (start, end))
        return LaneBar(left, self._middle - height / 2, right - left, height, alpha)

    def _spans(self) -> Iterator[LaneBar]:
        """A bar for each span in view, or none if they are too many to tell apart."""
        run = self.markers.run
        begun = (each for each in run.measurement.spans if each.start <= self.last)
        in_view = list(islice((each for each in begun if each.end is None or each.end >= self.first), _MOST_SPANS + 1))
        if len(in_view) > _MOST_SPANS:
            return
        for span in in_view:
            end = run.frames if span.end is None else span.end
            yield self._bar(span.start, end, 3, 0.5 if span.status == "completed" else 0.2)

    def _number_on(self, bar: LaneBar, text: str, width: float) -> LaneNumber | None:
        """It keeps clear of the markers, as one on a digit or on the sign would make it another number."""
        for share in _NUMBER_PLACES:
            x = bar.left + bar.width * share
            to_the_ends = min(x - bar.left, bar.left + bar.width - x)
            room = 2 * min(to_the_ends, self._distance_to_a_marker(x) - _CLEAR_OF_A_MARKER)
            if width < room:
                return LaneNumber(x, self._middle, width, room, text)
        return None

    def _distance_to_a_marker(self, x: float) -> float:
        tick = math.floor(self.tick_at(x))
        around = self.markers.after(tick + 1, -1, self.hidden), self.markers.after(tick, 1, self.hidden)
        return min((abs(self.x_of(each) - x) for each in around if each is not None), default=math.inf)
