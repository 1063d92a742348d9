"""Proving a fault by playing it again, and finding a short path to it.

Terms:

- Step 0 of a playthrough is its first screen, and step n follows its nth action.
- A *path* is a rising list of step numbers, from 1 on. To play it is to take those steps' actions in a fresh game with
  the same seed. An action that is not there to be taken is passed over.
- A *dead end* is a state in which the game is not over, and no action changes anything. Its *entrance* is the last
  step of the path to it.

Invariants:

- A proof is `reproduced` only if its very path has shown the fault in a fresh game.
- Shrinking makes no attempt after its deadline, and then the shortest path so far stands.
- While the path to a dead end is shrunk it keeps its entrance, as it might else end in another dead end.
"""

import math
import time
from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from runbox_desktop.sources.playtest.files import Step
from runbox_desktop.sources.playtest.proof.dead_ends import replies_in_a_dead_end
from runbox_desktop.sources.playtest.proof.honesty import input_mattered
from runbox_desktop.sources.playtest.proof.replaying import Replayer
from runbox_desktop.sources.playtest.proof.shrinking import shrink, without_loops
from runbox_desktop.sources.playtest.screen import (
    HURRIED,
    SECOND_TRY_FACTOR,
    Trouble,
    first_line,
    without_numbers,
)

_HANG_SECONDS_WHILE_SHRINKING = 0.7
_CONFIRMATIONS = 3
_MOST_FIRST_ACTIONS = 30


class Proof(NamedTuple):
    trouble: Trouble
    path: list[int]
    reproduced: bool
    is_shortest: bool = False


class FaultSearch:
    """Finds the way back to a crash, a hang or an error that showed on the last of these steps."""

    def __init__(self, replayer: Replayer, trouble: Trouble, steps: Sequence[Step]) -> None:
        self._replayer, self._trouble, self._steps = replayer, trouble, steps

    def comes_back(self) -> bool:
        return self._attempt(_whole_path(self._steps)) is not None

    def shrunk(self, deadline: float) -> Proof:
        """It is for a fault that has come back once."""
        whole = _whole_path(self._steps)
        is_hang = self._trouble.kind == "hang"
        failed: set[tuple[str, ...]] = set()

        def attempt(path: list[int]) -> list[int] | None:
            if time.monotonic() >= deadline:
                return None
            actions = _actions_on(path, self._steps)
            taken = None if actions in failed else self._attempt(path)
            if taken is None:
                failed.add(actions)
            return taken

        driver = self._replayer.game.driver
        usual_seconds = driver.seconds
        try:
            if is_hang:
                # Each replay of a hang waits for the limit. The result is confirmed with the longest one.
                driver.seconds = min(usual_seconds, _HANG_SECONDS_WHILE_SHRINKING)
            short = shrink(whole, attempt, _guesses(self._steps))
            is_shortest = time.monotonic() < deadline
            if short == whole and not is_shortest:
                return Proof(self._trouble, whole, reproduced=True)
            driver.seconds = self._replayer.game.config.timeout * SECOND_TRY_FACTOR
            if all(self._attempt(short) == short for _ in range(1 if is_hang else _CONFIRMATIONS)):
                return Proof(self._trouble, short, reproduced=True, is_shortest=is_shortest)
            # The shorter limit may have taken a slow answer for the hang, and then the whole path can still be right.
            return Proof(self._trouble, whole, reproduced=is_hang and self.comes_back())
        finally:
            driver.seconds = usual_seconds

    def _attempt(self, path: list[int]) -> list[int] | None:
        taken = []
        for number, screen in zip([0, *path], self._replayer.screens(_actions_on(path, self._steps)), strict=False):
            if screen is None:
                continue
            if number > 0:
                taken.append(number)
            if screen.shows(self._trouble.kind, self._trouble.sign):
                return taken
        return None


class _Stuck(NamedTuple):
    """What a path that ends in a dead end has shown."""

    taken: list[int]
    replies: dict[str, str]


