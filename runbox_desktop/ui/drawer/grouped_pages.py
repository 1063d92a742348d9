"""Pages under a few tabs. Where a tab has several, a switch at the right of the bar chooses between them."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import NamedTuple, cast

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QPushButton, QStackedWidget, QTabBar, QWidget

from runbox_desktop.ui.common.widgets import STRETCH, Panel, button, column, row


class DrawerPage(NamedTuple):
    widget: QWidget
    title: str
    """A tab has the title of the first of its pages that is on offer."""
    switch_text: str = ""
    """Its name in the switch, if that is not its title."""


class GroupedPages(Panel):
    currentChanged = Signal()

    def __init__(self, groups: Sequence[Sequence[DrawerPage]]) -> None:
        super().__init__()
        self._groups = groups
        self.on_offer: list[QWidget] = []
        self._last_in_front = [group[0].widget for group in groups]
        self._stack = QStackedWidget()
        self.bar = QTabBar(shape=QTabBar.Shape.RoundedSouth, drawBase=False, expanding=False)
        self.bar.setAccessibleName("Details")
        self.bar.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.switches: dict[QWidget, QPushButton] = {}
        for group in groups:
            self.bar.addTab(group[0].title)
            for page in group:
                self._stack.addWidget(page.widget)
                text = page.switch_text or page.title
                self.switches[page.widget] = button(text, partial(self.setCurrentWidget, page.widget), "switch")
                self.switches[page.widget].setCheckable(True)
        foot = Panel(row(self.bar, STRETCH, *self.switches.values(), margins=(0, 1, 6, 0), spacing=2))
        foot.setProperty("role", "foot")
        self.setLayout(column(self._stack, foot, spacing=0))
        self.bar.currentChanged.connect(self._on_tab)

    @property
    def tab_titles(self) -> list[str]:
        return [self.bar.tabText(at) for at in range(self.bar.count()) if self.bar.isTabVisible(at)]

    def currentWidget(self) -> QWidget:
        return cast(QWidget, self._stack.currentWidget())

    def setCurrentWidget(self, widget: QWidget) -> None:
        is_another = widget is not self.currentWidget()
        self._stack.setCurrentWidget(widget)
        self._refresh()
        if is_another:
            self.currentChanged.emit()

    def offer(self, widgets: Collection[QWidget]) -> None:
        """The other pages take no room in the bar."""
        self.on_offer = [widget for widget in self.switches if widget in widgets]
        self._refresh()

    def set_title(self, widget: QWidget, title: str) -> None:
        self._groups = [
            [page._replace(title=title) if page.widget is widget else page for page in group] for group in self._groups
        ]
        self._refresh()

    def _offered_in(self, tab: int) -> list[DrawerPage]:
        return [page for page in self._groups[tab] if page.widget in (*self.on_offer, self.currentWidget())]

    def _on_tab(self, tab: int) -> None:
        widgets = [page.widget for page in self._offered_in(tab)]
        if widgets:
            self.setCurrentWidget(self._last_in_front[tab] if self._last_in_front[tab] in widgets else widgets[0])

    def _refresh(self) -> None:
        current, current_tab = self.currentWidget(), 0
        with QSignalBlocker(self.bar):
            for tab in range(len(self._groups)):
                pages = self._offered_in(tab)
                # Qt lays the bar out again only when the last call has changed something, and setting a text does.
                self.bar.setTabVisible(tab, bool(pages))
                self.bar.setTabText(tab, pages[0].title if pages else "")
                if any(page.widget is current for page in pages):
                    current_tab = tab
            self.bar.setCurrentIndex(current_tab)
        self._last_in_front[current_tab] = current
        choices = [page.widget for page in self._offered_in(current_tab)]
        for widget, switch in self.switches.items():
            switch.setVisible(len(choices) > 1 and widget in choices)
            switch.setChecked(widget is current)
