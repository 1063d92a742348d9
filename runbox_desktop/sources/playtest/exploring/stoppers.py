"""Finding the buttons that stop the play, as one that opens a map does. Their names need not give them away."""

from collections.abc import Sequence
from random import Random

from runbox_desktop.games.tape import Hold, Tape
from runbox_desktop.games.tape_editing import played_on
from runbox_desktop.sources.playtest.exploring.pressing import USUAL_MANNER, Gamepad
from runbox_desktop.sources.playtest.exploring.stepping import SteppedGame

_TAP_SECONDS = 0.1
_SETTLING_SECONDS = 1
_PRESSING_SECONDS = 3


def stoppers_of(game: SteppedGame, scenario: str, tape: Tape, gamepad: Gamepad) -> list[str]:
    """Of the buttons that no person used, those after one tap of which no track changes, whatever else is pressed.

    A button that breaks the game is kept, for the search to find.
    """
    buttons = [control[0] for control in gamepad.controls if len(control) == 1 and control[0] not in gamepad.taped]
    others = gamepad.without(buttons)
    tick = _first_press_of(tape)
    begin = tick + game.ticks_in(_SETTLING_SECONDS)
    end = begin + game.ticks_in(_PRESSING_SECONDS)

    def stands_still_after(taps: Sequence[str]) -> bool:
        holds = {name: [Hold(tick, tick + game.ticks_in(_TAP_SECONDS))] for name in taps}
        tapped = played_on(tape, tick, Tape(begin, holds))
        played = game.play(scenario, others.pressed_on(tapped, begin, end, USUAL_MANNER, game.rate, Random(0)), begin)
        return not played.breakdown and all(row == played.rows[0] for row in played.rows)

    if not buttons or stands_still_after([]):
        return []
    return [name for name in buttons if stands_still_after([name])]


def _first_press_of(tape: Tape) -> int:
    """Before it, the game may still be counting down or fading in."""
    presses = [each.first for holds in tape.holds.values() for each in holds if each.first >= tape.first_tick]
    return min(presses, default=tape.first_tick)
