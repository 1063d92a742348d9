"""The tabs under the bay, and which of them a selection brings forward."""

from PySide6.QtWidgets import QTabWidget

from runbox_desktop.core.findings import Problem
from runbox_desktop.ui.actions import Actions
from runbox_desktop.ui.details.card import Card
from runbox_desktop.ui.details.findings import Findings
from runbox_desktop.ui.details.matches import Matches
from runbox_desktop.ui.history.log import LogPane
from runbox_desktop.ui.history.pane import HistoryPane
from runbox_desktop.ui.history.standings import Standings
from runbox_desktop.ui.ledger.overview import Overview
from runbox_desktop.ui.session import Session
from runbox_desktop.ui.simulation.running import Running
from runbox_desktop.ui.simulation.tabs import BatchTabs
from runbox_desktop.ui.slots import Slots
from runbox_desktop.ui.tree.outline import Group, scenario_of
from runbox_desktop.ui.verdict.picking import Picking


class Drawer(QTabWidget):
    def __init__(self, session: Session, slots: Slots, picking: Picking, running: Running, actions: Actions) -> None:
        super().__init__()
        self._session, self._picking = session, picking
        self._item: str | None = None
        self.card, self.matches = Card(session, slots), Matches(slots)
        self.history, self.log = HistoryPane(session, slots, actions), LogPane(session, slots, actions)
        self.standings = Standings(session, slots)
        self.tabBar().setAccessibleName("Details")
        self.findings = Findings(session)
        self.overview = Overview(session, slots)
        self.batches = BatchTabs(session, slots, running, self)
        self.batches.relevant.connect(self._show_batch_tabs)
        tabs = {
            **self.batches.pages,
            "Overview": self.overview,
            "Experiments": self.overview.experiments,
            "Run": self.card,
            "Matched Events": self.matches,
            "History": self.history,
            "Verdicts": self.log,
            "Check": self.findings,
            "Standings": self.standings,
        }
        for title, tab in tabs.items():
            self.addTab(tab, title)
        actions.bind(
            {"history": lambda: self.setCurrentWidget(self.history), "log": lambda: self.setCurrentWidget(self.log)}
        )
        actions.bind({"check": lambda: self.setCurrentWidget(self.findings)})
        picking.finished.connect(self._show_pick)
        self.log.pick_chosen.connect(self._show_pick)
        session.opened.connect(self._on_opened)
        self._on_opened()

    def show_card(self) -> None:
        """A click on an entry is for its card, which the overview would hide."""
        if self.currentWidget() in (self.overview, self.overview.experiments):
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

    def _on_opened(self) -> None:
        self.show_item(None)
        ledger = self._session.project is not None and self._session.project.is_ledger
        shown = {
            self.overview: ledger,
            self.overview.experiments: ledger,
            self.matches: not ledger,
            self.standings: False,
        }
        for tab, visible in shown.items():
            self.setTabVisible(self.indexOf(tab), visible)
        self._show_batch_tabs(False)
        self.setTabText(self.indexOf(self.card), "Entry" if ledger else "Run")
        self.setCurrentWidget(self.overview if ledger else self.card)

    def _show_batch_tabs(self, shown: bool) -> None:
        pages = list(self.batches.pages.values())
        if shown or self.currentWidget() in pages:
            self.setCurrentWidget(self.card)
        ledger = self._session.project is not None and self._session.project.is_ledger
        for tab, visible in (
            *((page, shown) for page in pages),
            (self.matches, not (shown or ledger)),
            (self.history, not shown),
        ):
            self.setTabVisible(self.indexOf(tab), visible)
        if shown:
            self.setCurrentWidget(pages[0])

    def _show_pick(self, pick: str) -> None:
        if self._session.verdicts.picks[pick].finished:
            self.standings.show_pick(pick)
            self.setTabVisible(self.indexOf(self.standings), True)
            self.setCurrentWidget(self.standings)
        else:
            self._picking.resume(pick)
