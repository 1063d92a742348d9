"""What every kind of verdict has."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal

from pydantic import AwareDatetime, ConfigDict, Field

from runbox_desktop.core.ranges import Name
from runbox_desktop.core.verdicts.parts import Answer, Identity, Judged, JudgedFinding, VerdictSource

NeverBlind = Literal[False]
"""The stored format has "blind" in every verdict, also in the kinds that can't be."""

_KINDS_OF_FORMAT_2 = ("tuning", "finding", "reply", "ballot")


def quoted(subject: Judged | JudgedFinding) -> str:
    return f"“{subject.label}”"


@dataclass(frozen=True, slots=True, kw_only=True)
class BaseVerdict:
    """The types of its fields are checked when it is stored and when it is read."""

    __pydantic_config__ = ConfigDict(extra="forbid", serialize_by_alias=True)
    RUN_COUNTS: ClassVar[range] = range(1, 2)
    """How many runs a verdict of this kind can be about."""

    id: Name
    at: Annotated[AwareDatetime, Field(ge=datetime(1970, 1, 1, tzinfo=UTC))]
    source: VerdictSource

    if TYPE_CHECKING:
        # Each kind declares these two, as their place in the stored order is among its own fields.
        @property
        def kind(self) -> str: ...
        @property
        def runs(self) -> tuple[Judged, ...]: ...

    def __post_init__(self) -> None:
        if len(self.runs) not in self.RUN_COUNTS:
            raise ValueError(f"a {self.kind} can't be about {len(self.runs)} runs")
        tuned = getattr(self, "tuned", None)
        if tuned and len(tuned.tunings) != len(self.runs):
            raise ValueError('"tuned" needs a tuning for each run')

    @property
    def format(self) -> int:
        """The first version of the store and of an export that can hold it."""
        return 2 if self.kind in _KINDS_OF_FORMAT_2 else 1

    @property
    def only_informs(self) -> bool:
        """It is only for the tuner, so it likes nothing and beats nothing."""
        return False

    @property
    def about(self) -> frozenset[Identity]:
        return frozenset(run.identity for run in self.runs)

    @property
    def keys(self) -> list[str]:
        """The keys of its runs, or of its finding."""
        return [run.key for run in self.runs]

    @property
    def scenario(self) -> str:
        """The game and the scenario, as they begin its keys. An undo has none."""
        keys = self.keys
        return keys[0].rpartition("/")[0] if keys else ""


@dataclass(frozen=True, slots=True, kw_only=True)
class PairVerdict(BaseVerdict):
    """Somebody said which of two runs is better."""

    RUN_COUNTS: ClassVar[range] = range(2, 3)

    if TYPE_CHECKING:

        @property
        def answer(self) -> Answer: ...

    @property
    def winner(self) -> Judged | None:
        if self.answer == "tie":
            return None
        return self.runs[0] if self.answer == "a" else self.runs[1]

    @property
    def loser(self) -> Judged | None:
        if self.answer == "tie":
            return None
        return self.runs[1] if self.answer == "a" else self.runs[0]

    @property
    def outcome(self) -> str:
        if self.winner and self.loser:
            return f"{quoted(self.winner)} over {quoted(self.loser)}"
        return f"no difference between {quoted(self.runs[0])} and {quoted(self.runs[1])}"
