"""The kinds of verdict. Each declares its fields in the order in which they are stored.

A new field goes last and defaults to None, which is not written. A verdict that has it then needs a new `format`.
"""

from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

from pydantic import Field, PlainSerializer, PlainValidator

from runbox_desktop.core.verdicts.base import BaseVerdict, NeverBlind, PairVerdict, quoted
from runbox_desktop.core.verdicts.parts import MOST_IN_A_PICK, Answer, Judged, JudgedFinding, Mark, Ruling, Tuned


@dataclass(frozen=True, slots=True, kw_only=True)
class MarkVerdict(BaseVerdict):
    """A run is liked or rejected, or has its mark taken off."""

    kind: Literal["mark"] = "mark"
    runs: tuple[Judged, ...]
    mark: Mark | None = None
    note: str | None = None
    """None leaves the run's note as it was."""
    blind: NeverBlind = False

    @property
    def summary(self) -> str:
        return f"{quoted(self.runs[0])} {self.mark or 'unmarked'}"


@dataclass(frozen=True, slots=True, kw_only=True)
class NoteVerdict(BaseVerdict):
    """A run's note is replaced."""

    kind: Literal["note"] = "note"
    runs: tuple[Judged, ...]
    note: str = ""
    blind: NeverBlind = False

    @property
    def summary(self) -> str:
        return f"note on {quoted(self.runs[0])}"


@dataclass(frozen=True, slots=True, kw_only=True)
class TickNoteVerdict(BaseVerdict):
    """A note is put on one tick of a run."""

    kind: Literal["tick note"] = "tick note"
    runs: tuple[Judged, ...]
    note: str = ""
    tick: int
    blind: NeverBlind = False
    question: str | None = None

    @property
    def summary(self) -> str:
        return f"note on {quoted(self.runs[0])} at tick {self.tick}"


@dataclass(frozen=True, slots=True, kw_only=True)
class ChoiceVerdict(PairVerdict):
    """The owner chose between two runs."""

    kind: Literal["choice"] = "choice"
    runs: tuple[Judged, ...]
    answer: Answer
    note: str | None = None
    blind: bool = False
    question: str | None = None
    pick: str | None = None
    """The id of the pick that it is part of."""
    tuned: Tuned | None = None
    asked: str | None = None
    """The id of the queued question that it answers."""
    by_hand: Literal[True] | None = None
    """The person played both tunings in the real game."""

    @property
    def format(self) -> int:
        if self.by_hand:
            return 3
        return 2 if self.tuned or self.asked else 1

    @property
    def only_informs(self) -> bool:
        return self.tuned is not None and not self.tuned.final

    @property
    def summary(self) -> str:
        parts = [self.outcome]
        if self.blind:
            parts.append("blind")
        if self.by_hand:
            parts.append("by hand")
        if self.only_informs:
            parts.append("for the tuner")
        return ", ".join(parts)


@dataclass(frozen=True, slots=True, kw_only=True)
class BallotVerdict(PairVerdict):
    """A colleague chose between two runs. That likes nothing and beats nothing."""

    kind: Literal["ballot"] = "ballot"
    runs: tuple[Judged, ...]
    answer: Answer
    note: str | None = None
    blind: bool = False
    by: str

    @property
    def summary(self) -> str:
        return f"{self.by}'s ballot: {self.outcome}"


@dataclass(frozen=True, slots=True, kw_only=True)
class PickVerdict(BaseVerdict):
    """A knockout among these runs begins. Its choices name it by its id."""

    RUN_COUNTS: ClassVar[range] = range(2, MOST_IN_A_PICK + 1)

    kind: Literal["pick"] = "pick"
    runs: tuple[Judged, ...]
    blind: bool = False
    asked: str | None = None

    @property
    def format(self) -> int:
        return 2 if self.asked else 1

    @property
    def summary(self) -> str:
        text = f"pick the best of {len(self.runs)}"
        return f"{text}, blind" if self.blind else text


