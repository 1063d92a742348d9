"""A regular expression that a user wrote. However it is written, it can't hold up a playtest."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

import regex

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.text import excerpt
from runbox_desktop.system.user_files import WrongField

# A search can't be cancelled, so this is also the longest that Ctrl+C waits for one.
_LONGEST_SEARCH_SECONDS = 1.0
_MOST_REPEATED = 100_000
_PIECE = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\{\s*(?P<count>\d+)[\d\s,]*\}|.", re.DOTALL)


class SearchLimit(NamedTuple):
    seconds: float
    check_cancelled: Callable[[], None]


class UserPattern:
    def __init__(self, written: str, limit: SearchLimit, *, by_line: bool = False) -> None:
        """With `by_line`, ^ and $ match at each line."""
        self._written = written
        self._compiled = regex.compile(written, regex.MULTILINE if by_line else 0)
        self._limit = limit

    def is_in(self, text: str) -> bool:
        return self._search(lambda **how: self._compiled.search(text, **how)) is not None

    def spans_in(self, text: str, start: int) -> list[tuple[int, int]]:
        """Where each match begins and ends."""
        return [match.span() for match in self._search(lambda **how: list(self._compiled.finditer(text, start, **how)))]

    def _search(self, search: Callable[..., Any]) -> Any:
        self._limit.check_cancelled()
        seconds = min(self._limit.seconds, _LONGEST_SEARCH_SECONDS)
        try:
            # `concurrent` lets go of Python's lock, so that the window goes on meanwhile.
            return search(timeout=seconds, concurrent=True)
        except (TimeoutError, MemoryError):
            self._limit.check_cancelled()
            raise Refusal(
                f"The pattern {excerpt(self._written)} took more than {seconds:g} s on the game's text, and was "
                r"stopped. Write it without a repeat inside a repeat, such as (\w+\s*)+."
            ) from None


def checked_pattern(written: str) -> str:
    """A validator for a field that holds one."""
    if _length_written_out(written) > _MOST_REPEATED:
        raise WrongField(f"It repeats something more than {_MOST_REPEATED:,} times. Write + in place of the count.")
    try:
        regex.compile(written)
    except RecursionError:
        raise WrongField("Its brackets nest too deeply. Write it more simply.") from None
    except (regex.error, ValueError, OverflowError, KeyError) as error:
        raise WrongField(
            f"That is no regular expression: {error}. Put \\ before a ( or [ that is plain text."
        ) from error
    return written


def _length_written_out(pattern: str) -> float:
    """Roughly, with a{3} counted as aaa. Compiling writes repeats out, and that has no time limit."""
    open_groups = [0.0]
    last = 0.0
    for piece in _PIECE.finditer(pattern):
        if piece[0] == "(":
            open_groups.append(0)
        elif piece[0] == ")" and len(open_groups) > 1:
            last = open_groups.pop()
            open_groups[-1] += last
        elif piece["count"]:
            repeated = max(last, 1) * max(float(piece["count"]), 1)
            if repeated > _MOST_REPEATED:
                return repeated
            open_groups[-1] += repeated - last
            last = repeated
        elif not piece[0].isspace():
            last = 1
            open_groups[-1] += 1
    return sum(open_groups)
