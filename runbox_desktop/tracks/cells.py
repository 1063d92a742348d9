"""A tracks file as columns, before any has a kind."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from runbox_desktop.core.findings import Unreadable
from runbox_desktop.core.track_format import MOST_TRACKS, MOST_VALUES

Column = Any
"""An Arrow array of text or of floats, with null for an empty cell."""


class Cells(NamedTuple):
    tick: Column | None
    columns: dict[str, Column]
    rows: int
    line_of: Callable[[int], int]
    """From a row to its line in the file, for a message."""
    cut_off: bool
    delimiter: str = ","


def tick_name(names: Iterable[str]) -> str | None:
    """With both, `frame` is a track, such as a sprite's."""
    by_case = {name.lower(): name for name in names}
    return by_case.get("tick") or by_case.get("frame")


def check_limits(names: Sequence[str], values: int) -> None:
    if (count := len(names) - (tick_name(names) is not None)) > MOST_TRACKS:
        raise Unreadable(f"it has {count:,} tracks, over the limit of {MOST_TRACKS}.", "Record fewer tracks.")
    if values > MOST_VALUES:
        raise Unreadable(f"it has more than the limit of {MOST_VALUES:,} values.", "Record fewer tracks or ticks.")
