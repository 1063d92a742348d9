"""Picking the best of N runs in N − 1 choices: a knockout, worked out from the choices made so far."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from runbox_desktop.core.verdicts.verdict import ChoiceVerdict, Judged, PickVerdict


class PickRank(NamedTuple):
    """Only what the choices show: whom a run was chosen over, and how it went out."""

    run: Judged
    outcome: str
    chosen_over: tuple[Judged, ...]


@dataclass(frozen=True, slots=True)
class Pick:
    start: PickVerdict
    choices: tuple[ChoiceVerdict, ...]
    left: tuple[Judged, ...]

    @classmethod
    def of(cls, start: PickVerdict, choices: Iterable[ChoiceVerdict]) -> "Pick":
        left = deque(start.runs)
        counted = []
        for choice in choices:
            # Two copies of a store may each have gone on with the pick. Of their answers, the first counts.
            if len(left) > 1 and choice.about == {left[0].identity, left[1].identity}:
                first, second = left.popleft(), left.popleft()
                left.append(second if choice.winner and choice.winner.identity == second.identity else first)
                counted.append(choice)
        return cls(start, tuple(counted), tuple(left))

    @property
    def finished(self) -> bool:
        return len(self.left) == 1

    @property
    def progress(self) -> str:
        return f"choice {len(self.choices) + 1} of {len(self.start.runs) - 1}"

    @property
    def winner(self) -> Judged | None:
        """There is none when the last two were found no different."""
        return self.choices[-1].winner if self.finished else None

    @property
    def placings(self) -> list[PickRank]:
        """Those still in come first. The rest are in the order that they entered, which is no ranking."""

        def placing(run: Judged) -> PickRank:
            own = [choice for choice in self.choices if run.identity in choice.about]
            met = [(choice, next(each for each in choice.runs if each.identity != run.identity)) for choice in own]
            beaten = tuple(other for choice, other in met if choice.winner and choice.winner.identity == run.identity)
            if run in self.left and (self.winner or not self.finished):
                return PickRank(run, "the winner" if self.finished else "still in", beaten)
            last, other = met[-1]
            return PickRank(run, f"{'lost to' if last.winner else 'no different from'} “{other.label}”", beaten)

        finalists = {each.identity for each in self.left}
        if self.finished and not self.winner:
            finalists = set(self.choices[-1].about)
        return sorted(map(placing, self.start.runs), key=lambda each: each.run.identity not in finalists)
