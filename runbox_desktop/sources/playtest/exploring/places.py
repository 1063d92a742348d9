"""From a tick's tracks to the place where the player is."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from runbox_desktop.games.protocol import Cell
from runbox_desktop.sources.playtest.exploring.stepping import TrackRow

Position = tuple[float, ...]
"""The player's x and y, and in 3D its z. It is empty in a game that tracks no player."""
Square = tuple[int, ...]
States = tuple[Cell, ...]
_SECONDS_TO_CROSS_A_SQUARE = 0.2
_SQUARES_OF_A_LEAP = 4
_LONGEST_STATE = 80
_ROWS_OF_STANDING = 3
_JITTER_IN_SQUARES = 0.005
Y_AXIS = 1


class Spot(NamedTuple):
    area: str
    """The first scenario that starts in the same scene."""
    square: Square
    progress: tuple[Cell, ...]

    def squares_from(self, other: "Spot") -> float:
        if (self.area, self.progress) != (other.area, other.progress):
            return math.inf
        return apart(self.square, other.square)


class PlaceGrid(NamedTuple):
    axes: tuple[str, ...]
    """The tracks of the player's position."""
    size: float
    """A square's side."""
    progress: tuple[str, ...] = ()

    def position_in(self, row: TrackRow) -> Position | None:
        """None while there is no player."""
        position = []
        for axis in self.axes:
            value = row.get(axis)
            if not isinstance(value, int | float) or not math.isfinite(value):
                return None
            position.append(value)
        return tuple(position)

    def square_at(self, position: Position) -> Square:
        return tuple([math.floor(each / self.size) for each in position])

    def middle_of(self, square: Square) -> Position:
        return tuple((each + 0.5) * self.size for each in square)

    def spot_in(self, row: TrackRow, area: str) -> Spot | None:
        position = self.position_in(row)
        if position is None:
            return None
        return Spot(area, self.square_at(position), tuple([_coarse(row.get(name, "")) for name in self.progress]))

    def squares_between(self, one: Position, other: Position) -> float:
        return apart(one, other) / self.size


def states_in(row: TrackRow) -> States:
    """The values of its flags and states."""
    return tuple([_coarse(value) for value in row.values() if isinstance(value, bool | str)])


def _coarse(value: Cell) -> Cell:
    if isinstance(value, float):
        return round(value) if math.isfinite(value) else ""
    return value[:_LONGEST_STATE] if isinstance(value, str) else value


def apart(one: Sequence[float], other: Sequence[float]) -> float:
    """The greatest difference along an axis."""
    return max((abs(a - b) for a, b in zip(one, other, strict=True)), default=0)


def is_leap(before: Spot | None, after: Spot | None) -> bool:
    """Whether the game took the player away between two ticks, as it does after a death or at a door."""
    if before is None or before == after:
        return False
    return after is None or apart(before.square, after.square) > _SQUARES_OF_A_LEAP


def is_standing(rows: Sequence[TrackRow], grid: PlaceGrid) -> bool:
    """Whether the player's height has stayed the same over the last rows. It may be running."""
    positions = [grid.position_in(row) for row in rows[-_ROWS_OF_STANDING:]]
    heights = [each[Y_AXIS] for each in positions if each]
    return len(heights) == _ROWS_OF_STANDING and max(heights) - min(heights) < grid.size * _JITTER_IN_SQUARES


def square_size(positions: Sequence[Position | None], rate: int) -> float | None:
    """The power of two nearest to how far the player usually moves in a fifth of a second. None if it never moves.

    Falling says little about a level's scale, so y counts only if nothing else changes.
    """
    steps = [(a, b) for a, b in pairwise(positions) if a and b and a != b]
    level = [math.dist(a[::2], b[::2]) for a, b in steps]
    lengths = sorted(each for each in level if each > 1e-4) or sorted(math.dist(a, b) for a, b in steps)
    if not lengths:
        return None
    usual = lengths[len(lengths) * 3 // 4]
    return 2.0 ** round(math.log2(usual * rate * _SECONDS_TO_CROSS_A_SQUARE))
