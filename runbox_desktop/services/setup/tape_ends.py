"""Where a played tape is to begin and end: without the menus before it, and without the closing of the window."""

import math

from runbox_desktop.games.tape import Tape

_REST_SECONDS = 2
_LEAD_SECONDS = 0.5
_LONGEST_WALK_SECONDS = 2
_PAUSE_SECONDS = 0.4
_CLOSING_KEYS = ("key:Alt", "key:Meta")
"""Those of Alt+F4 and Cmd+Q."""


def without_closing(tape: Tape, tick_rate: float) -> tuple[Tape, int]:
    """Also returns the tick up to which it is all that the person did."""
    closing = tape.ticks
    for name in _CLOSING_KEYS:
        for hold in tape.holds.get(name, [])[-1:]:
            if hold.release >= tape.ticks - 1 and tape.ticks - hold.first < _LONGEST_WALK_SECONDS * tick_rate:
                closing = min(closing, hold.first)
    holds = {name: [each for each in holds if each.first < closing] for name, holds in tape.holds.items()}
    tape = tape._replace(holds={name: each for name, each in holds.items() if each})
    closing = min(closing, _start_of_last_walk(tape, tick_rate))
    tape = tape._replace(pointer_at=[each for each in tape.pointer_at if each.tick < closing])
    rest = round(_REST_SECONDS * tick_rate)
    trimmed = tape.trimmed(rest)
    # In a game that is played by pointing, the last click is not the end of the play.
    if tape.pointer_at and tape.pointer_at[-1].tick >= trimmed.ticks:
        trimmed = tape._replace(ticks=min(tape.ticks, tape.pointer_at[-1].tick + rest))
    return trimmed, min(closing, trimmed.ticks)


def _start_of_last_walk(tape: Tape, tick_rate: float) -> int:
    """The walk is the pointer's last stroke, if nothing was held during it: it leads to the close button."""
    last_release = max((holds[-1].release for holds in tape.holds.values() if holds), default=0)
    moves = [each for each in tape.pointer_at if each.tick > last_release]
    if not moves or tape.ticks - moves[-1].tick > _LONGEST_WALK_SECONDS * tick_rate:
        return tape.ticks
    end = start = moves[-1]
    for move in reversed(moves[:-1]):
        is_one_stroke = start.tick - move.tick <= _PAUSE_SECONDS * tick_rate
        leads_there = math.dist(move[1:], end[1:]) >= math.dist(start[1:], end[1:])
        if not (is_one_stroke and leads_there) or end.tick - move.tick > _LONGEST_WALK_SECONDS * tick_rate:
            break
        start = move
    # A stroke that is all the pointer ever did is the play itself, unless keys were used too.
    if start == tape.pointer_at[0] and not tape.holds:
        return tape.ticks
    return start.tick


def first_tick_for(tape: Tape, born: int, motion: list[int], tick_rate: float) -> int:
    """A little before the player first moves after an input. `motion` has the ticks on which it moved."""
    presses = [each.first for holds in tape.holds.values() for each in holds] + [each.tick for each in tape.pointer_by]
    inputs = [tick for tick in presses if tick >= born]
    pointing = [each.tick for each in tape.pointer_at if each.tick >= born]
    first_input = min(inputs + pointing, default=born)
    first_move = next((tick for tick in motion if tick >= first_input), born)
    first_tick = max(born, first_move - round(_LEAD_SECONDS * tick_rate))
    return first_tick if first_tick < tape.ticks - 1 else 0
