"""What the tree lists: the catalog, grouped, filtered and cut into pages. No Qt."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from runbox_desktop.core.problems import Problem
from runbox_desktop.core.runs.catalog import Catalog, age
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.runs.run_filter import RunFilter, facet_word

PAGE = 100
"""Qt asks after every row of an open group, so a group shows this many until more are asked for."""
PROBLEMS = "//problems"
_MOST_SCENARIOS, _MOST_LOOKED_AT = 500, 2500


class More(NamedTuple):
    group: str
    left: int


@dataclass(frozen=True, slots=True, eq=False)
class Group:
    key: str
    title: str
    count: int
    children: tuple["Row", ...]


Row = Group | Item | Problem | More


def identity(item: Row) -> str:
    if isinstance(item, More):
        return f"{item.group}//more"
    return f"{'Item' if isinstance(item, Item) else type(item).__name__}:{item.key}"


def scenario_of(item: object) -> tuple[str, str] | None:
    if isinstance(item, Group) and item.key.count("/") == 1:
        game, _, scenario = item.key.partition("/")
        return game, scenario
    return item.group if isinstance(item, Item) else None


def facets_in(catalog: Catalog) -> dict[str, list[str]]:
    """For each thing that tells runs apart, the words for its values. Only the newest runs are looked at."""
    words: dict[str, set[str]] = defaultdict(set)
    for runs in islice(catalog.scenarios.values(), _MOST_SCENARIOS):
        for run in runs[-max(_MOST_LOOKED_AT // len(catalog.scenarios), 5) :]:
            for name, value in run.facets.items():
                words[name].add(facet_word(name, value))
    return {name: sorted(values) for name, values in words.items()}


def _paged(key: str, title: str, count: int, items: list[Row], pages: Mapping[str, int]) -> Group:
    shown = PAGE * pages.get(key, 1)
    more = [More(key, len(items) - shown)] if len(items) > shown else []
    return Group(key, title, count, (*items[:shown], *more))


def outline(catalog: Catalog, wanted: RunFilter, pages: Mapping[str, int]) -> Group:
    """Newest first at every level. Problems come first, and the filter does not hide them."""
    found = []
    for runs in catalog.scenarios.values():
        matching = list(filter(wanted, runs)) if wanted.words else runs
        if matching:
            found.append(matching)
    games: dict[str, list[Group]] = defaultdict(list)
    for matching in sorted(found, key=lambda each: age(each[-1]), reverse=True):
        game, scenario = matching[0].group
        games[game].append(_paged(f"{game}/{scenario}", scenario, len(matching), list(matching[::-1]), pages))
    top: list[Row] = [
        _paged(game, game, sum(each.count for each in scenarios), list(scenarios), pages)
        for game, scenarios in games.items()
    ]
    if problems := sorted(catalog.problems.values(), key=lambda each: each.key):
        top.insert(0, _paged(PROBLEMS, "Problems", len(problems), list(problems), pages))
    return _paged("", "", sum(map(len, found)), top, pages)
