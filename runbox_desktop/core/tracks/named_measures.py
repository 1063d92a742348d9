"""Working out a named measure: its spans, and the value of the first to complete."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from runbox_desktop.core.runs.events import Event
from runbox_desktop.core.scalars import number
from runbox_desktop.core.tracks.measure import Span, group_of
from runbox_desktop.core.tracks.moments import (
    Unmeasurable,
    axes_named,
    edge_in,
    edge_meant,
    ticks_of,
    track_named,
    why_mistyped,
    with_nearest,
)
from runbox_desktop.core.tracks.track_format import NamedMeasure, View

if TYPE_CHECKING:
    from runbox_desktop.core.tracks.tracks import Track, Tracks

# The roles that a moment can have in a measure.
_END, _ABORT, _START = range(3)
# Within a tick, a track's ends come first, then the events as they were written, a track's aborts, and its starts.
_EDGE_RANKS = {_END: 0, _ABORT: 2, _START: 3}
_EVENT_RANK = 1
_NEARLY = 0.99
"""A speed that eases towards its top never quite gets there, so this share of it counts."""
_TIME_TO_SETTLE = 1.4
"""A speed that eases never stops growing. After this many times its ticks to 99 %, it is within 0.2 % of its top."""
_LIKENESS_OF_A_SLIP = 0.75


class MeasureValue(NamedTuple):
    value: float | None
    unit: str | None
    reason: str | None = None
    """Why there is no value."""
    spans: tuple[Span, ...] = ()
    rule: NamedMeasure | None = None
    """None for a metric, which the harness worked out."""
    tick_rate: Fraction | None = None
    leads: bool = False
    """The game names it as its `lead`."""

    @property
    def milliseconds(self) -> float | None:
        """For a time in ticks, in a run that states its tick rate."""
        if self.value is None or not self.tick_rate or not (self.rule and self.rule.is_in_ticks):
            return None
        return self.value * 1000 / float(self.tick_rate)

    def why_unlike(self, other: "MeasureValue") -> str | None:
        """Why the two may not be subtracted."""
        if (self.rule and self.rule.meaning) != (other.rule and other.rule.meaning):
            return " against ".join(each.rule.text if each.rule else "the harness's own" for each in (self, other))
        if self.unit != other.unit:
            return " against ".join(each.unit or "no unit" for each in (self, other))
        own, others = self.tick_rate, other.tick_rate
        if self.rule and self.rule.is_in_ticks and own and others and own != others:
            return f"{float(own):g} ticks a second against {float(others):g}"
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


class _Subject(NamedTuple):
    """What a measure takes its values from."""

    axes: "Sequence[Track]" = ()
    """One track, or for a distance those of a vector."""
    y_up: bool = False


def needs_tracks(rule: NamedMeasure, events: Sequence[Event] = ()) -> bool:
    names = {event.name for event in events}
    return bool(rule.track) or any(name not in names for name in _written_moments(rule))


def _written_moments(rule: NamedMeasure) -> list[str]:
    """The usual abort is left out. It is only ever an event, and most runs have none."""
    return [rule.start, rule.end] if rule.abort in ("death", "") else [rule.start, rule.end, rule.abort]


def work_out(
    rule: NamedMeasure,
    events: Sequence[Event],
    tracks: "Tracks | None",
    units: Mapping[str, str],
    tick_rate: Fraction | None = None,
    view: View | None = None,
) -> MeasureValue:
    unit = rule.unit or ("ticks" if rule.is_in_ticks else _unit_of(rule.track or rule.axis or "", units))
    try:
        subject = _subject_of(rule, tracks, view)
        pairings = list(_paired(rule, _in_order(rule, events, tracks)))
    except Unmeasurable as why:
        return MeasureValue(None, unit, str(why), (), rule, tick_rate)
    spans = [_span(rule, pairing, subject) for pairing in pairings]
    first = next((span for span in spans if span.status == "completed"), None)
    spans.sort(key=lambda span: span.start)
    value = first.value if first else None
    reason = None
    if value is None:
        names = {*(event.name for event in events), *(tracks.by_name if tracks else ())}
        reason = _why_not(rule, first, spans, names)
    return MeasureValue(value, unit, reason, tuple(spans), rule, tick_rate)


def _unit_of(track: str, units: Mapping[str, str]) -> str | None:
    return units.get(track) or units.get(track.strip("|"))


def _subject_of(rule: NamedMeasure, tracks: "Tracks | None", view: View | None) -> _Subject:
    if not rule.track or rule.taken == "ticks":
        return _Subject()
    if rule.taken == "distance":
        return _Subject(axes_named(rule.track, tracks))
    track = track_named(rule.track, tracks)
    if track.kind != "number":
        raise Unmeasurable(f"{track.name} is a {track.kind}, and not a number")
    if view and "y_up" in view.model_fields_set:
        return _Subject([track], view.y_up)
    is_3d = tracks is not None and f"{track.name.rpartition('.')[0]}.z" in tracks.by_name
    return _Subject([track], is_3d)


def _in_order(rule: NamedMeasure, events: Sequence[Event], tracks: "Tracks | None") -> list[tuple[int, _Moment]]:
    """Each moment of the measure with its role, in the order that they happen."""
    found: list[tuple[tuple[int, int, int, int], _Moment]] = []
    for role, name in ((_END, rule.end), (_ABORT, rule.abort), (_START, rule.start)):
        edge = edge_meant(name, events, tracks) if name in _written_moments(rule) else None
        if edge:
            for tick in ticks_of(edge, tracks):
                found.append(((tick, _EDGE_RANKS[role], 0, role), _Moment(tick, None)))
        elif (fault := why_mistyped(name)) and all(event.name != name for event in events):
            raise Unmeasurable(fault.removesuffix("."))
        else:
            for at, event in enumerate(events):
                if event.name == name:
                    found.append(((event.tick, _EVENT_RANK, at, role), _Moment(event.tick, event)))
    return [(order[-1], moment) for order, moment in sorted(found, key=itemgetter(0))]


def _paired(rule: NamedMeasure, moments: list[tuple[int, _Moment]]) -> Iterator[_Pairing]:
    """Pair each start with its end or abort. The pairs come in the order that they end."""
    opened: dict[Any, _Moment] = {}
    # An end that closed nothing may still close a span that starts on its own tick.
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
        closed = _groups_closed(opened, role, moment, group)
        for each in closed:
            yield _Pairing(opened.pop(each), moment, role == _ABORT, each)
        if role == _END and not closed:
            spare_ends[group] = moment
    yield from (_Pairing(start, None, False, group) for group, start in opened.items())


def _groups_closed(opened: Mapping[Any, _Moment], role: int, moment: _Moment, group: Any) -> list[Any]:
    """The groups whose open spans an end or an abort closes. The edge of a track belongs to no group."""
    if moment.event is None or (role == _ABORT and group is None):
        return list(opened)
    if group in opened:
        return [group]
    if None in opened and opened[None].event is None:
        return [None]
    return []


def _span(rule: NamedMeasure, pairing: _Pairing, subject: _Subject) -> Span:
    start, end, aborted, group = pairing
    if end is None:
        return Span(start.tick, None, None, None, group)
    if aborted:
        return Span(start.tick, end.tick, None, rule.abort, group)
    return Span(start.tick, end.tick, _value(rule, start, end, subject), None, group)


def _number_at(moment: _Moment, rule: NamedMeasure, track: "Track | None") -> float | None:
    if track:
        return number(track.at(moment.tick))
    return number(moment.event.field(rule.axis or "")) if moment.event else None


def _value(rule: NamedMeasure, start: _Moment, end: _Moment, subject: _Subject) -> float | None:
    track = subject.axes[0] if subject.axes else None
    if rule.taken == "ticks":
        return end.tick - start.tick
    if rule.taken == "change":
        a, b = _number_at(start, rule, track), _number_at(end, rule, track)
        return None if a is None or b is None else b - a
    assert track
    if rule.taken == "distance":
        return _distance(subject.axes, start.tick, end.tick)
    if rule.taken == "height":
        return _height(track, start.tick, end.tick, y_up=subject.y_up)
    if rule.taken == "to_max":
        return _ticks_to_max(track, start.tick, end.tick)
    values = track.values[track.rows(start.tick, end.tick)]
    if not len(values):
        return None
    return float(values.max() - values.min() if rule.taken == "range" else getattr(values, rule.taken)())


# A row is the state after its tick, so by a span's first row the movement has begun.
# The next three therefore count from the tick before.


def _distance(axes: "Sequence[Track]", start: int, end: int) -> float | None:
    steps = []
    for axis in axes:
        before, after = number(axis.at(start - 1)), number(axis.at(end))
        if before is None or after is None:
            return None
        steps.append(after - before)
    return math.hypot(*steps)


def _height(track: "Track", start: int, end: int, *, y_up: bool) -> float | None:
    ground = number(track.at(start - 1))
    if ground is None:
        return None
    values = track.values[track.rows(start - 1, end)]
    return float(values.max() - ground if y_up else ground - values.min())


def _ticks_to_max(track: "Track", start: int, end: int) -> float | None:
    """None if it is still well on its way when the span ends, as its top is then not known."""
    rows = track.rows(start, end)
    sizes = abs(track.values[rows])
    if not len(sizes) or sizes.max() == 0:
        return None
    reached = int(track.ticks[rows][(sizes >= _NEARLY * sizes.max()).argmax()])
    ticks = reached - start + 1
    is_growing = track.ticks[rows][sizes.argmax()] >= end - 1
    return None if is_growing and end - start < _TIME_TO_SETTLE * ticks else ticks


def _why_not(rule: NamedMeasure, first: Span | None, spans: list[Span], names: Collection[str]) -> str:
    """`names` are those of the run's events and tracks."""
    if first and rule.taken == "to_max":
        return f"{rule.track} does not level off in the span at ticks {first.start}–{first.end}"
    if first:
        where = {"change": "at an end of", "distance": "at an end of", "height": "just before"}.get(rule.taken, "in")
        return f"{rule.track or rule.axis} has no value {where} the span at ticks {first.start}–{first.end}"
    if not spans:
        return _with_nearest_event(f"no {rule.start}", rule.start, names)
    if spans[0].aborted_by is not None:
        return f"aborted by {spans[0].aborted_by} at tick {spans[0].end}"
    return _with_nearest_event(f"no {rule.end} after the {rule.start} at tick {spans[0].start}", rule.end, names)


def _with_nearest_event(reason: str, moment: str, names: Collection[str]) -> str:
    return reason if edge_in(moment) else with_nearest(reason, moment, names, _LIKENESS_OF_A_SLIP)
