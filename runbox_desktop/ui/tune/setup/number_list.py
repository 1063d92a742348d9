"""A list of ranked numbers, each with a tick box and a bar for its effect."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTreeWidget, QTreeWidgetItem

from runbox_desktop.core.text import scalar
from runbox_desktop.games.engine import GameNumber
from runbox_desktop.presentation.numbers import short_value
from runbox_desktop.services.setup.ranking import Ranked
from runbox_desktop.ui.common import theme
from runbox_desktop.ui.common.widgets import tip

_NAME, _VALUE, _EFFECT = range(3)
_SHARE = Qt.ItemDataRole.UserRole
_BAR_WIDTH = 40


class _EffectBar(QStyledItemDelegate):
    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().paint(painter, option, index)
        if share := index.data(_SHARE):
            cell = QRectF(option.rect).adjusted(4, 0, -10, 0)
            painter.save()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.colors().dim))
            painter.drawRoundedRect(QRectF(cell.left(), cell.center().y() - 2, max(cell.width() * share, 2), 4), 2, 2)
            painter.restore()


class NumberList(QTreeWidget):
    """A click anywhere on a row changes its tick, and leaves the keyboard with the pictures."""

    toggled = Signal(object, bool)

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[tuple[QTreeWidgetItem, GameNumber]] = []
        self.fold: QTreeWidgetItem | None = None
        """The row that opens those that do nothing."""
        self._is_unfolded = False
        self._words: list[str] = []
        self._idle: list[QTreeWidgetItem] = []
        self._has_toggled = False
        """A tick has changed since the mouse was last pressed."""
        self.setAccessibleName("Numbers")
        self.setColumnCount(3)
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        # Names such as jump_time_to_peak and jump_time_to_fall differ only at the end.
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.setItemDelegateForColumn(_EFFECT, _EffectBar(self))
        header = self.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(_NAME, QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(_VALUE, QHeaderView.ResizeMode.ResizeToContents)
        header.resizeSection(_EFFECT, _BAR_WIDTH)
        self.itemChanged.connect(self._on_changed)
        self.itemClicked.connect(self._on_clicked)

    def fill(self, numbers: Sequence[Ranked]) -> None:
        self.rows, self._idle, self.fold, self._is_unfolded = [], [], None, False
        self.clear()
        largest = max((each.effect for each in numbers), default=0)
        for ranked in numbers:
            if not ranked.effect and self.fold is None:
                self.fold = QTreeWidgetItem(self)
                self.fold.setFirstColumnSpanned(True)
                self.fold.setForeground(_NAME, QColor(theme.colors().dim))
            item = _row_for(ranked, largest)
            self.addTopLevelItem(item)
            self.rows.append((item, ranked.number))
            if not ranked.effect:
                self._idle.append(item)
        self._hide_rows()

    def tick(self, paths: Collection[str]) -> None:
        self.blockSignals(True)
        for item, number in self.rows:
            item.setCheckState(_NAME, Qt.CheckState.Checked if number.path in paths else Qt.CheckState.Unchecked)
        self.blockSignals(False)

    def show_only(self, search: str) -> None:
        self._words = search.lower().split()
        self._hide_rows()

    def _hide_rows(self) -> None:
        """A search also finds those that are folded away."""
        shows_idle = self._is_unfolded or bool(self._words)
        idle_found = 0
        for item, number in self.rows:
            text = f"{number.name} {number.path} {number.code}".lower()
            is_found = all(word in text for word in self._words)
            is_idle = any(item is each for each in self._idle)
            item.setHidden(not is_found or (is_idle and not shows_idle))
            if is_found and is_idle:
                idle_found += 1
        if self.fold:
            self.fold.setText(_NAME, f"{'▾' if shows_idle else '▸'}  No effect in this scenario ({idle_found})")
            self.fold.setHidden(not idle_found)

    def _on_changed(self, changed: QTreeWidgetItem) -> None:
        for item, number in self.rows:
            if item is changed:
                self._has_toggled = True
                self.toggled.emit(number, item.checkState(_NAME) == Qt.CheckState.Checked)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._has_toggled = False
        super().mousePressEvent(event)

    def _on_clicked(self, item: QTreeWidgetItem) -> None:
        if item is self.fold:
            self._is_unfolded = not self._is_unfolded
            self._hide_rows()
        elif not self._has_toggled:
            # The click was beside the box, which would have changed the tick by itself.
            is_ticked = item.checkState(_NAME) == Qt.CheckState.Checked
            item.setCheckState(_NAME, Qt.CheckState.Unchecked if is_ticked else Qt.CheckState.Checked)


def _row_for(ranked: Ranked, largest: float) -> QTreeWidgetItem:
    number = ranked.number
    item = QTreeWidgetItem([number.code or number.name, short_value(number.value)])
    item.setCheckState(_NAME, Qt.CheckState.Unchecked)
    item.setTextAlignment(_VALUE, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    item.setForeground(_VALUE, QColor(theme.colors().dim))
    item.setData(_EFFECT, _SHARE, ranked.effect / largest if largest else 0)
    lines = [number.code or number.name, number.where]
    if item.text(_VALUE) != scalar(number.value):
        lines.append(f"Its value is {scalar(number.value)}")
    if number.code:
        lines.append("This number has no name yet. Tick it to see the edit that gives it one.")
    for column in (_NAME, _VALUE, _EFFECT):
        item.setToolTip(column, tip("\n".join(lines)))
    return item
