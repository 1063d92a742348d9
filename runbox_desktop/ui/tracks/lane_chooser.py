"""The list of lanes to tick. It stays open, so that several can be chosen."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QMenu, QTreeWidget, QTreeWidgetItem, QWidget, QWidgetAction

from runbox_desktop.presentation.lanes import TrackLane, lanes_on_offer
from runbox_desktop.presentation.numbers import SLOT_NAMES
from runbox_desktop.ui.actions.registry import Actions
from runbox_desktop.ui.common import theme
from runbox_desktop.ui.common.painting import one_line
from runbox_desktop.ui.common.widgets import Panel, column
from runbox_desktop.ui.state.tracking import Tracking

_ROWS_IN_SIGHT = 13


class LaneChooser(QMenu):
    def __init__(self, tracking: Tracking, actions: Actions, parent: QWidget) -> None:
        super().__init__(parent)
        self._tracking = tracking
        self._offered: list[TrackLane] = []
        self.search = QLineEdit(placeholderText="Find a track", clearButtonEnabled=True)
        self.search.setAccessibleName("Find a track")
        self.list = QTreeWidget(columnCount=2)
        self.list.setHeaderHidden(True)
        self.list.setRootIsDecorated(False)
        self.list.setAccessibleName("Tracks")
        self.list.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.list.setColumnWidth(0, 220)
        self._holder = QWidgetAction(self)
        self._holder.setDefaultWidget(Panel(column(self.search, self.list, margins=(4, 4, 4, 0))))
        self.addAction(self._holder)
        self.addSeparator()
        self.addAction(actions["first-track"])
        self.addAction("Choose Them for Me", lambda: tracking.remember("lanes", None))
        self.aboutToShow.connect(self._fill)
        self.search.textChanged.connect(self._filter)
        self.list.itemClicked.connect(self._toggle)
        self.list.itemActivated.connect(lambda item: None if self.list.underMouse() else self._toggle(item))

    def _fill(self) -> None:
        tracking, sides = self._tracking, self._tracking.sides
        self._offered = list(dict.fromkeys([*lanes_on_offer(sides, tracking.differences), *tracking.lanes]))
        self.list.clear()
        for lane in self._offered:
            item = QTreeWidgetItem(self.list, [one_line(lane.title(sides)), self._about(lane)])
            item.setFlags(Qt.ItemFlag.ItemIsEnabled)
            item.setForeground(1, theme.faded(theme.colors().dim, 1))
        self._show_checks()
        self.search.clear()
        self.list.setFixedSize(390, self.list.sizeHintForRow(0) * min(len(self._offered), _ROWS_IN_SIGHT) + 6)
        # A menu measures its items again only when one of them says that it has changed.
        self._holder.setVisible(False)
        self._holder.setVisible(True)

    def _about(self, lane: TrackLane) -> str:
        sides = self._tracking.sides
        if lane.kind != "track" or not all(sides):
            return "measure" if lane.kind == "measure" else ""
        if (tick := self._tracking.differences.get(lane.name)) is not None:
            return f"differs from tick {tick}"
        having = [name for name, side in zip(SLOT_NAMES, sides, strict=True) if lane.is_in(side)]
        return f"only in {having[0]}" if len(having) == 1 else ""

    def _items(self) -> list[QTreeWidgetItem]:
        return list(filter(None, map(self.list.topLevelItem, range(len(self._offered)))))

    def _show_checks(self) -> None:
        shown = self._tracking.lanes
        for item, lane in zip(self._items(), self._offered, strict=True):
            item.setCheckState(0, Qt.CheckState.Checked if lane in shown else Qt.CheckState.Unchecked)

    def _toggle(self, item: QTreeWidgetItem) -> None:
        lane = self._offered[self.list.indexOfTopLevelItem(item)]
        self._tracking.show_lane(lane, lane not in self._tracking.lanes)
        self._show_checks()

    def _filter(self, text: str) -> None:
        for item in self._items():
            item.setHidden(text.casefold() not in item.text(0).casefold())
