"""The outline as a Qt item model. A new outline is applied as a difference, so selection and scrolling survive."""

from collections.abc import Sequence
from typing import Any, overload

from PySide6.QtCore import QAbstractItemModel, QMimeData, QModelIndex, QObject, QPersistentModelIndex, Qt

from runbox_desktop.core.problems import Problem
from runbox_desktop.core.runs.item import Item
from runbox_desktop.ui.common.dragging import RUN_MIME, dragged
from runbox_desktop.ui.tree.outline import Group, More, Row, identity

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_ROW = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_LEAF = _ROW | Qt.ItemFlag.ItemNeverHasChildren
_DRAGGABLE = _LEAF | Qt.ItemFlag.ItemIsDragEnabled


class _Node:
    __slots__ = ("built", "item", "parent", "row")

    def __init__(self, item: Row, parent: "_Node | None", row: int) -> None:
        self.item, self.parent, self.row = item, parent, row
        self.built: list[_Node] | None = None

    @property
    def children(self) -> list["_Node"]:
        """Made when the view first asks, which it does not for a closed group."""
        if self.built is None:
            items = self.item.children if isinstance(self.item, Group) else ()
            self.built = [_Node(item, self, row) for row, item in enumerate(items)]
        return self.built


class RunTreeModel(QAbstractItemModel):
    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._root = _Node(Group("", "", 0, ()), None, 0)

    def item(self, index: Index) -> Row | None:
        return self._node(index).item if index.isValid() else None

    def index_of(self, wanted: str) -> QModelIndex:
        """The row with this identity, or an invalid index when it is not listed."""
        key = wanted.partition(":")[2]

        def search(parent: _Node) -> _Node | None:
            for node in parent.children:
                if identity(node.item) == wanted:
                    return node
                inside = isinstance(node.item, Group) and key.startswith(f"{node.item.key}/")
                if inside and (found := search(node)):
                    return found
            return None

        return self._index(search(self._root))

    def show(self, outline: Group) -> None:
        self._apply(self._root, outline)

    def _apply(self, node: _Node, item: Row) -> None:
        node.item = item
        if node.built is None or not isinstance(item, Group):
            return
        rows, parent = node.built, self._index(node)
        wanted = [identity(child) for child in item.children]
        keep = set(wanted)
        gone = [row for row, child in enumerate(rows) if identity(child.item) not in keep]
        for first, last in reversed(_stretches(gone)):
            self.beginRemoveRows(parent, first, last)
            # Qt may still look at the rows while it is told that they are gone.
            removed = rows[first : last + 1]
            del rows[first : last + 1]
            _renumber(rows)
            self.endRemoveRows()
            del removed
        have = {identity(child.item): child for child in rows}
        for row, child in enumerate(have[each] for each in wanted if each in have):
            if child.row != row:
                self.beginMoveRows(parent, child.row, child.row, parent, row)
                rows.insert(row, rows.pop(child.row))
                _renumber(rows)
                self.endMoveRows()
        for first, last in _stretches([row for row, each in enumerate(wanted) if each not in have]):
            self.beginInsertRows(parent, first, last)
            rows[first:first] = [_Node(child, node, 0) for child in item.children[first : last + 1]]
            _renumber(rows)
            self.endInsertRows()
        for child, new in zip(rows, item.children, strict=True):
            if child.item is not new:
                self._apply(child, new)

    def _node(self, index: Index) -> _Node:
        node: _Node = index.internalPointer() if index.isValid() else self._root
        return node

    def _index(self, node: _Node | None) -> QModelIndex:
        return self.createIndex(node.row, 0, node) if node and node.parent else QModelIndex()

    def index(self, row: int, column: int, parent: Index = _ROOT) -> QModelIndex:
        children = self._node(parent).children
        return self.createIndex(row, 0, children[row]) if column == 0 and 0 <= row < len(children) else QModelIndex()

    @overload
    def parent(self) -> QObject: ...
    @overload
    def parent(self, child: Index) -> QModelIndex: ...
    def parent(self, child: Index | None = None) -> QObject | QModelIndex | None:
        return super().parent() if child is None else self._index(self._node(child).parent)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self._node(parent).children)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 1

    def hasChildren(self, parent: Index = _ROOT) -> bool:
        node = self._node(parent)
        return isinstance(node.item, Group) and bool(node.item.children if node.built is None else node.built)

    def flags(self, index: Index) -> Qt.ItemFlag:
        item = self.item(index)
        if item is None:
            return Qt.ItemFlag.NoItemFlags
        if isinstance(item, Item):
            return _DRAGGABLE
        return _ROW if isinstance(item, Group) else _LEAF

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        match self.item(index):
            case Item() as run:
                return run.label
            case Group() as group:
                return group.title
            case Problem() as problem:
                return f"{problem.key}: {problem.cause}"
            case More() as more:
                return f"Show more ({more.left:,} left)"
        return None

    def mimeTypes(self) -> list[str]:
        return [RUN_MIME]

    def mimeData(self, indexes: Sequence[QModelIndex]) -> QMimeData:
        run = next((item for item in map(self.item, indexes) if isinstance(item, Item)), None)
        return dragged(run.key) if run else QMimeData()


def _renumber(rows: list[_Node]) -> None:
    for row, node in enumerate(rows):
        node.row = row


def _stretches(rows: list[int]) -> list[tuple[int, int]]:
    """The first and the last row of each unbroken run of these row numbers."""
    stretches: list[tuple[int, int]] = []
    for row in rows:
        first = stretches.pop()[0] if stretches and stretches[-1][1] == row - 1 else row
        stretches.append((first, row))
    return stretches
