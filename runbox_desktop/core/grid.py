"""A game's tunings by its scenarios."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from runbox_desktop.core.best import current_best
from runbox_desktop.core.catalog import Catalog, age
from runbox_desktop.core.item import Item
from runbox_desktop.core.run import Run
from runbox_desktop.core.scalars import number
from runbox_desktop.core.standing import Verdicts
from runbox_desktop.core.verdict import Judged, Verdict


class Outcome(NamedTuple):
    """How a run fared. `other` is the scenario's best if the two have met."""

    result: str
    """won, lost or tied."""
    other: Judged


class GridRow(NamedTuple):
    newest: Run
    runs: Mapping[str, Run]
    """By scenario."""


def tuning_key(run: Item) -> str:
    """Equal for runs that were tuned alike, whether a number was written as 900 or as 900.0."""
    values = {name: each if (value := number(each)) is None else f"{value:.6g}" for name, each in run.tuning.items()}
    return json.dumps(values, sort_keys=True)


class Grid:
    def __init__(self, game: str, catalog: Catalog, verdicts: Verdicts) -> None:
        self._verdicts = verdicts
        groups = {scenario: runs for (name, scenario), runs in sorted(catalog.scenarios.items()) if name == game}
        self.scenarios = list(groups)
        self.best = {scenario: current_best(verdicts, runs) for scenario, runs in groups.items()}
        alike: dict[str, list[Run]] = {}
        for run in sorted((run for runs in groups.values() for run in runs), key=age, reverse=True):
            if isinstance(run, Run) and run.tuning:
                alike.setdefault(tuning_key(run), []).append(run)
        self._rows = {key: GridRow(runs[0], self._cells(runs)) for key, runs in alike.items()}

    @property
    def rows(self) -> list[GridRow]:
        """Newest first."""
        return list(self._rows.values())

    def twin(self, run: Item, scenario: str) -> Run | None:
        """The run of that scenario with the same tuning."""
        row = self._rows.get(tuning_key(run))
        return row.runs.get(scenario) if row else None

    def outcome(self, run: Run) -> Outcome | None:
        best, own = self.best[run.group[1]], Judged.of(run)
        met = list(self._verdicts.meetings(own))
        with_best = [each for each in met if best and best is not run and Judged.of(best).identity in each.about]
        return next((_outcome(own, choice) for choice in with_best + met), None)

    def _cells(self, runs: Sequence[Run]) -> dict[str, Run]:
        """In each scenario the best, or else the newest."""
        return {
            run.group[1]: run for run in (*reversed(runs), *(each for each in runs if each is self.best[each.group[1]]))
        }


def _outcome(run: Judged, choice: Verdict) -> Outcome:
    other = next((each for each in choice.runs if each.identity != run.identity), run)
    return Outcome("tied" if choice.winner is None else "lost" if choice.winner is other else "won", other)
