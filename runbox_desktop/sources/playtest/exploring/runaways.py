"""Telling that the player falls or flies on without end."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from runbox_desktop.sources.playtest.exploring.places import Y_AXIS, PlaceGrid, Position, states_in
from runbox_desktop.sources.playtest.exploring.stepping import PlayedTape, TrackRow

SUSPICIOUS_SECONDS = 4
"""After moving one way for so long, the persona lets go of all inputs."""
HANDS_OFF_SECONDS = 10
_SETTLING_SECONDS = 2
_SHARE_OF_SPEED_KEPT = 0.95


class Heading(NamedTuple):
    axis: int
    sign: int

    @property
    def opposite(self) -> "Heading":
        return self._replace(sign=-self.sign)


def steady_heading(rows: Sequence[TrackRow], grid: PlaceGrid, rate: int, seconds: int) -> Heading | None:
    """The way that the player has moved in each of the last seconds, by a square or more, without slowing down."""
    if len(rows) <= seconds * rate:
        return None
    samples = [grid.position_in(row) for row in rows[-seconds * rate - 1 :: rate]]
    positions = [each for each in samples if each]
    if len(positions) < len(samples):
        return None
    speeds = {}
    for axis in range(len(grid.axes)):
        for sign in (1, -1):
            steps = [sign * (after[axis] - before[axis]) for before, after in pairwise(positions)]
            if min(steps) >= grid.size and steps[-1] >= _SHARE_OF_SPEED_KEPT * steps[0]:
                speeds[Heading(axis, sign)] = steps[-1]
    return max(speeds, key=speeds.__getitem__, default=None)


def runaway_heading(played: PlayedTape, grid: PlaceGrid, rate: int) -> Heading | None:
    """The way that the player went on at the tape's end, while nothing was held and the game did nothing."""
    seconds = HANDS_OFF_SECONDS - _SETTLING_SECONDS
    since = played.ticks - seconds * rate
    is_held = any(holds and holds[-1].release > since for holds in played.tape.holds.values())
    if is_held or played.has_ended or played.breakdown or any(each.tick >= since for each in played.events):
        return None
    heading = steady_heading(played.rows, grid, rate, seconds)
    if heading and len(set(map(states_in, played.rows[-seconds * rate :]))) == 1:
        return heading
    return None


def onset_of(positions: Sequence[Position | None], heading: Heading, rate: int) -> int:
    """The index at which the last fall or flight begins. A jump in mid-air is part of it, unless it wins all back."""
    onset = _start_of_move(positions, heading, rate)
    while True:
        jump = _start_of_move(positions[: onset + 1], heading.opposite, rate)
        is_in_mid_air = 0 < jump < onset and _gain(positions[jump - 1], positions[jump], heading) > 0
        earlier = _start_of_move(positions[: jump + 1], heading, rate)
        if not is_in_mid_air or _gain(positions[earlier], positions[onset], heading) <= 0:
            return onset
        onset = earlier


def _gain(before: Position | None, after: Position | None, heading: Heading) -> float:
    """How far this way the one lies from the other."""
    return heading.sign * (after[heading.axis] - before[heading.axis]) if before and after else 0


def _start_of_move(positions: Sequence[Position | None], heading: Heading, rate: int) -> int:
    """The index from which the positions move this way up to their end. A pause of a third of a second ends that."""
    onset = len(positions) - 1
    for at in range(len(positions) - 1, 0, -1):
        before, after = positions[at - 1], positions[at]
        if not (before and after):
            break
        step = _gain(before, after, heading)
        if step < 0 or onset - at > rate // 3:
            break
        if step > 0:
            onset = at - 1
    return onset


def departure_of(positions: Sequence[Position | None], heading: Heading, rate: int) -> int:
    """The index at which a runaway begins. After a jump, that is where it comes back past its take-off."""
    onset = onset_of(positions, heading, rate)
    take_off = positions[_start_of_move(positions[: onset + 1], heading.opposite, rate)]
    for at, position in enumerate(positions[onset:], onset):
        if position and take_off and _gain(take_off, position, heading) >= 0:
            return at
    return onset


def downwards(grid: PlaceGrid) -> Heading:
    """In 2D y points down, and in 3D up."""
    return Heading(Y_AXIS, 1 if len(grid.axes) == 2 else -1)
