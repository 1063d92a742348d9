"""Cutting the steps that bring a fault back down, until no single one can be left out.

An *attempt* plays some of the steps from the start. It returns those that it took until the fault showed, or None if
the fault did not show. A *guess* is a short list that often works, such as the last step alone.

Invariants:

- The list in hand has always brought the fault back: it is the given one, or one that an attempt returned.
- It only gets shorter and keeps its order, so the search ends.
- In the result, no one, two or three steps in a row can be left out. A shorter list may exist all the same.
"""

from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")
_LONGEST_DETOUR = 3


def without_loops(steps: Sequence[T], states: Sequence[object]) -> list[T]:
    """`states` has the one before each step. What lies between two visits to a state is left out."""
    last_visit = {state: at for at, state in enumerate(states[: len(steps)])}
    kept = []
    at = 0
    while at < len(steps):
        at = last_visit[states[at]]
        kept.append(steps[at])
        at += 1
    return kept


def shrink(steps: list[T], attempt: Callable[[list[T]], list[T] | None], guesses: Sequence[list[T]] = ()) -> list[T]:
    """Tries the guesses, then leaves out ever smaller blocks, and then short stretches until none can go."""
    for guess in guesses:
        if len(guess) < len(steps):
            shorter = attempt(guess)
            if shorter is not None:
                steps = shorter
    size = len(steps) // 2
    while size > _LONGEST_DETOUR:
        steps = _leave_out(steps, attempt, size, stride=size)
        size //= 2
    while True:
        length_before = len(steps)
        # A walk there and back can only be left out whole.
        for size in (1, *range(_LONGEST_DETOUR, 1, -1)):
            steps = _leave_out(steps, attempt, size, stride=1)
        if len(steps) == length_before:
            return steps


def _leave_out(steps: list[T], attempt: Callable[[list[T]], list[T] | None], size: int, stride: int) -> list[T]:
    """Goes through the steps once, and drops each stretch of this size that the fault does not need."""
    at = 0
    while at + size <= len(steps):
        shorter = attempt(steps[:at] + steps[at + size :])
        if shorter is None:
            at += stride
        else:
            steps = shorter
    return steps
