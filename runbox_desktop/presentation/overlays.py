"""What tracks draw on a picture: trails, boxes, the other run's trail, and the inputs that are held."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from runbox_desktop.core.recorded import Recorded, Sides
from runbox_desktop.presentation.numbers import amount
from runbox_desktop.presentation.shapes import SLOT_COLORS, Box, Dot, Line, Pills, Shape

_TRAIL_SECONDS = 1.5
_USUAL_POINTS = 4
_MOST_INPUTS = 8
_MOST_IN_A_TRAIL = 400
# In the clip's pixels. A point that moves further between two rows was put there, and did not travel.
_LONGEST_STEP = 160


class Overlays(NamedTuple):
    """Which are drawn."""

    points: Sequence[str] | None = None
    """None is the first few."""
    trails: bool = True
    ghosts: bool = True
    inputs: bool = True

    def points_of(self, side: Recorded) -> Sequence[str]:
        return side.points[:_USUAL_POINTS] if self.points is None else self.points


class Placement(NamedTuple):
    """Where a clip's top left pixel is drawn, and how much larger."""

    left: float
    top: float
    scale: float


def trail_shapes(sides: Sides, slot: int, tick: int, overlays: Overlays, at: Placement) -> list[Shape]:
    """`tick` is the run's own tick that the picture shows."""
    own, other = sides[slot], sides[1 - slot] if overlays.ghosts else None
    if own is None or own.view is None or not overlays.trails:
        return []
    shapes: list[Shape] = []
    for point in overlays.points_of(own):
        if other:
            then = tick + own.offset - other.offset
            shapes += _trail(other, point, then, own, tick, at, SLOT_COLORS[1 - slot], ghost=True)
        shapes += _trail(own, point, tick, own, tick, at, SLOT_COLORS[slot], ghost=False)
    return shapes


def _trail(
    side: Recorded, point: str, tick: int, seen_by: Recorded, seen_at: int, at: Placement, color: str, *, ghost: bool
) -> Iterator[Shape]:
    ticks, world = side.path(point, tick - _TRAIL_SECONDS * side.rate, tick)
    every = len(ticks) // _MOST_IN_A_TRAIL + 1
    places = seen_by.in_picture(world[::-every][::-1], seen_at)
    if places is None or not len(places):
        return
    assert seen_by.view
    for piece in unbroken(places, _LONGEST_STEP):
        line = piece * at.scale + (at.left, at.top)
        # The dark edge keeps it apart from a sky or a ground of its own colour.
        yield from (
            Line(line, "stage", 3 if ghost else 4.6, 0.5 if ghost else 0.8),
            Line(line, color, 1.3 if ghost else 2.4),
        )
    if ticks[-1] == tick and np.isfinite(places[-1]).all():
        x, y = places[-1] * at.scale + (at.left, at.top)
        yield Dot(x, y, 5 if ghost else 4, color, filled=not ghost)
        if size := side.tracks.pair_at(point, tick, "wh"):
            width, height = (abs(each) * seen_by.view.scale * at.scale for each in size)
            yield Box(x - width / 2, y - height / 2, width, height, color, 0.5 if ghost else 1, filled=False)


def unbroken(places: NDArray[np.float64], longest_step: float) -> list[NDArray[np.float64]]:
    leaps = np.flatnonzero(~(np.abs(np.diff(places, axis=0)).max(axis=1, initial=0) <= longest_step))
    return [piece for piece in np.split(places, leaps + 1) if len(piece) > 1]


def input_shapes(
    side: Recorded | None, slot: int, tick: int, overlays: Overlays, left: float, top: float
) -> list[Shape]:
    if side is None or side.view is None or not overlays.inputs:
        return []
    values = ((track.name.partition(".")[2], side.value(track.name, tick)) for track in side.tracks.inputs)
    held = [name if value is True else f"{name} {amount(float(value), decimals=2)}" for name, value in values if value]
    return [Pills(left + 6, top + 6, tuple(held[:_MOST_INPUTS]), SLOT_COLORS[slot])] if held else []
