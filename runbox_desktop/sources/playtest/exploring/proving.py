"""Shrinking what the search has run into, proving it in a fresh process, and trying it on a later build."""

import time
from collections.abc import Callable, Hashable, Sequence
from random import Random
from typing import NamedTuple

from runbox_desktop.games.tape import Tape
from runbox_desktop.games.tape_editing import cut_at
from runbox_desktop.sources.playtest.exploring.budget import SearchBudget
from runbox_desktop.sources.playtest.exploring.opening import Bearings, waiting_on
from runbox_desktop.sources.playtest.exploring.places import Y_AXIS, PlaceGrid, Position, states_in
from runbox_desktop.sources.playtest.exploring.pressing import MANNERS
from runbox_desktop.sources.playtest.exploring.runaways import HANDS_OFF_SECONDS
from runbox_desktop.sources.playtest.exploring.sightings import Sighting, sighting_in
from runbox_desktop.sources.playtest.exploring.stepping import PlayedTape, SteppedGame
from runbox_desktop.sources.playtest.exploring.tape_shrinking import BudgetSpent, ShrunkTape, presses_in, shrink_tape
from runbox_desktop.sources.playtest.exploring.traps import SMALL_PLACE_SQUARES, TRY_SECONDS, spots_left
from runbox_desktop.sources.playtest.files import Verified

_FINER_THAN_A_SQUARE = 8


class TapeProof(NamedTuple):
    sighting: Sighting
    is_reproduced: bool
    approach: Position = ()
    """Where the player is half a second before the sighting's tick."""
    is_shortest: bool = False


def shrunk(
    game: SteppedGame,
    grid: PlaceGrid,
    scenario: str,
    tape: Tape,
    is_wanted: Callable[[PlayedTape], bool],
    budget: SearchBudget,
) -> ShrunkTape:
    until = time.monotonic() + budget.most_seconds
    ticks_left = budget.most_ticks
    fine_grid = grid._replace(size=grid.size / _FINER_THAN_A_SQUARE)

    def test(candidate: Tape) -> Sequence[Hashable] | None:
        nonlocal ticks_left
        ticks_left -= candidate.ticks
        if ticks_left < 0 or time.monotonic() > until:
            raise BudgetSpent
        played = game.play(scenario, candidate, candidate.first_tick)
        if not is_wanted(played):
            return None
        # How many rows come before an error is heard of may vary, so the last two seconds are no part of the trail.
        rows = played.rows[: max(candidate.ticks - candidate.first_tick - 2 * game.rate, 0)]
        return [(fine_grid.spot_in(row, ""), states_in(row)) for row in rows]

    return shrink_tape(tape, test)


