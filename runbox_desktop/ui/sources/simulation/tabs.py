"""The drawer's tabs for batches: one batch's figures, its games, and B − A."""

from collections.abc import Callable

import numpy as np
from PySide6.QtWidgets import QLineEdit, QProgressBar

from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.text import NONE, scalar
from runbox_desktop.presentation.numbers import amount
from runbox_desktop.sources.simulation.batch_item import BatchItem, differences_between
from runbox_desktop.sources.simulation.episode_item import EpisodeItem
from runbox_desktop.sources.simulation.figures import Difference, Figure, interval_text, shown
from runbox_desktop.sources.simulation.records import Episode
from runbox_desktop.sources.simulation.results import is_unfinished
from runbox_desktop.ui.common.table import Column, Table
from runbox_desktop.ui.common.widgets import ElidedLabel, Panel, button, column, label, row, set_role
from runbox_desktop.ui.playback.synced_player import A, B
from runbox_desktop.ui.sources.simulation.distribution import Distribution
from runbox_desktop.ui.sources.simulation.running import Simulations
from runbox_desktop.ui.sources.view import Context, SourceTabs

_MOST_METRIC_COLUMNS = 8


def _status(episode: Episode) -> str:
    return "not played" if is_unfinished(episode) else episode.status


def _spread(figure: Figure) -> str:
    if figure.values is None:
        return ""
    return " · ".join(
        amount(float(each), decimals=2) for each in (figure.values[0], np.median(figure.values), figure.values[-1])
    )


_FIGURES: list[Column[Figure]] = [
    Column("Strategy", lambda each: each.strategy, numeric=False),
    Column("Of", lambda each: each.name, numeric=False),
    Column(
        "Share or mean",
        lambda each: shown(each.estimate.value, each.values is None),
        order=lambda each: each.estimate.value,
    ),
    Column("95 % interval", lambda each: interval_text(each.estimate, each.values is None)),
    Column("Least · median · most", _spread),
    Column("Games", lambda each: amount(each.games), order=lambda each: each.games),
]
_DIFFERENCES: list[Column[Difference]] = [
    Column("Strategy", lambda each: each.strategy, numeric=False),
    Column("Of", lambda each: each.name, numeric=False),
    Column("A", lambda each: shown(each.a, each.is_share), order=lambda each: each.a),
    Column("B", lambda each: shown(each.b, each.is_share), order=lambda each: each.b),
    Column(
        "B − A",
        lambda each: shown(each.estimate.value, each.is_share, signed=True),
        order=lambda each: each.estimate.value,
    ),
    Column("95 % interval", lambda each: interval_text(each.estimate, each.is_share, signed=True)),
    Column("Reading", lambda each: each.reading, numeric=False),
    Column("Seeds", lambda each: f"{each.pairs:,} pairs" if each.pairs else "unpaired", order=lambda each: each.pairs),
]


