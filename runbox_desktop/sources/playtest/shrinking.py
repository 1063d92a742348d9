"""Cutting a list of actions down until no single one can be left out."""

from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")
_LONGEST_DETOUR = 3


def without_loops(steps: Sequence[T], states: Sequence[object]) -> list[T]:
    """`states` has the one before each step. What lies between two visits to a state is left out."""
    last, kept, at = {state: at for at, state in enumerate(states[: len(steps)])}, [], 0
    while at < len(steps):
        kept.append(steps[at := last[states[at]]])
        at += 1
    return kept


def shrink(steps: list[T], attempt: Callable[[list[T]], list[T] | None], guesses: Sequence[list[T]] = ()) -> list[T]:
    """`attempt` returns those of its steps that it took to bring the fault back, or None."""
    for guess in guesses:
        if len(guess) < len(steps) and (shorter := attempt(guess)) is not None:
            steps = shorter
    size = max(len(steps) // 2, 1)
    while size > _LONGEST_DETOUR:
        steps, size = _leave_out(steps, attempt, size, size), size // 2
    while True:
        before = len(steps)
        # A way there and back can only be left out whole.
        for size in (1, *range(_LONGEST_DETOUR, 1, -1)):
            steps = _leave_out(steps, attempt, size, 1)
        if len(steps) == before:
            return steps


def _leave_out(steps: list[T], attempt: Callable[[list[T]], list[T] | None], size: int, stride: int) -> list[T]:
    at = 0
    while at + size <= len(steps):
        if (shorter := attempt(steps[:at] + steps[at + size :])) is None:
            at += stride
        else:
            steps = shorter
    return steps
