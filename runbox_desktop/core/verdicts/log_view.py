"""The verdict log as it was at one moment, without what had been undone by then."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from runbox_desktop.core.tuning.pick import Pick
from runbox_desktop.core.verdicts.verdict import ChoiceVerdict, Verdict
from runbox_desktop.core.verdicts.verdict_log import VerdictLog

_Kind = TypeVar("_Kind", bound=Verdict)


class LogView(NamedTuple):
    log: VerdictLog
    size: int = 0
    undone: frozenset[str] = frozenset()
    """The ids of the verdicts that are taken back."""

    def appended(self, new: Sequence[Verdict]) -> "LogView":
        """Adds these to the log, of which this must be the newest view, and returns the view that has them."""
        self.log.extend(new)
        size = self.size + len(new)
        if not any(each.kind == "undo" for each in new):
            return self._replace(size=size)
        undone: set[str] = set()
        for at in self.log.between(("kind", "undo"), 0, size, backwards=True):
            undo = self.log.entries[at]
            # An undo that is undone itself takes nothing back.
            if undo.kind == "undo" and undo.id not in undone:
                undone.add(undo.undoes)
        return LogView(self.log, size, frozenset(undone))

    def with_ids(self, ids: Iterable[str]) -> list[Verdict]:
        """The verdicts that have these ids, whether or not they are undone."""
        places = (self.log.place_of.get(each, self.size) for each in ids)
        return [self.log.entries[at] for at in places if at < self.size]

    def on(self, *topic: Hashable, start: int = 0, backwards: bool = False) -> Iterator[Verdict]:
        """The verdicts on a topic of the log that were not undone."""
        places = self.log.between(topic, start, self.size, backwards=backwards)
        verdicts = (self.log.entries[at] for at in places)
        return (each for each in verdicts if each.id not in self.undone)

    def of_kind(self, kind: type[_Kind], *topic: Hashable, start: int = 0, backwards: bool = False) -> Iterator[_Kind]:
        return (each for each in self.on(*topic, start=start, backwards=backwards) if isinstance(each, kind))

    def last(self, kind: type[_Kind], *topic: Hashable) -> _Kind | None:
        return next(self.of_kind(kind, *topic, backwards=True), None)

    def pick(self, start_id: str | None) -> Pick | None:
        if start_id is None or start_id in self.undone:
            return None
        for start in self.with_ids([start_id]):
            if start.kind == "pick":
                return Pick.of(start, self.of_kind(ChoiceVerdict, "in pick", start_id))
        return None
