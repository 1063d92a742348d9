"""A CSV file as columns. NumPy reads a tidy file, and the slower `csv` module any other."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

import numpy as np

from runbox_desktop.core.problems import Unreadable
from runbox_desktop.core.text import count_of, excerpt
from runbox_desktop.core.tracks.track_format import MOST_VALUES
from runbox_desktop.tracks.cells import ROWS_AT_ONCE, TEXT, CellColumn, Cells, check_limits, count_tracks, tick_name
from runbox_desktop.tracks.csv_layout import (
    HEAD_CHARACTERS,
    Header,
    Record,
    header_in,
    is_blank,
    is_cut_off,
    not_csv,
    records_in,
)
from runbox_desktop.tracks.spelling import FLAGS, is_plain_number

_CHARACTERS_AT_ONCE = 1 << 18
_NOT_SPACE = re.compile(r"\S")


def csv_cells(text: str, check_cancelled: Callable[[], None]) -> Cells:
    head = text[:HEAD_CHARACTERS]
    header = header_in(head)
    delimiter, names = header.delimiter, header.names
    for name, count in Counter(names).items():
        if name and count > 1:
            raise Unreadable(f"two columns are called {excerpt(name)}.", "Rename one.")
    start = sum(map(len, islice(io.StringIO(head, newline=""), header.record.line)))
    _check_size(text, start, header)

    below = (record.cells for record in records_in(head[start:], delimiter) if record.filled)
    first_row = next((cells for cells in below if cells != header.record.cells), names)
    # Some writers end each row with a delimiter, and not the header, or the other way round.
    if not any(first_row[len(names) :]) and not any(names[len(first_row) :]):
        names = (names + [""] * len(first_row))[: len(first_row)]

    last_line = max(text.rfind("\n"), text.rfind("\r"), start - 1) + 1
    above = text[max(start, last_line - HEAD_CHARACTERS) : last_line]
    cut_off = is_cut_off(text[last_line:], above, delimiter, len(names))
    body = _Body(text, start, last_line if cut_off else len(text), header, names, first_row, check_cancelled)
    read = body.columns()
    columns = {name: column for name, column in zip(names, read, strict=True) if name}
    tick = tick_name(names)
    return Cells(columns.pop(tick) if tick else None, columns, len(read[0]), body.line_of, cut_off, delimiter)


def _check_size(text: str, start: int, header: Header) -> None:
    tracks = count_tracks(header.names)
    values = 0
    # Each value takes a character at least, so those of a shorter text need no counting.
    if len(text) > MOST_VALUES:
        rows = text.count("\n", start) or text.count("\r", start)
        # Blank lines are no rows, so the delimiters are counted too.
        values = min(rows * tracks, text.count(header.delimiter, start) + rows)
    check_limits(tracks, values)


@dataclass(frozen=True)
class _Body:
    """The rows below the header, which are `text[start:end]`."""

    text: str
    start: int
    end: int
    header: Header
    names: list[str]
    first_row: list[str]
    check_cancelled: Callable[[], None]

    def columns(self) -> list[CellColumn]:
        if not _NOT_SPACE.search(self.text, self.start, self.end):
            return [np.array([], TEXT) for _ in self.names]
        if any(map(is_plain_number, self.first_row)) and not self._keeps_blank_lines:
            with suppress(ValueError):
                return self._tidy_columns()
        return self._text_columns()

    def line_of(self, row: int) -> int:
        return next(islice(self._rows(), row, None)).line

    @property
    def _keeps_blank_lines(self) -> bool:
        """With one column and no ticks, a blank line is a tick that has no value."""
        return len(self.names) == 1 and tick_name(self.names) is None

    def _tidy_columns(self) -> list[CellColumn]:
        """This raises ValueError unless every row is whole, and has numbers wherever the first row has."""
        if len(self.first_row) != len(self.names):
            raise ValueError("The first row does not fit the header.")
        kinds = np.dtype([("", float if is_plain_number(cell) else object) for cell in self.first_row])
        table = np.loadtxt(self._lines(), kinds, comments=None, delimiter=self.header.delimiter, quotechar='"', ndmin=1)
        return [table[field].copy() for field in kinds.names or ()]

    def _text_columns(self) -> list[CellColumn]:
        pieces = [[np.array([], TEXT)] for _ in self.names]
        rows = (row.cells for row in self._rows())
        while batch := list(islice(rows, ROWS_AT_ONCE)):
            for column, cells in zip(pieces, zip(*batch, strict=True), strict=True):
                column.append(np.array(cells, TEXT))
        # Freeing the pieces of all columns at once would stall the window.
        return [np.concatenate(pieces.pop(0)) for _ in self.names]

    def _lines(self) -> Iterator[str]:
        """The text is taken in pieces, because copying all of it at once would stall the window."""
        start = self.start
        while start < self.end:
            self.check_cancelled()
            line_end = self.text.find("\n", start + _CHARACTERS_AT_ONCE, self.end)
            stop = self.end if line_end < 0 else line_end + 1
            yield from io.StringIO(self.text[start:stop], newline="")
            start = stop

    def _rows(self) -> Iterator[Record]:
        """Each row has a cell for each column. Blank lines and repeats of the header are passed over."""
        reader = csv.reader(self._lines(), delimiter=self.header.delimiter)
        try:
            for cells in reader:
                line = self.header.record.line + reader.line_num
                if self._is_header_again(cells):
                    continue
                if len(cells) == len(self.names):
                    yield Record(line, cells)
                elif not cells and self._keeps_blank_lines:
                    yield Record(line, [""])
                elif not is_blank("".join(cells), self.header.delimiter):
                    raise self._wrong_width(line, cells)
        except csv.Error as error:
            raise not_csv(self.header.record.line + reader.line_num, error) from error

    def _is_header_again(self, cells: list[str]) -> bool:
        """A logger that opens its file anew writes the header again, perhaps with a byte order mark."""
        if not cells or self.names[0] not in cells[0]:
            return False
        written = [name for cell in cells if (name := cell.strip('\ufeff" \t'))]
        if written not in (list(filter(None, self.names)), list(filter(None, self.header.record.cells))):
            return False
        # In a file of nothing but states, the names of the columns may be values too.
        return any(is_plain_number(cell.replace(",", ".")) or cell.lower() in FLAGS for cell in self.first_row)

    def _wrong_width(self, line: int, cells: list[str]) -> Unreadable:
        cause = f"line {line} has {count_of(len(cells), 'cell')}, and the header has {len(self.names)}."
        fix = "Give every row a cell for each column."
        if self.header.delimiter == "," and len(cells) > len(self.names):
            if any("(" in cell or "[" in cell for cell in cells):
                fix += ' Put a vector in quotes, as in "(1, 2)".'
            else:
                fix += " Write decimals with a point."
        return Unreadable(cause, fix)
