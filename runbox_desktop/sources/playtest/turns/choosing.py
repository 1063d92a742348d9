"""How the personas without a model choose their actions. `memory` defines places, news, and fatal and risky actions.

A *chooser* is a generator of actions. Its caller plays each one, and tells the memory, before it asks for the next.
It ends when it has nothing left to try.

The explorer and the completionist share one search, which works in *rounds*:

- An action's *count* in a place is how often it was tried there: one less if it is promising, two more if it is risky.
- An action is *due* if its count is below the number of the round, and it is not fatal.
- A place is *exhausted* once it is found to have nothing due.
- Each step takes the most appealing action that is due here, or else one step towards the nearest place that has one.
- When all places within reach are exhausted, the next round begins. News sets the round back to 0, as the game may
  have changed. So round 0 tries only what is promising and untried, and round 1 all else that is untried.

Invariants:

- The actions depend only on the memory and the dice, so a seed always plays the same.
- The search takes a fatal action only when nothing else is left.
- Every pass of the search yields an action or begins a round, and after `_MOST_ROUNDS` every pass yields one.
"""

from collections.abc import Callable, Iterator
from random import Random

from runbox_desktop.sources.playtest.turns.memory import Memory, Place
from runbox_desktop.sources.playtest.turns.replies import is_move

_BORED_AFTER = 80
_MASHER_BORED_AFTER = 120
_FEWEST_ROUNDS = 3
_MOST_ROUNDS = 20
_MOST_MAZE_STEPS = 60
_RISK_IN_ROUNDS = 2
_RISK_FOR_A_MASHER = 30
_LONGEST_BURST = 12
_CHANCE_OF_ANSWERING_AGAIN = 0.8


class _Search:
    def __init__(
        self, memory: Memory, dice: Random, appeal: Callable[[str], float], is_promising: Callable[[Place, str], bool]
    ) -> None:
        self._memory, self._dice = memory, dice
        self._appeal, self._is_promising = appeal, is_promising
        self._round = 0
        self._maze_steps = 0
        self._exhausted: set[Place] = set()
        self._step_of_last_news = 0

    def actions(self) -> Iterator[str]:
        memory = self._memory
        while self._round < _FEWEST_ROUNDS or memory.steps_since_news < _BORED_AFTER:
            self._start_over_after_news()
            action = self._towards_what_is_due()
            if action is None:
                action = self._when_nothing_is_due()
            if action is not None:
                yield action

    def _start_over_after_news(self) -> None:
        step = len(self._memory.taken)
        if self._memory.steps_since_news == 0 and step != self._step_of_last_news:
            self._step_of_last_news = step
            self._round = 0
            self._maze_steps = 0
            self._exhausted = set()

    def _towards_what_is_due(self) -> str | None:
        self._exhausted.discard(self._memory.here)
        for place, first_action in self._memory.nearby():
            if place in self._exhausted:
                continue
            due = [action for action in place.actions if self._is_due(place, action)]
            if due:
                return max(due, key=self._appeal) if first_action is None else first_action
            self._exhausted.add(place)
        return None

    def _is_due(self, place: Place, action: str) -> bool:
        count = place.tried.get(action, 0)
        if self._is_promising(place, action):
            count -= 1
        if action in place.risky:
            count += _RISK_IN_ROUNDS
        return count < self._round and action not in place.fatal

    def _when_nothing_is_due(self) -> str | None:
        """None if it only begins the next round."""
        here = self._memory.here
        self._exhausted = set()
        # In a maze many places read alike, and no map helps, so it walks at random for a while.
        if here.is_maze and self._maze_steps < _MOST_MAZE_STEPS:
            ways = [way for way in here.open_ways if way not in here.fatal]
            if ways:
                self._maze_steps += 1
                return self._dice.choice(ways)
        self._round += 1
        if self._round > _MOST_ROUNDS:
            return self._dice.choice(here.safe or here.actions)
        return None


def explore(memory: Memory, dice: Random, hurried: str) -> Iterator[str]:
    """Prefers what the text hints at, and then what has brought news or led elsewhere before."""

    def appeal(action: str) -> float:
        hint = 0.0
        if action in memory.here.hinted:
            # It takes what it is shown before it goes on.
            hint = 0.3 if is_move(action) else 1
        gains = memory.times_news[action] + memory.times_moved[action] / 2
        success_rate = (gains + 1) / (memory.times_taken[action] + 2)
        return hint - memory.here.tried[action] + success_rate * (0.5 + dice.random() / 2)

    return _Search(memory, dice, appeal, memory.is_promising).actions()


def complete(memory: Memory, dice: Random, hurried: str) -> Iterator[str]:
    """Tries every action in every place: first those that the text hints at, and last those that lead away."""

    def appeal(action: str) -> float:
        hint = 0.25 if action in memory.here.hinted else 0
        return hint + dice.random() / 4 - memory.times_moved[action] / (memory.times_taken[action] + 1)

    return _Search(memory, dice, appeal, lambda place, action: False).actions()


def mash(memory: Memory, dice: Random, hurried: str) -> Iterator[str]:
    """Takes the least tried action, and then a burst that repeats it, alternates, or reverses the last steps."""

    def wear(action: str) -> float:
        risk = _RISK_FOR_A_MASHER if action in memory.here.risky else 0
        return memory.here.tried[action] + risk + dice.random()

    while memory.steps_since_news < _MASHER_BORED_AFTER:
        recent = [action for _, action in memory.taken[-4:]]
        action = min(memory.here.safe or memory.here.actions, key=wear)
        yield action
        # What brought news is worth doing again and again.
        times = _LONGEST_BURST if memory.steps_since_news == 0 or dice.random() < 0.2 else 1
        repeating = [action] * times
        alternating = [*recent[-1:], action] * min(times, 3)
        (burst,) = dice.choices([repeating, alternating, recent[::-1]], weights=(6, 1, 1))
        pace = dice.choice((hurried, ""))
        for each in burst:
            if each not in memory.here.safe or each in memory.here.risky:
                break
            yield pace + each


def at_random(memory: Memory, dice: Random, hurried: str) -> Iterator[str]:
    while True:
        yield dice.choice(memory.here.actions)


def answering(memory: Memory, dice: Random, chooser: Iterator[str]) -> Iterator[str]:
    """Answers a text game's questions, and leaves all other turns to the chooser."""
    while True:
        action = _answer(memory, dice)
        if action is None:
            action = next(chooser, None)
        if action is None:
            return
        yield action


def _answer(memory: Memory, dice: Random) -> str | None:
    question = memory.question
    if question is None:
        return None
    answers = [each for each in question.safe if each not in memory.here.fatal] or question.actions
    for answer in answers:
        if not question.tried[answer]:
            return answer
    # Now and then the chooser gets the turn, as what looked like a question may be none.
    return dice.choice(answers) if dice.random() < _CHANCE_OF_ANSWERING_AGAIN else None


CHOOSERS = {"explore": explore, "complete": complete, "mash": mash, "random": at_random}
"""By a persona's `chooses`. `hurried` is what to put before an action to take it with no pause."""
