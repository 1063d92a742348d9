"""The tabs under the bay, and which of them a selection brings forward."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QTabWidget, QWidget

from runbox_desktop.core.findings import Problem
from runbox_desktop.simulation.places import SIMULATIONS
from runbox_desktop.ui.actions import Actions
from runbox_desktop.ui.details.card import Card
from runbox_desktop.ui.details.findings import Findings
from runbox_desktop.ui.details.matches import Matches
from runbox_desktop.ui.history.log import LogPane
from runbox_desktop.ui.history.pane import HistoryPane
from runbox_desktop.ui.history.standings import Standings
from runbox_desktop.ui.session import Session
from runbox_desktop.ui.simulation.running import Running
from runbox_desktop.ui.slots import Slots
from runbox_desktop.ui.tree.outline import Group, scenario_of
from runbox_desktop.ui.verdict.picking import Picking

if TYPE_CHECKING:
    from runbox_desktop.ui.ledger.overview import Overview
    from runbox_desktop.ui.simulation.tabs import BatchTabs


class Drawer(QTabWidget):
    grew = Signal()

    def __init__(self, session: Session, slots: Slots, picking: Picking, running: Running) -> None:
        super().__init__()
        self._session, self._slots, self._picking, self._running = session, slots, picking, running
        self._item: str | None = None
        # These are built for the first ledger and the first batch. Their readers take a while to import.
        self.overview: Overview | None = None
        self.batches: BatchTabs | None = None
        # The bar takes the keyboard itself. Through a proxy it could not be given its place in the tab order.
        self.setFocusProxy(None)  # type: ignore[arg-type]
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tabBar().setAccessibleName("Details")

    def build(self, actions: Actions) -> Iterator[None]:
        """It yields wherever the event loop may have a turn."""
        session, slots = self._session, self._slots
        self.card = Card(session, slots)
        self.addTab(self.card, "Run")
        yield
        self.matches = Matches(slots)
        self.addTab(self.matches, "Matched Events")
        yield
        self.history = HistoryPane(session, slots, actions)
        self.addTab(self.history, "History")
        yield
        self.log = LogPane(session, slots, actions)
        self.addTab(self.log, "Verdicts")
        yield
        self.findings, self.standings = Findings(session), Standings(session, slots)
        self.addTab(self.findings, "Check")
        self.addTab(self.standings, "Standings")
        self._picking.finished.connect(self._show_pick)
        self.log.pick_chosen.connect(self._show_pick)
        session.opened.connect(self._on_opened)
        slots.changed.connect(self._on_loaded)
        self._on_opened()
        self._on_loaded()

    def show_card(self) -> None:
        """A click on an entry is for its card, which the overview would hide."""
        if self.overview and self.currentWidget() in self.overview.pages.values():
            self.setCurrentWidget(self.card)

    def show_item(self, item: object) -> None:
        self.card.show_item(item)
        self.history.show_scenario(scenario_of(item))
        before, self._item = self._item, getattr(item, "key", None)
        if before == self._item:
            return
        if isinstance(item, Group) and scenario_of(item) and self.isTabVisible(self.indexOf(self.history)):
            self.setCurrentWidget(self.history)
        elif isinstance(item, Problem):
            self.setCurrentWidget(self.card)

    @property
    def _is_ledger(self) -> bool:
        return self._session.project is not None and self._session.project.is_ledger

    def _add_first(self, tabs: Mapping[str, QWidget]) -> None:
        for at, (title, tab) in enumerate(tabs.items()):
            self.insertTab(at, tab, title)
        self.grew.emit()

    def _on_opened(self) -> None:
        if self._is_ledger and self.overview is None:
            from runbox_desktop.ui.ledger.overview import Overview

            self.overview = Overview(self._session, self._slots)
            self._add_first(self.overview.pages)
        self.show_item(None)
        self.setTabVisible(self.indexOf(self.standings), False)
        self.setTabText(self.indexOf(self.card), "Entry" if self._is_ledger else "Run")
        self._show_batch_tabs(False)
        self.setCurrentWidget(self.overview if self.overview and self._is_ledger else self.card)

    def _on_loaded(self) -> None:
        if self.batches is None and any(run and run.game == SIMULATIONS for run in self._slots.pair):
            from runbox_desktop.ui.simulation.tabs import BatchTabs

            self.batches = BatchTabs(self._session, self._slots, self._running, self)
            self.batches.relevant.connect(self._show_batch_tabs)
            self._add_first(self.batches.pages)
            self._show_batch_tabs(False)
            self.batches.refresh()

    def _show_batch_tabs(self, shown: bool) -> None:
        pages = list(self.batches.pages.values()) if self.batches else []
        if shown or self.currentWidget() in pages:
            self.setCurrentWidget(self.card)
        visible: dict[QWidget, bool] = {
            **dict.fromkeys(pages, shown),
            **dict.fromkeys(self.overview.pages.values() if self.overview else (), self._is_ledger),
            self.matches: not (shown or self._is_ledger),
            self.history: not shown,
        }
        for tab, wanted in visible.items():
            self.setTabVisible(self.indexOf(tab), wanted)
        if shown:
            self.setCurrentWidget(pages[0])

    def _show_pick(self, pick: str) -> None:
        if (found := self._session.verdicts.pick(pick)) and found.finished:
            self.standings.show_pick(pick)
            self.setTabVisible(self.indexOf(self.standings), True)
            self.setCurrentWidget(self.standings)
        else:
            self._picking.resume(pick)
