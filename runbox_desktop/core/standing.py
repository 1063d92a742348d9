"""What stands now, worked out from all the verdicts that were ever given."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property, reduce
from itertools import islice, takewhile

from runbox_desktop.core.findings import RunWarning
from runbox_desktop.core.item import Item
from runbox_desktop.core.pick import Pick
from runbox_desktop.core.verdict import Answer, Identity, Judged, Mark, Ruling, Verdict, VerdictSource
from runbox_desktop.core.verdict_log import VerdictLog, order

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
    source: VerdictSource


class Verdicts:
    """It does not change once it is made. What is asked of one run costs only that run's verdicts."""

    def __init__(self, log: Iterable[Verdict] = (), owners: Owners | None = None) -> None:
        self.owners = owners or {}
        self._log, self._size = VerdictLog(), 0
        self._undone: frozenset[str] = frozenset()
        self._open_picks: frozenset[str] = frozenset()
        self._standings: dict[str, Standing | None] = {}
        self._take(sorted(log, key=order))

    def extended(self, verdicts: Iterable[Verdict]) -> "Verdicts":
        """With these as well. For one thread, as the two share a log."""
        new, entries = sorted(verdicts, key=order), self._log.entries
        if not new:
            return self
        if len(entries) != self._size or (entries and order(new[0]) < order(entries[-1])):
            return Verdicts([*self.log, *new], self.owners)
        result = self._copy(self.owners)
        result._take(new)
        return result

    def among(self, owners: Owners) -> "Verdicts":
        return self if owners == self.owners else self._copy(owners)

    def since(self, earlier: "Verdicts") -> list[Verdict] | None:
        """All that was done, undone or redone after that state. None if this one did not grow from it."""
        if self._log is not earlier._log or self._size < earlier._size:
            return None if self._size or earlier._size else []
        return self._log.entries[earlier._size : self._size] + self._with_ids(self._undone ^ earlier._undone)

    def _copy(self, owners: Owners) -> "Verdicts":
        result = Verdicts((), owners)
        result._log, result._size = self._log, self._size
        result._undone, result._open_picks = self._undone, self._open_picks
        return result

    def _take(self, new: Sequence[Verdict]) -> None:
        self._log.extend(new)
        self._size, touched = self._size + len(new), list(new)
        if any(each.kind == "undo" for each in new):
            undone: set[str] = set()
            for at in self._log.between(("kind", "undo"), 0, self._size, backwards=True):
                # An undo that is undone itself, which is a redo, takes nothing back.
                if (undo := self._log.entries[at]).id not in undone:
                    undone.add(undo.undoes or "")
            touched += self._with_ids(undone ^ self._undone)
            self._undone = frozenset(undone)
        picks = {each.pick or each.id for each in touched if each.pick or each.kind == "pick"}
        still_open = {start for start in picks if (pick := self.pick(start)) and not pick.finished}
        self._open_picks = (self._open_picks - picks) | still_open

    def _with_ids(self, ids: Iterable[str]) -> list[Verdict]:
        places = (self._log.place_of.get(each, self._size) for each in ids)
        return [self._log.entries[at] for at in places if at < self._size]

    def _on(self, *topic: Hashable, start: int = 0, backwards: bool = False) -> Iterator[Verdict]:
        """Those on a topic of the log that were not undone."""
        places = self._log.between(topic, start, self._size, backwards=backwards)
        return (each for each in map(self._log.entries.__getitem__, places) if each.id not in self._undone)

    def _last(self, *topic: Hashable) -> Verdict | None:
        return next(self._on(*topic, backwards=True), None)

    @property
    def log(self) -> list[Verdict]:
        """All that was ever done, undos included, in the order that it applies."""
        return self._log.entries[: self._size]

    @property
    def latest_time(self) -> datetime | None:
        return self._log.entries[self._size - 1].at if self._size else None

    @property
    def standing(self) -> list[Verdict]:
        """All that was done and not undone, oldest first."""
        return list(self.newest())[::-1]

    def newest(self, source: VerdictSource | None = None) -> Iterator[Verdict]:
        """`standing` from the other end, one at a time."""
        every = map(self._log.entries.__getitem__, reversed(range(self._size)))
        given = self._on("source", source, backwards=True) if source else every
        return (each for each in given if each.kind != "undo" and each.id not in self._undone)

    def after(self, verdict_id: str) -> Iterator[Verdict]:
        """What stands of all that came after this one, newest first."""
        place = self._log.place_of
        return takewhile(lambda each: place[each.id] > place.get(verdict_id, self._size), self.newest())

    @property
    def choices(self) -> list[Verdict]:
        return list(self._on("kind", "choice"))

    @property
    def ballots(self) -> list[Verdict]:
        """Colleagues' choices, which like nothing and beat nothing."""
        return list(self._on("kind", "ballot"))

    def in_answer_to(self, question: str) -> list[Verdict]:
        return list(self._on("asked", question))

    def ruling_on(self, finding: str) -> tuple[Ruling | None, str]:
        """With the comment. A comment alone leaves the ruling as it was."""
        ruling, comment = None, ""
        for each in self._on("finding", finding):
            ruling = each.ruling if each.ruling or each.note is None else ruling
            comment = comment if each.note is None else each.note
        return ruling, comment

    @property
    def judged_keys(self) -> set[str]:
        """The keys under which a run may have a mark, a note or a pin."""
        return {*list(self._log.digests), *(each.runs[0].key for each in self._on("kind", "pin"))}

    @cached_property
    def standings(self) -> dict[str, Standing]:
        """Of every run that has a mark or a note."""
        keys = (key for origin in list(self._log.digests) for key in self._listed_keys(origin))
        return {key: standing for key in keys if (standing := self.standing_of(key))}

    def tuned(self, group: tuple[str, str]) -> list[Verdict]:
        """The starts and the choices of a scenario's tunings, oldest first."""
        return list(self._on("tuned", "/".join(group)))

    @property
    def open_tuning(self) -> Verdict | None:
        """The start of the latest, unless it has ended."""
        start = self._last("kind", "tuning")
        if not (start and start.tuned and start.tuned.over):
            return None
        later = self._on("tuned", start.runs[0].key.rpartition("/")[0], start=self._log.place_of[start.id])
        return None if any(each.tuned and each.tuned.final for each in later) else start

    def meetings(self, run: Judged) -> Iterator[Verdict]:
        """A run's last choice with each of the runs that it met, newest first."""
        seen = set()
        for choice in self._on("in", run.identity, backwards=True):
            if choice.about not in seen:
                seen.add(choice.about)
                yield choice

    def pick(self, start: str | None) -> Pick | None:
        found = [each for each in self._with_ids([start or ""]) if each.kind == "pick" and start not in self._undone]
        return Pick.of(found[0], self._on("in pick", start)) if found else None

    @property
    def open_pick(self) -> Pick | None:
        """The latest that is not finished."""
        return self.pick(max(self._open_picks, key=self._log.place_of.__getitem__, default=None))

    def standing_of(self, key: str) -> Standing | None:
        if key not in self._log.digests and "@" not in key:
            return None
        if key not in self._standings:
            self._standings[key] = reduce(_apply, self._deciding(key), None)
        return self._standings[key]

    def _listed_keys(self, origin: str) -> set[str]:
        return {listed_key(self.owners, origin, digest) for digest in list(self._log.digests.get(origin, ()))}

    def _deciding(self, key: str) -> list[Verdict]:
        """Of a run's verdicts, the few that decide what stands: its last mark or like, its last note, and the first
        reason for a like after that."""
        runs = [
            (origin, digest)
            for origin in {key, key.rpartition("@")[0]}
            for digest in list(self._log.digests.get(origin, ()))
            if listed_key(self.owners, origin, digest) == key
        ]
        if not runs:
            return []
        note = max(filter(None, (self._last("note", run) for run in runs)), key=order, default=None)
        mark = max((each for run in runs for each in self._marking(run)), key=order, default=None)
        after = self._log.place_of[note.id] if note else 0
        reasons = (next(filter(self._likes, self._on("reason", run, start=after)), None) for run in runs)
        reason = min(filter(None, reasons), key=order, default=None)
        return sorted({each.id: each for each in (note, mark, reason) if each}.values(), key=order)

    def _marking(self, run: Identity) -> Iterator[Verdict]:
        """Its last mark, its last win of a pick, and the last choice of each pair that it won in the end."""
        yield from islice(self._on("mark", run, backwards=True), 1)
        yield from islice(filter(self._likes, self._on("final", run, backwards=True)), 1)
        for pair in list(self._log.won.get(run, ())):
            if (last := self._last("pair", pair)) and last.winner and last.winner.identity == run:
                yield last

    def _likes(self, choice: Verdict) -> bool:
        """In a pick, only the last. Otherwise each, unless the person has since changed their mind about that pair."""
        if choice.pick is not None:
            pick = self.pick(choice.pick)
            return pick is not None and pick.winner is not None and pick.choices[-1] is choice
        last = self._last("pair", choice.about)
        return bool(last and last.winner and choice.winner and last.winner.identity == choice.winner.identity)

    def key_of(self, run: Judged) -> str:
        """Where the catalog has this run, if it does."""
        return listed_key(self.owners, *run.identity)

    def wanting(self, run: Judged) -> list[tuple[Judged, datetime]]:
        """The like and the pin for which this run is worth keeping: the run as it was then, and when that was."""
        standing, pin = self.standing_of(self.key_of(run)), self._pin(run.key.rpartition("/")[0])
        found = [(standing.run, standing.at)] if standing and standing.mark == "liked" else []
        found += [(pin.runs[0], pin.at)] if pin else []
        return [(then, at) for then, at in found if then.key == run.key and then.digest in (None, run.digest)]

    def mark_of(self, key: str) -> Mark | None:
        standing = self.standing_of(key)
        return standing.mark if standing else None

    def note_of(self, key: str) -> str:
        standing = self.standing_of(key)
        return standing.note if standing else ""

    def tick_notes_of(self, run: Item) -> list[Verdict]:
        """In order of tick. A note on what was here before the run was written again says nothing of this one."""
        return sorted(self._on("tick note", (run.origin, run.digest)), key=lambda each: each.tick or 0)

    def _pin(self, scenario: str) -> Verdict | None:
        last = self._last("pin", scenario) if self._size else None
        return last if last and last.kind == "pin" else None

    def baseline_for(self, run: Item) -> str | None:
        """The key of the baseline of this run's scenario."""
        pin = self._pin("/".join(run.group))
        return self.key_of(pin.runs[0]) if pin else None

    def is_baseline(self, run: Item) -> bool:
        return self.baseline_for(run) == run.key

    def answer_for(self, a: Item, b: Item) -> Answer | None:
        """The latest choice between these two runs, whichever sides they had then."""
        for choice in self._on("met", frozenset((a.origin, b.origin)), backwards=True):
            then = {self.key_of(run): run for run in choice.runs}
            if then.keys() == {a.key, b.key} and not any(then[run.key].differs_from(run) for run in (a, b)):
                return "tie" if choice.winner is None else "a" if choice.winner == then[a.key] else "b"
        return None

    def warnings_for(self, run: Item) -> tuple[RunWarning, ...]:
        if standing := self.standing_of(run.key):
            message = "This run has changed since it was judged." if standing.run.differs_from(run) else ""
        else:
            overwritten = any(map(self.standing_of, self._listed_keys(run.key)))
            message = "This run has taken the place of one that was judged." * overwritten
        return (RunWarning("changed-since-verdict", message),) if message else ()

    def state_of(self, judged: Judged, runs: Mapping[str, Item]) -> str:
        """What has become of a run that was judged."""
        own = runs.get(judged.key)
        if own is None:
            return "gone"
        return "changed" if judged.differs_from(own) else "kept" if own.kept else "present"


def _apply(old: Standing | None, verdict: Verdict) -> Standing | None:
    run, note = verdict.winner or verdict.runs[0], old.note if old else ""
    if verdict.kind == "choice":
        new = Standing(run, "liked", note or verdict.note or "", verdict.at, verdict.source)
    elif verdict.kind == "note" and old and old.mark:
        # The mark keeps the run that it was given to, so that a later note does not hide a change.
        new = replace(old, note=verdict.note or "")
    else:
        new = Standing(run, verdict.mark, note if verdict.note is None else verdict.note, verdict.at, verdict.source)
    return new if new.mark or new.note else None
