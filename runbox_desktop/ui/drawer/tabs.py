"""The tabs under the timeline, and which of them a selection brings forward."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget, QWidget

from runbox_desktop.core.findings import Problem
from runbox_desktop.ui.drawer.card import Card
from runbox_desktop.ui.drawer.findings import Findings
from runbox_desktop.ui.drawer.history import HistoryPane
from runbox_desktop.ui.drawer.linked_page import LinkedPage
from runbox_desktop.ui.drawer.log import LogPane
from runbox_desktop.ui.drawer.matches import Matches
from runbox_desktop.ui.drawer.standings import Standings
from runbox_desktop.ui.sources.table import VIEWS
from runbox_desktop.ui.sources.view import Context, SourceTabs
from runbox_desktop.ui.state.picking import Picking
from runbox_desktop.ui.tree.outline import Group, scenario_of


class Drawer(QTabWidget):
    def __init__(self, context: Context, picking: Picking, tracks: SourceTabs, more: Mapping[str, LinkedPage]) -> None:
        super().__init__(tabPosition=QTabWidget.TabPosition.South)
        session, slots, actions = context.session, context.slots, context.actions
        self._session, self._picking = session, picking
        self._item: str | None = None
        self.sources = [*(view.tabs(context) for view in VIEWS.values() if view.tabs), tracks]
        self.card, self.matches = Card(session, slots, context.tracking), Matches(slots)
        self.history, self.log = HistoryPane(session, slots, actions), LogPane(session, slots, actions)
        self.findings, self.standings = Findings(session), Standings(session, slots)
        self._usual: dict[str, QWidget] = {
            "Run": self.card,
            "Matched Events": self.matches,
            "History": self.history,
            "Verdicts": self.log,
            "Check": self.findings,
        }
        for pages in (*(tabs.pages for tabs in self.sources), self._usual):
            for title, page in pages.items():
                self.addTab(page, title)
        self.addTab(self.standings, "Standings")
        for title, linked in more.items():
            self.insertTab(self.indexOf(self.log), linked, title)
            self.setTabVisible(self.indexOf(linked), False)
            linked.relevance_changed.connect(partial(self._show_if_relevant, linked))
        # The bar takes the keyboard itself. Through a proxy it could not be given its place in the tab order.
        self.setFocusProxy(None)  # type: ignore[arg-type]
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tabBar().setAccessibleName("Details")
        for tabs in self.sources:
            tabs.changed.connect(self._arrange)
            tabs.wanted.connect(self.setCurrentWidget)
        picking.finished.connect(self._show_pick)
        self.log.pick_chosen.connect(self._show_pick)
        session.opened.connect(self._on_opened)
        self._on_opened()

    @property
    def needs_room(self) -> bool:
        """The page in front is of little use unless the drawer is tall."""
        small = [page for tabs in self.sources if not tabs.needs_room for page in tabs.pages.values()]
        page = self.currentWidget()
        return page.needs_room if isinstance(page, LinkedPage) else page not in (self.card, *small)

    def show_card(self) -> None:
        if any(tabs.yields_to_card and self.currentWidget() in tabs.pages.values() for tabs in self.sources):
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

    def _show_if_relevant(self, page: LinkedPage) -> None:
        if self.currentWidget() is page:
            self.setCurrentWidget(self.card)
        self.setTabVisible(self.indexOf(page), page.relevant)

    def _on_opened(self) -> None:
        self.show_item(None)
        self.setCurrentWidget(self.card)
        self.setTabVisible(self.indexOf(self.standings), False)
        self._arrange()

    def _arrange(self) -> None:
        relevant = [tabs for tabs in self.sources if tabs.relevant]
        visible = {page: tabs.shows(page) for tabs in self.sources for page in tabs.pages.values()}
        visible |= {page: not any(title in tabs.hides for tabs in relevant) for title, page in self._usual.items()}
        if relevant or not visible.get(self.currentWidget(), True):
            self.setCurrentWidget(self.card)
        for page, wanted in visible.items():
            self.setTabVisible(self.indexOf(page), wanted)
        self.setTabText(self.indexOf(self.card), (relevant[0] if relevant else SourceTabs).card_title)
        if relevant:
            self.setCurrentWidget(next(iter(relevant[0].pages.values())))

    def _show_pick(self, pick: str) -> None:
        if (found := self._session.verdicts.pick(pick)) and found.finished:
            self.standings.show_pick(pick)
            self.setTabVisible(self.indexOf(self.standings), True)
            self.setCurrentWidget(self.standings)
        else:
            self._picking.resume(pick)
