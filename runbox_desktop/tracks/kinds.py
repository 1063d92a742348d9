"""Deciding whether a column holds numbers, flags, vectors or states, and reading its cells as that."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from runbox_desktop.core.problems import RunWarning, Unreadable
from runbox_desktop.core.text import excerpt
from runbox_desktop.core.tracks.tracks import TrackKind, is_input
from runbox_desktop.tracks import spelling
from runbox_desktop.tracks.cells import CellColumn, Cells

_OTHER_THAN_DIGITS = re.compile(r"[^-+.0-9eE ]")
_DECIMAL = re.compile(r"\d\.\d")
_LARGEST = 1e300
_WRITE_PLAINLY = "Write plain numbers, such as 1234.5."


class TypedColumn(NamedTuple):
    kind: TrackKind
    values: NDArray[np.float64]
    """One for each row, which is NaN where there is no value. A state's value is its place in `states`."""
    is_written: NDArray[np.bool_]
    """For each row, whether its cell has anything in it."""
    states: Sequence[str] = ()


class _Words(NamedTuple):
    """A column of text, in a form that lets each distinct word be looked at once."""

    distinct: list[str]
    codes: NDArray[np.intp]
    """For each row, the place of its word in `distinct`."""

    @classmethod
    def of(cls, texts: list[str]) -> "_Words":
        places: dict[str, int] = {}
        code_of = {text: places.setdefault(text.strip(), len(places)) for text in dict.fromkeys(texts)}
        return cls(list(places), np.fromiter(map(code_of.__getitem__, texts), np.intp, len(texts)))

    def column(self, kind: TrackKind, values: Sequence[float], states: Sequence[str] = ()) -> TypedColumn:
        """`values` has the value of each distinct word."""
        is_written = np.array([word != "" for word in self.distinct], bool)
        return TypedColumn(kind, np.array(values, float)[self.codes], is_written[self.codes], states)


