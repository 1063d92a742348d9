"""Pairing start and end events into spans, and the one number that a run is known by."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from runbox_desktop.core.runs.events import Event, fold
from runbox_desktop.core.scalars import number, unquote


class MeasureRule(NamedTuple):
    start: str = "jump"
    end: str = "land"
    abort: str = "death"
    axis: str = "x"
    by: str | None = None

    @property
    def folded(self) -> "MeasureRule":
        """Fields are found however they are spelled, so two rules that are equal like this measure the same."""
        return self._replace(axis=fold(self.axis), by=self.by and fold(self.by))

    @property
    def title(self) -> str:
        """What `measured` is, in a few words."""
        return f"{self.start} to {self.end}, {self.axis}" if self.start else "measured"

    @property
    def text(self) -> str:
        text = f"{self.axis} from {self.start} to {self.end}"
        if self.by:
            text += f" by {self.by}"
        if self.abort != MeasureRule().abort:
            text += f" unless {self.abort}"
        return text


class Span(NamedTuple):
    start: int
    end: int | None
    """None while it is still open when the run ends."""
    value: float | None
    aborted_by: str | None
    group: Any
    """The value of the rule's `by` field."""

    @property
    def status(self) -> str:
        if self.end is None:
            return "open"
        return "completed" if self.aborted_by is None else "aborted"


class Measurement(NamedTuple):
    value: float | None
    reason: str | None
    """Why there is no value."""
    span: Span | None
    """The first span to complete."""
    spans: tuple[Span, ...]
    """All of them, by start."""
    overlap_at: int | None
    """The tick of the first start that came while its span was open."""


def measure(events: Iterable[Event], rule: MeasureRule) -> Measurement:
    """Pair the events, which are in the order of their ticks, into spans."""
    opened: dict[Any, Event] = {}
    spans: list[Span] = []
    first: Span | None = None
    overlap_at: int | None = None
    start_name, end_name, abort_name, axis, by = rule
    for event in events:
        name = event.name
        if name != start_name and name != end_name and name != abort_name:
            continue
        group = group_of(event, by) if by else None
        if name == end_name and group in opened:
            start = opened.pop(group)
            spans.append(Span(start.tick, event.tick, _distance(start, event, axis), None, group))
            first = first or spans[-1]
        elif name == abort_name:
            # An abort that names no group aborts the spans of all.
            groups = list(opened) if group is None else [group]
            for each in groups:
                if each in opened:
                    spans.append(Span(opened.pop(each).tick, event.tick, None, name, each))
        # Not `elif`: when a span runs from bounce to bounce, one event ends a span and starts the next.
        if name == start_name:
            if group not in opened:
                opened[group] = event
            elif overlap_at is None:
                overlap_at = event.tick
    if opened:
        spans += [Span(start.tick, None, None, None, group) for group, start in opened.items()]
    if len(spans) > 1:
        spans.sort(key=lambda span: span.start)
    value = first.value if first else None
    reason = _why_not(first, spans, rule) if value is None else None
    return Measurement(value, reason, first, tuple(spans), overlap_at)


def group_of(event: Event, by: str) -> Any:
    value = unquote(event.field(by))
    return repr(value) if isinstance(value, list | dict) else value


def _distance(start: Event, end: Event, axis: str) -> float | None:
    a, b = (start.x, end.x) if axis == "x" else (number(start.field(axis)), number(end.field(axis)))
    return None if a is None or b is None else b - a


def _why_not(first: Span | None, spans: list[Span], rule: MeasureRule) -> str:
    if first:
        return f"the span at ticks {first.start}–{first.end} lacks {rule.axis}"
    if not spans:
        return f"no {rule.start} event"
    if spans[0].aborted_by is not None:
        return f"aborted by {spans[0].aborted_by} at tick {spans[0].end}"
    return f"no {rule.end} after the {rule.start} at tick {spans[0].start}"
