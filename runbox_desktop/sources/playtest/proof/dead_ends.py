"""Noticing that nothing changes, and testing whether any action still can change something."""

import re
from collections.abc import Iterator, Sequence
from random import Random

from runbox_desktop.sources.playtest.drivers.game import PlayedGame
from runbox_desktop.sources.playtest.drivers.questions import answers_to
from runbox_desktop.sources.playtest.screen import Screen

_REPEATS = 12
_SHUFFLES = 4
_ASKS = re.compile(r"\?|answer|y/n", re.IGNORECASE)


class Stall:
    """Counts the steps since anything was seen to change. In a text game, that is an action getting another reply."""

    def __init__(self, screen: Screen, *, shows_state: bool) -> None:
        self.steps = 0
        self._shows_state = shows_state
        self._state = screen.state
        self._replies: dict[str, str] = {}
        """In a text game, what each action was answered since the last change."""

    def see(self, action: str, screen: Screen) -> None:
        expected = self._state if self._shows_state else self._replies.setdefault(action, screen.state)
        if screen.state == expected:
            self.steps += 1
        else:
            self.steps = 0
            self._state = screen.state
            self._replies = {action: screen.state}


def _attempts(actions: Sequence[str], *, thorough: bool) -> Iterator[str]:
    """A door may give way at the tenth knock, or to two actions in the right order."""
    yield from actions
    if not thorough:
        yield from reversed(actions)
        return
    for action in reversed(actions):
        yield from [action] * _REPEATS
    dice = Random(0)
    for _ in range(_SHUFFLES):
        yield from dice.sample(actions, len(actions))


def replies_in_a_dead_end(game: PlayedGame, screen: Screen, *, thorough: bool) -> dict[str, str] | None:
    """Plays on from this screen. Returns the state that each action gave, or None as soon as one changes something."""
    stall = Stall(screen, shows_state=game.driver.shows_state)
    replies: dict[str, str] = {}

    def changes(action: str) -> bool:
        after = game.act(action)
        if after is None:
            return False
        stall.see(action, after)
        replies[action] = after.state
        return bool(after.ended) or stall.steps == 0

    if screen.ended or any(map(changes, _attempts(screen.actions, thorough=thorough))):
        return None
    if game.driver.shows_state:
        return replies
    # A game that has asked something takes nothing but the answer, which the personas may not have been given.
    texts = [screen.state, *replies.values()]
    offered = list(dict.fromkeys(answer for text in texts for answer in answers_to(text)))
    if offered and any(map(changes, [*_attempts(offered, thorough=thorough), *screen.actions])):
        return None
    if not offered and any(map(_ASKS.search, replies.values())):
        for answer in ("no", "yes"):
            answered = game.act(answer)
            if answered and (answered.ended or any(map(changes, screen.actions))):
                return None
    return replies
