"""Questions that wait for a person. A question is a file, and its answer is worked out from the verdicts."""

import hashlib
import os
import re
import secrets
import shutil
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import combinations, takewhile
from string import ascii_lowercase
from typing import Any, Literal, NamedTuple

from pydantic import AwareDatetime, Field

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.catalog import Catalog
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.scalars import whole_characters
from runbox_desktop.core.text import excerpt
from runbox_desktop.core.tuning.pick import Pick
from runbox_desktop.core.verdicts.standing import Verdicts
from runbox_desktop.core.verdicts.verdict import (
    MOST_IN_A_PICK,
    ChoiceVerdict,
    Judged,
    ReplyVerdict,
    Ruling,
    TickNoteVerdict,
)
from runbox_desktop.services.verdicts.judging import why_no_choice
from runbox_desktop.system.documents import Stored, write_object, writing_in
from runbox_desktop.system.folders import user_folder

QuestionState = Literal["waiting", "answered", "declined"]
_ID = re.compile(r"q-[0-9a-f]{10}")


class Queued(Stored):
    id: str
    asked_at: AwareDatetime
    text: str
    blind: bool
    runs: tuple[Judged, ...] = Field(min_length=2, max_length=MOST_IN_A_PICK)
    by_hand: bool = False

    @property
    def is_knockout(self) -> bool:
        return len(self.runs) > 2

    def runs_in(self, catalog: Catalog, verdicts: Verdicts) -> list[Item] | None:
        """Its runs as they are listed now, or None if any of them is gone or has changed."""
        listed = ((each, catalog.runs.get(verdicts.key_of(each))) for each in self.runs)
        runs = [run for judged, run in listed if run and not judged.differs_from(run)]
        return runs if len(runs) == len(self.runs) else None

    def reply(self, ruling: Ruling, note: str | None = None) -> dict[str, Any]:
        """The fields of a verdict that ends it without a choice."""
        about = {"runs": self.runs, "question": self.text, "blind": self.blind, "asked": self.id}
        return {"kind": "reply", "ruling": ruling, "note": note or None, **about}

    def knockout_in(self, verdicts: Verdicts) -> Pick | None:
        starts = [each for each in verdicts.in_answer_to(self.id) if each.kind == "pick"]
        return verdicts.pick(starts[-1].id) if starts else None

    def ending_in(self, verdicts: Verdicts) -> ChoiceVerdict | ReplyVerdict | None:
        """The reply or the choice that ended it."""
        given = [each for each in verdicts.in_answer_to(self.id) if isinstance(each, ChoiceVerdict | ReplyVerdict)]
        if given:
            return given[-1]
        pick = self.knockout_in(verdicts)
        return pick.choices[-1] if pick and pick.finished else None


class QuestionOutcome(NamedTuple):
    state: QuestionState = "waiting"
    answer: str | None = None
    """A "tie", or the winner's place as it was asked: "a", "b", "c" and so on."""
    winner: str | None = None
    note: str | None = None
    reason: str | None = None
    by_hand: bool = False


def outcome_of(question: Queued, verdicts: Verdicts) -> QuestionOutcome:
    ending = question.ending_in(verdicts)
    if ending is None:
        return QuestionOutcome(reason="Nobody has answered yet.")
    if ending.kind == "reply":
        if ending.ruling == "declined":
            return QuestionOutcome("declined", note=ending.note, reason="The question was declined.")
        return QuestionOutcome("answered", note=ending.note, reason=ending.ruling)
    if ending.winner is None:
        return QuestionOutcome("answered", "tie", note=ending.note, by_hand=bool(ending.by_hand))
    place = [each.identity for each in question.runs].index(ending.winner.identity)
    winner = verdicts.key_of(ending.winner)
    return QuestionOutcome("answered", _letters_of(place), winner, ending.note, by_hand=bool(ending.by_hand))


def _letters_of(place: int) -> str:
    """The places are "a" to "z", then "aa", "ab" and so on."""
    rounds, letter = divmod(place, 26)
    if rounds:
        return ascii_lowercase[rounds - 1] + ascii_lowercase[letter]
    return ascii_lowercase[letter]


def tick_notes_on(question: Queued, verdicts: Verdicts) -> list[TickNoteVerdict]:
    """The notes that were written on its runs since it was asked, oldest first."""
    about = {each.identity for each in question.runs}
    since = takewhile(lambda each: each.at >= question.asked_at, verdicts.newest())
    return [each for each in since if each.kind == "tick note" and each.about <= about][::-1]


class Inbox:
    def __init__(self, project: str) -> None:
        self.folder = user_folder("data") / "questions" / hashlib.sha256(project.encode()).hexdigest()[:20]

    def put(self, runs: Sequence[Item], text: str, *, blind: bool, by_hand: bool = False) -> Queued:
        if not 2 <= len(runs) <= MOST_IN_A_PICK:
            raise Refusal(f"A question takes from 2 to {MOST_IN_A_PICK} runs.")
        for a, b in combinations(runs, 2):
            if reason := why_no_choice(a, b):
                raise Refusal(reason)
        question = Queued(
            version=1,
            id=f"q-{secrets.token_hex(5)}",
            asked_at=datetime.now(UTC),
            text=whole_characters(text),
            blind=blind,
            runs=tuple(map(Judged.of, runs)),
            by_hand=by_hand,
        )
        with writing_in(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
            write_object(self.folder / f"{question.id}.json", question.model_dump(mode="json"))
        return question

    def get(self, name: str) -> Queued:
        path = self.folder / f"{name}.json"
        if not (_ID.fullmatch(name) and os.path.isfile(path)):
            raise Refusal(
                f"This project has no question {excerpt(name)}. Give the id that `runbox ask --queue` printed."
            )
        return Queued.read(path, "Delete it, and ask again.")

    def ids(self) -> list[str]:
        return sorted(each.stem for each in self.folder.glob("q-*.json"))

    def take_over(self, other: "Inbox") -> None:
        if other.ids():
            with writing_in(self.folder):
                shutil.copytree(other.folder, self.folder, ignore=shutil.ignore_patterns(".*"), dirs_exist_ok=True)
