"""The one list of sources, from which every front end makes its catalog."""

import os
from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple

from runbox_desktop.core.comparing.comparison import Comparison
from runbox_desktop.core.runs.catalog import Catalog
from runbox_desktop.core.runs.item import Item
from runbox_desktop.presentation.descriptions import Changes, Facts
from runbox_desktop.sources.following import Follower
from runbox_desktop.sources.simulation.places import simulations_folder
from runbox_desktop.sources.source import Describer, Location, Source


class SourceRow(NamedTuple):
    """Where a source is defined. It is loaded on first use, as most projects have only one kind of item."""

    module: str
    name: str
    may_have_items: Callable[[Location], bool]
    """A quick look at the project, which does not need the source."""

    def load(self) -> Source:
        source: Source = getattr(import_module(f"runbox_desktop.sources.{self.module}"), self.name)
        return source


def _has_batches(project: Location) -> bool:
    return os.path.isdir(simulations_folder(project.folder))


def _has_playtests(project: Location) -> bool:
    return os.path.isdir(project.folder / ".runbox" / "playtests")


SOURCES = {
    "recordings": SourceRow("runs.source", "RECORDINGS", lambda project: not project.is_ledger),
    "ledger": SourceRow("ledger.source", "LEDGER", lambda project: project.is_ledger),
    "simulation": SourceRow("simulation.source", "SIMULATION", _has_batches),
    "playtest": SourceRow("playtest.source", "PLAYTEST", _has_playtests),
}


def followers_of(project: Location) -> dict[str, Follower]:
    """A follower for each source that the project could ever have items of, by the source's name."""
    return {name: follower for name, row in SOURCES.items() if (follower := row.load().follower(project))}


def read_sources(project: Location) -> dict[str, Catalog]:
    """What each source has now, by the source's name."""
    found = {}
    for name, row in SOURCES.items():
        follower = row.load().follower(project) if row.may_have_items(project) else None
        if follower:
            found[name] = follower.read()
    return found


def is_output(item: Item) -> bool:
    source = _source_of(item)
    return source is not None and source.is_output


def facts_of(item: Item) -> Facts:
    return _describer(item).facts(item)


def changes_of(comparison: Comparison) -> Changes:
    return _describer(comparison.a).changes(comparison.a, comparison.b, comparison)


def _describer(item: Item) -> Describer:
    source = _source_of(item)
    assert source, f"No source has items of the kind {item.kind}."
    return source.kinds[type(item)]


def _source_of(item: Item) -> Source | None:
    sources = (row.load() for row in SOURCES.values())
    return next((source for source in sources if type(item) in source.kinds), None)
