"""How far a changed number moves the player, from the tracks of two replays."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from runbox_desktop.games.engine import HERO
from runbox_desktop.services.setup.trails import TOLERANCE, Rows, wrapped

_PLACE = [f"{HERO}.{axis}" for axis in "xyz"]
_TURN = ["turn", *(f"turn.{axis}" for axis in "xyz")]
_CAMERA = [f"camera.{axis}" for axis in "xyz"]
_TURN_WEIGHT = 0.05
"""A turn of one radian counts as this share of the player's reach."""
_CAMERA_WEIGHT = 0.05
_TELEPORT = 10
"""A step of this many fast steps is a teleport: through a door, round the screen's edge, or back to the start."""


class Motion(NamedTuple):
    """Each has a row for every tick. While the player is gone, it stays where it was last."""

    places: Rows
    turns: Rows
    cameras: Rows
    tick_rate: int

    @classmethod
    def of(cls, rows: Sequence[Mapping[str, str]], tick_rate: int) -> "Motion":
        return cls(_columns(rows, _PLACE), _columns(rows, _TURN), _columns(rows, _CAMERA), tick_rate)

    @property
    def reach(self) -> float:
        """The diagonal of the box that the player would stay in without teleports."""
        return float(np.linalg.norm(np.ptp(_travel(self.places).places, axis=0)))

    def until(self, ticks: int) -> "Motion":
        return Motion(self.places[:ticks], self.turns[:ticks], self.cameras[:ticks], self.tick_rate)


class _Travel(NamedTuple):
    places: Rows
    """Where the player would be without teleports."""
    teleports: Rows
    """How many there have been by each tick."""


def _travel(places: Rows) -> _Travel:
    steps = np.diff(places, axis=0, prepend=places[:1])
    lengths = _lengths(steps)
    fast_step = np.percentile(lengths[lengths > 0], 90) if lengths.any() else 0
    is_teleport = lengths > _TELEPORT * fast_step
    skipped = np.cumsum(np.where(is_teleport[:, None], steps, 0), axis=0)
    return _Travel(places - skipped, np.cumsum(is_teleport, dtype=np.float64))


def _columns(rows: Sequence[Mapping[str, str]], names: Sequence[str]) -> Rows:
    columns = []
    for name in names:
        values = np.array([float(row.get(name) or "nan") for row in rows])
        known = np.flatnonzero(np.isfinite(values))
        if len(known):
            last_known = np.maximum(np.searchsorted(known, np.arange(len(values)), side="right") - 1, 0)
            columns.append(values[known[last_known]])
        else:
            columns.append(np.zeros(len(values)))
    return np.column_stack(columns)


def distances(usual: Motion, changed: Motion) -> Rows:
    """How far apart the two are on each tick. A turn, and then the camera, count only if the place is the same."""
    ticks = min(len(usual.places), len(changed.places))
    a, b = usual.until(ticks), changed.until(ticks)
    moved = _places_apart(a.places, b.places)
    turned = _lengths(wrapped(a.turns - b.turns)) * _TURN_WEIGHT * (usual.reach or 1)
    if moved.any():
        return moved
    if turned.any():
        return turned
    return _lengths(a.cameras - b.cameras) * _CAMERA_WEIGHT


def _places_apart(a: Rows, b: Rows) -> Rows:
    """One that reaches a door a tick sooner is a step ahead, and not a whole level away."""
    apart = _lengths(a - b)
    travel_a, travel_b = _travel(a), _travel(b)
    ahead = np.where(travel_a.teleports == travel_b.teleports, apart, _lengths(travel_a.places - travel_b.places))
    return ahead if ahead.any() else apart


def _lengths(vectors: Rows) -> Rows:
    lengths = np.linalg.norm(vectors, axis=1)
    return np.where(lengths > TOLERANCE, lengths, 0)


def effect_of(usual: Motion, changed: Motion) -> float:
    """The geometric mean of how far apart they get within a second of first differing, and how far at most.

    The farthest alone would be large for any change in a game where one missed ledge alters all that follows.
    """
    apart = distances(usual, changed)
    differing = np.flatnonzero(apart)
    if not len(differing):
        return 0
    soon = apart[differing[0] : differing[0] + usual.tick_rate]
    return math.sqrt(float(soon.max()) * float(apart.max()))
