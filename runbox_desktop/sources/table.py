"""The one list of sources, from which every front end makes its catalog."""

from runbox_desktop.core.comparison import Comparison
from runbox_desktop.core.item import Item
from runbox_desktop.presentation.descriptions import Changes, Facts
from runbox_desktop.sources.following import Follower
from runbox_desktop.sources.ledger.source import LEDGER
from runbox_desktop.sources.playtest.source import PLAYTEST
from runbox_desktop.sources.recordings.source import RECORDINGS
from runbox_desktop.sources.simulation.source import SIMULATION
from runbox_desktop.sources.source import Describer, Location

SOURCES = {"recordings": RECORDINGS, "ledger": LEDGER, "simulation": SIMULATION, "playtest": PLAYTEST}


def followers_of(project: Location) -> dict[str, Follower]:
    return {name: follower for name, source in SOURCES.items() if (follower := source.follower(project))}


def is_output(item: Item) -> bool:
    return any(source.is_output for source in SOURCES.values() if type(item) in source.kinds)


def facts_of(item: Item) -> Facts:
    return _describer(item).facts(item)


def changes_of(comparison: Comparison) -> Changes:
    return _describer(comparison.a).changes(comparison.a, comparison.b, comparison)


def _describer(item: Item) -> Describer:
    return next(source.kinds[type(item)] for source in SOURCES.values() if type(item) in source.kinds)
