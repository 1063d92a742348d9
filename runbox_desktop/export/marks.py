"""The shape and colour of each kind of event, as the window gives them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from runbox_desktop.core.run import Run

Corners = tuple[tuple[float, float], ...]

_PLUS: Corners = tuple(
    (x * cos - y * sin, x * sin + y * cos)
    for cos, sin in ((1, 0), (0, 1), (-1, 0), (0, -1))
    for x, y in ((1.1, -0.32), (1.1, 0.32), (0.32, 0.32))
)
_SHAPES: tuple[Corners, ...] = (
    ((0, -1), (1.05, 0.85), (-1.05, 0.85)),
    ((0, 1), (1.05, -0.85), (-1.05, -0.85)),
    tuple(((x - y) / math.sqrt(2), (x + y) / math.sqrt(2)) for x, y in _PLUS),
    tuple((0.9 * math.cos(at * math.tau / 20), 0.9 * math.sin(at * math.tau / 20)) for at in range(20)),
    ((0, -1.1), (1, 0), (0, 1.1), (-1, 0)),
    ((-0.8, -0.8), (0.8, -0.8), (0.8, 0.8), (-0.8, 0.8)),
    _PLUS,
    ((-1, -0.9), (1, 0.9), (1, -0.9), (-1, 0.9)),
    ((-1, 0), (0.85, 1), (0.85, -1)),
    ((1, 0), (-0.85, 1), (-0.85, -1)),
)
_ON_DARK = ("#6fdc9a", "#c9a2ff", "#ff7575", "#f0e26b", "#5fe0dc", "#ff9ad0", "#d7dbe4")
_ON_LIGHT = ("#1a8a4d", "#7b45d1", "#cc3232", "#8c7d00", "#00858a", "#c93a8c", "#4d5566")


class Mark(NamedTuple):
    corners: Corners
    on_dark: str
    on_light: str

    @classmethod
    def numbered(cls, number: int) -> "Mark":
        color = number % len(_ON_DARK)
        return cls(_SHAPES[number % len(_SHAPES)], _ON_DARK[color], _ON_LIGHT[color])


def marks_of(runs: Sequence[Run], more: Sequence[str] = ()) -> dict[str, Mark]:
    """For the kinds that occur. Those that start, end and abort a span always get the first three."""
    kinds = dict.fromkeys([*(event.name for run in runs for event in run.markers), *more])
    ruled = runs[0].rule[:3]
    numbers = {kind: ruled.index(kind) for kind in ruled if kind in kinds}
    numbers |= {kind: number for number, kind in enumerate((each for each in kinds if each not in ruled), 3)}
    return {kind: Mark.numbered(number) for kind, number in numbers.items()}
