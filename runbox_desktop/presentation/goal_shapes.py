"""A goal in words, and its box on a run's picture."""

import math
from collections.abc import Collection
from typing import Literal, NamedTuple

import numpy as np

from runbox_desktop.core.tracks.goal import Goal
from runbox_desktop.core.tracks.goal_box import GoalBox
from runbox_desktop.core.tracks.run_data import RunData
from runbox_desktop.presentation.overlays import Placement
from runbox_desktop.presentation.shapes import Box, Line, Pills, Shape

Edge = tuple[str, int]
"""An axis, with 0 for its least value or 1 for its greatest."""
BoxLook = Literal["fixed", "editable", "proposed"]
_FAR = 20_000
"""Pixels. An open side lies well outside any picture."""
_REACH = 6
_HANDLE = 7


def goal_words(goal: Goal) -> str:
    parts = (("ends with", goal.end), ("has", goal.happens), ("never", goal.never))
    return "; ".join(f"{lead} {', '.join(texts)}" for lead, texts in parts if texts)


class PlacedBox(NamedTuple):
    box: GoalBox
    zero: dict[str, float]
    """For x and y, the pixel at which the world's 0 lies."""
    pace: dict[str, float]
    """For x and y, pixels to a unit of the world. It is negative for an axis that runs the other way."""

    def ends(self, axis: str) -> tuple[float, float]:
        """The pixels of an axis's least and greatest value."""
        least, greatest = self.box.sides.get(axis, (None, None))
        far = math.copysign(_FAR, self.pace[axis])
        return (
            -far if least is None else self.zero[axis] + least * self.pace[axis],
            far if greatest is None else self.zero[axis] + greatest * self.pace[axis],
        )

    def edges_at(self, x: float, y: float) -> list[Edge]:
        """The edges that a drag from this pixel moves: those that it is on, or all from inside, or none."""
        near: list[Edge] = []
        for axis, pixel in (("x", x), ("y", y)):
            ends = self.ends(axis)
            if not min(ends) - _REACH <= pixel <= max(ends) + _REACH:
                return []
            nearest = 0 if abs(pixel - ends[0]) <= abs(pixel - ends[1]) else 1
            is_inside = min(ends) < pixel < max(ends)
            # A small box keeps a middle to be moved by.
            reach = min(_REACH, abs(ends[1] - ends[0]) / 4) if is_inside else _REACH
            if abs(pixel - ends[nearest]) <= reach:
                near.append((axis, nearest))
        return near or [("x", 0), ("x", 1), ("y", 0), ("y", 1)]

    def dragged(self, edges: Collection[Edge], right: float, down: float) -> GoalBox:
        """Values are rounded to about a pixel. An edge stops before it reaches the opposite one."""
        sides = {}
        for axis, (least, greatest) in self.box.sides.items():
            decimals = math.ceil(math.log10(abs(self.pace[axis])) - 0.5)
            by = round((right if axis == "x" else down) / self.pace[axis], decimals)
            if least is not None and greatest is not None and ((axis, 0) in edges) != ((axis, 1) in edges):
                most = max(greatest - least - 10.0**-decimals, 0)
                by = min(by, most) if (axis, 0) in edges else max(by, -most)
            if least is not None and (axis, 0) in edges:
                least = round(least + by, 9)
            if greatest is not None and (axis, 1) in edges:
                greatest = round(greatest + by, 9)
            sides[axis] = least, greatest
        return GoalBox(self.box.point, sides)


def place_box(box: GoalBox, side: RunData, tick: int, at: Placement) -> PlacedBox | None:
    """None where the picture can't show it as an upright box: in 3D, under a turned camera, or without a view."""
    if box.point not in side.points or "z" in box.sides or side.tracks.number(f"{box.point}.z"):
        return None
    places = side.in_picture(np.array([[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]), tick)
    if places is None or not np.isfinite(places).all():
        return None
    zero, along_x, along_y = places * at.scale + (at.left, at.top)
    (pace_x, slant_x), (slant_y, pace_y) = along_x - zero, along_y - zero
    if not (abs(slant_x) < abs(pace_x) / 1000 and abs(slant_y) < abs(pace_y) / 1000):
        return None
    return PlacedBox(box, {"x": float(zero[0]), "y": float(zero[1])}, {"x": float(pace_x), "y": float(pace_y)})


def box_shapes(placed: PlacedBox, look: BoxLook, seen: tuple[float, float, float, float]) -> list[Shape]:
    """`seen` has the left, top, right and bottom of what is in view."""
    left, right = (min(max(x, seen[0] - _HANDLE), seen[2] + _HANDLE) for x in sorted(placed.ends("x")))
    top, bottom = (min(max(y, seen[1] - _HANDLE), seen[3] + _HANDLE) for y in sorted(placed.ends("y")))
    if left == right or top == bottom:
        return []
    outline = np.array([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)])
    shapes: list[Shape] = [Box(left, top, right - left, bottom - top, "good", 0.1 if look == "fixed" else 0.2)]
    if look == "fixed":
        return [*shapes, Line(outline, "good", 1, 0.7)]
    shapes += [Line(outline, "stage", 3.5, 0.6), Line(outline, "good", 1.8, dashed=look == "proposed")]
    middle_x, middle_y = (left + right) / 2, (top + bottom) / 2
    for x, y in ((left, middle_y), (right, middle_y), (middle_x, top), (middle_x, bottom)):
        shapes.append(Box(x - _HANDLE / 2, y - _HANDLE / 2, _HANDLE, _HANDLE, "good"))
    # The label stays outside the box where it can, as the player is inside.
    label_top = top - 24
    if label_top < seen[1] + 4:
        label_top = min(bottom + 6, seen[3] - 24)
    shapes.append(Pills(max(left, seen[0]), label_top, ("goal",), "good"))
    return shapes
