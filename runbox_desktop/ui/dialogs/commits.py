"""Choosing the branch or the commit to compare with."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from runbox_desktop.core.runs.extras import Commit
from runbox_desktop.games.checkout import Revision
from runbox_desktop.presentation.numbers import short_time
from runbox_desktop.ui.common.widgets import label
from runbox_desktop.ui.dialogs.base import Dialog


class CommitDialog(Dialog):
    def __init__(self, scenario: str, revisions: Sequence[Revision], parent: QWidget) -> None:
        super().__init__("Compare with a Branch or Commit", parent)
        self._revisions = revisions
        self._row_size = QSize(0, self.fontMetrics().height() + 10)
        self.search = QLineEdit(placeholderText="Search, or type any tag or commit")
        self.search.setAccessibleName("Search")
        self.list = QTreeWidget()
        self.list.setAccessibleName("Branches and commits")
        self.list.setColumnCount(3)
        self.list.setHeaderHidden(True)
        self.list.setRootIsDecorated(False)
        self.list.setItemsExpandable(False)
        self.list.setIndentation(12)
        header = self.list.header()
        header.setStretchLastSection(False)
        header.resizeSection(0, 210)
        header.setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(2, QHeaderView.ResizeMode.ResizeToContents)
        about = (
            f"“{scenario}” is recorded there for A, and with the game as it is now for B. "
            "Both play today's tape, and your files are left alone."
        )
        self.fill(label(about, wrap=True), self.search, self.list)
        self.ok.setText("Record and Compare")
        self.resize(680, 480)
        self.search.textChanged.connect(self._show_matches)
        self.list.itemDoubleClicked.connect(self._on_double_click)
        self._show_matches()

    @property
    def chosen(self) -> Commit | str:
        """What was typed, if nothing listed matches it."""
        row = self.list.currentItem()
        if row and row.parent():
            return self._revisions[int(row.data(0, Qt.ItemDataRole.UserRole))].commit
        return self.search.text().strip()

    def _show_matches(self) -> None:
        self.list.clear()
        words = self.search.text().casefold().split()
        groups: dict[str, QTreeWidgetItem] = {}
        for at, (commit, made_at) in enumerate(self._revisions):
            text = f"{commit.name} {commit.subject or ''}".casefold()
            if not all(word in text for word in words):
                continue
            title = "Branches" if commit.branch else "Recent commits"
            if title not in groups:
                groups[title] = self._add_heading(title)
            row = QTreeWidgetItem(groups[title], [commit.name, commit.subject or "", short_time(made_at)])
            row.setSizeHint(0, self._row_size)
            row.setData(0, Qt.ItemDataRole.UserRole, at)
            if self.list.currentItem() is None:
                self.list.setCurrentItem(row)
        self.list.expandAll()
        self.ok.setEnabled(bool(groups or words))

    def _add_heading(self, title: str) -> QTreeWidgetItem:
        heading = QTreeWidgetItem(self.list, [title])
        heading.setSizeHint(0, self._row_size)
        heading.setFlags(Qt.ItemFlag.ItemIsEnabled)
        font = heading.font(0)
        font.setBold(True)
        heading.setFont(0, font)
        return heading

    def _on_double_click(self, row: QTreeWidgetItem) -> None:
        if row.parent():
            self.accept()

    def accept(self) -> None:
        if self.chosen:
            super().accept()
