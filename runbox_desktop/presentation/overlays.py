"""What tracks draw on a picture: trails, boxes, the other run's trail, and the inputs that are held."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from runbox_desktop.core.tracks.run_data import RunData, Sides
from runbox_desktop.presentation.numbers import amount
from runbox_desktop.presentation.shapes import PREVIEW_COLOR, SLOT_COLORS, Box, Dot, Line, Pills, Shape

INPUTS_HEIGHT = 24
_TRAIL_SECONDS = 1.5
_PREVIEW_SECONDS = 4
_WALL_SECONDS = 10
_USUAL_POINTS = 4
_MOST_INPUTS = 8
_MOST_IN_A_TRAIL = 400
# In the clip's pixels. A point that moves further between two rows was put there, and did not travel.
_LONGEST_STEP = 160


class Overlays(NamedTuple):
    """Which overlays are drawn."""

    points: Sequence[str] | None = None
    """None is the first few."""
    trails: bool = True
    ghosts: bool = True
    inputs: bool = True

    def points_of(self, side: RunData) -> Sequence[str]:
        return side.points[:_USUAL_POINTS] if self.points is None else self.points


class Placement(NamedTuple):
    """Where a clip's top left pixel is drawn, and how much larger."""

    left: float
    top: float
    scale: float


def trail_shapes(sides: Sides, slot: int, tick: int, overlays: Overlays, at: Placement) -> list[Shape]:
    """`tick` is the run's own tick that the picture shows."""
    own = sides[slot]
    other = sides[1 - slot] if overlays.ghosts else None
    if own is None or own.view is None or not overlays.trails:
        return []
    shapes: list[Shape] = []
    for point in overlays.points_of(own):
        if other:
            then = tick + own.offset - other.offset
            shapes += _trail(other, point, then, own, tick, at, SLOT_COLORS[1 - slot], ghost=True)
        shapes += _trail(own, point, tick, own, tick, at, SLOT_COLORS[slot], ghost=False)
    return shapes


def wall_trail_shapes(side: RunData, tick: int, overlays: Overlays, at: Placement, color: str) -> list[Shape]:
    """On the wall a trail is long, so that the runs of a sweep still differ when they have ended."""
    if side.view is None or not overlays.trails:
        return []
    shapes: list[Shape] = []
    for point in overlays.points_of(side):
        shapes += _trail(side, point, tick, side, tick, at, color, ghost=False, seconds=_WALL_SECONDS)
    return shapes


def preview_shapes(preview: RunData, seen_by: RunData, tick: int, overlays: Overlays, at: Placement) -> list[Shape]:
    """A preview's dashed trails on a run's picture. They reach ahead too, so a paused picture has the whole arc."""
    shapes: list[Shape] = []
    reach = _PREVIEW_SECONDS * float(preview.rate)
    # The preview of a tape whose start has been moved begins at another tick than the run.
    own_tick = tick - preview.offset
    for point in overlays.points_of(seen_by):
        if point not in preview.points:
            continue
        ticks, world = preview.path(point, own_tick - reach, own_tick + reach)
        places = seen_by.in_picture(world, tick)
        if places is None:
            continue
        for piece in unbroken(places, _LONGEST_STEP):
            line = piece * at.scale + (at.left, at.top)
            shapes += [Line(line, "stage", 3.6, 0.6, dashed=True), Line(line, PREVIEW_COLOR, 1.8, dashed=True)]
        for x, y in places[(ticks == own_tick) & np.isfinite(places).all(axis=1)] * at.scale + (at.left, at.top):
            shapes.append(Dot(x, y, 5, PREVIEW_COLOR, filled=False))
    return shapes


def _trail(
    side: RunData,
    point: str,
    tick: int,
    seen_by: RunData,
    seen_at: int,
    at: Placement,
    color: str,
    *,
    ghost: bool,
    seconds: float = _TRAIL_SECONDS,
) -> Iterator[Shape]:
    ticks, world = side.path(point, tick - seconds * side.rate, tick)
    every = len(ticks) // _MOST_IN_A_TRAIL + 1
    places = seen_by.in_picture(world[::-every][::-1], seen_at)
    if places is None or not len(places):
        return
    assert seen_by.view
    for piece in unbroken(places, _LONGEST_STEP):
        line = piece * at.scale + (at.left, at.top)
        # The dark edge keeps it apart from a sky or a ground of its own colour.
        if ghost:
            yield Line(line, "stage", 3, 0.5)
            yield Line(line, color, 1.3)
        else:
            yield Line(line, "stage", 4.6, 0.8)
            yield Line(line, color, 2.4)
    if ticks[-1] == tick and np.isfinite(places[-1]).all():
        x, y = places[-1] * at.scale + (at.left, at.top)
        yield Dot(x, y, 5 if ghost else 4, color, filled=not ghost)
        if size := side.tracks.pair_at(point, tick, "wh"):
            width, height = (abs(each) * seen_by.view.scale * at.scale for each in size)
            yield Box(x - width / 2, y - height / 2, width, height, color, 0.5 if ghost else 1, filled=False)


def unbroken(places: NDArray[np.float64], longest_step: float) -> list[NDArray[np.float64]]:
    """The pieces of a path between its leaps and its missing places."""
    leaps = np.flatnonzero(~(np.abs(np.diff(places, axis=0)).max(axis=1, initial=0) <= longest_step))
    return [piece for piece in np.split(places, leaps + 1) if len(piece) > 1]


def input_shapes(
    side: RunData | None, slot: int, tick: int, overlays: Overlays, left: float, bottom: float
) -> list[Shape]:
    """They stand in the bottom left corner, as most games have their score and lives at the top."""
    if side is None or side.view is None or not overlays.inputs:
        return []
    values = ((track.name.partition(".")[2], side.value(track.name, tick)) for track in side.tracks.inputs)
    held = [name if value is True else f"{name} {amount(float(value), decimals=2)}" for name, value in values if value]
    return [Pills(left + 6, bottom - INPUTS_HEIGHT, tuple(held[:_MOST_INPUTS]), SLOT_COLORS[slot])] if held else []
