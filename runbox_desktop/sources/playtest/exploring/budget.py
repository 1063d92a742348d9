"""How long a search may go on, for all personas together."""

import math

from pydantic import BaseModel

from runbox_desktop.core.errors import Refusal

USUAL_SECONDS = 120
_LEAST_SHRINKING_TICKS = 100_000


class SearchBudget(BaseModel, frozen=True, defer_build=True):
    """The search ends with the round in which either is reached. With ticks alone, the clock has no say."""

    seconds: float | None = USUAL_SECONDS
    ticks: int | None = None

    @classmethod
    def of(cls, seconds: float | None, ticks: int | None) -> "SearchBudget":
        if not all(each is None or 0 < each < 1e15 for each in (seconds, ticks)):
            raise Refusal("--max-seconds and --max-ticks take a number above 0.")
        return cls(seconds=seconds, ticks=ticks) if seconds or ticks else cls()

    @property
    def most_seconds(self) -> float:
        return math.inf if self.seconds is None else self.seconds

    @property
    def most_ticks(self) -> float:
        return self.ticks or math.inf

    def share_spent(self, seconds: float, ticks: int) -> float:
        return max(seconds / self.most_seconds, ticks / self.most_ticks)

    def for_shrinking(self, seconds: float, share: float) -> "SearchBudget":
        """These seconds if the clock has a say, and this share of the ticks if those have."""
        return SearchBudget(
            seconds=None if self.seconds is None else seconds,
            ticks=self.ticks and max(round(self.ticks * share), _LEAST_SHRINKING_TICKS),
        )
