"""A whole ledger: its bank, its experiments and their cost."""

from functools import partial
from typing import Any, NamedTuple

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox

from runbox_desktop.core.runs.catalog import Catalog
from runbox_desktop.presentation.numbers import dollars
from runbox_desktop.sources.ledger.bank import SETUP_HEAD, Banked, Totals, by_setup, growth_of, setup_cells
from runbox_desktop.sources.ledger.entry import Entry
from runbox_desktop.sources.ledger.reader import entries_of
from runbox_desktop.ui.common.plot_place import PlotPlace
from runbox_desktop.ui.common.plot_series import PlotPoint, Series
from runbox_desktop.ui.common.table import Column, Table
from runbox_desktop.ui.common.widgets import ElidedLabel, Panel, column, label, row
from runbox_desktop.ui.jobs import Job, Jobs
from runbox_desktop.ui.sources.view import Context, SourceTabs
from runbox_desktop.ui.state.session import Session
from runbox_desktop.ui.state.slots import Slots

TableCells = list[tuple[str, object]]
_MOST_POINTS = 1500


class Figures(NamedTuple):
    totals: Totals
    setups: list[TableCells]
    growth: list[tuple[Entry, int]]
    costed: list[Entry]
    costed_count: int


def _figures(catalog: Catalog, _: Job) -> Figures:
    entries = entries_of(catalog)
    costed = [
        each
        for each in entries
        if not each.tainted and each.levels is not None and (each.reported, each.estimated) != (None, None)
    ]
    setups = [setup_cells(*each) for each in by_setup(entries)]
    return Figures(Totals.of(entries), setups, growth_of(entries), costed[-_MOST_POINTS:], len(costed))


def _text(at: int, cells: TableCells) -> str:
    return cells[at][0]


def _value(at: int, cells: TableCells) -> Any:
    return cells[at][1]


def _tone(banked: Banked) -> str:
    if banked.unverified:
        return "warn"
    return "text" if banked.entry else "dim"


def _levels(banked: Banked) -> str:
    levels = f"{banked.levels} / {banked.win}"
    return f"✓ {levels}" if banked.full else levels


def _earner(banked: Banked) -> str:
    if banked.entry is None:
        return ""
    return f"{banked.entry.label} (replay not verified)" if banked.unverified else banked.entry.label


class Overview(Panel):
    def __init__(self, session: Session, slots: Slots) -> None:
        super().__init__()
        self._session, self._slots = session, slots
        self._jobs = Jobs("overview", 1, self)
        self._asked: Catalog | None = None
        self._figures: Figures | None = None
        self.headline, self.counts, self.cost = ElidedLabel("title"), ElidedLabel("dim"), ElidedLabel("dim")
        self.bank: Table[Banked] = Table("The bank", sortable=True, color=_tone)
        self.setups: Table[TableCells] = Table("Experiments", sortable=True)
        about = "Levels are what each would bank alone. Tainted attempts count for cost, and not for levels or solves."
        foot = row(label(about, "dim", wrap=True), margins=(10, 4, 10, 6))
        self.experiments = Panel(column(self.setups, foot, spacing=0))
        self.which = QComboBox()
        self.which.addItems(["The bank over time", "Levels against cost"])
        self.which.setAccessibleName("Plot")
        self._key = ElidedLabel("dim")
        self.chart = PlotPlace("Plot of the ledger", self.which, self._key)
        self.chart.chosen.connect(self._load)
        splitter = self.chart.beside(self.bank, 0.5)
        layout = column(
            column(self.headline, self.counts, self.cost, margins=(11, 7, 8, 3), spacing=1), splitter, spacing=0
        )
        layout.setStretchFactor(splitter, 1)
        self.setLayout(layout)
        self.bank.chosen.connect(lambda banked: self._load(banked.entry))
        self.which.activated.connect(self._draw)
        session.scanned.connect(self._refresh)
        session.preferences.changed.connect(self._draw)

    def showEvent(self, event: QShowEvent) -> None:
        self._draw()

    def _load(self, entry: Entry | None) -> None:
        if entry:
            self._slots.pick(entry)

    def _refresh(self) -> None:
        session = self._session
        if session.project and session.project.is_ledger and self._asked is not session.catalog and self._jobs.idle:
            self._asked = session.catalog
            self._jobs.start(partial(_figures, session.catalog), self._show)

    def _show(self, figures: Figures) -> None:
        self._figures = figures
        for line, text in zip((self.headline, self.counts, self.cost), figures.totals.sentences, strict=True):
            line.setText(text)
            line.setToolTip(text)

        columns: list[Column[Banked]] = [
            Column("Game", lambda each: each.game, numeric=False),
            Column("Levels", _levels, order=lambda each: each.levels),
            Column("Earned by", _earner, numeric=False),
        ]
        self.bank.show_rows(columns, figures.totals.bank)
        self.setups.show_rows(
            [Column(title, partial(_text, at), at > 2, partial(_value, at)) for at, title in enumerate(SETUP_HEAD)],
            figures.setups,
        )
        self._draw()
        self._refresh()

    def _draw(self) -> None:
        if self._figures is None or not self.isVisible():
            return
        figures = self._figures
        if self.which.currentIndex() == 0:
            points = [
                PlotPoint(each.started.timestamp(), total, f"{total} after {each.run_id}", each)
                for each, total in figures.growth
                if each.started
            ]
            self._key.setText("")
            self.chart.draw([Series("bank", points, "text", "o", "steps")], dated=True)
            return

        def series(kind: str, color: str, symbol: str) -> Series:
            costs = ((each, getattr(each, kind)) for each in figures.costed)
            about = "{}: {} levels, {} " + kind
            return Series(
                kind,
                [
                    PlotPoint(cost, each.levels, about.format(each.run_id, each.levels, dollars(cost)), each)
                    for each, cost in costs
                    if cost is not None
                ],
                color,
                symbol,
            )

        cut = f", the last {len(figures.costed):,}" if figures.costed_count > len(figures.costed) else ""
        self._key.setText(f"$ ● reported ◆ estimated{cut}")
        self.chart.draw([series("reported", "text", "o"), series("estimated", "warn", "d")])


class LedgerTabs(SourceTabs):
    hides = ("Matched Events",)
    card_title = "Entry"
    yields_to_card = True

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        session = context.session
        self.overview = Overview(session, context.slots)
        self.pages = {"Overview": self.overview, "Experiments": self.overview.experiments}
        session.opened.connect(lambda: self.set_relevant(bool(session.project and session.project.is_ledger)))
