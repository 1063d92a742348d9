"""What a plot shows."""

from collections.abc import Callable, Sequence
from typing import NamedTuple


class PlotPoint(NamedTuple):
    x: float
    y: float | None
    """None is a gap."""
    about: str | Callable[[], str]
    """Its tooltip."""
    item: object = None


class Series(NamedTuple):
    name: str
    points: Sequence[PlotPoint]
    color: str
    """One of the theme's."""
    symbol: str = "o"
    line: str = ""
    """solid, dashed or steps."""
