"""Giving each column of text its type, and putting the rows in the order of their ticks."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from runbox_desktop.core.findings import RunWarning, Unreadable
from runbox_desktop.core.ranges import MAX_TICK
from runbox_desktop.core.text import excerpt
from runbox_desktop.core.tracks import Kind, Ticks, Track, Tracks, is_input
from runbox_desktop.tracks.cells import Cells, Column

# What engines write for a number or a flag that they do not have. In a state, these are words like any other.
_MISSING = r"^([-+]?(nan(\(\w*\))?|inf(inity)?|1\.#\w+|∞)|<?null>?|none|nil|#?n/?a|#div/0!|undefined|-|)$"
_PLAIN = r"^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$"
_WITH_COMMA = r"^[-+]?\d*,\d+(e[-+]?\d+)?$"
_GROUPED = r"^[-+]?[1-9]\d{0,2}%s\d{3}$"
_FORMATTED = r"^[-+(]?[$€£]?\d[\d.,'’ \x{a0}\x{202f}]*[%)]?$"
_FLAGS = {"true": 1.0, "false": 0.0}


class _Typed(NamedTuple):
    kind: Kind
    values: NDArray[np.float64]
    """NaN where a cell is empty."""
    states: Sequence[str] = ()


def _floats(column: Column) -> NDArray[np.float64]:
    """Not with `to_numpy`, which imports pandas where that is installed."""
    values = column.cast(pa.float64())
    values = values.combine_chunks() if isinstance(values, pa.ChunkedArray) else values
    if not len(values):
        return np.zeros(0)
    known, data = values.buffers()
    result = np.frombuffer(data, np.float64, len(values), values.offset * 8).copy()
    if values.null_count:
        bits = np.unpackbits(np.frombuffer(known, np.uint8), bitorder="little")
        result[bits[values.offset :][: len(values)] == 0] = np.nan
    return result


def _is(words: Column, pattern: str) -> NDArray[np.bool_]:
    matches: NDArray[np.bool_] = _floats(pc.match_substring_regex(words, pattern, ignore_case=True)) == 1
    return matches


class _Typing:
    def __init__(self, cells: Cells) -> None:
        self._cells = cells
        self._decimal_commas: dict[str, bool] = {}
        """The columns that have commas, and whether any of those can't be a thousands separator."""

    def of(self, name: str, column: Column) -> _Typed:
        with suppress(pa.ArrowInvalid):
            # A cast that fails goes on to the end, and takes longer than one that does not.
            column[:64].cast(pa.float64())
            return self._numbers(name, _floats(column))
        # Each distinct word is looked at once.
        coded = column.combine_chunks().dictionary_encode()
        words = pc.utf8_trim_whitespace(coded.dictionary)
        codes = np.nan_to_num(_floats(coded.indices), nan=len(words)).astype(np.intp)
        kind, values, states = self._words(name, words, codes)
        values = np.append(values, np.nan)[codes]
        return self._numbers(name, values) if kind == "number" else _Typed(kind, values, states)

    def _numbers(self, name: str, values: NDArray[np.float64]) -> _Typed:
        values[np.abs(values) > 1e300] = np.nan
        is_flag = is_input(name) and bool(((values == 0) | (values == 1) | np.isnan(values)).all())
        return _Typed("flag" if is_flag else "number", values)

    def _words(self, name: str, words: Column, codes: NDArray[np.intp]) -> _Typed:
        digits = pc.replace_substring(words, "−", "-")
        missing, plain = _is(digits, _MISSING), _is(digits, _PLAIN)
        commas = _is(digits, _WITH_COMMA) & (self._cells.delimiter != ",")
        if (missing | plain | commas).all() and (not missing.all() or _is(digits, "nan|inf|null|^$").all()):
            if commas.any():
                self._decimal_commas[name] = bool((commas & ~_is(digits, _GROUPED % ",")).any())
                if (points := plain & _is(digits, r"\.")).any():
                    raise self._ambiguous(name, words, codes, points)
            known = digits.filter(pc.invert(pc.match_substring_regex(digits, _MISSING, ignore_case=True)))
            values = np.full(len(words), np.nan)
            values[~missing] = _floats(pc.replace_substring(known, ",", "."))
            return _Typed("number", values)
        if (formatted := _is(digits, _FORMATTED) & ~plain).any() and (missing | plain | formatted).all():
            raise self._ambiguous(name, words, codes, formatted & ~commas)
        texts: list[str] = words.to_pylist()
        flags = _FLAGS | ({"1": 1.0, "0": 0.0} if is_input(name) else {})
        values = np.array([flags.get(text.lower(), np.nan) for text in texts])
        if (missing | ~np.isnan(values)).all() and not missing.all():
            return _Typed("flag", values)
        states = {text: at for at, text in enumerate(dict.fromkeys(filter(None, texts)))}
        return _Typed("state", np.array([states.get(text, np.nan) for text in texts], float), list(states))

    def check_commas(self) -> None:
        """Beside tabs, 1,234 may be either."""
        if self._cells.delimiter == "\t" and self._decimal_commas and not any(self._decimal_commas.values()):
            cause = f"the commas in {excerpt(next(iter(self._decimal_commas)))} may be decimal, or between thousands."
            raise Unreadable(cause, "Write plain numbers, such as 1234.5.")

    def _ambiguous(self, name: str, words: Column, codes: NDArray[np.intp], odd: NDArray[np.bool_]) -> Unreadable:
        word = int(odd.argmax())
        line = self._cells.line_of(int((codes == word).argmax()))
        cause = f"on line {line}, {name} is {excerpt(words[word].as_py())}, which can't be read as a number for sure."
        return Unreadable(cause, "Write plain numbers, such as 1234.5.")


