"""How the pictures are arranged, and where each part of that goes. Nothing is drawn here."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF

from runbox_desktop.media.pixels import Size, fitted
from runbox_desktop.presentation.slot_grid import SlotGrid

HEADER, FOOTER, GAP = 28, 22, 8
ZOOMS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32)
_WITHOUT_CLIP = (1600, 900)


class ViewMode(Enum):
    SIDE = "side"
    STACKED = "stacked"
    WIPE = "wipe"
    GHOST = "ghost"
    DIFFERENCE = "difference"
    FLIP = "flip"
    STROBE = "strobe"

    @property
    def shares_a_frame(self) -> bool:
        return self not in (ViewMode.SIDE, ViewMode.STACKED)


@dataclass
class ViewOptions:
    view: ViewMode = ViewMode.SIDE
    overlay: bool = True
    edge: float = 0.5
    """Of the wipe, as a share of the frame's width. A is to its left."""
    opacity: float = 0.5
    """Of B over A."""
    gain: int = 4
    every: int = 6
    """Ticks between the strobe's exposures."""
    flipped_to: int = 1
    zoom: int | None = None
    """Screen pixels to a pixel of the largest clip. None fits the picture to its frame."""
    center: tuple[float, float] = (0.5, 0.5)


class ViewPlace(NamedTuple):
    header: QRectF
    frame: QRectF
    """What can be seen of the picture."""
    picture: QRectF
    """Where all of it would be."""
    footer: QRectF


class Arrangement(NamedTuple):
    places: list[ViewPlace]
    box: Size
    """The room for a picture, in device pixels."""
    shared: bool


def arrange(area: QRectF, sizes: Sequence[Size | None], options: ViewOptions, ratio: float) -> Arrangement:
    """`sizes` are the clips' own, slot by slot. `ratio` is device pixels to a unit of the area."""
    known = [size for size in sizes if size]
    largest = max(known, key=lambda size: size[0] * size[1], default=_WITHOUT_CLIP)
    shared = options.view.shares_a_frame and len(sizes) == len(known) == 2
    across, down = (1, 1) if shared else _grid(area, len(sizes), largest, options.view)
    room = _room(area, across, down)
    box = max(math.floor(room.width() * ratio), 1), max(math.floor(room.height() * ratio), 1)
    if not known:
        # A drawing takes any shape, up to a square.
        largest = box[0], min(box)
    fits = [_fit(size or largest, box) for size in sizes]
    zoomed = options.zoom is not None and bool(known)
    factor = (options.zoom or 1) * largest[0] / _fit(largest, box)[0] if zoomed else 1
    wholes = [QSizeF(*fit) * (factor if size else 1) / ratio for fit, size in zip(fits, sizes, strict=True)]
    height = min(max(whole.height() for whole in wholes), room.height())
    grid = SlotGrid(room.width(), height, GAP, HEADER, FOOTER, across)
    origin = QPointF(area.left(), area.center().y() - grid.pitch * down / 2)

    def snapped(x: float, y: float, size: QSizeF) -> QRectF:
        return QRectF(QPointF(round(x * ratio) / ratio, round(y * ratio) / ratio), size)

    places = []
    for slot, whole in enumerate(wholes):
        at = 0 if shared else slot
        cell = QRectF(origin + QPointF(*grid.cell(at)), QSizeF(grid.width, grid.height))
        seen = (whole.expandedTo(wholes[1 - slot]) if shared else whole).boundedTo(cell.size())
        corner = origin + QPointF(*grid.corner(at, seen.width(), seen.height()))
        frame = snapped(corner.x(), corner.y(), seen)
        x = _slide(frame.left(), frame.width(), whole.width(), options.center[0])
        y = _slide(frame.top(), frame.height(), whole.height(), options.center[1])
        width = min(max(frame.width(), 480 if shared else 260), cell.width())
        left = cell.center().x() - width / 2
        if shared:
            left, width = left + slot * (width + GAP) / 2, (width - GAP) / 2
        header, footer = QRectF(left, cell.top() - HEADER, width, HEADER), QRectF(left, cell.bottom(), width, FOOTER)
        places.append(ViewPlace(header, frame, snapped(x, y, whole), footer))
    return Arrangement(places, box, shared)


def _room(area: QRectF, across: int, down: int) -> QSizeF:
    return QSizeF(max((area.width() - GAP) / across - GAP, 1), max(area.height() / down - HEADER - FOOTER, 1))


def _grid(area: QRectF, count: int, size: Size, view: ViewMode) -> tuple[int, int]:
    if count <= 2:
        return (1, count) if view is ViewMode.STACKED else (count, 1)

    def scale(across: int) -> float:
        room = _room(area, across, math.ceil(count / across))
        return min(room.width() / size[0], room.height() / size[1])

    across = max(range(1, count + 1), key=scale)
    return across, math.ceil(count / across)


def _fit(size: Size, box: Size) -> Size:
    return fitted(size, box, math.inf)


def _slide(start: float, seen: float, whole: float, center: float) -> float:
    """Where the whole begins when its `center` is as near the middle of what is seen as its edges allow."""
    if whole <= seen:
        return start + (seen - whole) / 2
    return min(max(start + seen / 2 - whole * center, start + seen - whole), start)
