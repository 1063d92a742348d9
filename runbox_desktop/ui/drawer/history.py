"""A scenario's history: every run with its tuning and its numbers. It ranks nothing."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from operator import attrgetter
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QApplication, QComboBox

from runbox_desktop.core.comparing.comparison import last_changes, measured_alike
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.scalars import number
from runbox_desktop.core.text import scalar
from runbox_desktop.core.tracks.named_measures import MeasureValue
from runbox_desktop.presentation.descriptions import with_unit
from runbox_desktop.presentation.numbers import amount, percent, short_time
from runbox_desktop.ui.actions.registry import Actions
from runbox_desktop.ui.common import theme
from runbox_desktop.ui.common.painting import one_line
from runbox_desktop.ui.common.plot_place import PlotPlace
from runbox_desktop.ui.common.plot_series import PlotPoint, Series
from runbox_desktop.ui.common.table import Column, Table
from runbox_desktop.ui.common.widgets import STRETCH, ElidedLabel, Panel, button, column, label, row
from runbox_desktop.ui.state.run_measures import RunMeasures
from runbox_desktop.ui.state.session import Session
from runbox_desktop.ui.state.slots import Slots

_MOST_TUNING = 60
_MOST_NAMED = 5


def _tuning_order(name: str, run: Item) -> Any:
    value = run.tuning.get(name)
    return None if value is None else (number(value) is None, number(value) or 0, scalar(value))


class HistoryPane(Panel):
    selected = Signal(list)

    def __init__(self, session: Session, slots: Slots, actions: Actions) -> None:
        super().__init__()
        self._session, self._slots = session, slots
        self._scenario: tuple[str, str] | None = None
        self._shown: object = None
        self._lead: str | None = None
        self.table: Table[Item] = Table("History", sortable=True, color=lambda run: "text" if run.passed else "bad")
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.table.if_empty = "Select a scenario to see its runs."
        self.against = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.against.setAccessibleName("Plot against")
        self.plotted = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.plotted.setAccessibleName("What to plot")
        self.measures = RunMeasures(session, self)
        self._key = ElidedLabel("dim")
        self.buttons = {
            name: button(text, actions[name].trigger, "small")
            for name, text in (("wall", "Wall…"), ("pick", "Pick the Best…"))
        }
        self.chart = PlotPlace("Plot of the scenario", self.plotted, self.against, self._key)
        self.caution = label(role="warn", wrap=True)
        self.caution.setMargin(6)
        self.caution.hide()
        left = column(self.caution, self.table, row(*self.buttons.values(), STRETCH, margins=(8, 3, 8, 5)), spacing=0)
        self.setLayout(column(self.chart.beside(Panel(left), 0.58)))

        self.chart.chosen.connect(slots.pick)
        self.table.chosen.connect(self._on_chosen)
        self.table.selectionModel().selectionChanged.connect(lambda: self.selected.emit(self.table.selection))
        self.against.activated.connect(self._draw)
        self.plotted.activated.connect(self._draw)
        self.measures.changed.connect(self._on_measured)
        for signal in (session.scanned, slots.changed):
            signal.connect(self._refresh)
        session.judged.connect(self.table.refresh)

    @property
    def runs(self) -> tuple[Item, ...]:
        loaded = self._slots.foremost
        return self._session.catalog.scenarios.get(self._scenario or (loaded.group if loaded else ("", "")), ())

    @property
    def _plotted(self) -> list[Item]:
        """One axis has one unit: that of the newest run."""
        runs = self.runs
        return [run for run in runs if measured_alike(run, runs[-1])]

    def show_scenario(self, scenario: tuple[str, str] | None) -> None:
        self._scenario = scenario
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh()

    def _on_chosen(self, run: Item) -> None:
        if not QApplication.keyboardModifiers() & (
            Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
        ):
            self._slots.pick(run)

    def _on_measured(self) -> None:
        self._shown = None
        self._refresh()

    def _newest_measures(self) -> dict[str, MeasureValue]:
        """Each name with its value in the newest run that has it, which sets its unit."""
        newest = {name: value for run in self.runs for name, value in self.measures.of(run).items()}
        return dict(islice(newest.items(), _MOST_TUNING))

    def _value(self, name: str, newest: MeasureValue, run: Item) -> float | None:
        own = self.measures.of(run).get(name)
        return own.value if own and not own.why_unlike(newest) else None

    def _measure_column(self, name: str, newest: MeasureValue) -> Column[Item]:
        def text(run: Item) -> str:
            own = self.measures.of(run).get(name)
            return "measured otherwise" if own and own.why_unlike(newest) else amount(own and own.value)

        return Column(with_unit(name, newest.unit), text, order=partial(self._value, name, newest))

    def _refresh(self) -> None:
        runs = self.runs
        if self.isVisible():
            self.measures.want(runs)
        if not self.isVisible() or self._shown == (id(runs), theme.colors()):
            return
        self._shown = id(runs), theme.colors()
        # The tuple is kept alive, so that no later one can have its id.
        self._held = runs
        last_change = last_changes(runs)
        names = list(last_change)[:_MOST_TUNING]

        def standing(run: Item) -> str:
            verdicts = self._session.verdicts
            words = (
                verdicts.mark_of(run.key),
                "" if run.passed else run.status,
                "baseline" if verdicts.is_baseline(run) else "",
                "kept" if run.kept else "",
            )
            return ", ".join(filter(None, words))

        def tuned(name: str, run: Item) -> str:
            return scalar(run.tuning.get(name))

        tuning = [Column(name, partial(tuned, name), order=partial(_tuning_order, name)) for name in names]
        changed = min(sum(last_change[name] > 0 for name in names), 2)
        mixed = len(self._plotted) < len(runs)
        self.caution.setVisible(mixed)
        if mixed:
            self.caution.setText(
                f"These runs are not all measured alike. The plot has only those that measure {runs[-1].rule.text}."
            )
        measure: Column[Item] = Column("Measure", lambda run: run.rule.text, numeric=False)
        newest = self._newest_measures()
        measured = runs[-1].rule.title if runs and not mixed else "measured"
        has_claims = any(run.claimed is not None for run in runs)
        has_only_named_measures = bool(newest) and not has_claims and all(run.measured is None for run in runs)
        usual: Column[Item] = Column(measured, lambda run: amount(run.measured), order=lambda run: run.measured)
        claimed: list[Column[Item]] = [
            Column("Claimed", lambda run: amount(run.claimed), order=lambda run: run.claimed),
            Column("Drift", lambda run: percent(run.drift_pct), order=lambda run: run.drift_pct),
        ]
        columns: list[Column[Item]] = [
            Column("Run", lambda run: run.label, numeric=False),
            *tuning[:changed],
            *(self._measure_column(name, value) for name, value in newest.items() if value.leads),
            *([] if has_only_named_measures else [usual]),
            *([measure] if mixed else []),
            *(self._measure_column(name, value) for name, value in newest.items() if not value.leads),
            *(claimed if has_claims else []),
            Column("Verdict", standing, numeric=False, order=lambda run: standing(run) or None),
            *tuning[changed:],
            Column("Time", lambda run: short_time(run.run_at), order=lambda run: run.run_at),
        ]
        self.table.show_rows(columns, runs[::-1])
        _offer(self.against, "In order", {name: f"Against {one_line(name)[:30]}" for name in names})
        lead = next((name for name, value in newest.items() if value.leads), None)
        if lead is None and has_only_named_measures:
            lead = next(iter(newest))
        _offer(self.plotted, measured, {name: one_line(name)[:30] for name in newest})
        if lead != self._lead:
            self._lead = lead
            self.plotted.setCurrentIndex(max(self.plotted.findData(lead), 0))
        self.plotted.setVisible(bool(newest))
        self._draw()

    def _draw(self) -> None:
        what: str | None = self.plotted.currentData()
        name: str | None = self.against.currentData()
        runs = list(self.runs) if what else self._plotted
        value_of: Callable[[Item], float | None] = attrgetter("measured")
        if what:
            value_of = partial(self._value, what, self._newest_measures()[what])

        def point(run: Item, x: float, what: str, y: float | None) -> PlotPoint:
            return PlotPoint(x, y, lambda: f"{run.label}, {short_time(run.run_at)}: {what} {amount(y)}", run)

        if name is None:
            # By time, an afternoon's runs would crowd into one line beside any older one.
            points = [point(run, at, what or "measured", value_of(run)) for at, run in enumerate(runs)]
            claimed = [point(run, at, "claimed", None if what else run.claimed) for at, run in enumerate(runs)]
            self._key.setText("◆ claimed" if any(each.y is not None for each in claimed) else "")
            series = [
                Series("claimed", claimed, "faint", "d", "dashed"),
                Series("measured", points, "text", "o", "solid"),
            ]
            self.chart.draw(series, names=_axis_names(runs))
            return
        self._key.setText("")
        tuned = [(run, run.tuning[name]) for run in runs if run.tuning.get(name) is not None]
        numeric = all(number(value) is not None for _, value in tuned)
        names = [] if numeric else sorted({scalar(value) for _, value in tuned})
        places = (names.index(scalar(value)) if names else number(value) or 0 for _, value in tuned)
        points = [point(run, x, what or "measured", value_of(run)) for (run, _), x in zip(tuned, places, strict=True)]
        self.chart.draw([Series("measured", points, "text")], names=names)


def _axis_names(runs: Sequence[Item]) -> list[str]:
    """Of many runs, only the newest and a few at even steps before it are named."""
    names = [""] * len(runs)
    step = max(math.ceil(len(runs) / _MOST_NAMED), 1)
    for at in range(len(runs) - 1, -1, -step):
        names[at] = one_line(runs[at].label)[:12]
    return names


def _offer(box: QComboBox, usual: str, texts: dict[str, str]) -> None:
    chosen = box.currentData()
    box.clear()
    box.addItem(usual)
    for name, text in texts.items():
        box.addItem(text, name)
    box.setCurrentIndex(max(box.findData(chosen), 0))
