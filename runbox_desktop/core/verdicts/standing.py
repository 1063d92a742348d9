"""What stands now, worked out from all the verdicts that were ever given."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from functools import cached_property
from itertools import takewhile

from runbox_desktop.core.problems import RunWarning
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.tuning.pick import Pick
from runbox_desktop.core.verdicts.deciding import Standing, decide
from runbox_desktop.core.verdicts.log_view import LogView
from runbox_desktop.core.verdicts.verdict import (
    Answer,
    BallotVerdict,
    ChoiceVerdict,
    FindingVerdict,
    Judged,
    Mark,
    MarkVerdict,
    PinVerdict,
    Ruling,
    TickNoteVerdict,
    TuningVerdict,
    Verdict,
    VerdictSource,
    pick_of,
)
from runbox_desktop.core.verdicts.verdict_log import VerdictLog, order

__all__ = ["Owners", "Standing", "Verdicts", "listed_key"]

Owners = Mapping[str, str]
"""For each key that has a kept run, the hash of the run that is listed under it now."""


def listed_key(owners: Owners, key: str, digest: str | None) -> str:
    """Runs that were written under one key, one after another, are told apart once any of them is kept."""
    return key if digest is None or owners.get(key, digest) == digest else f"{key}@{digest[:8]}"


class Verdicts:
    """It does not change once it is made. What is asked of one run costs only that run's verdicts."""

    def __init__(self, log: Iterable[Verdict] = (), owners: Owners | None = None) -> None:
        self.owners = owners or {}
        self._view = LogView(VerdictLog())
        self._open_picks: frozenset[str] = frozenset()
        self._standings: dict[str, Standing | None] = {}
        self._append(sorted(log, key=order))

    def extended(self, verdicts: Iterable[Verdict]) -> "Verdicts":
        """The state with these verdicts as well. Only one thread may call it, as the two states share a log."""
        new = sorted(verdicts, key=order)
        if not new:
            return self
        entries = self._view.log.entries
        if len(entries) != self._view.size or (entries and order(new[0]) < order(entries[-1])):
            return Verdicts([*self.log, *new], self.owners)
        result = self._copy(self.owners)
        result._append(new)
        return result

    def among(self, owners: Owners) -> "Verdicts":
        """The same verdicts, for a catalog that lists these runs."""
        return self if owners == self.owners else self._copy(owners)

    def since(self, earlier: "Verdicts") -> list[Verdict] | None:
        """All that was done, undone or redone after that state. None if this one did not grow from it."""
        now, then = self._view, earlier._view
        if now.log is not then.log or now.size < then.size:
            return None if now.size or then.size else []
        return now.log.entries[then.size : now.size] + now.with_ids(now.undone ^ then.undone)

    def _copy(self, owners: Owners) -> "Verdicts":
        result = Verdicts((), owners)
        result._view = self._view
        result._open_picks = self._open_picks
        return result

    def _append(self, new: Sequence[Verdict]) -> None:
        undone_before = self._view.undone
        self._view = self._view.appended(new)
        touched = list(new)
        if self._view.undone is not undone_before:
            touched += self._view.with_ids(self._view.undone ^ undone_before)
        picks = {each.id for each in touched if each.kind == "pick"} | set(filter(None, map(pick_of, touched)))
        still_open = {start for start in picks if (pick := self.pick(start)) and not pick.finished}
        self._open_picks = (self._open_picks - picks) | still_open

    @property
    def log(self) -> list[Verdict]:
        """All that was ever done, undos included, in the order that it applies."""
        return self._view.log.entries[: self._view.size]

    @property
    def latest_time(self) -> datetime | None:
        return self._view.log.entries[self._view.size - 1].at if self._view.size else None

    @property
    def standing(self) -> list[Verdict]:
        """All that was done and not undone, oldest first."""
        return list(self.newest())[::-1]

    def newest(self, source: VerdictSource | None = None) -> Iterator[Verdict]:
        """All that was done and not undone, newest first."""
        view = self._view
        every = (view.log.entries[at] for at in reversed(range(view.size)))
        given = view.on("source", source, backwards=True) if source else every
        return (each for each in given if each.kind != "undo" and each.id not in view.undone)

    def after(self, verdict_id: str) -> Iterator[Verdict]:
        """What stands of all that came after this one, newest first."""
        place = self._view.log.place_of
        return takewhile(lambda each: place[each.id] > place.get(verdict_id, self._view.size), self.newest())

    @property
    def choices(self) -> list[ChoiceVerdict]:
        return list(self._view.of_kind(ChoiceVerdict, "kind", "choice"))

    @property
    def ballots(self) -> list[BallotVerdict]:
        return list(self._view.of_kind(BallotVerdict, "kind", "ballot"))

    def in_answer_to(self, question: str) -> list[Verdict]:
        return list(self._view.on("asked", question))

    def ruling_on(self, finding: str) -> tuple[Ruling | None, str]:
        """A finding's ruling and its comment. A comment alone leaves the ruling as it was."""
        ruling, comment = None, ""
        for each in self._view.of_kind(FindingVerdict, "finding", finding):
            if each.ruling or each.note is None:
                ruling = each.ruling
            if each.note is not None:
                comment = each.note
        return ruling, comment

    @property
    def judged_keys(self) -> set[str]:
        """The keys under which a run may have a mark, a note or a pin."""
        return {*list(self._view.log.digests), *(each.runs[0].key for each in self._view.on("kind", "pin"))}

    @cached_property
    def standings(self) -> dict[str, Standing]:
        """What stands for every run that has a mark or a note."""
        keys = (key for origin in list(self._view.log.digests) for key in self._listed_keys(origin))
        return {key: standing for key in keys if (standing := self.standing_of(key))}

    def tuned(self, group: tuple[str, str]) -> list[TuningVerdict | ChoiceVerdict]:
        """The starts and the choices of a scenario's tunings, oldest first."""
        return self._tuned("/".join(group))

    def _tuned(self, scenario: str, start: int = 0) -> list[TuningVerdict | ChoiceVerdict]:
        found = self._view.on("tuned", scenario, start=start)
        return [each for each in found if isinstance(each, TuningVerdict | ChoiceVerdict)]

    @property
    def open_tuning(self) -> TuningVerdict | None:
        """The start of the latest tuning, unless that has ended."""
        start = self._view.last(TuningVerdict, "kind", "tuning")
        if start is None or not start.tuned.over:
            return None
        later = self._tuned(start.scenario, self._view.log.place_of[start.id])
        return None if any(each.tuned and each.tuned.final for each in later) else start

    def meetings(self, run: Judged) -> Iterator[ChoiceVerdict]:
        """A run's last choice with each of the runs that it met, newest first."""
        seen = set()
        for choice in self._view.of_kind(ChoiceVerdict, "in", run.identity, backwards=True):
            if choice.about not in seen:
                seen.add(choice.about)
                yield choice

    def pick(self, start: str | None) -> Pick | None:
        return self._view.pick(start)

    @property
    def open_pick(self) -> Pick | None:
        """The latest pick that is not finished."""
        return self.pick(max(self._open_picks, key=self._view.log.place_of.__getitem__, default=None))

    def standing_of(self, key: str) -> Standing | None:
        digests = self._view.log.digests
        if key not in digests and "@" not in key:
            return None
        if key not in self._standings:
            runs = [
                (origin, digest)
                for origin in {key, key.rpartition("@")[0]}
                for digest in list(digests.get(origin, ()))
                if listed_key(self.owners, origin, digest) == key
            ]
            self._standings[key] = decide(self._view, runs) if runs else None
        return self._standings[key]

    def _listed_keys(self, origin: str) -> set[str]:
        return {listed_key(self.owners, origin, digest) for digest in list(self._view.log.digests.get(origin, ()))}

    def key_of(self, run: Judged) -> str:
        """Where the catalog has this run, if it does."""
        return listed_key(self.owners, *run.identity)

    def wanting(self, run: Judged) -> list[tuple[Judged, datetime]]:
        """The like and the pin for which this run is worth keeping: the run as it was then, and when that was."""
        found = []
        standing = self.standing_of(self.key_of(run))
        if standing and standing.mark == "liked":
            found.append((standing.run, standing.at))
        if pin := self._pin(run.scenario):
            found.append((pin.runs[0], pin.at))
        return [(then, at) for then, at in found if then.key == run.key and then.digest in (None, run.digest)]

    def mark_of(self, key: str) -> Mark | None:
        standing = self.standing_of(key)
        return standing.mark if standing else None

    def last_mark(self, run: Judged) -> MarkVerdict | None:
        """The last mark that the run was given by itself, and not by winning a choice."""
        return self._view.last(MarkVerdict, "mark", run.identity)

    def note_of(self, key: str) -> str:
        standing = self.standing_of(key)
        return standing.note if standing else ""

    def tick_notes_of(self, run: Item) -> list[TickNoteVerdict]:
        """In order of tick. A note on what was here before the run was written again says nothing of this one."""
        notes = self._view.of_kind(TickNoteVerdict, "tick note", (run.origin, run.digest))
        return sorted(notes, key=lambda each: each.tick)

    def _pin(self, scenario: str) -> PinVerdict | None:
        last = self._view.last(PinVerdict, "pin", scenario) if self._view.size else None
        return last if last and last.kind == "pin" else None

    def baseline_for(self, run: Item) -> str | None:
        """The key of the baseline of this run's scenario."""
        pin = self._pin("/".join(run.group))
        return self.key_of(pin.runs[0]) if pin else None

    def is_baseline(self, run: Item) -> bool:
        return self.baseline_for(run) == run.key

    def answer_for(self, a: Item, b: Item) -> Answer | None:
        """The latest choice between these two runs, whichever sides they had then."""
        for choice in self._view.of_kind(ChoiceVerdict, "met", frozenset((a.origin, b.origin)), backwards=True):
            then = {self.key_of(run): run for run in choice.runs}
            if then.keys() == {a.key, b.key} and not any(then[run.key].differs_from(run) for run in (a, b)):
                if choice.winner is None:
                    return "tie"
                return "a" if choice.winner == then[a.key] else "b"
        return None

    def warnings_for(self, run: Item) -> tuple[RunWarning, ...]:
        standing = self.standing_of(run.key)
        if standing and standing.run.differs_from(run):
            return (RunWarning("changed-since-verdict", "This run has changed since it was judged."),)
        if standing is None and any(map(self.standing_of, self._listed_keys(run.key))):
            return (RunWarning("changed-since-verdict", "This run has taken the place of one that was judged."),)
        return ()

    def state_of(self, judged: Judged, runs: Mapping[str, Item]) -> str:
        """What has become of a run that was judged."""
        own = runs.get(judged.key)
        if own is None:
            return "gone"
        if judged.differs_from(own):
            return "changed"
        return "kept" if own.kept else "present"
