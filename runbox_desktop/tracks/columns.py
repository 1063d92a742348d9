"""Making tracks of a file's columns, with the rows in the order of their ticks."""

from collections.abc import Callable, Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from runbox_desktop.core.problems import RunWarning, Unreadable
from runbox_desktop.core.ranges import MAX_TICK
from runbox_desktop.core.text import excerpt
from runbox_desktop.core.tracks.tracks import Ticks, Track, TrackKind, Tracks
from runbox_desktop.tracks.cells import CellColumn, Cells
from runbox_desktop.tracks.kinds import ColumnReader, TypedColumn

_VALUE_TYPES: dict[TrackKind, Any] = {"number": np.float64, "flag": np.bool_, "state": np.int32}
_NOT_A_TICK = -1.0

_Rows = slice | NDArray[np.intp]


def tracks_of(cells: Cells, warnings: tuple[RunWarning, ...], check_cancelled: Callable[[], None]) -> Tracks:
    """Each column is taken out of `cells` as it is read, to free its memory."""
    reader = ColumnReader(cells)
    columns: dict[str, TypedColumn] = {}
    for name in list(cells.columns):
        check_cancelled()
        columns |= reader.read(name, cells.columns.pop(name))
    rows: _Rows = slice(None)
    if cells.tick is None:
        ticks = np.arange(cells.rows, dtype=np.int64)
    else:
        stated = _stated_ticks(reader, cells.tick)
        _check_ticks(cells, cells.tick, stated, columns.values())
        rows = _rows_in_order(cells, stated, columns.values())
        ticks = stated[rows].astype(np.int64)
    reader.check_commas()

    tracks = {}
    last_written = dict.fromkeys(cells.always_null, -1)
    for name, column in columns.items():
        tracks[name] = _track(name, column, rows, ticks)
        last_written[name] = int(ticks[column.is_written[rows]].max(initial=-1))
    return Tracks(
        by_name=tracks,
        first=int(ticks[0]) if len(ticks) else 0,
        last=int(ticks[-1]) if len(ticks) else 0,
        warnings=(*warnings, *reader.warnings),
        last_written=last_written,
        row_ticks=ticks,
    )


def _track(name: str, column: TypedColumn, rows: _Rows, ticks: Ticks) -> Track:
    values = column.values[rows]
    has_value = ~np.isnan(values)
    if not has_value.all():
        values, ticks = values[has_value], ticks[has_value]
    return Track(name, column.kind, ticks, values.astype(_VALUE_TYPES[column.kind], copy=False), column.states)


def _stated_ticks(reader: ColumnReader, cells: CellColumn) -> NDArray[np.float64]:
    """The tick of each row, which is NaN where it is missing and _NOT_A_TICK where it is no number."""
    column = reader.read("the tick", cells.copy()).get("the tick")
    if column is None:
        return np.full(len(cells), _NOT_A_TICK)
    if column.kind == "number":
        return column.values
    words = [str(cell).strip() or "nan" for cell in cells]
    return np.array([float(word) if word.isdecimal() or word == "nan" else _NOT_A_TICK for word in words])


def _check_ticks(
    cells: Cells, written: CellColumn, ticks: NDArray[np.float64], columns: Collection[TypedColumn]
) -> None:
    """Only a row that has no values may lack its tick."""
    lacking = np.isnan(ticks)
    wrong = ~lacking & ((ticks != np.floor(ticks)) | (ticks < 0) | (ticks > MAX_TICK))
    if lacking.any():
        for column in columns:
            wrong |= lacking & ~np.isnan(column.values)
    if wrong.any():
        row = int(wrong.argmax())
        found = "missing" if lacking[row] else excerpt(written.item(row))
        raise Unreadable(f"on line {cells.line_of(row)}, the tick is {found}.", "Write a whole number from 0 up.")


def _rows_in_order(cells: Cells, ticks: NDArray[np.float64], columns: Collection[TypedColumn]) -> _Rows:
    """The rows to keep: one for each tick. A row may be repeated, but two rows of one tick may not differ."""
    lacking = int(np.isnan(ticks).sum())
    if not lacking and (np.diff(ticks) > 0).all():
        return slice(None)
    # NaN is sorted last.
    rows = np.argsort(ticks, kind="stable")[: len(ticks) - lacking]
    repeated = np.flatnonzero(np.diff(ticks[rows]) == 0)
    earlier, later = rows[repeated], rows[repeated + 1]
    differs = np.zeros(len(repeated), bool)
    for column in columns:
        a, b = column.values[earlier], column.values[later]
        differs |= (a != b) & ~(np.isnan(a) & np.isnan(b))
    if differs.any():
        one, other = int(earlier[differs.argmax()]), int(later[differs.argmax()])
        lines = f"lines {cells.line_of(one)} and {cells.line_of(other)}"
        raise Unreadable(f"tick {ticks[one]:.0f} has two different rows, on {lines}.", "Keep one.")
    return np.delete(rows, repeated + 1)
