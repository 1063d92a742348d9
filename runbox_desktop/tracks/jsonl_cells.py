"""A JSON object for each tick, as columns."""

import io
import json
from collections.abc import Callable
from typing import Any

import numpy as np

from runbox_desktop.core import loose_json
from runbox_desktop.core.problems import Unreadable
from runbox_desktop.core.scalars import whole_characters
from runbox_desktop.tracks.cells import ROWS_AT_ONCE, TEXT, CellColumn, Cells, check_limits, count_tracks, tick_name


def jsonl_cells(text: str, check_cancelled: Callable[[], None]) -> Cells:
    table = _Table(check_cancelled)
    lines: list[int] = []
    cut_off = False
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if line.isspace():
            continue
        try:
            fields = loose_json.loads(line.encode("utf-8", "replace"), "", [])
        except Unreadable as error:
            if lines and not line.endswith("\n"):
                cut_off = True
                break
            raise Unreadable(f"line {number} is not JSON.", "Write one whole object on each line.") from error
        if not isinstance(fields, dict):
            raise Unreadable(f"line {number} is not a JSON object.", 'Write each as {"tick": 0, "hero.x": 1}.')
        table.add(fields)
        lines.append(number)
    if not lines:
        raise Unreadable("it is empty.", "Write one object for each tick.")
    columns = table.columns()
    # A key that is null on some rows may hold an object on others.
    always_null = [key for key in table.null_keys if not any(f"{name}.".startswith(f"{key}.") for name in columns)]
    tick = tick_name(columns)
    ticks = columns.pop(tick) if tick else None
    return Cells(ticks, columns, len(lines), lines.__getitem__, cut_off, always_null=always_null)


class _Table:
    """It turns rows into columns a batch at a time, as dictionaries take much more memory."""

    def __init__(self, check_cancelled: Callable[[], None]) -> None:
        self.null_keys: dict[str, None] = {}
        self._check_cancelled = check_cancelled
        self._pieces: dict[str, list[CellColumn]] = {}
        self._stored_rows = 0
        self._batch: list[dict[str, str]] = []

    def add(self, fields: dict[str, Any]) -> None:
        row: dict[str, str] = {}
        self._flatten(fields, "", row)
        self._batch.append(row)
        if len(self._batch) == ROWS_AT_ONCE:
            self._store_batch()

    def columns(self) -> dict[str, CellColumn]:
        self._store_batch()
        return {name: np.concatenate(pieces) for name, pieces in self._pieces.items()}

    def _flatten(self, fields: dict[str, Any], prefix: str, row: dict[str, str]) -> None:
        for key, value in fields.items():
            if type(value) is dict:
                self._flatten(value, f"{prefix}{key}.", row)
            elif value is None:
                self.null_keys[prefix + key] = None
            else:
                row[prefix + key] = _as_text(value)

    def _store_batch(self) -> None:
        self._check_cancelled()
        names = dict.fromkeys(self._pieces) | {name: None for row in self._batch for name in row}
        tracks = count_tracks(names)
        check_limits(tracks, tracks * (self._stored_rows + len(self._batch)))
        for name in names:
            if name not in self._pieces:
                self._pieces[name] = [np.full(self._stored_rows, "", TEXT)]
            self._pieces[name].append(np.array([row.get(name, "") for row in self._batch], TEXT))
        self._stored_rows += len(self._batch)
        self._batch.clear()


def _as_text(value: Any) -> str:
    if type(value) in (float, int):
        return repr(value)
    return whole_characters(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
