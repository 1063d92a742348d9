"""A verdict is one thing that a person did. Verdicts are only ever added, and an undo is one more.

Other packages import all of the verdict types from here.
"""

import uuid
from datetime import UTC, datetime
from typing import Any, get_args

from runbox_desktop.core.verdicts.kinds import (
    BallotVerdict,
    ChoiceVerdict,
    FindingVerdict,
    MarkVerdict,
    NoteVerdict,
    PickVerdict,
    PinVerdict,
    ReplyVerdict,
    TickNoteVerdict,
    TuningVerdict,
    UndoVerdict,
)
from runbox_desktop.core.verdicts.parts import (
    MOST_IN_A_PICK,
    Answer,
    Identity,
    Judged,
    JudgedFinding,
    Mark,
    Ruling,
    Tuned,
    VerdictSource,
)

__all__ = [
    "MOST_IN_A_PICK",
    "Answer",
    "BallotVerdict",
    "ChoiceVerdict",
    "FindingVerdict",
    "Identity",
    "Judged",
    "JudgedFinding",
    "Mark",
    "MarkVerdict",
    "NoteVerdict",
    "PickVerdict",
    "PinVerdict",
    "ReplyVerdict",
    "Ruling",
    "TickNoteVerdict",
    "Tuned",
    "TuningVerdict",
    "UndoVerdict",
    "Verdict",
    "VerdictSource",
    "new_verdict",
    "pick_of",
    "words_of",
]

Verdict = (
    MarkVerdict
    | NoteVerdict
    | TickNoteVerdict
    | ChoiceVerdict
    | BallotVerdict
    | PickVerdict
    | TuningVerdict
    | PinVerdict
    | UndoVerdict
    | FindingVerdict
    | ReplyVerdict
)

_CLASS_OF_KIND: dict[str, type[Verdict]] = {
    kind: each for each in get_args(Verdict) for kind in get_args(each.__annotations__["kind"])
}


def new_verdict(kind: str, **fields: Any) -> Verdict:
    """It gets a new id and the present time, unless the fields have them."""
    defaults: dict[str, Any] = {"id": uuid.uuid4().hex, "at": datetime.now(UTC), "kind": kind}
    return _CLASS_OF_KIND[kind](**defaults | fields)


def pick_of(verdict: Verdict) -> str | None:
    """The id of the pick in which this verdict is a choice."""
    return verdict.pick if verdict.kind == "choice" else None


def words_of(verdict: Verdict) -> str:
    """The question that was asked and the note that was written, as far as this verdict has them."""
    words = []
    if isinstance(verdict, TickNoteVerdict | ChoiceVerdict | ReplyVerdict) and verdict.question:
        words.append(verdict.question)
    if not isinstance(verdict, PickVerdict | TuningVerdict | PinVerdict | UndoVerdict) and verdict.note:
        words.append(verdict.note)
    return " ".join(words)
