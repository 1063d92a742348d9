"""The map of where the player got in a playtest, and how two differ."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

MapSquare = tuple[int, int]


class MapMark(NamedTuple):
    area: str
    x: float
    y: float
    """In squares."""
    text: str
    color: str = "bad"


class PlaceMap(NamedTuple):
    size: float
    """A square's side in the world."""
    areas: Mapping[str, Mapping[MapSquare, int]]
    """For each square, how many outings came by. It is 0 for one that was only seen on the way to a death."""
    marks: Sequence[MapMark] = ()

    def coarsened(self, size: float) -> "PlaceMap":
        """With squares of this larger size, so that it can be compared with a map that has those."""
        ratio = self.size / size
        areas: dict[str, dict[MapSquare, int]] = {}
        for name, squares in self.areas.items():
            own = areas[name] = {}
            for (x, y), visits in squares.items():
                square = math.floor((x + 0.5) * ratio), math.floor((y + 0.5) * ratio)
                own[square] = max(own.get(square, 0), visits)
        return PlaceMap(size, areas, [each._replace(x=each.x * ratio, y=each.y * ratio) for each in self.marks])

    def only_here(self, other: "PlaceMap") -> set[tuple[str, MapSquare]]:
        """The squares that the other lacks. Both must have squares of one size."""
        return {
            (name, square)
            for name, squares in self.areas.items()
            for square, visits in squares.items()
            if visits and square not in other.areas.get(name, {})
        }


def alike(one: PlaceMap, other: PlaceMap) -> tuple[PlaceMap, PlaceMap]:
    size = max(one.size, other.size)
    return one.coarsened(size), other.coarsened(size)
