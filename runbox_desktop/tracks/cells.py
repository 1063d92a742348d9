"""A tracks file as columns, before any has a kind."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from runbox_desktop.core.problems import Unreadable
from runbox_desktop.core.tracks.track_format import MOST_TRACKS, MOST_VALUES

CellColumn = NDArray[Any]
"""Floats, if every cell is known to be a number. Otherwise the text of each cell, which is "" for an empty one."""

TEXT = np.dtypes.StringDType()
"""A cell takes 16 bytes as this, and about 60 as a Python string."""
ROWS_AT_ONCE = 2000


class Cells(NamedTuple):
    tick: CellColumn | None
    columns: dict[str, CellColumn]
    rows: int
    line_of: Callable[[int], int]
    """It gives a row's line in the file, for a message."""
    cut_off: bool
    delimiter: str = ","
    always_null: Sequence[str] = ()
    """The keys of a JSONL file that never have a value. They make no track."""


def tick_name(names: Collection[str]) -> str | None:
    """The name of the tick column. Beside `tick`, `Tick` is a track, and so is `frame`, such as a sprite's."""
    if "tick" in names:
        return "tick"
    by_case = {name.lower(): name for name in names}
    return by_case.get("tick") or by_case.get("frame")


def count_tracks(names: Iterable[str]) -> int:
    named = [name for name in names if name]
    return len(named) - 1 if tick_name(named) else len(named)


def check_limits(tracks: int, values: int) -> None:
    if tracks > MOST_TRACKS:
        raise Unreadable(f"it has {tracks:,} tracks, over the limit of {MOST_TRACKS}.", "Record fewer tracks.")
    if values > MOST_VALUES:
        raise Unreadable(f"it has more than the limit of {MOST_VALUES:,} values.", "Record fewer tracks or ticks.")
