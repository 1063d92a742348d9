"""The colours, and the shape of each kind of event, that the window and every export share."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from runbox_desktop.core.events import NOTE
from runbox_desktop.core.run import Run


@dataclass(frozen=True, slots=True)
class Colors:
    window: str
    panel: str
    stage: str
    field: str
    raised: str
    selected: str
    line: str
    text: str
    dim: str
    faint: str
    a: str
    b: str
    good: str
    warn: str
    bad: str
    like: str

    def slot(self, slot: int) -> str:
        return self.a if slot == 0 else self.b


DARK = Colors(
    window="#17191f",
    panel="#1c1f26",
    stage="#0f1014",
    field="#14161b",
    raised="#272b35",
    selected="#333947",
    line="#303542",
    text="#e6e8ee",
    dim="#9ba3b4",
    faint="#646c7d",
    a="#4cb2ff",
    b="#ffa94d",
    good="#5fcf91",
    warn="#e9c46a",
    bad="#ff7575",
    like="#ff7aa8",
)
LIGHT = Colors(
    window="#f4f5f8",
    panel="#ffffff",
    stage="#e9ebf0",
    field="#f8f9fb",
    raised="#f0f2f6",
    selected="#dfe4ed",
    line="#d5d9e2",
    text="#1b1f29",
    dim="#5a6375",
    faint="#9aa2b1",
    a="#0a6ac0",
    b="#b85800",
    good="#187a45",
    warn="#8a6100",
    bad="#c42f2f",
    like="#d1306f",
)

Corners = tuple[tuple[float, float], ...]

_PLUS: Corners = tuple(
    (x * cos - y * sin, x * sin + y * cos)
    for cos, sin in ((1, 0), (0, 1), (-1, 0), (0, -1))
    for x, y in ((1.1, -0.32), (1.1, 0.32), (0.32, 0.32))
)
DOWN: Corners = ((0, 1), (1.05, -0.85), (-1.05, -0.85))
LEFTWARD: Corners = ((-1, 0), (0.85, 1), (0.85, -1))
RIGHTWARD: Corners = ((1, 0), (-0.85, 1), (-0.85, -1))
_SHAPES: tuple[Corners, ...] = (
    ((0, -1), (1.05, 0.85), (-1.05, 0.85)),
    DOWN,
    tuple(((x - y) / math.sqrt(2), (x + y) / math.sqrt(2)) for x, y in _PLUS),
    tuple((0.9 * math.cos(at * math.tau / 20), 0.9 * math.sin(at * math.tau / 20)) for at in range(20)),
    ((0, -1.1), (1, 0), (0, 1.1), (-1, 0)),
    ((-0.8, -0.8), (0.8, -0.8), (0.8, 0.8), (-0.8, 0.8)),
    _PLUS,
    ((-1, -0.9), (1, 0.9), (1, -0.9), (-1, 0.9)),
    LEFTWARD,
    RIGHTWARD,
)
# None is near the blue of A or the orange of B.
_ON_DARK = ("#6fdc9a", "#c9a2ff", "#ff7575", "#f0e26b", "#5fe0dc", "#ff9ad0", "#d7dbe4")
_ON_LIGHT = ("#1a8a4d", "#7b45d1", "#cc3232", "#8c7d00", "#00858a", "#c93a8c", "#4d5566")


NOTE_MARK = len(_SHAPES) * len(_ON_DARK) - 1
"""A note has the last shape in the last colour, whatever kinds a game has."""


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
    return {kind: Mark.numbered(NOTE_MARK if kind == NOTE else number) for kind, number in numbers.items()}