class Prover(NamedTuple):
    game: SteppedGame
    bearings: Bearings

    def prove(self, sighting: Sighting, budget: SearchBudget) -> TapeProof:
        """It is reproduced only if the very tape that it ends up with has shown it in a process of its own."""
        tape = sighting.tape
        if sighting.kind == "dead-end":
            sighting = self._where_it_rests(sighting)
        if sighting.kind == "out-of-world":
            # What was pressed during the fall is seldom needed.
            tick = sighting.tick + self.game.rate
            sooner = waiting_on(tape, tick, tick + HANDS_OFF_SECONDS * self.game.rate)
            tape = sooner if self._seen_in(self._play(sighting, sooner), sighting) else tape

        def is_wanted(played: PlayedTape) -> bool:
            return self._seen_in(played, sighting) is not None

        short = shrunk(self.game, self.bearings.grid, sighting.scenario, tape, is_wanted, budget)
        if proof := self._proof_by(short.tape, sighting):
            return proof._replace(is_shortest=short.is_shortest)
        return self._proof_by(sighting.tape, sighting) or TapeProof(sighting, is_reproduced=False)

    def shows(self, sighting: Sighting) -> bool:
        return self._is_there(self._play(sighting, sighting.tape), sighting)

    def verify(self, proof: TapeProof) -> Verified:
        """It is gone only if the game replays, and the tape still takes the player to where it was met."""
        sighting, grid = proof.sighting, self.bearings.grid
        # It may come a little later now.
        tape = sighting.tape._replace(ticks=sighting.tape.ticks + self.game.rate)
        played = self._play(sighting, tape)
        if self._is_there(played, sighting):
            return "still-there"
        again = self._play(sighting, tape)
        if self._is_there(again, sighting):
            return "still-there"
        if not proof.is_reproduced or again.rows != played.rows or played.breakdown:
            return "diverged"
        if not proof.approach:
            # With no player to follow, nothing shows that the presses still do what they did.
            return "diverged" if presses_in(sighting.tape) else "gone"
        approach = self._approach_in(played, sighting.tick)
        if len(approach) != len(proof.approach) or grid.squares_between(approach, proof.approach) > 1:
            return "diverged"
        return "gone"

    def _play(self, sighting: Sighting, tape: Tape) -> PlayedTape:
        return self.game.play(sighting.scenario, tape, tape.first_tick)

    def _where_it_rests(self, dead_end: Sighting) -> Sighting:
        """The spot that was tried from may lie in the air above the trap's floor."""
        grid = self.bearings.grid
        rows = self._play(dead_end, dead_end.tape).rows
        rest = grid.position_in(rows[-1]) if rows else None
        if rest and grid.squares_between(rest, dead_end.position) <= SMALL_PLACE_SQUARES:
            return dead_end._replace(position=rest)
        return dead_end

    def _seen_in(self, played: PlayedTape, sighting: Sighting) -> Sighting | None:
        """The same fault as this play shows it. For a dead end, that the player ends up there is enough."""
        grid = self.bearings.grid
        if sighting.kind != "dead-end":
            seen = sighting_in(played, sighting.scenario, self.bearings, self.game.rate)
            return seen if seen and seen.is_same_as(sighting, grid) else None

        def is_inside(position: Position | None) -> bool:
            if not position or abs(position[Y_AXIS] - sighting.position[Y_AXIS]) > grid.size:
                return False
            return grid.squares_between(position, sighting.position) <= SMALL_PLACE_SQUARES / 2

        inside = [is_inside(grid.position_in(row)) for row in played.rows]
        if played.breakdown or played.has_ended or not any(inside[-1:]):
            return None
        return sighting._replace(tape=played.tape, tick=played.first_tick + inside.index(True))

    def _is_there(self, played: PlayedTape, sighting: Sighting) -> bool:
        seen = self._seen_in(played, sighting)
        return seen is not None and (seen.kind != "dead-end" or self._stays_stuck(seen))

    def _proof_by(self, tape: Tape, sighting: Sighting) -> TapeProof | None:
        played = self._play(sighting, tape)
        self.game.settle_error(sighting.scenario, played)
        seen = self._seen_in(played, sighting)
        if seen is None or (seen.kind == "dead-end" and not self._stays_stuck(seen)):
            return None
        if seen.kind in ("error", "crash"):
            return self._proof_at_its_tick(seen._replace(sign=sighting.sign))
        return TapeProof(seen._replace(sign=sighting.sign), True, self._approach_in(played, seen.tick))

    def _proof_at_its_tick(self, seen: Sighting) -> TapeProof | None:
        """Finds the tick of the breakdown by halving, and ends the tape with it."""
        sound, broken = seen.tick, seen.tape.ticks
        while broken - sound > 1:
            middle = (sound + broken) // 2
            if self.game.breaks_within(seen.scenario, seen.tape, middle):
                broken = middle
            else:
                sound = middle
        tape = cut_at(seen.tape, broken)
        if self._seen_in(self._play(seen, tape), seen) is None:
            return None
        before = self._play(seen, tape._replace(ticks=sound)) if sound else PlayedTape(tape, 0)
        position = next(filter(None, map(self.bearings.grid.position_in, reversed(before.rows))), ())
        found = seen._replace(tape=tape, tick=broken - 1, position=position)
        return TapeProof(found, True, self._approach_in(before, found.tick))

    def _approach_in(self, played: PlayedTape, tick: int) -> Position:
        at = max(tick - self.game.rate // 2 - played.first_tick, 0)
        return (self.bearings.grid.position_in(played.rows[at]) or ()) if at < len(played.rows) else ()

    def _stays_stuck(self, seen: Sighting) -> bool:
        """Tries to get out once more in each manner, from the tape's end. A breakdown is no way out."""
        grid, rate, begin = self.bearings.grid, self.game.rate, seen.tape.ticks
        for name, manner in MANNERS.items():
            tape = self.bearings.gamepad.pressed_on(
                seen.tape, begin, begin + TRY_SECONDS * rate, manner, rate, Random(name)
            )
            played = self.game.play(seen.scenario, tape, begin - 1)
            spots = [grid.spot_in(row, "") for row in played.rows]
            if (played.has_ended and not played.breakdown) or spots_left(spots, ()):
                return False
        return True
