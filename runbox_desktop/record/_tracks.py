"""A run's tracks, from the values that a game gives on each tick to tracks.csv."""

import csv
from collections.abc import Iterable, Iterator, Mapping, Sized
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np

from runbox_desktop.core.tracks.track_format import MOST_TRACKS, MOST_VALUES, NO_STATE, TRACKS_NAMES
from runbox_desktop.record import _values
from runbox_desktop.record._clip import writing
from runbox_desktop.record._error import RecordError
from runbox_desktop.system.files import replacing

NOTHING = NO_STATE
"""The value of a state that has none, such as the item in an empty hand. With None, the state's last value holds."""

_DEEPEST = 8


class _Column(NamedTuple):
    place: int
    kind: str


class TrackRows:
    def __init__(self) -> None:
        self._columns: dict[str, _Column] = {}
        self._rows: dict[int, dict[int, str]] = {}
        """For each tick, the cells by their column's place."""
        self._given_none: dict[str, int] = {}
        """The tracks that were given None, each with the first such tick."""

    def add(self, tick: int, name: object, value: object) -> None:
        for track, each in _flat(_values.name("A track's name", name), value, 0):
            what = f"The track {track} at tick {tick}"
            scalar = _values.scalar(what, each)
            if scalar is None:
                self._given_none.setdefault(track, tick)
                continue
            if isinstance(scalar, str) and not (scalar.strip() and scalar.isprintable()):
                raise _values.wrong(what, each, "one line of text, NOTHING for an empty state, or None for no value")
            kind = _kind_of(scalar)
            place = self._place_of(track, kind, what)
            row = self._rows.setdefault(tick, {})
            if place in row:
                raise RecordError(f"{what} has a value already. Call advance() at the end of each tick.")
            if len(self._rows) * len(self._columns) > MOST_VALUES:
                raise RecordError(f"A run holds at most {MOST_VALUES:,} values of tracks. Record fewer tracks.")
            row[place] = str(scalar).lower() if kind == "flag" else str(scalar)

    def _place_of(self, track: str, kind: str, what: str) -> int:
        """A track's first value adds its column."""
        if track not in self._columns:
            if not _can_head_a_column(track):
                raise _values.wrong(
                    "A track's name", track, "one line that is not tick or frame, with no space around it"
                )
            if len(self._columns) == MOST_TRACKS:
                raise RecordError(f"A run holds at most {MOST_TRACKS} tracks. Record fewer.")
            self._columns[track] = _Column(len(self._columns), kind)
        column = self._columns[track]
        if kind != column.kind:
            raise RecordError(f"{what} is a {kind}, and its first value was a {column.kind}. Keep one kind.")
        return column.place

    def write(self, folder: Path) -> None:
        names = [*self._columns, *self._empty_tracks()]
        if not names:
            return
        rows = self._rows or {min(self._given_none.values()): {}}
        path, places = folder / TRACKS_NAMES[0], range(len(names))
        with writing(path), replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(["tick", *names])
            writer.writerows([tick, *map(row.get, places)] for tick, row in rows.items())

    def _empty_tracks(self) -> list[str]:
        """Those that were never given a value. Each gets an empty column, so that the gate sees it gain one."""
        empty = [
            track
            for track in self._given_none
            if _can_head_a_column(track) and not any(f"{name}.".startswith(f"{track}.") for name in self._columns)
        ]
        # The column of ticks counts among the values.
        most_columns = min(MOST_TRACKS, MOST_VALUES // max(len(self._rows), 1) - 1)
        return empty[: max(most_columns - len(self._columns), 0)]


def _can_head_a_column(track: str) -> bool:
    return track.lower() not in ("tick", "frame") and track == track.strip() and track.isprintable()


def _kind_of(scalar: object) -> str:
    if isinstance(scalar, bool):
        return "flag"
    return "state" if isinstance(scalar, str) else "number"


def _flat(name: str, value: Any, depth: int) -> Iterator[tuple[str, object]]:
    """Yields a track and its value for each part of a point, a pygame Rect or a dict."""
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if hasattr(value, "centerx"):
        value = {"x": value.x + value.w / 2, "y": value.y + value.h / 2, "w": value.w, "h": value.h}
    elif not isinstance(value, str | bytes | Mapping) and isinstance(value, Sized) and len(value) in (2, 3):
        value = dict(zip("xyz", cast(Iterable[object], value), strict=False))
    if isinstance(value, Mapping) and depth < _DEEPEST:
        for key, each in _values.named(f"the track {name}", value).items():
            yield from _flat(f"{name}.{key}", each, depth + 1)
    else:
        yield name, value
