"""A run's tracks, from the values that a game gives on each tick to tracks.csv."""

import csv
from collections.abc import Iterable, Iterator, Mapping, Sized
from pathlib import Path
from typing import Any, cast

import numpy as np

from runbox_desktop.core.track_format import MOST_TRACKS, MOST_VALUES, TRACKS_NAMES
from runbox_desktop.record import _values
from runbox_desktop.record._clip import writing
from runbox_desktop.record._error import RecordError
from runbox_desktop.system.files import replacing

_DEEPEST = 8


class TrackRows:
    def __init__(self) -> None:
        self._columns: dict[str, tuple[int, str]] = {}
        """Each track's place in a row, and its kind."""
        self._rows: dict[int, dict[int, str]] = {}

    def add(self, tick: int, name: object, value: object) -> None:
        for track, each in _flat(_values.name("A track's name", name), value, 0):
            what = f"The track {track} at tick {tick}"
            if (scalar := _values.scalar(what, each)) is None:
                continue
            kind = "flag" if isinstance(scalar, bool) else "state" if isinstance(scalar, str) else "number"
            if isinstance(scalar, str) and not (scalar.strip() and scalar.isprintable()):
                raise _values.wrong(what, each, "one line of text, or None for no value")
            row, column = self._rows.setdefault(tick, {}), self._column(track, kind, what)
            if column in row:
                raise RecordError(f"{what} has a value already. Call advance() at the end of each tick.")
            if len(self._rows) * len(self._columns) > MOST_VALUES:
                raise RecordError(f"A run holds at most {MOST_VALUES:,} values of tracks. Record fewer tracks.")
            row[column] = str(scalar).lower() if kind == "flag" else str(scalar)

    def _column(self, track: str, kind: str, what: str) -> int:
        if track not in self._columns:
            if track.lower() in ("tick", "frame") or track != track.strip() or not track.isprintable():
                raise _values.wrong(
                    "A track's name", track, "one line that is not tick or frame, with no space around it"
                )
            if len(self._columns) == MOST_TRACKS:
                raise RecordError(f"A run holds at most {MOST_TRACKS} tracks. Record fewer.")
            self._columns[track] = len(self._columns), kind
        column, first = self._columns[track]
        if kind != first:
            raise RecordError(f"{what} is a {kind}, and its first value was a {first}. Keep one kind.")
        return column

    def write(self, folder: Path) -> None:
        if not self._columns:
            return
        path, columns = folder / TRACKS_NAMES[0], range(len(self._columns))
        with writing(path), replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(["tick", *self._columns])
            writer.writerows([tick, *map(row.get, columns)] for tick, row in self._rows.items())


def _flat(name: str, value: Any, depth: int) -> Iterator[tuple[str, object]]:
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
