"""What a game reported on each tick, gathered until it is written as a run's tracks."""

import csv
import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from runbox_desktop.core.tracks.track_format import NO_STATE
from runbox_desktop.games.protocol import Cell, GameEvent, InputChange, Played

TRACKS_NAME = "tracks.csv"
_PROJECTION = [f"projection.{at}" for at in range(12)]
_MOST_CHARACTERS = 100_000
"""A longer cell could not be read again."""
_WORD = re.compile(r"(?!(nan|inf|infinity|true|false|null|none)$)[^\W\d]", re.IGNORECASE)
"""The start of a text that is sure to be read as a state, and not as a number, a flag or a point."""


class Samples:
    def __init__(self) -> None:
        self.rows: list[dict[str, Cell]] = []
        self.events: list[GameEvent] = []
        self.heard: list[InputChange] = []
        self.picture_size = (0, 0)
        self._projections: list[list[float]] = []

    def add(self, played: Played) -> None:
        self.picture_size = played.picture_size
        self.rows += played.rows
        self.events += played.events
        self.heard += played.inputs
        self._projections += played.projections

    def write(
        self, folder: Path, declared: Iterable[str], inputs: Mapping[str, Sequence[Cell]], *, with_projection: bool
    ) -> None:
        """A `declared` track that never had a value gets an empty column, so that the gate sees its first one."""
        names = list(dict.fromkeys(name for row in self.rows for name in row))
        names += [name for name in declared if name not in names and f"{name}.x" not in names]
        with (folder / TRACKS_NAME).open("w", encoding="utf-8", errors="replace", newline="") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(["tick", *inputs, *names, *(_PROJECTION if with_projection else ())])
            for tick, row in enumerate(self._rows_with_no_state()):
                cells: list[Cell | None] = [tick, *(values[tick] for values in inputs.values()), *map(row.get, names)]
                if with_projection:
                    cells += self._projections[tick] or [None] * len(_PROJECTION)
                writer.writerow(map(_text, cells))

    def _rows_with_no_state(self) -> Iterator[dict[str, Cell]]:
        """A state that has become empty says so, as an empty cell would be read as the state before."""
        states: set[str] = set()
        for row in self.rows:
            states.update(name for name, cell in row.items() if isinstance(cell, str) and _WORD.match(cell))
            yield row | {name: NO_STATE for name in states if row.get(name, "") == ""}


def _text(cell: Cell | None) -> str:
    if cell is None:
        return ""
    if isinstance(cell, bool):
        return "true" if cell else "false"
    if isinstance(cell, float):
        return repr(round(cell, 5) + 0.0)
    if isinstance(cell, str) and len(cell) > _MOST_CHARACTERS:
        digest = hashlib.sha256(cell.encode(errors="replace")).hexdigest()
        return f"{cell[:200]}… {digest[:16]}"
    return str(cell)
