"""Verdicts are only ever added. What stands now is worked out from all of them, and undo is one more."""

import uuid
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Literal, Self

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, model_validator

from runbox_desktop.core.findings import RunWarning
from runbox_desktop.core.run import Run

Mark = Literal["liked", "rejected"]
Answer = Literal["a", "b", "tie"]
Source = Literal["window", "command line", "import"]
Kind = Literal["mark", "note", "choice", "undo"]

_RUNS_OF_KIND: dict[Kind, int] = {"mark": 1, "note": 1, "choice": 2, "undo": 0}


class Judged(BaseModel):
    """A run as it was when it was judged, so that the verdict means something after the run is gone."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    key: str = Field(min_length=1)
    label: str
    digest: str | None = None
    clip_size: int | None = None
    frames: int | None = None
    measured: float | None = None
    claimed: float | None = None

    @classmethod
    def of(cls, run: Run) -> Self:
        return cls(
            key=run.key,
            label=run.label,
            digest=run.digest,
            clip_size=run.clip.size if run.clip else None,
            frames=run.frames,
            measured=run.measured,
            claimed=run.claimed,
        )

    def differs_from(self, run: Run) -> bool:
        """A clip that arrived later, or was deleted, is no change. Another clip is."""
        other_clip = run.clip is not None and self.clip_size not in (None, run.clip.size)
        return other_clip or self.digest not in (None, run.digest)


class Verdict(BaseModel):
    """One thing that a person did."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    id: str = Field(default_factory=lambda: uuid.uuid4().hex, min_length=1)
    at: AwareDatetime = Field(default_factory=lambda: datetime.now(UTC))
    source: Source
    kind: Kind
    runs: tuple[Judged, ...] = ()
    mark: Mark | None = None
    answer: Answer | None = None
    note: str | None = None
    """None leaves a run's note as it was."""
    undoes: str | None = None

    @model_validator(mode="after")
    def _whole(self) -> Self:
        if len(self.runs) != _RUNS_OF_KIND[self.kind]:
            raise ValueError(f"a {self.kind} names {_RUNS_OF_KIND[self.kind]} runs")
        if (self.kind == "choice") != (self.answer is not None):
            raise ValueError("a choice, and nothing else, has an answer")
        if (self.kind == "undo") != (self.undoes is not None):
            raise ValueError("an undo, and nothing else, names what it undoes")
        return self

    @property
    def winner(self) -> Judged | None:
        return self.runs[self.answer == "b"] if self.answer in ("a", "b") else None

    @property
    def about(self) -> frozenset[tuple[str, str | None]]:
        return frozenset((run.key, run.digest) for run in self.runs)

    @property
    def summary(self) -> str:
        labels = [f"“{run.label}”" for run in self.runs]
        match self.kind:
            case "mark":
                return f"{labels[0]} {self.mark or 'unmarked'}"
            case "note":
                return f"note on {labels[0]}"
            case "choice" if self.answer == "tie":
                return f"no difference between {labels[0]} and {labels[1]}"
            case "choice":
                return " over ".join(labels if self.answer == "a" else labels[::-1])
            case "undo":
                return "undo"


@dataclass(frozen=True, slots=True)
class Standing:
    """What stands for one run."""

    run: Judged
    mark: Mark | None
    note: str
    at: datetime
    source: Source


@dataclass(frozen=True, slots=True)
class Verdicts:
    standings: dict[str, Standing] = field(default_factory=dict)
    standing: tuple[Verdict, ...] = ()
    """All that was done and not undone, oldest first."""
    ids: frozenset[str] = frozenset()

    @classmethod
    def of(cls, log: Iterable[Verdict]) -> "Verdicts":
        # Nobody knows when an imported mark was made, so it never overrules one that was made here.
        ordered = sorted(log, key=lambda each: (each.source != "import", each.at, each.id))
        undone: set[str | None] = set()
        for each in reversed(ordered):
            # An undo that is undone itself, which is a redo, takes nothing back.
            if each.id not in undone:
                undone.add(each.undoes)
        live = tuple(each for each in ordered if each.kind != "undo" and each.id not in undone)
        standings: dict[str, Standing] = {}
        # Whoever changes their mind about a pair no longer likes the earlier winner for that choice.
        latest = {each.about: each for each in live if each.kind == "choice"}
        for each in live:
            run = each.winner if each.kind == "choice" else each.runs[0]
            if run is None or (each.kind == "choice" and latest[each.about].winner != run):
                continue
            old = standings.pop(run.key, None)
            if each.kind == "note" and old and old.mark:
                # The mark keeps the run that it was given to, so that a later note does not hide a change.
                new = replace(old, note=each.note or "")
            else:
                note = old.note if old else ""
                if each.kind == "choice":
                    new = Standing(run, "liked", note or each.note or "", each.at, each.source)
                else:
                    new = Standing(run, each.mark, note if each.note is None else each.note, each.at, each.source)
            if new.mark or new.note:
                standings[run.key] = new
        return cls(standings, live, frozenset(each.id for each in ordered))

    @property
    def choices(self) -> list[Verdict]:
        return [each for each in self.standing if each.kind == "choice"]

    @property
    def undoable(self) -> Verdict | None:
        """The window undoes only its own doings, never what a script wrote meanwhile."""
        return next((each for each in reversed(self.standing) if each.source == "window"), None)

    def mark_of(self, key: str) -> Mark | None:
        standing = self.standings.get(key)
        return standing.mark if standing else None

    def note_of(self, key: str) -> str:
        standing = self.standings.get(key)
        return standing.note if standing else ""

    def answer_for(self, a: Run, b: Run) -> Answer | None:
        """The latest choice between these two runs, whichever sides they had then."""
        for choice in reversed(self.choices):
            then = {run.key: run for run in choice.runs}
            if then.keys() == {a.key, b.key} and not any(then[run.key].differs_from(run) for run in (a, b)):
                return "tie" if choice.winner is None else "a" if choice.winner.key == a.key else "b"
        return None

    def warnings_for(self, run: Run) -> tuple[RunWarning, ...]:
        standing = self.standings.get(run.key)
        if standing and standing.run.differs_from(run):
            return (RunWarning("changed-since-verdict", "This run has changed since it was judged."),)
        return ()
