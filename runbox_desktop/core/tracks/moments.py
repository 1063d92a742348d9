"""The moments that a measure runs between: an event, an edge of a track, or a condition that becomes true."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from runbox_desktop.core.runs.events import Event
from runbox_desktop.core.scalars import number
from runbox_desktop.core.text import scalar
from runbox_desktop.core.tracks.conditions import (
    Condition,
    MistypedCondition,
    has_a_sign,
    nearest,
    read_condition,
    sized_name,
)

if TYPE_CHECKING:
    from runbox_desktop.core.tracks.tracks import Track, Tracks

_EDGES = {"on": "flag", "off": "flag", "rise": "number", "fall": "number"}
_FLAG_WORDS = {"on": True, "true": True, "1": True, "off": False, "false": False, "0": False}
_MOST_STATES = 40


class Edge(NamedTuple):
    track: str
    word: str
    """on, off, rise, fall, or one of =, < and > and a value."""


class Unmeasurable(Exception):
    """Its text is the reason that a measure has no value."""


def edge_in(moment: str) -> Edge | None:
    """None for a name alone, which may be an event or a flag, and for a condition that is mistyped."""
    track, equals, value = moment.partition("=")
    if equals and track.strip() and set(track).isdisjoint("<>!") and not value.startswith("="):
        return Edge(track.strip(), f"={value.strip()}")
    if has_a_sign(moment):
        with suppress(MistypedCondition):
            condition = read_condition(moment)
            return Edge(condition.track, condition.test + condition.value)
    track, _, word = moment.rpartition(":")
    word = word.strip().lower()
    return Edge(track.strip(), word) if track and word in _EDGES else None


def edge_meant(moment: str, events: Sequence[Event], tracks: "Tracks | None") -> Edge | None:
    """None if the moment names an event. An event may have a name that looks like an edge, such as door:on."""
    if any(event.name == moment for event in events):
        return None
    if edge := edge_in(moment):
        return edge
    if tracks and moment in tracks.by_name and tracks.by_name[moment].kind == "flag":
        return Edge(moment, "on")
    return None


def why_mistyped(moment: str) -> str | None:
    """A sentence about a moment that is meant as a condition, and is none."""
    if has_a_sign(moment) and edge_in(moment) is None:
        try:
            read_condition(moment)
        except MistypedCondition as fault:
            return str(fault)
    return None


def with_nearest(text: str, name: str, known: Iterable[str], likeness: float = 0.6) -> str:
    near = nearest(name, known, likeness)
    return f"{text} (the nearest is {near})" if near and near != name else text


def track_named(name: str, tracks: "Tracks | None") -> "Track":
    """|NAME| is the size of a number or a vector."""
    if tracks is None or not tracks.by_name:
        raise Unmeasurable("its tracks can't be read" if tracks and tracks.warnings else "it has no tracks")
    if name in tracks.by_name:
        return tracks.by_name[name]
    if inner := sized_name(name):
        from runbox_desktop.core.tracks.vectors import size_of

        return size_of(name, axes_named(inner, tracks))
    raise Unmeasurable(with_nearest(f"no track {name}", name, tracks.by_name))


def axes_named(name: str, tracks: "Tracks | None") -> "list[Track]":
    """The tracks of a vector, or the one of a number."""
    # NumPy takes longer to load than most commands take to run.
    from runbox_desktop.core.tracks.vectors import axes_of

    axes = axes_of(name, tracks) if tracks else []
    if axes:
        return axes
    track = track_named(name, tracks)
    if track.kind != "number":
        raise Unmeasurable(f"{name} is a {track.kind}, and not a number")
    return [track]


def truth_of(condition: Condition, tracks: "Tracks | None") -> "Track":
    """A flag that says whether the condition holds, on each tick where its track has a value."""
    track = track_named(condition.track, tracks)
    if not len(track.ticks):
        # A column that was left empty is of no kind.
        values = track.values.astype(bool)
    elif condition.test in ("on", "off"):
        if track.kind != "flag":
            example = "> 0" if track.kind == "number" else "= VALUE"
            raise Unmeasurable(f"{track.name} is a {track.kind}, and not a flag; try {track.name} {example}")
        values = track.values == (condition.test == "on")
    elif condition.test == "=":
        value = _value_for(track, condition.value)
        if isinstance(value, str):
            value = track.states.index(value) if value in track.states else -1
        values = track.values == value
    elif track.kind != "number":
        raise Unmeasurable(f"{track.name} is a {track.kind}, and not a number")
    else:
        values = track.values < condition.limit if condition.test == "<" else track.values > condition.limit
    return replace(track, kind="flag", values=values, states=())


def ticks_of(edge: Edge, tracks: "Tracks | None") -> list[int]:
    track = track_named(edge.track, tracks)
    assert tracks
    if edge.word.startswith(("<", ">")):
        changes = truth_of(Condition(edge.track, "<" if edge.word[0] == "<" else ">", edge.word[1:]), tracks).changes
        return list(changes.ticks[changes.values & (changes.ticks > tracks.first)].tolist())
    if edge.word in _EDGES and track.kind != _EDGES[edge.word]:
        other = "true" if track.kind == "flag" else "VALUE"
        raise Unmeasurable(f"{edge.track} is a {track.kind}, which has no “{edge.word}”; try {edge.track}={other}")
    if edge.word in ("rise", "fall"):
        return list(track.crossings(-1 if edge.word == "rise" else 1).tolist())
    return list(track.becomes(_value_for(track, edge.word.removeprefix("=")), tracks.first).tolist())


def _value_for(track: "Track", text: str) -> str | float:
    """The text as a value of the track's kind."""
    if track.kind == "state":
        return text if text in track.states else text.strip("'\"")
    value = number(text) if track.kind == "number" else _FLAG_WORDS.get(text.lower())
    if value is None:
        raise Unmeasurable(f"{track.name} is a {track.kind}, and never {text}")
    return value


def moments_of(track: "Track") -> Iterator[str]:
    """The moments of a track that are offered to a person."""
    if track.kind == "state":
        yield from (f"{track.name}={scalar(state)}" for state in track.states[:_MOST_STATES])
    else:
        yield from (f"{track.name}:{word}" for word, kind in _EDGES.items() if kind == track.kind)


def moments_between(track: "Track", tracks: "Tracks", first: float, last: float) -> Iterator[str]:
    """The moments of a track that happen from tick `first` to tick `last`."""
    for moment in moments_of(track):
        edge = edge_in(moment)
        if edge and any(first <= tick <= last for tick in ticks_of(edge, tracks)):
            yield moment
