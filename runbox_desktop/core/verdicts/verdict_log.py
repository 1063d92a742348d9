"""Verdicts in the order that they apply, indexed by what they are about.

It only ever grows at its end. So whoever remembers its length sees one fixed state, from any thread, and a new state
costs no more than its new verdicts.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from datetime import datetime

from runbox_desktop.core.verdicts.verdict import (
    ChoiceVerdict,
    FindingVerdict,
    Identity,
    MarkVerdict,
    NoteVerdict,
    PickVerdict,
    PinVerdict,
    ReplyVerdict,
    TickNoteVerdict,
    TuningVerdict,
    Verdict,
)

Pair = frozenset[Identity]


def order(verdict: Verdict) -> tuple[bool, datetime, str]:
    # Nobody knows when an imported mark was made, so it never overrules one that was made here.
    return verdict.source != "import", verdict.at, verdict.id


class VerdictLog:
    def __init__(self) -> None:
        self.entries: list[Verdict] = []
        self.place_of: dict[str, int] = {}
        self.digests: dict[str, dict[str | None, None]] = defaultdict(dict)
        """For each key, the runs under it that have a mark or a note."""
        self.won: dict[Identity, dict[Pair, None]] = defaultdict(dict)
        """For each run, the pairs in which it has won a choice outside any pick."""
        self._places: dict[Hashable, list[int]] = defaultdict(list)

    def extend(self, verdicts: Iterable[Verdict]) -> None:
        """The verdicts must be in order, and none may belong before the last entry."""
        for verdict in verdicts:
            self.place_of[verdict.id] = at = len(self.entries)
            self.entries.append(verdict)
            for topic in self._topics(verdict):
                self._places[topic].append(at)

    def between(self, topic: Hashable, start: int, stop: int, *, backwards: bool = False) -> Iterator[int]:
        """The places of the entries on this topic."""
        places = self._places.get(topic, [])
        within = range(bisect_left(places, start), bisect_left(places, stop))
        return map(places.__getitem__, reversed(within) if backwards else within)

    def _topics(self, verdict: Verdict) -> Iterator[Hashable]:
        """The topics under which a verdict is found. It also brings `digests` and `won` up to date."""
        yield "kind", verdict.kind
        yield "source", verdict.source
        match verdict:
            case ChoiceVerdict():
                yield from self._topics_of_choice(verdict)
            case MarkVerdict() | NoteVerdict():
                run = verdict.runs[0]
                self.digests[run.key][run.digest] = None
                if verdict.kind == "mark":
                    yield "mark", run.identity
                if verdict.note is not None:
                    yield "note", run.identity
            case PickVerdict() | ReplyVerdict() if verdict.asked:
                yield "asked", verdict.asked
            case TuningVerdict():
                yield "tuned", verdict.scenario
            case FindingVerdict():
                yield "finding", verdict.finding.key
            case PinVerdict():
                yield "pin", verdict.scenario
            case TickNoteVerdict():
                yield "tick note", verdict.runs[0].identity

    def _topics_of_choice(self, choice: ChoiceVerdict) -> Iterator[Hashable]:
        if choice.asked:
            yield "asked", choice.asked
        if choice.tuned:
            yield "tuned", choice.scenario
        if choice.only_informs:
            return
        yield "met", frozenset(choice.keys)
        yield ("pair", choice.about) if choice.pick is None else ("in pick", choice.pick)
        yield from (("in", run.identity) for run in choice.runs)
        if winner := choice.winner:
            self.digests[winner.key][winner.digest] = None
            if choice.note:
                yield "reason", winner.identity
            if choice.pick is None:
                self.won[winner.identity][choice.about] = None
            elif self._may_be_final(choice.pick):
                yield "final", winner.identity

    def _may_be_final(self, pick: str) -> bool:
        """The pick has had enough choices for this one to be its last, or its start is not known yet."""
        start = self.place_of.get(pick)
        return start is None or len(self._places["in pick", pick]) >= len(self.entries[start].runs) - 1
