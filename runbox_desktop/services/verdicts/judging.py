"""Giving verdicts in one project, by the same rules from the window and the command line."""

import random
import uuid
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, overload

from runbox_desktop.core.comparing.comparison import why_incomparable
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.scalars import whole_characters
from runbox_desktop.core.verdicts.standing import Owners, Verdicts
from runbox_desktop.core.verdicts.verdict import (
    Answer,
    ChoiceVerdict,
    FindingVerdict,
    Judged,
    Mark,
    PickVerdict,
    TickNoteVerdict,
    Tuned,
    TuningVerdict,
    Verdict,
    VerdictSource,
    new_verdict,
)
from runbox_desktop.services.projects.project import Project
from runbox_desktop.system.files import file_stamp
from runbox_desktop.verdicts.store import Store, StorePosition

RUNBOX_MARKS_FILE = ".harness-verdicts.json"
SIGNATURE_LENGTH = 12


def why_no_choice(a: Item, b: Item) -> str | None:
    if a.key == b.key:
        return f"Both sides are “{a.label}”. Choose two different runs."
    return why_incomparable(a, b) or a.why_unjudgeable or b.why_unjudgeable


class Occasion(NamedTuple):
    """How a choice came to be made."""

    blind: bool = False
    pick: str | None = None
    question: str | None = None
    tuned: Tuned | None = None
    asked: str | None = None
    by_hand: Literal[True] | None = None


UNPROMPTED = Occasion()


class Judge:
    """Each method returns once its verdict is on disk, or raises Refusal. For one thread at a time."""

    def __init__(self, project: Project, source: VerdictSource, owners: Owners | None = None) -> None:
        self.project = project
        self.store = Store()
        self.owners = owners or {}
        self._source = source
        self.signature = uuid.uuid4().hex[:SIGNATURE_LENGTH]
        """The id of each verdict that it gives begins so."""
        self._verdicts = Verdicts()
        self._last: StorePosition | None = None

    def read(self, *, afresh: bool = False) -> Verdicts:
        """After the first time, it reads only what is new."""
        new, self._last, whole = self.store.read_after(self.project.id, None if afresh else self._last)
        self._verdicts = (Verdicts(new) if whole else self._verdicts.extended(new)).among(self.owners)
        return self._verdicts

    def stamp(self) -> object:
        """Changes whenever there may be new verdicts to read."""
        return file_stamp(self.store.path), file_stamp(self.project.folder / RUNBOX_MARKS_FILE)

    def gave(self, verdict: Verdict) -> bool:
        return verdict.id.startswith(self.signature)

    def mark(self, run: Item, mark: Mark | None, note: str | None = None) -> Verdict:
        # A run that was overwritten by a failed one can still have its old mark taken off.
        clearing = mark is None and not note and self.read().standing_of(run.key) is not None
        if run.why_unjudgeable and not clearing:
            raise Refusal(run.why_unjudgeable)
        return self.add(kind="mark", runs=(Judged.of(run),), mark=mark, note=note)

    def note(self, run: Item, note: str) -> Verdict:
        if run.why_unjudgeable:
            raise Refusal(run.why_unjudgeable)
        return self.add(kind="note", runs=(Judged.of(run),), note=note)

    def choose(
        self, a: Item, b: Item, answer: Answer, note: str | None = None, occasion: Occasion = UNPROMPTED
    ) -> ChoiceVerdict:
        if reason := why_no_choice(a, b):
            raise Refusal(reason)
        runs = (Judged.of(a), Judged.of(b))
        # A double click is one choice, which one undo takes back.
        if self._source == "window" and occasion == UNPROMPTED:
            last = next(self.read().newest(), None)
            if (
                isinstance(last, ChoiceVerdict)
                and self.gave(last)
                and (last.runs, last.answer, last.note) == (runs, answer, note or None)
            ):
                return last
        return self.add(kind="choice", runs=runs, answer=answer, note=note or None, **occasion._asdict())

    def note_at(self, run: Item, tick: int, note: str, question: str | None = None) -> TickNoteVerdict:
        if not note.strip():
            raise Refusal("The note is empty.")
        tick = max(min(tick, run.frames), 0)
        return self.add(kind="tick note", runs=(Judged.of(run),), tick=tick, note=note, question=question)

    def pin(self, run: Item, pinned: bool) -> Verdict:
        return self.add(kind="pin" if pinned else "unpin", runs=(Judged.of(run),))

    def start_pick(self, runs: Sequence[Item], blind: bool, asked: str | None = None) -> PickVerdict:
        for run in runs[1:]:
            if reason := why_no_choice(runs[0], run):
                raise Refusal(reason)
        # Shuffled, so that who meets whom says nothing of which run is which.
        return self.add(
            kind="pick", runs=tuple(map(Judged.of, random.sample(runs, len(runs)))), blind=blind, asked=asked
        )

    def undo(self, verdict: Verdict) -> Verdict:
        """Returns the undo, which can be undone in its turn."""
        return self.add(kind="undo", undoes=verdict.id)

    @overload
    def add(self, kind: Literal["choice"], **fields: Any) -> ChoiceVerdict: ...
    @overload
    def add(self, kind: Literal["pick"], **fields: Any) -> PickVerdict: ...
    @overload
    def add(self, kind: Literal["tuning"], **fields: Any) -> TuningVerdict: ...
    @overload
    def add(self, kind: Literal["finding"], **fields: Any) -> FindingVerdict: ...
    @overload
    def add(self, kind: Literal["tick note"], **fields: Any) -> TickNoteVerdict: ...
    @overload
    def add(self, kind: str, **fields: Any) -> Verdict: ...
    def add(self, kind: str, **fields: Any) -> Verdict:
        """Stores a verdict of this kind, without the checks that the other methods make."""
        if fields.get("note"):
            fields["note"] = whole_characters(fields["note"])
        verdict = new_verdict(
            kind, id=self.signature + uuid.uuid4().hex[SIGNATURE_LENGTH:], source=self._source, **fields
        )
        self.store.append(self.project.id, [verdict])
        return verdict
