"""A JSON object for each tick, as columns."""

import io
import json
from collections.abc import Callable
from typing import Any

import pyarrow as pa

from runbox_desktop.core import loose_json
from runbox_desktop.core.findings import Unreadable
from runbox_desktop.tracks.cells import Cells, Column, check_limits, tick_name

_ROWS_AT_ONCE = 2000


def _flatten(fields: dict[str, Any], prefix: str, into: dict[str, Any]) -> dict[str, Any]:
    for key, value in fields.items():
        if type(value) is dict:
            _flatten(value, f"{prefix}{key}.", into)
        elif value is not None:
            into[prefix + key] = value
    return into


def _as_text(values: list[Any]) -> Column:
    if set(map(type, values)) <= {float, type(None)}:
        return pa.array(values, pa.float64()).cast(pa.string())
    texts = (each if each is None or type(each) is str else json.dumps(each, ensure_ascii=False) for each in values)
    return pa.array([each.encode("utf-8", "replace") if each else None for each in texts], pa.string())


def jsonl_cells(text: str, check_cancelled: Callable[[], None]) -> Cells:
    pieces: dict[str, list[Column]] = {}
    rows: list[dict[str, Any]] = []
    lines: list[int] = []
    cut_off = False

    def flush() -> None:
        check_cancelled()
        names = {**dict.fromkeys(pieces), **{name: None for row in rows for name in row}}
        check_limits(list(names), len(lines) * (len(names) - (tick_name(names) is not None)))
        for name in names:
            earlier = pieces.get(name) or [pa.nulls(len(lines) - len(rows), pa.string())]
            pieces[name] = earlier
            earlier.append(_as_text([row.get(name) for row in rows]))
        rows.clear()

    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if line.isspace():
            continue
        try:
            fields = loose_json.loads(line.encode("utf-8", "replace"), "", [])
        except Unreadable as error:
            if cut_off := not line.endswith("\n") and bool(lines):
                break
            raise Unreadable(f"line {number} is not JSON.", "Write one whole object on each line.") from error
        if not isinstance(fields, dict):
            raise Unreadable(f"line {number} is not a JSON object.", 'Write each as {"tick": 0, "hero.x": 1}.')
        rows.append(_flatten(fields, "", {}))
        lines.append(number)
        if len(rows) == _ROWS_AT_ONCE:
            flush()
    if not lines:
        raise Unreadable("it is empty.", "Write one object for each tick.")
    flush()
    columns = {name: pa.chunked_array(chunks) for name, chunks in pieces.items()}
    tick = tick_name(columns)
    return Cells(columns.pop(tick) if tick else None, columns, len(lines), lines.__getitem__, cut_off)