def tracks_of(cells: Cells, warnings: tuple[RunWarning, ...], check_cancelled: Callable[[], None]) -> Tracks:
    typing, typed = _Typing(cells), {}
    for name in list(cells.columns):
        check_cancelled()
        typed[name] = typing.of(name, cells.columns.pop(name))
    rows, ticks = _ordered(cells, typing, [each.values for each in typed.values()])
    typing.check_commas()
    tracks = {}
    for name in list(typed):
        kind, values, states = typed.pop(name)
        values, own = values[rows], ticks
        if (empty := np.isnan(values)).any():
            values, own = values[~empty], ticks[~empty]
        kinds: dict[Kind, Any] = {"number": np.float64, "flag": np.bool_, "state": np.int32}
        tracks[name] = Track(name, kind, own, values.astype(kinds[kind], copy=False), states)
    return Tracks(tracks, int(ticks[0]) if len(ticks) else 0, int(ticks[-1]) if len(ticks) else 0, warnings)


def _ordered(
    cells: Cells, typing: _Typing, columns: list[NDArray[np.float64]]
) -> tuple[slice | NDArray[np.intp], Ticks]:
    """The rows to keep, in order, and their ticks."""
    if cells.tick is None:
        return slice(None), np.arange(cells.rows, dtype=np.int64)
    kind, ticks, states = typing.of("the tick", cells.tick)
    if kind != "number":
        ticks = np.array([*(float(each) if each.isdecimal() else -1 for each in states or "tf"), np.nan])[
            np.nan_to_num(ticks, nan=-1).astype(np.intp)
        ]
    lacking = np.isnan(ticks)
    wrong = ~lacking & ((ticks != np.floor(ticks)) | (ticks < 0) | (ticks > MAX_TICK))
    for values in columns if lacking.any() else ():
        wrong |= lacking & ~np.isnan(values)
    if wrong.any():
        row = int(wrong.argmax())
        found = "missing" if lacking[row] else excerpt(cells.tick[row].as_py())
        raise Unreadable(f"on line {cells.line_of(row)}, the tick is {found}.", "Write a whole number from 0 up.")
    if not lacking.any() and (np.diff(ticks) > 0).all():
        return slice(None), ticks.astype(np.int64)
    rows = np.argsort(ticks, kind="stable")[: len(ticks) - int(lacking.sum())]
    again = np.flatnonzero(np.diff(ticks[rows]) == 0)
    first, second = rows[again], rows[again + 1]
    differs = np.zeros(len(again), bool)
    for values in columns:
        differs |= (values[first] != values[second]) & ~(np.isnan(values[first]) & np.isnan(values[second]))
    if differs.any():
        one, other = int(first[differs.argmax()]), int(second[differs.argmax()])
        lines = f"lines {cells.line_of(one)} and {cells.line_of(other)}"
        raise Unreadable(f"tick {ticks[one]:.0f} has two different rows, on {lines}.", "Keep one.")
    rows = np.delete(rows, again + 1)
    return rows, ticks[rows].astype(np.int64)
