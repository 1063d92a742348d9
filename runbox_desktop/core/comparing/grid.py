"""A game's tunings by its scenarios."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from runbox_desktop.core.runs.catalog import Catalog, age
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.scalars import number
from runbox_desktop.core.verdicts.best import current_best
from runbox_desktop.core.verdicts.standing import Verdicts
from runbox_desktop.core.verdicts.verdict import ChoiceVerdict, Judged


class GridOutcome(NamedTuple):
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
    values = {}
    for name, written in run.tuning.items():
        value = number(written)
        values[name] = written if value is None else f"{value:.6g}"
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

    def outcome(self, run: Run) -> GridOutcome | None:
        """Against the scenario's best, if the two have met, or else against any other run."""
        best = self.best[run.group[1]]
        judged = Judged.of(run)
        choices = list(self._verdicts.meetings(judged))
        if best and best is not run:
            choices = [each for each in choices if Judged.of(best).identity in each.about] or choices
        return _outcome(judged, choices[0]) if choices else None

    def _cells(self, runs: Sequence[Run]) -> dict[str, Run]:
        """For each scenario its best run, if that is among these, or else the newest. `runs` come newest first."""
        cells = {run.group[1]: run for run in reversed(runs)}
        for run in runs:
            if run is self.best[run.group[1]]:
                cells[run.group[1]] = run
        return cells


def _outcome(run: Judged, choice: ChoiceVerdict) -> GridOutcome:
    other = next((each for each in choice.runs if each.identity != run.identity), run)
    if choice.winner is None:
        return GridOutcome("tied", other)
    return GridOutcome("lost" if choice.winner is other else "won", other)
