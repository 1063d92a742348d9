"""A guess at the opening pair from the times of the files, for showing while a large output is still being read."""

import heapq
import os
from contextlib import suppress

from runbox_desktop.core.catalog import Catalog
from runbox_desktop.runs.scanner import Scanner

_LARGE = 300
_MOST_READ = 24


def _folders(path: str) -> list[os.DirEntry[str]]:
    with suppress(OSError), os.scandir(path) as entries:
        return [entry for entry in entries if entry.is_dir()]
    return []


def _touched(entry: os.DirEntry[str]) -> float:
    with suppress(OSError):
        return entry.stat().st_mtime
    return 0


def glance(scanner: Scanner) -> Catalog | None:
    """The latest few runs of the scenario that was last written to. None for an output that is read in no time."""
    scenarios = [(game.name, scenario) for game in _folders(str(scanner.output)) for scenario in _folders(game.path)]
    count = 0
    if not any((count := count + len(_folders(scenario.path))) > _LARGE for _, scenario in scenarios):
        return None
    game, scenario = max(scenarios, key=lambda each: _touched(each[1]))
    latest = heapq.nlargest(_MOST_READ, _folders(scenario.path), key=lambda entry: (_touched(entry), entry.name))
    scanner.scan((game, scenario.name, run.name) for run in latest)
    return scanner.catalog
