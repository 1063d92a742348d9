"""What a scenario is for, as its tape says under [goal]."""

from collections.abc import Sequence
from typing import NamedTuple

from runbox_desktop.core.runs.run import Check

GOAL_CHECK = "goal"


class Goal(NamedTuple):
    end: tuple[str, ...] = ()
    """Conditions that are true on the last tick."""
    happens: tuple[str, ...] = ()
    """Conditions, moments and events, each of which happens at some time."""
    never: tuple[str, ...] = ()
    leeway: int | None = None
    """The fewest ticks of leeway that each press must have."""


class GoalOutcome(NamedTuple):
    misses: tuple[str, ...] = ()
    """Each says what was missed, as a part of a sentence."""
    cautions: tuple[str, ...] = ()
    """Each is a sentence about a `never` that passed without proof."""
    distance: float = 0
    """By how much the numbers that were to be above or below a limit fell short, in all."""
    lost_at: int | None = None
    """The first tick at which a `never` happened."""

    @property
    def is_reached(self) -> bool:
        return not self.misses

    @property
    def check(self) -> Check:
        if self.misses:
            return Check(GOAL_CHECK, False, "; ".join(self.misses))
        return Check(GOAL_CHECK, True, " ".join(self.cautions) or None)


def missed_goal(checks: Sequence[Check]) -> Check | None:
    return next((each for each in checks if each.name == GOAL_CHECK and not each.ok), None)
