"""The ways of choosing that need no model. Each depends only on its memory and its seed."""

from collections.abc import Callable, Iterator
from random import Random

from runbox_desktop.sources.playtest.memory import Memory, Place
from runbox_desktop.sources.playtest.replies import is_move

_BORED_AFTER = 80
_LONGEST_BURST = 12
_MOST_ROUNDS = 20
_MOST_STRAYS = 60


def _least_tried(
    memory: Memory, dice: Random, appeal: Callable[[str], float], promising: Callable[[Place, str], bool]
) -> Iterator[str]:
    """It goes to the nearest place where an action is untried. Then it starts over, as the game may have changed.

    What is promising is a round ahead, and what is risky two behind.
    """

    def due(place: Place) -> list[str]:
        tried, fatal, risky = place.tried.get, place.fatal, place.risky
        return [
            each
            for each in place.actions
            if tried(each, 0) + 2 * (each in risky) - promising(place, each) < rounds and each not in fatal
        ]

    rounds, strays, exhausted, begun = 0, 0, set[Place](), 0
    while rounds < 3 or memory.since_news < _BORED_AFTER:
        if not memory.since_news and len(memory.taken) != begun:
            rounds, strays, exhausted, begun = 0, 0, set(), len(memory.taken)
        exhausted.discard(here := memory.here)
        for place, first, _ in memory.nearby():
            if place not in exhausted and (options := due(place)):
                yield max(options, key=appeal) if first is None else first
                break
            exhausted.add(place)
        else:
            # In a maze, many places read alike, and no map helps.
            if (
                strays < _MOST_STRAYS
                and here.is_maze
                and (ways := [each for each in here.open if each not in here.fatal])
            ):
                strays += 1
                yield dice.choice(ways)
            elif (rounds := rounds + 1) > _MOST_ROUNDS:
                yield dice.choice(here.safe or here.actions)
            exhausted = set()
        if memory.is_asked and "yes" in memory.here.safe and dice.random() < 0.8:
            yield "yes"


def explore(memory: Memory, dice: Random, hurried: str) -> Iterator[str]:
    def appeal(action: str) -> float:
        """It takes what it is shown before it goes on."""
        stays = action in memory.here.hinted and (0.3 if is_move(action) else 1)
        return (
            stays
            - memory.here.tried[action]
            + (memory.news[action] + memory.moves[action] / 2 + 1)
            / (memory.uses[action] + 2)
            * (0.5 + dice.random() / 2)
        )

    return _least_tried(memory, dice, appeal, memory.is_promising)


def complete(memory: Memory, dice: Random, hurried: str) -> Iterator[str]:
    def appeal(action: str) -> float:
        """What leads away comes last."""
        return dice.random() / 4 - memory.moves[action] / (memory.uses[action] + 1)

    return _least_tried(memory, dice, appeal, lambda place, action: False)


def mash(memory: Memory, dice: Random, hurried: str) -> Iterator[str]:
    while memory.since_news < _BORED_AFTER * 3 // 2:
        here, recent = memory.here, [action for _, action in memory.taken[-4:]]
        action = min(
            here.safe or here.actions, key=lambda each: here.tried[each] + 30 * (each in here.risky) + dice.random()
        )
        yield action
        # What had an effect is worth doing again and again.
        times = _LONGEST_BURST if not memory.since_news or dice.random() < 0.2 else 1
        burst = dice.choices([[action] * times, [*recent[-1:], action] * min(times, 3), recent[::-1]], (6, 1, 1))[0]
        pace = dice.choice((hurried, ""))
        for each in burst:
            if each not in memory.here.safe or each in memory.here.risky:
                break
            yield pace + each


def at_random(memory: Memory, dice: Random, hurried: str) -> Iterator[str]:
    while True:
        yield dice.choice(memory.here.actions)


WAYS = {"explore": explore, "complete": complete, "mash": mash, "random": at_random}
"""`hurried` is what to put before an action to take it with no pause. Each ends when it has nothing left to try."""
