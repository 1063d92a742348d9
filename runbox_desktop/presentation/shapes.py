"""What lanes and overlays are made of. The window, the exported pictures and the exported page each draw these."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

SLOT_COLORS = ("a", "b")
"""A shape's colour is the name of one of the palette's."""
PREVIEW_COLOR = "text"


class Line(NamedTuple):
    points: NDArray[np.float64]
    color: str
    width: float = 1
    alpha: float = 1
    dashed: bool = False
    """Only a preview is drawn so, and no export has one."""


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float
    color: str
    alpha: float = 1
    filled: bool = True


class Dot(NamedTuple):
    x: float
    y: float
    radius: float
    color: str
    filled: bool = True


class Label(NamedTuple):
    """The first of its texts that fits, or none: a number that is cut short reads as another."""

    left: float
    y: float
    width: float
    texts: tuple[str, ...]
    color: str
    centered: bool = True


class Pills(NamedTuple):
    """Words in a row, each on a ground of this colour."""

    left: float
    top: float
    texts: tuple[str, ...]
    color: str


Shape = Line | Box | Dot | Label | Pills
