"""Each kind of event keeps one shape and colour, in the window and in exports. The shape alone tells them apart."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from runbox_desktop.core.runs.events import NOTE
from runbox_desktop.core.runs.item import Item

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


_NOTE_STYLE = len(_SHAPES) * len(_ON_DARK) - 1
"""A note has the last shape in the last colour, whatever kinds a game has."""


class MarkerStyle(NamedTuple):
    corners: Corners
    on_dark: str
    on_light: str


class MarkerStyles:
    """Gives out styles game by game. The events that start, end and abort a span always get the first three."""

    def __init__(self) -> None:
        self.hidden: set[str] = set()
        self._numbers: dict[str, dict[str, int]] = {}

    def style(self, run: Item, kind: str) -> MarkerStyle:
        if run.game not in self._numbers:
            self._numbers[run.game] = {name: at for at, name in reversed(list(enumerate(run.rule[:3]))) if name}
        numbers = self._numbers[run.game]
        if kind != NOTE and kind not in numbers:
            first_free = 3 if run.rule.start else 0
            latest = next(reversed(numbers.values()), -1)
            numbers[kind] = max(latest + 1, first_free)
        number = _NOTE_STYLE if kind == NOTE else numbers[kind]
        color = number % len(_ON_DARK)
        return MarkerStyle(_SHAPES[number % len(_SHAPES)], _ON_DARK[color], _ON_LIGHT[color])

    def of_all(self, runs: Sequence[Item], more: Sequence[str] = ()) -> dict[str, MarkerStyle]:
        """The styles of the kinds that occur, with those of the span first."""
        kinds = dict.fromkeys([*(event.name for run in runs for event in run.markers), *more])
        ruled = [kind for kind in runs[0].rule[:3] if kind in kinds]
        return {kind: self.style(runs[0], kind) for kind in (*ruled, *kinds)}
