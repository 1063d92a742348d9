"""Finding the table in a CSV file as spreadsheets and engines write it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import pyarrow as pa
from pyarrow import csv as arrow_csv

from runbox_desktop.core.findings import Unreadable
from runbox_desktop.core.text import count_of, excerpt
from runbox_desktop.core.track_format import MOST_VALUES
from runbox_desktop.tracks.cells import Cells, check_limits, tick_name

_HEAD_CHARACTERS, _HEAD_ROWS = 1 << 17, 60
_DELIMITERS = "\t;,"
_PIECE = 1 << 18
_PLAIN = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_NUMBER = re.compile(r"[-+−]?[\d.,]+")


class _Header(NamedTuple):
    delimiter: str
    names: list[str]
    lines: int
    """How many lines of the file it and all above it take."""


def _records(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each with its last line."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        yield from ((reader.line_num, [cell.strip() for cell in cells]) for cells in reader)
    except csv.Error as error:
        raise Unreadable(f"line {reader.line_num} is not CSV ({error}).", "Look for an unclosed quote.") from error


def _header(head: str) -> _Header:
    """The first row that names the tick. Without one, the first that is as full as any."""
    readings = {each: [row for row in islice(_records(head, each), _HEAD_ROWS) if any(row[1])] for each in _DELIMITERS}
    if not readings[","]:
        raise Unreadable("it is empty.", "Write a header, and a row for each tick.")
    named = [
        _Header(delimiter, cells, line)
        for delimiter, rows in readings.items()
        for line, cells in rows
        if tick_name(cells) and not any(map(_NUMBER.fullmatch, filter(None, cells[1:2])))
    ]
    if named:
        return max(named, key=lambda each: sum(map(bool, each.names)))
    widths = {each: Counter(len(cells) for _, cells in rows).most_common(1) for each, rows in readings.items()}
    delimiter = next((each for each, usual in widths.items() if usual and usual[0][0] > 1), ",")
    line, cells = max(readings[delimiter], key=lambda row: sum(map(bool, row[1])))
    if all(map(_NUMBER.fullmatch, filter(None, cells))):
        raise Unreadable(f"line {line} has numbers where the header should be.", "Name each column, as in tick,hero.x.")
    return _Header(delimiter, cells, line)


def csv_cells(text: str) -> Cells:
    head = text[:_HEAD_CHARACTERS]
    delimiter, names, lines = _header(head)
    if twice := [name for name, count in Counter(filter(None, names)).items() if count > 1]:
        raise Unreadable(f"two columns are called {excerpt(twice[0])}.", "Rename one.")
    start = sum(map(len, islice(io.StringIO(head, newline=""), lines)))
    tick = tick_name(names)
    rows = text.count("\n", start) or text.count("\r", start)
    values = rows * (sum(map(bool, names)) - (tick is not None))
    if values > MOST_VALUES:
        # Blank lines are no rows.
        values = min(values, text.count(delimiter, start) + rows)
    check_limits(list(filter(None, names)), values)
    # Some writers end each row with a delimiter, and not the header, or the other way round.
    first = next((cells for _, cells in _records(head[start:], delimiter) if any(cells)), names)
    if not any(first[len(names) :]) and not any(names[len(first) :]):
        names = (names + [""] * len(first))[: len(first)]
    # With one column and no ticks, a blank line is a tick that has no value.
    keeps_blanks = len(names) == 1 and tick is None

    def body() -> Iterator[tuple[int, list[str]]]:
        return ((lines + line, cells) for line, cells in _records(text[start:], delimiter) if cells or keeps_blanks)

    end = max(text.rfind("\n"), text.rfind("\r"), start - 1) + 1
    cut_off = _is_cut_off(text[end:], text[max(start, end - _HEAD_CHARACTERS) : end], delimiter, len(names))
    try:
        numeric = [bool(_PLAIN.fullmatch(cell)) for cell in (first + [""] * len(names))[: len(names)]]
        table = _table(text, range(start, end if cut_off else len(text)), delimiter, numeric, keeps_blanks)
    except pa.ArrowInvalid as error:
        odd = ((line, cells) for line, cells in body() if len(cells) != len(names) and any(cells))
        line, cells = next(odd, (0, []))
        cause = f"line {line} has {count_of(len(cells), 'cell')}, and the header has {len(names)}." if line else error
        hint = " Write decimals with a point." if delimiter == "," and len(cells) > len(names) else ""
        raise Unreadable(str(cause), f"Give every row a cell for each column.{hint}") from error
    columns = {name: column for name, column in zip(names, table.columns, strict=True) if name}

    def line_of(row: int) -> int:
        return next(islice((line for line, cells in body() if len(cells) == len(names) or keeps_blanks), row, None))

    return Cells(columns.pop(tick) if tick else None, columns, table.num_rows, line_of, cut_off, delimiter)


def _table(text: str, body: range, delimiter: str, numeric: list[bool], keeps_blanks: bool) -> pa.Table:
    """`numeric` are the columns that begin with a plain number. If they all go on so, no text is made of them."""
    names = list(map(str, range(len(numeric))))
    if not re.compile(r"\S").search(text, body.start, body.stop):
        return pa.table({name: pa.array([], pa.string()) for name in names})
    # In Arrow's own memory: its threads would need Python's lock to let go of bytes, which ends badly at exit.
    with pa.BufferOutputStream() as copy:
        for start in body[::_PIECE]:
            copy.write(text[start : min(start + _PIECE, body.stop)].encode("utf-8", "replace"))
        data = copy.getvalue()
    layout = arrow_csv.ParseOptions(
        delimiter=delimiter,
        newlines_in_values=text.find('"', body.start) >= 0,
        ignore_empty_lines=not keeps_blanks,
        invalid_row_handler=lambda row: "error" if row.text.strip(f" \t\x1a{delimiter}") else "skip",
    )

    def read(numeric: list[bool]) -> pa.Table:
        types = {name: pa.float64() if each else pa.string() for name, each in zip(names, numeric, strict=True)}
        return arrow_csv.read_csv(
            pa.BufferReader(data),
            arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=1 << 20),
            layout,
            arrow_csv.ConvertOptions(check_utf8=False, column_types=types, null_values=[""], strings_can_be_null=True),
        )

    with suppress(pa.ArrowInvalid):
        return read(numeric)
    return read([False] * len(names))


def _is_cut_off(last: str, before: str, delimiter: str, width: int) -> bool:
    """`last` is the line that has no end. Many whole files end so, and it takes more than that to leave a row out."""
    if not last.strip(f" \t\x1a{delimiter}"):
        return False
    cells = next(_records(last, delimiter))[1]
    if len(cells) != width or last.count('"') % 2:
        return len(cells) <= width and not (last.count('"') % 2 and before.count('"') % 2)
    lines = before.splitlines()[-500:]
    above = {row[-1] for _, row in _records("\n".join(lines), delimiter) if len(row) == width}
    cell = cells[-1]
    if cell in above or not above:
        return False
    if not cell:
        return False
    if all(map(_NUMBER.fullmatch, filter(None, above))):
        decimals = {len(re.sub(r"^[^.,]*[.,]?", "", each)) for each in above if each}
        fixed = len(lines) > 9 and len(decimals) == 1 and len(re.sub(r"^[^.,]*[.,]?", "", cell)) < min(decimals)
        return fixed or cell[-1] in "-+.,eE"
    flags = ("true", "false")
    is_flag = all(each.lower() in (*flags, "") for each in above)
    return is_flag and cell.lower() not in flags and any(each.startswith(cell.lower()) for each in flags)
