"""The tabs under the timeline, and which of them a selection brings forward."""

from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from runbox_desktop.core.problems import Problem
from runbox_desktop.ui.activities.picking import Picking
from runbox_desktop.ui.drawer.card import Card
from runbox_desktop.ui.drawer.findings import Findings
from runbox_desktop.ui.drawer.grouped_pages import DrawerPage, GroupedPages
from runbox_desktop.ui.drawer.history import HistoryPane
from runbox_desktop.ui.drawer.linked_page import LinkedPage
from runbox_desktop.ui.drawer.log import LogPane
from runbox_desktop.ui.drawer.matches import Matches
from runbox_desktop.ui.drawer.standings import Standings
from runbox_desktop.ui.sources.table import VIEWS
from runbox_desktop.ui.sources.view import Context, SourceTabs
from runbox_desktop.ui.tree.outline import Group, scenario_of


class LinkedPages(NamedTuple):
    """Each is on offer only while it has something to show."""

    best: LinkedPage
    scenarios: LinkedPage
    ballots: LinkedPage
    inbox: LinkedPage


class Drawer(GroupedPages):
    """Its tabs say how the pair differs, what one run is, what was tried before, and what was decided."""

    def __init__(self, context: Context, picking: Picking, tracks: SourceTabs, linked: LinkedPages) -> None:
        session, slots, actions = context.session, context.slots, context.actions
        others = [view.tabs(context) for view in VIEWS.values() if view.tabs]
        card, matches = Card(session, slots, context.tracking), Matches(slots)
        history, log = HistoryPane(session, slots, actions), LogPane(session, slots, actions)
        findings, standings = Findings(session), Standings(session, slots)
        super().__init__(
            [
                *([DrawerPage(page, title)] for tabs in others for title, page in tabs.pages.items()),
                [*(DrawerPage(page, title) for title, page in tracks.pages.items()), DrawerPage(matches, "Events")],
                [DrawerPage(card, "Run", "Details"), DrawerPage(findings, "Check All Runs")],
                [
                    DrawerPage(history, "History", "This Scenario"),
                    DrawerPage(linked.best, "Best"),
                    DrawerPage(linked.scenarios, "All Scenarios"),
                ],
                [
                    DrawerPage(log, "Verdicts", "Yours"),
                    DrawerPage(standings, "Last Pick"),
                    DrawerPage(linked.ballots, "Colleagues"),
                ],
                [DrawerPage(linked.inbox, "Inbox")],
            ]
        )
        self._session, self._picking, self._linked = session, picking, linked
        self._item: str | None = None
        self._has_standings = False
        self.sources = [*others, tracks]
        self.card, self.matches, self.history, self.log = card, matches, history, log
        self.findings, self.standings = findings, standings
        for page in linked:
            page.relevance_changed.connect(self._offer_pages)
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
        before = self._item
        self._item = getattr(item, "key", None)
        if before == self._item:
            return
        if isinstance(item, Group) and scenario_of(item) and self.history in self.on_offer:
            self.setCurrentWidget(self.history)
        elif isinstance(item, Problem):
            self.setCurrentWidget(self.card)

    def _on_opened(self) -> None:
        self.show_item(None)
        self.setCurrentWidget(self.card)
        self._has_standings = False
        self._arrange()

    def _offer_pages(self) -> None:
        hidden = {title for tabs in self.sources if tabs.relevant for title in tabs.hides}
        can_be_hidden = {"Matched Events": self.matches, "History": self.history}
        pages: list[QWidget] = [self.card, self.findings, self.log]
        pages += (page for title, page in can_be_hidden.items() if title not in hidden)
        pages += (page for tabs in self.sources for page in tabs.pages.values() if tabs.shows(page))
        pages += (page for page in self._linked if page.relevant)
        if self._has_standings:
            pages.append(self.standings)
        self.offer(pages)
        if self.currentWidget() not in pages:
            self.setCurrentWidget(self.card)

    def _arrange(self) -> None:
        self._offer_pages()
        relevant = [tabs for tabs in self.sources if tabs.relevant]
        self.set_title(self.card, (relevant[0] if relevant else SourceTabs).card_title)
        if relevant:
            self.setCurrentWidget(next(iter(relevant[0].pages.values())))

    def _show_pick(self, pick: str) -> None:
        if (found := self._session.verdicts.pick(pick)) and found.finished:
            self.standings.show_pick(pick)
            self._has_standings = True
            self._offer_pages()
            self.setCurrentWidget(self.standings)
        else:
            self._picking.resume(pick)