class DeadEndSearch:
    """Finds out whether a playthrough has ended in a dead end, and how to get there."""

    def __init__(self, replayer: Replayer, steps: Sequence[Step]) -> None:
        self._replayer, self._steps = replayer, steps
        self._shows_state = replayer.game.driver.shows_state
        self._deadline = math.inf

    def prove(self, stalled_steps: int, is_known: Callable[[Trouble], bool]) -> Proof | None:
        """Nothing was seen to change in the last `stalled_steps`. The proof's path is not shrunk.

        A game that was stuck before any input had an effect has no dead end: it has not been played.
        """
        path = _whole_path(self._steps)
        if self._shows_state:
            # The entrance is the last step that changed the state.
            path = path[: len(path) - stalled_steps]
            if self._steps[0].actions and not input_mattered(self._replayer, self._steps[: len(path) + 1]):
                return None
            if not self._stuck_after(path, thorough=not is_known(self._trouble(path))):
                return None
        else:
            stuck = self._seems_stuck_after(path, thorough=True)
            if stuck is None:
                return None
            path = self._up_to_entrance(path, self._last_step_unlike(stuck.replies))
            if not path or not self._seems_stuck_after(path, thorough=True):
                return None
        return Proof(self._trouble(path), path, reproduced=True)

    def shrunk(self, deadline: float) -> Proof:
        """It is for steps that end at the entrance of a dead end that was proved."""
        self._deadline = deadline
        whole = path = _whole_path(self._steps)
        guesses = _guesses(self._steps)
        while True:
            shorter = shrink(path, partial(self._attempt, path[-1:]), guesses)
            if shorter == path:
                break
            path = shorter
            guesses = []
            # With steps left out, it may be stuck before its last one.
            if self._stuck_after(path[:-1]):
                path = self._up_to_entrance(path)
        is_shortest = time.monotonic() < deadline
        if path != whole and not (path and self._seems_stuck_after(path, thorough=True)):
            return Proof(self._trouble(whole), whole, reproduced=True)
        return Proof(self._trouble(path), path, reproduced=True, is_shortest=is_shortest)

    def _seems_stuck_after(self, path: list[int], *, thorough: bool = False) -> _Stuck | None:
        screens = self._replayer.screens(_actions_on(path, self._steps))
        seen = {number: screen for number, screen in zip([0, *path], screens, strict=False) if screen}
        replies = replies_in_a_dead_end(self._replayer.game, seen[max(seen)], thorough=thorough)
        return None if replies is None else _Stuck(list(seen)[1:], replies)

    def _stuck_after(self, path: list[int], *, thorough: bool = False) -> _Stuck | None:
        stuck = self._seems_stuck_after(path, thorough=thorough)
        if stuck is None or self._shows_state:
            return stuck
        # In a text game, trying the actions may itself have walked into the dead end unseen. If the path was already
        # in it, each action gets the same reply when it comes first.
        actions = _actions_on(path, self._steps)
        for action, reply in list(stuck.replies.items())[1:_MOST_FIRST_ACTIONS]:
            *_, last = self._replayer.screens([*actions, action])
            if last is None or last.state != reply:
                return None
        return stuck

    def _last_step_unlike(self, replies: dict[str, str]) -> int:
        """The last step that got another reply than the dead end gives. No step before it can be the entrance."""
        for number in reversed(_whole_path(self._steps)):
            step = self._steps[number]
            if not step.missed and replies.get(step.action or "", step.state) != step.state:
                return number
        return 0

    def _up_to_entrance(self, path: list[int], fewest: int = 0) -> list[int]:
        """The shortest start of the path that is stuck. Every longer one is stuck too, so it is found by halving."""

        def is_stuck(length: int) -> bool:
            return self._stuck_after(path[:length]) is not None

        if is_stuck(fewest):
            return path[:fewest]
        return path[: bisect_left(range(len(path)), True, lo=min(fewest + 1, len(path)), key=is_stuck)]

    def _attempt(self, entrance: list[int], path: list[int]) -> list[int] | None:
        if path[-1:] != entrance or time.monotonic() >= self._deadline:
            return None
        stuck = self._stuck_after(path)
        if stuck is None or stuck.taken[-1:] != entrance:
            return None
        return stuck.taken

    def _trouble(self, path: list[int]) -> Trouble:
        arrival = self._steps[max(path, default=0)]
        entrance = ""
        title = "No action changes anything"
        if path:
            entrance = self._steps[path[-1]].action or ""
            title = f"Nothing changes any more after “{first_line(entrance, 60)}”"
        sign = without_numbers(first_line(arrival.text))
        if self._shows_state:
            sign = f"{entrance.removeprefix(HURRIED)} {sign}"
        return Trouble("dead-end", title, sign)


def _whole_path(steps: Sequence[Step]) -> list[int]:
    return list(range(1, len(steps)))


def _actions_on(path: list[int], steps: Sequence[Step]) -> tuple[str, ...]:
    return tuple(steps[number].action or "" for number in path)


def _guesses(steps: Sequence[Step]) -> list[list[int]]:
    """The last step, the last two, and the whole path without its loops."""
    path = _whole_path(steps)
    return [path[-1:], path[-2:], without_loops(path, [step.state for step in steps])]
