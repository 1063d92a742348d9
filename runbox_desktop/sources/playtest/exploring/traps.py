"""Telling that the player can move, and yet does not get out of a small place."""

from collections.abc import Container, Sequence
from itertools import groupby

from runbox_desktop.sources.playtest.exploring.places import PlaceGrid, Position, Spot, apart, is_leap

SMALL_PLACE_SQUARES = 6
"""To get further than this from a spot is to leave it."""
TRY_SECONDS = 20
"""How long one try to get out lasts."""
_STUCK_SECONDS = 4


def spots_left(spots: Sequence[Spot | None], homes: Container[Spot]) -> set[Spot]:
    """Those after which the player got far away, made progress, was taken elsewhere or came to a scenario's start."""
    visits = [spot for spot, _ in groupby(spots)]
    left: set[Spot] = set()
    later: set[Spot] = set()
    for at in range(len(visits) - 1, -1, -1):
        spot = visits[at]
        if spot is None:
            continue
        is_taken_away = at + 1 < len(visits) and is_leap(spot, visits[at + 1])
        if is_taken_away or spot in homes or any(spot.squares_from(each) > SMALL_PLACE_SQUARES for each in later):
            # Whatever came before leads here, and so out as well.
            left.update(each for each in visits[: at + 1] if each)
            break
        later.add(spot)
    return left


def is_stuck(
    spots: Sequence[Spot | None],
    positions: Sequence[Position | None],
    left: Container[Spot],
    grid: PlaceGrid,
    rate: int,
) -> bool:
    """A player that can't move at all is not stuck, as the game may be over and waiting on a screen."""
    ticks = _STUCK_SECONDS * rate
    if len(spots) < ticks or any(spot is None or spot in left for spot in spots[-ticks:]):
        return False
    last = [each for each in positions[-ticks:] if each]
    return any(apart(each, last[-1]) > grid.size / 4 for each in last)