class BatchTabs(SourceTabs):
    hides = ("Matched Events", "History")

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._session = session = context.session
        self._slots = slots = context.slots
        self.simulations = simulations = Simulations(context)
        # Games that come late must not take the place of what was loaded meanwhile.
        slots.replaced.connect(simulations.stop_fetching)
        self._asked_for: list[str] = []
        self._keys: list[str | None] = [None, None]
        """The batches that were last in A and B. They are remembered while their games are in the bay."""
        self._shown: list[BatchItem | None] = [None, None]

        self.tally = ElidedLabel("title")
        self.progress = QProgressBar(textVisible=False)
        self.progress.setFixedWidth(160)
        self.progress.setAccessibleName("Games played")
        self.cancel = button("Cancel", lambda: self._act(simulations.cancel), "small")
        self.resume = button("Resume", lambda: self._act(simulations.resume), "small")
        self.figures: Table[Figure] = Table("Figures of the batch", sortable=True)
        self.chart = Distribution()
        splitter = self.chart.beside(self.figures, 0.62)
        heading = row(self.tally, self.progress, self.cancel, self.resume, margins=(11, 6, 8, 3))
        heading.setStretchFactor(self.tally, 1)
        layout = column(heading, splitter, spacing=0)
        layout.setStretchFactor(splitter, 1)

        self.search = QLineEdit(placeholderText="Search games", clearButtonEnabled=True)
        self.search.setAccessibleName("Search games")
        tones = {"completed": "text", "truncated": "warn", "failed": "bad", "not played": "dim"}
        self.games: Table[Episode] = Table("Games of the batch", sortable=True, color=lambda each: tones[_status(each)])
        self.to_a = button("Load in A", self._load_in_a, "small")
        self.back = button("Back to the Batches", self._back, "small")
        self.differences: Table[Difference] = Table(
            "B minus A", sortable=True, color=lambda each: "dim" if each.estimate.within_noise else "text"
        )
        self.differences.if_empty = "Load two batches that share a strategy in A and B."
        chance = label("Where nothing differs, one interval in twenty still leaves out 0 by chance.", "dim", wrap=True)
        self.pages = {
            "Batch": Panel(layout),
            "Games": Panel(column(row(self.search, self.to_a, self.back, margins=(8, 5, 8, 0)), self.games, spacing=2)),
            "B − A": Panel(column(self.differences, row(chance, margins=(10, 4, 10, 6)), spacing=0)),
        }
        self.figures.chosen.connect(self._on_figure)
        self.games.chosen.connect(self._on_game)
        self.search.textChanged.connect(self._list_games)
        for signal in (slots.changed, session.scanned):
            signal.connect(self.refresh)

    @property
    def _batch(self) -> BatchItem | None:
        return self._shown[B] or self._shown[A]

    def _runs(self) -> list[Item | None]:
        return [self._session.catalog.runs.get(key or "") for key in self._keys]

    def _act(self, act: Callable[..., None]) -> None:
        if self._batch:
            act(self._batch.batch)

    def _back(self) -> None:
        self._slots.set_pair(*self._runs())

    def refresh(self) -> None:
        pair = self._slots.pair
        games = [run for run in pair if isinstance(run, EpisodeItem)]
        parents = {game.parent for game in games}
        if len(parents) != 1 or not parents <= set(self._keys):
            self._keys = [run.parent or run.key if run else None for run in pair]
            if self._keys[A] == self._keys[B]:
                self._keys[A] = None
        self.back.setVisible(bool(games))
        self._fetch_missing_traces(games)
        before = self._shown
        self._shown = [run if isinstance(run, BatchItem) else None for run in self._runs()]
        self.set_relevant(any(self._shown))
        item = self._batch
        if item is None or before == self._shown:
            return
        a, b = self._shown
        batch = item.batch
        self.tally.setText(f"{batch.label}: {item.tally}")
        set_role(self.tally, "warn" if item.counts["failed"] + item.counts["truncated"] else "title")
        self.progress.setRange(0, batch.runs)
        self.progress.setValue(item.counts.total())
        self.progress.setVisible(batch.state == "running")
        self.cancel.setVisible(batch.state == "running" and self.simulations.works_on(batch))
        self.resume.setVisible(batch.state == "interrupted")
        self.figures.show_rows(_FIGURES, item.figures)
        self.differences.show_rows(_DIFFERENCES, differences_between(a, b) if a and b else [])
        self._list_games()
        self.chart.show_batches(self._shown)

    def _fetch_missing_traces(self, games: list[EpisodeItem]) -> None:
        """Games that were opened by their keys may have no trace yet."""
        keys = [game.key for game in games]
        if keys != self._asked_for and not all(game.trace for game in games):
            self._asked_for = keys
            self.simulations.fetch([(game.batch, game.episode) for game in games], self._take_recorded)

    def _take_recorded(self, games: list[Item]) -> None:
        recorded = {game.key: game for game in games}
        self._slots.set_pair(*(run and recorded.get(run.key, run) for run in self._slots.pair))

    def _list_games(self) -> None:
        if self._batch is None:
            return
        metrics = list(dict.fromkeys(each.name for each in self._batch.figures if each.values))[:_MOST_METRIC_COLUMNS]

        def metric(name: str) -> Column[Episode]:
            return Column(name, lambda each: scalar(each.metrics.get(name)), order=lambda each: each.metrics.get(name))

        words = self.search.text().casefold().split()
        found = [
            each
            for each in self._batch.batch.episodes
            if all(
                word in f"{each.number} {each.strategy} {_status(each)} {each.outcome} {each.reason or ''}".casefold()
                for word in words
            )
        ]
        columns: list[Column[Episode]] = [
            Column("Game", lambda each: str(each.number), order=lambda each: each.number),
            Column("Strategy", lambda each: each.strategy, numeric=False),
            Column("Status", _status, numeric=False),
            Column("Outcome or reason", lambda each: each.reason or each.outcome or NONE, numeric=False),
            Column("Steps", lambda each: str(each.steps), order=lambda each: each.steps),
        ]
        self.games.show_rows(
            columns + list(map(metric, metrics)),
            sorted(found, key=lambda each: (is_unfinished(each), each.status == "completed")),
        )

    def _on_game(self, episode: Episode) -> None:
        """Beside the same game of the other batch where there is one, and else beside the game in A."""
        a, b = self._shown
        twin = None
        if a and b:
            same_game = (episode.seed, episode.strategy)
            twin = next((each for each in a.batch.episodes if (each.seed, each.strategy) == same_game), None)
        if a and b and twin:
            self.simulations.fetch([(a.batch, twin), (b.batch, episode)], lambda runs: self._slots.set_pair(*runs))
        elif self._batch:
            self.simulations.fetch([(self._batch.batch, episode)], lambda runs: self._load_game(B, runs[0]))

    def _load_in_a(self) -> None:
        if self._batch and (chosen := self.games.selection):
            self.simulations.fetch([(self._batch.batch, chosen[0])], lambda runs: self._load_game(A, runs[0]))

    def _load_game(self, slot: int, game: Item) -> None:
        """The other slot keeps what it has only if that is another game."""
        other = self._slots.pair[1 - slot]
        other = other if other and other.comparison_group == game.comparison_group and other.key != game.key else None
        if slot == A:
            self._slots.set_pair(game, other)
        else:
            self._slots.set_pair(other, game)

    def _on_figure(self, figure: Figure) -> None:
        if figure.values:
            self.chart.show_batches(self._shown, figure)