@dataclass(frozen=True, slots=True, kw_only=True)
class TuningVerdict(BaseVerdict):
    """A guided tuning begins from this run, or ends without a final choice."""

    kind: Literal["tuning"] = "tuning"
    runs: tuple[Judged, ...]
    blind: NeverBlind = False
    tuned: Tuned

    @property
    def format(self) -> int:
        return 3 if self.tuned.keep else 2

    @property
    def only_informs(self) -> bool:
        return not self.tuned.final

    @property
    def summary(self) -> str:
        if self.tuned.final:
            return f"end the tuning from {quoted(self.runs[0])}"
        if self.tuned.over:
            keeping = f", keeping {', '.join(self.tuned.keep)}" if self.tuned.keep else ""
            return f"tune {', '.join(self.tuned.over)} from {quoted(self.runs[0])}{keeping}"
        return "set the tuner's earlier answers aside"


@dataclass(frozen=True, slots=True, kw_only=True)
class PinVerdict(BaseVerdict):
    """A run becomes its scenario's baseline, or stops being it."""

    kind: Literal["pin", "unpin"]
    runs: tuple[Judged, ...]
    blind: NeverBlind = False

    @property
    def summary(self) -> str:
        if self.kind == "pin":
            return f"{quoted(self.runs[0])} is the baseline"
        return f"{quoted(self.runs[0])} is no longer the baseline"


@dataclass(frozen=True, slots=True, kw_only=True)
class UndoVerdict(BaseVerdict):
    """The verdict with this id is taken back. To undo an undo is to redo."""

    RUN_COUNTS: ClassVar[range] = range(1)

    kind: Literal["undo"] = "undo"
    runs: tuple[Judged, ...] = ()
    blind: NeverBlind = False
    undoes: str

    @property
    def summary(self) -> str:
        return "undo"


def _read_finding(stored: object) -> JudgedFinding:
    match stored:
        case [{"key": str(key), "label": str(label)}] if key:
            return JudgedFinding(key, label)
    raise ValueError('a finding is a list of one object, with "key" and "label"')


def _write_finding(finding: JudgedFinding) -> list[dict[str, str]]:
    return [finding._asdict()]


@dataclass(frozen=True, slots=True, kw_only=True)
class FindingVerdict(BaseVerdict):
    """A playtest's finding is ruled on or commented on. With neither, its ruling is taken off."""

    RUN_COUNTS: ClassVar[range] = range(1)
    runs: ClassVar[tuple[Judged, ...]] = ()

    kind: Literal["finding"] = "finding"
    finding: Annotated[
        JudgedFinding, Field(alias="runs"), PlainValidator(_read_finding), PlainSerializer(_write_finding)
    ]
    """The stored format has it as the one entry of "runs"."""
    note: str | None = None
    blind: NeverBlind = False
    ruling: Ruling | None = None

    @property
    def keys(self) -> list[str]:
        return [self.finding.key]

    @property
    def summary(self) -> str:
        without_ruling = "unruled" if self.note is None else "commented on"
        return f"finding {quoted(self.finding)} {self.ruling or without_ruling}"


@dataclass(frozen=True, slots=True, kw_only=True)
class ReplyVerdict(BaseVerdict):
    """A queued question is ended without a choice."""

    RUN_COUNTS: ClassVar[range] = range(2, MOST_IN_A_PICK + 1)

    kind: Literal["reply"] = "reply"
    runs: tuple[Judged, ...]
    note: str | None = None
    blind: bool = False
    question: str | None = None
    ruling: Ruling | None = None
    asked: str | None = None

    @property
    def summary(self) -> str:
        runs = " and ".join(map(quoted, self.runs)) if len(self.runs) == 2 else f"{len(self.runs)} runs"
        if self.ruling == "neither":
            return f"none of {runs}"
        if self.ruling == "between":
            return f"something between {runs}"
        return f"no answer on {runs}"
