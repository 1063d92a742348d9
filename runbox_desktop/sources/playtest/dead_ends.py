"""Whether no action changes anything any more."""

import re
from collections.abc import Iterator, Sequence
from random import Random

from runbox_desktop.sources.playtest.game import PlayedGame
from runbox_desktop.sources.playtest.screen import Screen

_REPEATS, _SHUFFLES = 12, 4
_ASKS = re.compile(r"\?|answer|y/n", re.IGNORECASE)


class Stall:
    """Counts the steps since anything was seen to change. In a text game, that is an action getting another reply."""

    def __init__(self, screen: Screen, *, shows_state: bool) -> None:
        self.steps = 0
        self._state, self._shows_state, self._replies = screen.state, shows_state, dict[str, str]()

    def see(self, action: str, screen: Screen) -> None:
        expected = self._state if self._shows_state else self._replies.setdefault(action, screen.state)
        if screen.state == expected:
            self.steps += 1
        else:
            self.steps, self._state, self._replies = 0, screen.state, {action: screen.state}


def _attempts(actions: Sequence[str], *, thorough: bool) -> Iterator[str]:
    """A door may give way at the tenth knock, or to two actions in the right order."""
    dice = Random(0)
    yield from actions
    yield from (each for each in reversed(actions) for _ in range(_REPEATS if thorough else 1))
    for _ in range(_SHUFFLES if thorough else 0):
        yield from dice.sample(actions, len(actions))


def replies_in_a_dead_end(game: PlayedGame, screen: Screen, *, thorough: bool) -> set[str] | None:
    """None if it is not one. This plays on."""
    stall, replies = Stall(screen, shows_state=game.driver.shows_state), set[str]()

    def changes(action: str) -> bool:
        if (after := game.act(action)) is None:
            return False
        stall.see(action, after)
        replies.add(after.state)
        return bool(after.ended) or not stall.steps

    if screen.ended or any(map(changes, _attempts(screen.actions, thorough=thorough))):
        return None
    # A game that has asked something takes nothing but the answer, which the personas may not have been given.
    if not game.driver.shows_state and any(map(_ASKS.search, replies)):
        answers = (game.act(each) for each in ("no", "yes"))
        if any(answer and (answer.ended or any(map(changes, screen.actions))) for answer in answers):
            return None
    return replies
