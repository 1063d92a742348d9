"""What the search has run into, before it is proved."""

from typing import Literal, NamedTuple

from runbox_desktop.core.text import count_of
from runbox_desktop.games.tape import Tape
from runbox_desktop.games.tape_editing import cut_at
from runbox_desktop.sources.playtest.exploring.opening import Bearings
from runbox_desktop.sources.playtest.exploring.places import Y_AXIS, PlaceGrid, Position
from runbox_desktop.sources.playtest.exploring.runaways import departure_of, downwards, runaway_heading
from runbox_desktop.sources.playtest.exploring.stepping import PlayedTape
from runbox_desktop.sources.playtest.exploring.traps import SMALL_PLACE_SQUARES, TRY_SECONDS

SightingKind = Literal["error", "crash", "hang", "out-of-world", "dead-end"]
_SQUARES_OF_A_REGION = 8


class Sighting(NamedTuple):
    kind: SightingKind
    sign: str
    """An error's file and line. For the other kinds, the scene and the region where it was met."""
    title: str
    scenario: str
    tape: Tape
    """It brings the fault about."""
    tick: int
    """Where on the tape to look."""
    position: Position

    def is_same_as(self, other: "Sighting", grid: PlaceGrid) -> bool:
        if self.kind != other.kind:
            return False
        if self.sign == other.sign:
            return True
        if self.kind == "error" or _scene_in(self.sign) != _scene_in(other.sign):
            return False
        if not self.position or len(self.position) != len(other.position):
            return False
        position = list(self.position)
        if self.kind == "out-of-world":
            # A player that holds on to a wall in its fall seems to leave the world further down.
            position[Y_AXIS] = other.position[Y_AXIS]
        return grid.squares_between(tuple(position), other.position) <= SMALL_PLACE_SQUARES


def sighting_in(played: PlayedTape, scenario: str, bearings: Bearings, rate: int) -> Sighting | None:
    """A breakdown or a runaway, which one play can show."""
    grid = bearings.grid
    if breakdown := played.breakdown:
        position = next(filter(None, map(grid.position_in, reversed(played.rows))), ())
        tape = cut_at(played.tape, min(played.ticks + rate, played.tape.ticks))
        if breakdown.kind == "error":
            return Sighting("error", breakdown.sign, breakdown.title, scenario, tape, played.ticks, position)
        title = breakdown.title + _near(position, grid)
        return Sighting(breakdown.kind, _sign(tape, position, grid), title, scenario, tape, played.ticks, position)
    heading = runaway_heading(played, grid, rate)
    if heading is None or heading == bearings.drift:
        return None
    positions = list(map(grid.position_in, played.rows))
    departure = departure_of(positions, heading, rate)
    position = positions[departure] or ()
    title = f"The player {'falls' if heading == downwards(grid) else 'flies'} out of the world{_near(position, grid)}"
    tick = played.first_tick + departure
    return Sighting("out-of-world", _sign(played.tape, position, grid), title, scenario, played.tape, tick, position)


def dead_end_at(position: Position, scenario: str, tape: Tape, tick: int, tries: int, grid: PlaceGrid) -> Sighting:
    effort = f"{count_of(tries, 'try', 'tries')} of {TRY_SECONDS} s"
    title = f"No way was found out of a small place{_near(position, grid)}, in {effort}"
    return Sighting("dead-end", _sign(tape, position, grid), title, scenario, tape, tick, position)


def _sign(tape: Tape, position: Position, grid: PlaceGrid) -> str:
    """The region is named by its corner in the game's units, as another playtest may have other squares."""
    side = grid.size * _SQUARES_OF_A_REGION
    region = ",".join(f"{each // side * side:z.12g}" for each in position)
    return f"{tape.start.scene}@{region}" if tape.start and tape.start.scene else region


def _scene_in(sign: str) -> str:
    """The one that the tape starts in. It is empty for the game's usual start."""
    return sign.rpartition("@")[0]


def _near(position: Position, grid: PlaceGrid) -> str:
    decimals = 0 if grid.size >= 4 else 1
    return f" near ({', '.join(f'{each:z.{decimals}f}' for each in position)})" if position else ""
