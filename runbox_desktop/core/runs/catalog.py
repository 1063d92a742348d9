"""All that a project's output holds at one moment. A change makes a new catalog that shares the rest."""

import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from itertools import pairwise

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.problems import Problem
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.text import full_time

_MOST_CANDIDATES = 12


def age(run: Item) -> tuple[datetime, str]:
    """Sorts oldest first. The key only breaks ties, so that every reader agrees."""
    return run.run_at, run.key


@dataclass(frozen=True, slots=True)
class Catalog:
    runs: Mapping[str, Item] = field(default_factory=dict)
    problems: Mapping[str, Problem] = field(default_factory=dict)
    scenarios: Mapping[tuple[str, str], tuple[Item, ...]] = field(default_factory=dict)
    """The runs of each game and scenario, oldest first."""

    def changed(self, changes: Mapping[str, Item | Problem | None]) -> "Catalog":
        """The catalog with these keys replaced, or removed where the value is None."""
        runs, problems, scenarios = dict(self.runs), dict(self.problems), dict(self.scenarios)
        added: dict[tuple[str, str], list[Item]] = defaultdict(list)
        for key, item in changes.items():
            problems.pop(key, None)
            if old := runs.pop(key, None):
                added.setdefault(old.group, [])
            if isinstance(item, Item):
                runs[key] = item
                added[item.group].append(item)
            elif item:
                problems[key] = item
        for group, new in added.items():
            kept = [run for run in scenarios.pop(group, ()) if run.key not in changes]
            if kept or new:
                scenarios[group] = tuple(sorted(kept + new, key=age))
        return Catalog(runs, problems, scenarios)

    def joined(self, other: "Catalog") -> "Catalog":
        if not (self.runs or self.problems):
            return other
        return self.changed({**other.runs, **other.problems}) if other.runs or other.problems else self

    def newest_first(self) -> list[Item]:
        return sorted(self.runs.values(), key=age, reverse=True)

    def earlier(self, run: Item) -> Iterator[Item]:
        """The runs of the same scenario before this one, the nearest first."""
        return _before(run, self.scenarios.get(run.group, ()))

    def previous(self, run: Item) -> Item | None:
        return next(self.earlier(run), None)

    def predecessors(self) -> dict[str, Item]:
        """`previous` of every run at once."""
        return {later.key: run for runs in self.scenarios.values() for run, later in pairwise(runs)}

    def passed_before(self, run: Item) -> Item | None:
        """The nearest earlier run that passed, in any scenario that it can be compared with."""
        rivals = (runs for runs in self.scenarios.values() if runs[0].comparison_group == run.comparison_group)
        nearest = (next(filter(_worth_opening, _before(run, runs)), None) for runs in rivals)
        return max(filter(None, nearest), key=age, default=None)

    def newest_passed(self) -> Item | None:
        passed = (next(filter(_worth_opening, reversed(runs)), None) for runs in self.scenarios.values())
        return max(filter(None, passed), key=lambda run: (isinstance(run, Run), age(run)), default=None)

    def get(self, key: str | None) -> Item | None:
        """The item with this key, even if it is a part of another."""
        if not key:
            return None
        if item := self.runs.get(key):
            return item
        for parent in self.runs.values():
            if child := parent.child(key):
                return child
        return None

    def find(self, name: str) -> Item:
        """The run with this key, or the only one with this label or run id."""
        found = self.named(name)
        if isinstance(found, Problem):
            raise Refusal(f"{found.path}: {found.message}")
        return found

    def named(self, name: str) -> Item | Problem:
        """`find`, or the problem that keeps that run from being read."""
        key = name.replace("\\", "/").strip("/")
        if run := self.runs.get(name) or self.get(key):
            return run
        # macOS may spell an accent in a folder's name with other code points than the keyboard does.
        wanted = _composed(name)
        matches = [run for run in self.runs.values() if wanted in map(_composed, (run.label, run.name, run.key))]
        # A recorded run comes before a batch or an entry of the same name.
        matches = [run for run in matches if isinstance(run, Run)] or matches
        if len(matches) == 1:
            return matches[0]
        if matches:
            raise Refusal(f"“{name}” names {len(matches)} runs. Give one of these keys:\n{_listed(matches)}")
        for problem in self.problems.values():
            if key in (problem.key, problem.key.rpartition("/")[2]):
                return problem
        raise Refusal(f"No run has the key, label or id “{name}”. `runbox list --all` shows them all.")


def _before(run: Item, runs: tuple[Item, ...]) -> Iterator[Item]:
    return (runs[index] for index in range(bisect_left(runs, age(run), key=age) - 1, -1, -1))


def _worth_opening(run: Item) -> bool:
    return run.worth_opening


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _listed(runs: Iterable[Item]) -> str:
    lines = [f"  {run.key}  ({run.label}, {full_time(run.run_at)})" for run in sorted(runs, key=age, reverse=True)]
    shown = lines[:_MOST_CANDIDATES]
    if len(lines) > len(shown):
        shown.append(f"  and {len(lines) - len(shown)} more")
    return "\n".join(shown)
