"""One thing that a person did. Verdicts are only ever added, and undo is one more."""

import uuid
from datetime import UTC, datetime
from typing import Annotated, Any, Literal, Self

from pydantic import AwareDatetime, ConfigDict, Field, FiniteFloat
from pydantic.dataclasses import dataclass

from runbox_desktop.core.item import Item
from runbox_desktop.core.ranges import Name
from runbox_desktop.core.scalars import whole_characters

Mark = Literal["liked", "rejected"]
Answer = Literal["a", "b", "tie"]
VerdictSource = Literal["window", "command line", "import"]
Kind = Literal[
    "mark", "note", "tick note", "choice", "pick", "tuning", "pin", "unpin", "undo", "finding", "reply", "ballot"
]
Ruling = Literal["confirmed", "dismissed", "neither", "between", "declined"]

Identity = tuple[str, str | None]
"""A run's key and digest."""

_NO_OTHER_KEYS = ConfigDict(extra="forbid")
MOST_IN_A_PICK = 256
_FIELD_OF_KINDS = {"answer": ("choice", "ballot"), "undoes": ("undo",), "tick": ("tick note",), "by": ("ballot",)}
_RUNS_OF_KIND: dict[Kind, range] = {
    "choice": range(2, 3),
    "ballot": range(2, 3),
    "pick": range(2, MOST_IN_A_PICK + 1),
    "reply": range(2, MOST_IN_A_PICK + 1),
    "undo": range(1),
}


@dataclass(frozen=True, slots=True, kw_only=True, config=_NO_OTHER_KEYS)
class Judged:
    """A run as it was when it was judged, so that the verdict means something after the run is gone."""

    key: Name
    label: str
    digest: str | None = None
    clip_size: int | None = None
    frames: int | None = None
    measured: FiniteFloat | None = None
    claimed: FiniteFloat | None = None

    @classmethod
    def of(cls, run: Item) -> Self:
        return cls(
            key=run.origin,
            label=whole_characters(run.label),
            digest=run.digest,
            clip_size=run.clip.size if run.clip else None,
            frames=run.frames,
            measured=run.measured,
            claimed=run.claimed,
        )

    @property
    def identity(self) -> Identity:
        return self.key, self.digest

    def differs_from(self, run: Item) -> bool:
        """A clip that arrived later, or was deleted, is no change. Another clip is."""
        other_clip = run.clip is not None and self.clip_size not in (None, run.clip.size)
        return other_clip or self.digest not in (None, run.digest)


@dataclass(frozen=True, slots=True, kw_only=True, config=_NO_OTHER_KEYS)
class Tuned:
    """What the tuner needs of the start of a tuning, or of a choice in one, after the runs are gone."""

    tunings: tuple[dict[str, Any], ...]
    """One for each run."""
    commit: str | None = None
    over: tuple[str, ...] = ()
    """Of a start: the parameters."""
    afresh: bool = False
    """Of a start: earlier choices no longer count."""
    final: bool = False
    """It ends the tuning. Such a choice is between the suggestion and the start, and likes its winner."""


@dataclass(frozen=True, slots=True, kw_only=True, config=_NO_OTHER_KEYS)
class Verdict:
    id: Name
    at: Annotated[AwareDatetime, Field(ge=datetime(1970, 1, 1, tzinfo=UTC))]
    source: VerdictSource
    kind: Kind
    runs: tuple[Judged, ...] = ()
    mark: Mark | None = None
    answer: Answer | None = None
    note: str | None = None
    """None leaves a run's note as it was."""
    tick: int | None = None
    blind: bool = False
    question: str | None = None
    pick: str | None = None
    """The pick that a choice is part of."""
    undoes: str | None = None
    tuned: Tuned | None = None
    ruling: Ruling | None = None
    """On a finding, or in reply to a question that was not answered with a choice."""
    asked: str | None = None
    """The id of the queued question that it answers."""
    by: str | None = None
    """Whose ballot it is from."""

    @classmethod
    def new(cls, **fields: Any) -> Self:
        return cls(**{"id": uuid.uuid4().hex, "at": datetime.now(UTC), **fields})

    def __post_init__(self) -> None:
        if len(self.runs) not in _RUNS_OF_KIND.get(self.kind, range(1, 2)):
            raise ValueError(f"a {self.kind} can't be about {len(self.runs)} runs")
        for name, kinds in _FIELD_OF_KINDS.items():
            if (self.kind in kinds) != (getattr(self, name) is not None):
                raise ValueError(f'every {" and ".join(kinds)}, and nothing else, has "{name}"')
        if len(self.tuned.tunings) != len(self.runs) if self.tuned else self.kind == "tuning":
            raise ValueError('"tuned" needs a tuning for each run')

    @property
    def format(self) -> int:
        """The first version of the store and of an export that can hold it."""
        return 2 if self.tuned or self.asked or self.ruling or self.kind in ("finding", "reply", "ballot") else 1

    @property
    def only_informs(self) -> bool:
        """It is an answer to the tuner, which likes nothing and beats nothing."""
        return self.tuned is not None and not self.tuned.final

    @property
    def winner(self) -> Judged | None:
        return self.runs[self.answer == "b"] if self.answer in ("a", "b") else None

    @property
    def about(self) -> frozenset[Identity]:
        return frozenset(run.identity for run in self.runs)

    @property
    def summary(self) -> str:
        labels = [f"“{run.label}”" for run in self.runs]
        match self.kind:
            case "mark":
                return f"{labels[0]} {self.mark or 'unmarked'}"
            case "note" | "tick note":
                return f"note on {labels[0]}" + ("" if self.tick is None else f" at tick {self.tick}")
            case "choice" | "ballot":
                won = " over ".join(labels if self.answer == "a" else labels[::-1])
                text = f"no difference between {labels[0]} and {labels[1]}" if self.answer == "tie" else won
                return (
                    f"{self.by}'s ballot: {text}"
                    if self.by
                    else text + ", blind" * self.blind + ", for the tuner" * self.only_informs
                )
            case "pick":
                return f"pick the best of {len(labels)}" + ", blind" * self.blind
            case "tuning":
                if self.tuned and self.tuned.final:
                    return f"end the tuning from {labels[0]}"
                over = ", ".join(self.tuned.over if self.tuned else ())
                return f"tune {over} from {labels[0]}" if over else "set the tuner's earlier answers aside"
            case "pin" | "unpin":
                return f"{labels[0]} is {'the' if self.kind == 'pin' else 'no longer the'} baseline"
            case "finding":
                return f"finding {labels[0]} {self.ruling or ('unruled' if self.note is None else 'commented on')}"
            case "reply":
                words = {"neither": "none of {}", "between": "something between {}"}.get(
                    self.ruling or "", "no answer on {}"
                )
                return words.format(" and ".join(labels) if len(labels) == 2 else f"{len(labels)} runs")
            case "undo":
                return "undo"
