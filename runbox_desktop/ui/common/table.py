"""A table that holds any number of rows, and asks for the text of only those on screen."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from runbox_desktop.ui.common import theme
from runbox_desktop.ui.common.painting import CENTER, LEFT, RIGHT, draw_paragraph, draw_text, one_line
from runbox_desktop.ui.common.widgets import tip

T = TypeVar("T")
_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_ROWS_MEASURED = 30
_WIDEST = 320


class Column(NamedTuple, Generic[T]):
    title: str
    text: Callable[[T], str]
    numeric: bool = True
    order: Callable[[T], Any] | None = None
    """What to sort by, if not the text. Rows where it is None come last either way."""


class _Model(QAbstractTableModel, Generic[T]):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.columns: Sequence[Column[T]] = ()
        self.rows: Sequence[T] = ()
        self.color: Callable[[T], str] = lambda _: "text"

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.columns):
            return None
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return RIGHT if self.columns[section].numeric else LEFT
        return self.columns[section].title if role == Qt.ItemDataRole.DisplayRole else None

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        column, row = self.columns[index.column()], self.rows[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return one_line(column.text(row))
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return RIGHT if column.numeric else LEFT
        if role == Qt.ItemDataRole.ForegroundRole:
            return QColor(getattr(theme.colors(), self.color(row)))
        if role == Qt.ItemDataRole.ToolTipRole and len(text := column.text(row)) > 40:
            return tip(text[:2000])
        return None


class Table(QTableView, Generic[T]):
    chosen = Signal(object)
    """A row, by click or Enter."""

    def __init__(self, name: str, *, sortable: bool = False, color: Callable[[T], str] | None = None) -> None:
        """`color` names a row's colour in the theme."""
        super().__init__()
        self.if_empty = ""
        self._model: _Model[T] = _Model(self)
        self._model.color = color or self._model.color
        self._columns: Sequence[Column[T]] = ()
        self._given: Sequence[T] = ()
        self._sorted: tuple[str, bool] | None = None
        self.setModel(self._model)
        self.setAccessibleName(name)
        self.setFont(theme.font())
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setSectionsClickable(sortable)
        header.sectionClicked.connect(self._on_header)
        self.clicked.connect(lambda index: self.chosen.emit(self.rows[index.row()]))

    @property
    def rows(self) -> Sequence[T]:
        return self._model.rows

    @property
    def selection(self) -> list[T]:
        return [self.rows[index.row()] for index in sorted(self.selectionModel().selectedRows(), key=QModelIndex.row)]

    def show_rows(self, columns: Sequence[Column[T]], rows: Sequence[T]) -> None:
        self._columns, self._given = columns, rows
        scrolled = self.verticalScrollBar().value()
        if self._sorted and (by := next((each for each in columns if each.title == self._sorted[0]), None)):
            keyed = [((by.order or by.text)(row), row) for row in rows]
            known = sorted(
                (each for each in keyed if each[0] is not None), key=lambda each: each[0], reverse=self._sorted[1]
            )
            rows = [row for _, row in known] + [row for key, row in keyed if key is None]
            at = list(columns).index(by)
            columns = [
                *columns[:at],
                by._replace(title=f"{by.title} {'▾' if self._sorted[1] else '▴'}"),
                *columns[at + 1 :],
            ]
        self._model.beginResetModel()
        self._model.columns, self._model.rows = columns, rows
        self._model.endResetModel()
        metrics, sample = self.fontMetrics(), [*rows[:_ROWS_MEASURED], *rows[-_ROWS_MEASURED:]]
        for at, column in enumerate(columns):
            texts = (column.title, *(one_line(column.text(row)) for row in sample))
            width = max(map(metrics.horizontalAdvance, texts)) + 24
            self.setColumnWidth(at, width if column.numeric else min(width, _WIDEST))
        self.updateGeometries()
        self.verticalScrollBar().setValue(scrolled)

    def refresh(self) -> None:
        """Show the same rows again, as their texts have changed."""
        self.show_rows(self._columns, self._given)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self.chosen.emit(self.rows[self.currentIndex().row()])
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.rows:
            with QPainter(self.viewport()) as painter:
                draw_paragraph(painter, QRectF(self.viewport().rect()), self.if_empty, theme.colors().dim)
        else:
            self._cover_cut_numbers()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        self.viewport().update()

    def _cover_cut_numbers(self) -> None:
        """Hide a column of numbers that the edge cuts, as a part of a number would read as another number."""
        seen, colors = self.viewport().rect(), theme.colors()
        for at in {self.columnAt(seen.left()), self.columnAt(seen.right())} - {-1}:
            whole = QRect(self.columnViewportPosition(at), 0, self.columnWidth(at), seen.height())
            if self._model.columns[at].numeric and not seen.contains(whole.adjusted(6, 0, -6, 0)):
                with QPainter(self.viewport()) as painter:
                    painter.fillRect(whole, QColor(colors.panel))
                    draw_text(painter, QRectF(whole & seen), "⋯", colors.dim, theme.font(), CENTER)

    def _on_header(self, section: int) -> None:
        title = self._columns[section].title
        self._sorted = title, self._sorted == (title, False)
        self.refresh()