class ColumnReader:
    """It reads the columns of one file. Call `check_commas` after the last."""

    def __init__(self, cells: Cells) -> None:
        self.warnings: list[RunWarning] = []
        self._cells = cells
        self._names = set(cells.columns)
        self._with_commas: list[str] = []
        self._commas_are_decimal = False

    def read(self, name: str, column: CellColumn) -> dict[str, TypedColumn]:
        """The tracks of a column, by name. There is one, or one for each axis of a vector."""
        if column.dtype == np.float64:
            return {name: _as_numbers(name, TypedColumn("number", column, np.ones(len(column), bool)))}
        texts: list[str] = column.tolist()
        if _has_only_digits(texts[:1]) and _has_only_digits(texts):
            with suppress(ValueError):
                values = np.array([text or "nan" for text in texts], float)
                return {name: _as_numbers(name, TypedColumn("number", values, ~np.isnan(values)))}
        words = _Words.of(texts)
        if numbers := self._numbers(name, words):
            return {name: _as_numbers(name, numbers)}
        if axes := self._axes(name, words):
            return axes
        self._refuse_formatted_numbers(name, words)
        return {name: _flags(name, words) or self._states(name, words)}

    def check_commas(self) -> None:
        """Beside tabs, 1,234 may be read two ways, unless another number in the file shows which."""
        if self._cells.delimiter == "\t" and self._with_commas and not self._commas_are_decimal:
            cause = f"the commas in {excerpt(self._with_commas[0])} may be decimal, or between thousands."
            raise Unreadable(cause, _WRITE_PLAINLY)

    def _is_comma_number(self, word: str) -> bool:
        return self._cells.delimiter != "," and bool(spelling.has_decimal_comma(word))

    def _numbers(self, name: str, words: _Words) -> TypedColumn | None:
        values: list[float] = []
        with_commas: list[str] = []
        for word in map(_with_plain_minus, words.distinct):
            if spelling.is_plain_number(word):
                values.append(float(word))
            elif self._is_comma_number(word):
                values.append(float(word.replace(",", ".")))
                with_commas.append(word)
            elif spelling.is_missing(word):
                values.append(np.nan)
            else:
                return None
        if np.isnan(values).all() and not all(map(spelling.is_surely_missing, words.distinct)):
            return None
        if with_commas:
            self._refuse_any(name, words, lambda word: "." in word and spelling.is_plain_number(word))
            self._with_commas.append(name)
            if not all(map(spelling.may_have_thousands_comma, with_commas)):
                self._commas_are_decimal = True
        return words.column("number", values)

    def _axes(self, name: str, words: _Words) -> dict[str, TypedColumn] | None:
        """A track for each axis, if all the values are vectors of one length and the tracks' names are free."""
        vectors: dict[str, list[float]] = {}
        for word in words.distinct:
            if vector := spelling.numbers_of_vector(word):
                vectors[word] = vector
            elif not spelling.is_missing(word):
                return None
        lengths = set(map(len, vectors.values()))
        if len(lengths) != 1 or all(map(spelling.is_bracketed_amount, vectors)):
            return None
        length = lengths.pop()
        names = [f"{name}.{axis}" for axis in spelling.AXES[:length]]
        if length > len(spelling.AXES) or self._names.intersection(names):
            return None
        axes = {}
        for at, axis in enumerate(names):
            values = [vectors[word][at] if word in vectors else np.nan for word in words.distinct]
            axes[axis] = _without_infinities(words.column("number", values))
        return axes

    def _refuse_formatted_numbers(self, name: str, words: _Words) -> None:
        """A column of numbers such as 1.234,5 or 12% is not taken for states."""

        def is_odd(word: str) -> bool:
            if spelling.numbers_of_vector(word):
                return bool(spelling.is_bracketed_amount(word))
            return not (spelling.is_plain_number(word) or spelling.is_missing(word) or self._is_comma_number(word))

        odd_words = filter(is_odd, map(_with_plain_minus, words.distinct))
        if all(map(spelling.is_formatted_number, odd_words)):
            self._refuse_any(name, words, is_odd)

    def _refuse_any(self, name: str, words: _Words, is_wrong: Callable[[str], object]) -> None:
        for word in words.distinct:
            if is_wrong(_with_plain_minus(word)):
                line = self._first_line_of(word, words)
                cause = f"on line {line}, {name} is {excerpt(word)}, which can't be read as a number for sure."
                raise Unreadable(cause, _WRITE_PLAINLY)

    def _states(self, name: str, words: _Words) -> TypedColumn:
        states = [word for word in words.distinct if word]
        self._warn_of_numbers_among(name, states, words)
        places = {state: at for at, state in enumerate(states)}
        return words.column("state", [places.get(word, np.nan) for word in words.distinct], states)

    def _warn_of_numbers_among(self, name: str, states: list[str], words: _Words) -> None:
        """States are compared letter by letter, which is seldom what is meant if most of them are decimals."""
        numeric = {word for word in states if spelling.is_plain_number(word) or spelling.numbers_of_vector(word)}
        if 2 * len(numeric) > len(states) and any(map(_DECIMAL.search, numeric)):
            odd = next((word for word in states if word not in numeric), states[0])
            line = self._first_line_of(odd, words)
            message = f"The track {name} is read as text, and not as numbers: line {line} has {excerpt(odd)}."
            self.warnings.append(RunWarning("track-read-as-text", message))

    def _first_line_of(self, word: str, words: _Words) -> int:
        return self._cells.line_of(int((words.codes == words.distinct.index(word)).argmax()))


def _has_only_digits(texts: list[str]) -> bool:
    """Signs, points and exponents count as digits. Python's `float` takes more than we do, such as 1_000."""
    return not _OTHER_THAN_DIGITS.search("".join(texts))


def _with_plain_minus(word: str) -> str:
    return word.replace("−", "-")


def _without_infinities(column: TypedColumn) -> TypedColumn:
    column.values[np.abs(column.values) > _LARGEST] = np.nan
    return column


def _as_numbers(name: str, column: TypedColumn) -> TypedColumn:
    """An input whose numbers are all 0 or 1 is a flag."""
    values = _without_infinities(column).values
    if is_input(name) and ((values == 0) | (values == 1) | np.isnan(values)).all():
        return column._replace(kind="flag")
    return column


def _flags(name: str, words: _Words) -> TypedColumn | None:
    flags = spelling.FLAGS | {"1": 1.0, "0": 0.0} if is_input(name) else spelling.FLAGS
    written = [word for word in words.distinct if not spelling.is_missing(_with_plain_minus(word))]
    if not written or not all(word.lower() in flags for word in written):
        return None
    return words.column("flag", [flags.get(word.lower(), np.nan) for word in words.distinct])
