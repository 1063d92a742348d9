"""Finding where the table begins and ends in a CSV file, as spreadsheets and engines write it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from runbox_desktop.core.problems import Unreadable
from runbox_desktop.tracks.cells import tick_name

HEAD_CHARACTERS = 1 << 17
_HEAD_ROWS = 60
_DELIMITERS = "\t;,"
_NUMBER = re.compile(r"[-+−]?[\d.,]+")
_COMMENTED = re.compile(r"(?:#+|%|//)(?P<space>\s*)(?P<name>\S+)")
_FLAGS = ("true", "false")


class Record(NamedTuple):
    line: int
    """The last line of the file that it takes."""
    cells: list[str]

    @property
    def filled(self) -> int:
        return len([cell for cell in self.cells if cell])


class Header(NamedTuple):
    delimiter: str
    record: Record

    @property
    def names(self) -> list[str]:
        """The names of the columns. NumPy and gnuplot write the header as a comment, whose mark is left out."""
        first, *others = self.record.cells
        comment = _COMMENTED.fullmatch(first)
        if comment and comment["name"] not in others and (comment["space"] or tick_name([comment["name"]])):
            first = comment["name"]
        return [first, *others]


def records_in(text: str, delimiter: str) -> Iterator[Record]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            yield Record(reader.line_num, [cell.strip() for cell in cells])
    except csv.Error as error:
        raise not_csv(reader.line_num, error) from error


def not_csv(line: int, error: csv.Error) -> Unreadable:
    return Unreadable(f"line {line} is not CSV ({error}).", "Look for an unclosed quote.")


def is_blank(text: str, delimiter: str) -> bool:
    # Old Windows tools end a file with Ctrl+Z.
    return not text.strip(f" \t\x1a{delimiter}")


def header_in(head: str) -> Header:
    """The fullest row that names the tick. Without one, it is the first row that is as full as any."""
    readings = {
        delimiter: [record for record in islice(records_in(head, delimiter), _HEAD_ROWS) if record.filled]
        for delimiter in _DELIMITERS
    }
    if not readings[","]:
        raise Unreadable("it is empty.", "Write a header, and a row for each tick.")
    with_tick = [
        Header(delimiter, record)
        for delimiter, records in readings.items()
        for record in records
        if tick_name(record.cells) and not _has_number(record.cells[1:2])
    ]
    if with_tick:
        return max(with_tick, key=lambda header: header.record.filled)
    delimiter = next((each for each, records in readings.items() if _usual_width(records) > 1), None)
    if delimiter is None and (spaced := _header_between_spaces(readings[","])):
        return spaced
    delimiter = delimiter or ","
    record = max(readings[delimiter], key=lambda each: each.filled)
    if all(_NUMBER.fullmatch(cell) for cell in record.cells if cell):
        cause = f"line {record.line} has numbers where the header should be."
        raise Unreadable(cause, "Name each column, as in tick,hero.x.")
    return Header(delimiter, record)


def _has_number(cells: Sequence[str]) -> bool:
    return any(_NUMBER.fullmatch(cell) for cell in cells)


def _usual_width(records: Sequence[Record]) -> int:
    widths = Counter(len(record.cells) for record in records)
    return max(widths, key=widths.__getitem__, default=0)


def _header_between_spaces(lines: Sequence[Record]) -> Header | None:
    """`numpy.savetxt` puts spaces between cells. That is believed only if the header names the tick and fits."""
    first, *rows = lines
    names = first.cells[0].lstrip("#% ").split(" ")
    if len(names) > 1 and tick_name(names) and {len(row.cells[0].split(" ")) for row in rows} == {len(names)}:
        return Header(" ", Record(first.line, names))
    return None


def is_cut_off(last: str, before: str, delimiter: str, width: int) -> bool:
    """Whether `last`, the line that has no line end, is only part of a row. `before` is the text above it.

    Many whole files end without a line end, so it takes more than that to leave a row out.
    """
    if is_blank(last, delimiter):
        return False
    cells = next(records_in(last, delimiter)).cells
    if len(cells) > width:
        return False
    if last.count('"') % 2:
        # The quote may close a cell that began on an earlier line.
        return before.count('"') % 2 == 0
    if len(cells) < width:
        return True
    lines = before.splitlines()[-500:]
    above = {record.cells[-1] for record in records_in("\n".join(lines), delimiter) if len(record.cells) == width}
    cell = cells[-1]
    if not cell or not above or cell in above:
        return False
    above.discard("")
    if all(_NUMBER.fullmatch(each) for each in above):
        decimals = {_count_decimals(each) for each in above}
        has_fixed_decimals = len(lines) > 9 and len(decimals) == 1
        return cell[-1] in "-+.,eE" or (has_fixed_decimals and _count_decimals(cell) < min(decimals))
    if all(each.lower() in _FLAGS for each in above):
        return cell.lower() not in _FLAGS and any(flag.startswith(cell.lower()) for flag in _FLAGS)
    return False


def _count_decimals(number: str) -> int:
    return len(re.sub(r"^[^.,]*[.,]?", "", number))
