"""What stands now, worked out from all the verdicts that were ever given."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime

from runbox_desktop.core.findings import RunWarning
from runbox_desktop.core.pick import Pick
from runbox_desktop.core.run import Run
from runbox_desktop.core.verdict import Answer, Judged, Mark, Source, Verdict

Owners = Mapping[str, str]
"""For each key that has a kept run, the hash of the run that is listed under it now."""


def listed_key(owners: Owners, key: str, digest: str | None) -> str:
    """Runs that were written under one key, one after another, are told apart once any of them is kept."""
    return key if digest is None or owners.get(key, digest) == digest else f"{key}@{digest[:8]}"


@dataclass(frozen=True, slots=True)
class Standing:
    """What stands for one run."""

    run: Judged
    mark: Mark | None
    note: str
    at: datetime
    source: Source


class Verdicts:
    """It does not change once it is made."""

    def __init__(self, log: Iterable[Verdict] = (), owners: Owners | None = None) -> None:
        # Nobody knows when an imported mark was made, so it never overrules one that was made here.
        self.log = tuple(sorted(log, key=lambda each: (each.source != "import", each.at, each.id)))
        self.ids = frozenset(each.id for each in self.log)
        self.owners = owners or {}
        undone: set[str | None] = set()
        for each in reversed(self.log):
            # An undo that is undone itself, which is a redo, takes nothing back.
            if each.id not in undone:
                undone.add(each.undoes)
        self.standing = tuple(each for each in self.log if each.kind != "undo" and each.id not in undone)
        """All that was done and not undone, oldest first."""
        self.choices = [each for each in self.standing if each.kind == "choice"]
        self.picks = {
            start.id: Pick.of(start, (each for each in self.choices if each.pick == start.id))
            for start in self.standing
            if start.kind == "pick"
        }
        self.standings: dict[str, Standing] = {}
        self.pins: dict[str, Verdict] = {}
        """By game and scenario."""
        self.tick_notes: dict[str, list[Verdict]] = {}
        liking = self._choices_that_like()
        for each in self.standing:
            if each.kind == "tick note":
                self.tick_notes.setdefault(self.key_of(each.runs[0]), []).append(each)
            elif each.kind == "pin":
                self.pins[each.runs[0].key.rpartition("/")[0]] = each
            elif each.kind == "unpin":
                self.pins.pop(each.runs[0].key.rpartition("/")[0], None)
            elif each.kind in ("mark", "note") or each.id in liking:
                self._apply(each)
        self._overwritten = {each.run.key for key, each in self.standings.items() if key != each.run.key}

    def _choices_that_like(self) -> set[str]:
        """In a pick, only the last. Otherwise each, unless the person has since changed their mind about that pair."""
        alone = [each for each in self.choices if each.pick is None]
        latest = {each.about: each.winner and each.winner.identity for each in alone}
        finals = {pick.choices[-1].id for pick in self.picks.values() if pick.winner}
        return finals | {each.id for each in alone if each.winner and each.winner.identity == latest[each.about]}

    def _apply(self, verdict: Verdict) -> None:
        run = verdict.winner or verdict.runs[0]
        old = self.standings.pop(self.key_of(run), None)
        note = old.note if old else ""
        if verdict.kind == "choice":
            new = Standing(run, "liked", note or verdict.note or "", verdict.at, verdict.source)
        elif verdict.kind == "note" and old and old.mark:
            # The mark keeps the run that it was given to, so that a later note does not hide a change.
            new = replace(old, note=verdict.note or "")
        else:
            new = Standing(
                run, verdict.mark, note if verdict.note is None else verdict.note, verdict.at, verdict.source
            )
        if new.mark or new.note:
            self.standings[self.key_of(run)] = new

    def key_of(self, run: Judged) -> str:
        """Where the catalog has this run, if it does."""
        return listed_key(self.owners, *run.identity)

    @property
    def undoable(self) -> Verdict | None:
        """The window undoes only its own doings, never what a script wrote meanwhile."""
        return next((each for each in reversed(self.standing) if each.source == "window"), None)

    @property
    def worth_keeping(self) -> list[tuple[Judged, datetime]]:
        liked = [(each.run, each.at) for each in self.standings.values() if each.mark == "liked"]
        return liked + [(each.runs[0], each.at) for each in self.pins.values()]

    def mark_of(self, key: str) -> Mark | None:
        standing = self.standings.get(key)
        return standing.mark if standing else None

    def note_of(self, key: str) -> str:
        standing = self.standings.get(key)
        return standing.note if standing else ""

    def tick_notes_of(self, run: Run) -> list[Verdict]:
        """In order of tick. A note on what was here before the run was written again says nothing of this one."""
        own = (each for each in self.tick_notes.get(run.key, ()) if each.runs[0].digest == run.digest)
        return sorted(own, key=lambda each: each.tick or 0)

    def baseline_for(self, run: Run) -> str | None:
        """The key of the baseline of this run's scenario."""
        pin = self.pins.get(f"{run.game}/{run.scenario}") if self.pins else None
        return self.key_of(pin.runs[0]) if pin else None

    def is_baseline(self, run: Run) -> bool:
        return self.baseline_for(run) == run.key

    def answer_for(self, a: Run, b: Run) -> Answer | None:
        """The latest choice between these two runs, whichever sides they had then."""
        for choice in reversed(self.choices):
            then = {self.key_of(run): run for run in choice.runs}
            if then.keys() == {a.key, b.key} and not any(then[run.key].differs_from(run) for run in (a, b)):
                return "tie" if choice.winner is None else "a" if choice.winner == then[a.key] else "b"
        return None

    def warnings_for(self, run: Run) -> tuple[RunWarning, ...]:
        if standing := self.standings.get(run.key):
            message = "This run has changed since it was judged." if standing.run.differs_from(run) else ""
        else:
            message = "This run has taken the place of one that was judged." * (run.key in self._overwritten)
        return (RunWarning("changed-since-verdict", message),) if message else ()

    def state_of(self, judged: Judged, runs: Mapping[str, Run]) -> str:
        """What has become of a run that was judged."""
        own = runs.get(judged.key)
        if own is None:
            return "gone"
        return "changed" if judged.differs_from(own) else "kept" if own.kept else "present"
