"""The tree's widget."""

from PySide6.QtCore import QEvent, QPoint, QRectF, Qt
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractItemView, QToolTip, QTreeView

from runbox_desktop.ui.common import theme
from runbox_desktop.ui.common.painting import draw_paragraph
from runbox_desktop.ui.common.widgets import tip
from runbox_desktop.ui.tree.model import RunTreeModel
from runbox_desktop.ui.tree.rows import Rows

_SELECTION = QAbstractItemView.SelectionMode.ExtendedSelection


class TreeView(QTreeView):
    def __init__(self, model: RunTreeModel, rows: Rows) -> None:
        super().__init__()
        self.if_empty = ""
        self.released_at = QPoint()
        self.modifiers = Qt.KeyboardModifier.NoModifier
        self._model, self._rows = model, rows
        self.setAccessibleName("Runs")
        self.setModel(model)
        self.setItemDelegate(rows)
        self.setHeaderHidden(True)
        self.setIndentation(0)
        self.setExpandsOnDoubleClick(False)
        self.setMouseTracking(True)
        self.setSelectionMode(_SELECTION)
        self.setDragDropMode(QAbstractItemView.DragDropMode.DragOnly)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            text = self._rows.tooltip(self._model.item(self.indexAt(event.pos())))
            QToolTip.showText(event.globalPos(), tip(text), self)
            return True
        return super().viewportEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.released_at, self.modifiers = event.position().toPoint(), event.modifiers()
        super().mouseReleaseEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.released_at, self.modifiers = QPoint(), event.modifiers()
            self.clicked.emit(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._model.rowCount():
            with QPainter(self.viewport()) as painter:
                draw_paragraph(painter, QRectF(16, 16, self.width() - 32, 120), self.if_empty, theme.colors().dim)
