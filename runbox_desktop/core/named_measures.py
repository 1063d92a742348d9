"""Working out a named measure: its spans, and the value of the first to complete."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from runbox_desktop.core.events import Event
from runbox_desktop.core.measure import Span, group_of
from runbox_desktop.core.moments import Unmeasurable, edge_in, is_event, ticks_of, track_named
from runbox_desktop.core.scalars import number
from runbox_desktop.core.track_format import NamedMeasure

if TYPE_CHECKING:
    from runbox_desktop.core.tracks import Track, Tracks

_END, _ABORT, _START = range(3)


class MeasureValue(NamedTuple):
    value: float | None
    unit: str | None
    reason: str | None = None
    """Why there is no value."""
    spans: tuple[Span, ...] = ()
    rule: NamedMeasure | None = None
    """None for a metric, which the harness worked out."""
    tick_rate: Fraction | None = None

    def why_unlike(self, other: "MeasureValue") -> str | None:
        """Why the two may not be subtracted."""
        if (self.rule and self.rule.meaning) != (other.rule and other.rule.meaning):
            return " against ".join(each.rule.text if each.rule else "the harness's own" for each in (self, other))
        if self.unit != other.unit:
            return " against ".join(each.unit or "no unit" for each in (self, other))
        one, two = self.tick_rate, other.tick_rate
        if self.rule and self.rule.taken == "ticks" and one and two and one != two:
            return f"{float(one):g} ticks a second against {float(two):g}"
        return None


Measures = Mapping[str, MeasureValue]


class _Moment(NamedTuple):
    tick: int
    event: Event | None


class _Pairing(NamedTuple):
    start: _Moment
    end: _Moment | None
    aborted: bool
    group: Any


def needs_tracks(rule: NamedMeasure) -> bool:
    return bool(rule.track) or any(map(edge_in, (rule.start, rule.end, rule.abort)))


def work_out(
    rule: NamedMeasure,
    events: Sequence[Event],
    tracks: "Tracks | None",
    units: Mapping[str, str],
    tick_rate: Fraction | None = None,
) -> MeasureValue:
    unit = rule.unit or ("ticks" if rule.taken == "ticks" else units.get(rule.track or rule.axis or ""))
    try:
        track = track_named(rule.track, tracks) if rule.track and rule.taken != "ticks" else None
        if track and track.kind != "number":
            raise Unmeasurable(f"{track.name} is a {track.kind}, and not a number")
        pairings = list(_paired(rule, _in_order(rule, events, tracks)))
    except Unmeasurable as why:
        return MeasureValue(None, unit, str(why), (), rule, tick_rate)
    spans = [
        Span(start.tick, end.tick if end else None, None, rule.abort if aborted else None, group)
        if aborted or end is None
        else Span(start.tick, end.tick, _value(rule, start, end, track), None, group)
        for start, end, aborted, group in pairings
    ]
    first = next((span for span in spans if span.status == "completed"), None)
    spans.sort(key=lambda span: span.start)
    value = first.value if first else None
    reason = _why_not(rule, first, spans) if value is None else None
    return MeasureValue(value, unit, reason, tuple(spans), rule, tick_rate)


def _in_order(rule: NamedMeasure, events: Sequence[Event], tracks: "Tracks | None") -> list[tuple[int, _Moment]]:
    """Each with its role. Within a tick: a track's ends, the events as written, a track's aborts, and its starts."""
    found: list[tuple[tuple[int, int, int, int], _Moment]] = []
    for role, name in enumerate((rule.end, rule.abort, rule.start)):
        if (edge := edge_in(name)) and not is_event(name, events):
            found += (((tick, role - (role == _END), 0, role), _Moment(tick, None)) for tick in ticks_of(edge, tracks))
        else:
            named = ((at, event) for at, event in enumerate(events) if event.name == name)
            found += (((event.tick, 0, at, role), _Moment(event.tick, event)) for at, event in named)
    return [(order[-1], moment) for order, moment in sorted(found, key=itemgetter(0))]


def _paired(rule: NamedMeasure, moments: list[tuple[int, _Moment]]) -> Iterator[_Pairing]:
    """In the order that they end."""
    opened: dict[Any, _Moment] = {}
    spare_ends: dict[Any, _Moment] = {}
    for role, moment in moments:
        group = group_of(moment.event, rule.by) if rule.by and moment.event else None
        if role == _START:
            end = spare_ends.pop(group, None) or spare_ends.get(None)
            if end and end.tick == moment.tick and rule.start != rule.end and group not in opened:
                yield _Pairing(moment, end, False, group)
            else:
                opened.setdefault(group, moment)
            continue
        # The edge of a track belongs to no group, so it ends the spans of all.
        of_all = moment.event is None or (role == _ABORT and group is None)
        closed = list(opened) if of_all else [each for each in {group: 0, None: 0} if each in opened][:1]
        if closed == [None] and group is not None and opened[None].event:
            closed = []
        for each in closed:
            yield _Pairing(opened.pop(each), moment, role == _ABORT, each)
        if role == _END and not closed:
            spare_ends[group] = moment
    yield from (_Pairing(start, None, False, group) for group, start in opened.items())


def _value(rule: NamedMeasure, start: _Moment, end: _Moment, track: "Track | None") -> float | None:
    if rule.taken == "ticks":
        return end.tick - start.tick
    if rule.taken == "change":
        a, b = (
            number(track.at(each.tick) if track else each.event and each.event.field(rule.axis or ""))
            for each in (start, end)
        )
        return None if a is None or b is None else b - a
    assert track
    values = track.values[track.rows(start.tick, end.tick)]
    if not len(values):
        return None
    return float(values.max() - values.min() if rule.taken == "range" else getattr(values, rule.taken)())


def _why_not(rule: NamedMeasure, first: Span | None, spans: list[Span]) -> str:
    if first:
        where = "at an end of" if rule.taken == "change" else "in"
        return f"{rule.track or rule.axis} has no value {where} the span at ticks {first.start}–{first.end}"
    if not spans:
        return f"no {rule.start}"
    if spans[0].aborted_by is not None:
        return f"aborted by {spans[0].aborted_by} at tick {spans[0].end}"
    return f"no {rule.end} after the {rule.start} at tick {spans[0].start}"
