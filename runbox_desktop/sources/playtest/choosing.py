"""The ways of choosing that need no model. Each depends only on its memory and its seed."""

from collections.abc import Callable, Iterator
from random import Random

from runbox_desktop.sources.playtest.memory import Memory, Place

_BORED_AFTER = 80
_LONGEST_BURST = 12


def _any(memory: Memory, dice: Random) -> str:
    return dice.choice(memory.here.safe or memory.here.actions)


def _least_tried(memory: Memory, dice: Random, appeal: Callable[[str], float]) -> Iterator[str]:
    """It goes to the nearest place where an action is untried. Then it starts over, as the game may have changed."""

    def untried(place: Place) -> list[str]:
        return [each for each in place.actions if place.tried[each] < rounds and each not in place.fatal]

    rounds = 1
    while rounds < 3 or memory.since_news < _BORED_AFTER:
        first, options = next(
            ((first, found) for place, first, _ in memory.nearby() if (found := untried(place))), (None, [])
        )
        if not options:
            rounds += 1
            yield _any(memory, dice)
        elif first is not None:
            yield first
        else:
            yield (action := max(options, key=appeal))
            if memory.is_unsure and action in memory.here.safe:
                yield action


def explore(memory: Memory, dice: Random, hurried: str) -> Iterator[str]:
    def appeal(action: str) -> float:
        return (memory.news[action] + 1) / (memory.uses[action] + 1) * dice.uniform(0.7, 1)

    return _least_tried(memory, dice, appeal)


def complete(memory: Memory, dice: Random, hurried: str) -> Iterator[str]:
    def appeal(action: str) -> float:
        """What leads away comes last."""
        return dice.random() / 4 - memory.moves[action] / (memory.uses[action] + 1)

    return _least_tried(memory, dice, appeal)


def mash(memory: Memory, dice: Random, hurried: str) -> Iterator[str]:
    while memory.since_news < 2 * _BORED_AFTER:
        here, recent = memory.here, [action.removeprefix(hurried) for _, action in memory.taken[-4:]]
        action = min(
            here.safe or here.actions, key=lambda each: here.tried[each] + here.tried[hurried + each] + dice.random()
        )
        yield action
        # What had an effect is worth doing again and again.
        times = _LONGEST_BURST if memory.here is not here or dice.random() < 0.15 else 1
        burst = dice.choices([[action] * times, [*recent[-1:], action] * min(times, 3), recent[::-1]], (4, 1, 1))[0]
        pace = dice.choice((hurried, ""))
        for each in burst:
            if (
                each not in memory.here.safe
                or pace + each in memory.here.fatal
                or memory.here.tried[each] > _LONGEST_BURST
            ):
                break
            yield pace + each


def at_random(memory: Memory, dice: Random, hurried: str) -> Iterator[str]:
    while True:
        yield dice.choice(memory.here.actions)


WAYS = {"explore": explore, "complete": complete, "mash": mash, "random": at_random}
"""`hurried` is what to put before an action to take it with no pause. Each ends when it has nothing left to try."""
