"""A run's mark and note, worked out from the few verdicts that decide them and not from all that it was ever given."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from runbox_desktop.core.verdicts.log_view import LogView
from runbox_desktop.core.verdicts.verdict import (
    ChoiceVerdict,
    Identity,
    Judged,
    Mark,
    MarkVerdict,
    NoteVerdict,
    VerdictSource,
)
from runbox_desktop.core.verdicts.verdict_log import order

Deciding = MarkVerdict | NoteVerdict | ChoiceVerdict


@dataclass(frozen=True, slots=True)
class Standing:
    """What stands for one run."""

    run: Judged
    mark: Mark | None
    note: str
    at: datetime
    source: VerdictSource


def decide(view: LogView, runs: Sequence[Identity]) -> Standing | None:
    """What stands for the runs that are listed under one key, or None if they have no mark and no note."""
    standing = None
    for verdict in _deciding_verdicts(view, runs):
        standing = _apply(standing, verdict)
    return standing


def _apply(old: Standing | None, verdict: Deciding) -> Standing | None:
    """What stands for a run after one more of its verdicts."""
    old_note = old.note if old else ""
    if verdict.kind == "choice":
        assert verdict.winner
        new = Standing(verdict.winner, "liked", old_note or verdict.note or "", verdict.at, verdict.source)
    elif verdict.kind == "mark":
        note = old_note if verdict.note is None else verdict.note
        new = Standing(verdict.runs[0], verdict.mark, note, verdict.at, verdict.source)
    elif old and old.mark:
        # The mark keeps the run that it was given to, so that a later note does not hide a change.
        new = replace(old, note=verdict.note)
    else:
        new = Standing(verdict.runs[0], None, verdict.note, verdict.at, verdict.source)
    return new if new.mark or new.note else None


def _deciding_verdicts(view: LogView, runs: Sequence[Identity]) -> list[Deciding]:
    """The last mark or like, the last note, and the first reason for a like after that note, in the order of time."""
    note = max((each for run in runs for each in _last_notes(view, run)), key=order, default=None)
    mark = max((each for run in runs for each in _last_marks(view, run)), key=order, default=None)
    after = view.log.place_of[note.id] if note else 0
    reasons = (_first_like(view, view.of_kind(ChoiceVerdict, "reason", run, start=after)) for run in runs)
    reason = min(filter(None, reasons), key=order, default=None)
    return sorted({each.id: each for each in (note, mark, reason) if each}.values(), key=order)


def _last_notes(view: LogView, run: Identity) -> Iterator[Deciding]:
    """The verdict that last set the run's note, if there is one. A mark can do that too."""
    last = next(view.on("note", run, backwards=True), None)
    if isinstance(last, MarkVerdict | NoteVerdict):
        yield last


def _last_marks(view: LogView, run: Identity) -> Iterator[Deciding]:
    """The run's last mark, its last win of a pick, and the last choice of each pair that it won in the end."""
    if mark := view.last(MarkVerdict, "mark", run):
        yield mark
    if final := _first_like(view, view.of_kind(ChoiceVerdict, "final", run, backwards=True)):
        yield final
    for pair in list(view.log.won.get(run, ())):
        last = view.last(ChoiceVerdict, "pair", pair)
        if last and last.winner and last.winner.identity == run:
            yield last


def _first_like(view: LogView, choices: Iterator[ChoiceVerdict]) -> ChoiceVerdict | None:
    return next((each for each in choices if _likes_its_winner(view, each)), None)


def _likes_its_winner(view: LogView, choice: ChoiceVerdict) -> bool:
    """In a pick, only the last choice does. Any other does until the person changes their mind about that pair."""
    if choice.pick is not None:
        pick = view.pick(choice.pick)
        return pick is not None and pick.winner is not None and pick.choices[-1] is choice
    last = view.last(ChoiceVerdict, "pair", choice.about)
    return bool(last and last.winner and choice.winner and last.winner.identity == choice.winner.identity)
