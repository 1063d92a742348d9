"""The moments that a measure runs between: an event, or an edge of a track."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from runbox_desktop.core.events import Event
from runbox_desktop.core.scalars import number
from runbox_desktop.core.text import scalar

if TYPE_CHECKING:
    from runbox_desktop.core.tracks import Track, Tracks

_EDGES = {"on": "flag", "off": "flag", "rise": "number", "fall": "number"}
_MOST_STATES = 40


class Edge(NamedTuple):
    track: str
    word: str
    """on, off, rise, fall, or = and a value."""


class Unmeasurable(Exception):
    """Its text is the reason that a measure has no value."""


def edge_in(moment: str) -> Edge | None:
    track, equals, value = moment.partition("=")
    if equals and track:
        return Edge(track.strip(), f"={value.strip()}")
    track, _, word = moment.rpartition(":")
    return Edge(track.strip(), word.strip().lower()) if track and word.strip().lower() in _EDGES else None


def is_event(moment: str, events: Sequence[Event]) -> bool:
    """An event may be called door:on."""
    return edge_in(moment) is None or any(event.name == moment for event in events)


def track_named(name: str, tracks: "Tracks | None") -> "Track":
    if tracks is None or not tracks.by_name:
        raise Unmeasurable("its tracks can't be read" if tracks and tracks.warnings else "it has no tracks")
    if name not in tracks.by_name:
        raise Unmeasurable(f"no track {name}")
    return tracks.by_name[name]


def ticks_of(edge: Edge, tracks: "Tracks | None") -> list[int]:
    track = track_named(edge.track, tracks)
    assert tracks
    if edge.word in _EDGES and track.kind != _EDGES[edge.word]:
        other = "true" if track.kind == "flag" else "VALUE"
        raise Unmeasurable(f"{edge.track} is a {track.kind}, which has no “{edge.word}”; try {edge.track}={other}")
    if edge.word in ("rise", "fall"):
        return list(track.crossings(-1 if edge.word == "rise" else 1).tolist())
    text = edge.word.removeprefix("=")
    flags = {"on": True, "true": True, "1": True, "off": False, "false": False, "0": False}
    value = text if track.kind == "state" else number(text) if track.kind == "number" else flags.get(text.lower())
    if value is None:
        raise Unmeasurable(f"{edge.track} is a {track.kind}, and never {text}")
    return list(track.becomes(value, tracks.first).tolist())


def moments_of(track: "Track") -> Iterator[str]:
    """Those to offer a person."""
    if track.kind == "state":
        yield from (f"{track.name}={scalar(state)}" for state in track.states[:_MOST_STATES])
    else:
        yield from (f"{track.name}:{word}" for word, kind in _EDGES.items() if kind == track.kind)


def moments_between(track: "Track", tracks: "Tracks", first: float, last: float) -> Iterator[str]:
    """Those of a track that happen at these ticks."""
    for moment in moments_of(track):
        if (edge := edge_in(moment)) and any(first <= tick <= last for tick in ticks_of(edge, tracks)):
            yield moment
