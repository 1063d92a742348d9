"""A playtest's map as shapes, alone or beside another."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from runbox_desktop.presentation.place_map import MapSquare, PlaceMap, alike
from runbox_desktop.presentation.shapes import Box, Dot, Label, Pills, Shape

MOST_AREAS = 4
_MOST_PIXELS_TO_A_SQUARE = 36
_LINE = 20
_MARGIN = 10


class _Panel(NamedTuple):
    """Where an area lies in the picture."""

    left: float
    top: float
    scale: float

    def box(self, square: MapSquare, color: str, alpha: float, *, filled: bool = True) -> Box:
        gap = 1 if self.scale >= 6 else 0
        side = max(self.scale - gap, 1)
        return Box(
            self.left + square[0] * self.scale, self.top + square[1] * self.scale, side, side, color, alpha, filled
        )


def map_shapes(
    own: PlaceMap, other: PlaceMap | None, color: str, left: float, top: float, width: float, height: float
) -> list[Shape]:
    """With another map, both are laid out alike, and only what the other lacks has the colour."""
    only_here = None
    if other:
        own, other = alike(own, other)
        only_here = own.only_here(other)
    names = sorted({*own.areas, *(other.areas if other else ())})[:MOST_AREAS]
    shapes: list[Shape] = []
    for at, name in enumerate(names):
        room = height / len(names)
        panel_top = top + at * room
        if len(names) > 1:
            shapes.append(Label(left + _MARGIN, panel_top + _LINE / 2, width, (f"From {name}",), "dim", centered=False))
            panel_top, room = panel_top + _LINE, room - _LINE
        squares = own.areas.get(name, {})
        panel = _fitted([*squares, *(other.areas.get(name, {}) if other else ())], left, panel_top, width, room)
        most = math.log(max([2, *squares.values()]))
        for square, visits in squares.items():
            if not visits:
                shapes.append(panel.box(square, "faint", 0.22))
            elif only_here is None:
                shapes.append(panel.box(square, color, 0.3 + 0.6 * math.log(visits) / most))
            elif (name, square) in only_here:
                shapes.append(panel.box(square, color, 0.95))
            else:
                shapes.append(panel.box(square, "dim", 0.45))
        for mark in own.marks:
            if mark.area == name:
                x, y = panel.left + mark.x * panel.scale, panel.top + mark.y * panel.scale
                shapes += [Dot(x, y, 5, mark.color), Pills(x + 7, y - 24, (mark.text,), mark.color)]
    return shapes


def _fitted(squares: Iterable[MapSquare], left: float, top: float, width: float, height: float) -> _Panel:
    xs, ys = zip(*squares, strict=True)
    across, down = max(xs) + 1 - min(xs), max(ys) + 1 - min(ys)
    scale = min((width - 2 * _MARGIN) / across, (height - 2 * _MARGIN) / down, _MOST_PIXELS_TO_A_SQUARE)
    scale = math.floor(scale) if scale >= 3 else max(scale, 1e-6)
    return _Panel(
        round(left + (width - across * scale) / 2 - min(xs) * scale),
        round(top + (height - down * scale) / 2 - min(ys) * scale),
        scale,
    )
