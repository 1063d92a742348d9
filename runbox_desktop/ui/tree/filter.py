"""The filter box, and the menu that types its words."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QMenu

from runbox_desktop.ui.common.widgets import menu_button, menu_text
from runbox_desktop.ui.state.session import Session
from runbox_desktop.ui.tree.outline import facets_in

_MOST_FACETS = 30


class Filter(QLineEdit):
    left = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(placeholderText="Filter runs", clearButtonEnabled=True)
        self._session = session
        self.setAccessibleName("Filter runs")
        self.setToolTip("Words of a label, key or note; passed, failed, liked or rejected; gravity=900 or height>100")
        self.facets = QMenu(self)
        self.facets.aboutToShow.connect(self._list_facets)
        self.button = menu_button("Filter by", self.facets)
        self.button.setText("By ▾")

    def _list_facets(self) -> None:
        self.facets.clear()
        for menu in self.facets.findChildren(QMenu):
            menu.deleteLater()
        chosen = self.text().split()
        for name, words in list(facets_in(self._session.catalog).items())[:_MOST_FACETS]:
            menu = self.facets.addMenu(menu_text(name))
            for word in words[:_MOST_FACETS]:
                action = menu.addAction(menu_text(word.partition("=")[2]), partial(self._toggle_facet, word))
                action.setCheckable(True)
                action.setChecked(word in chosen)
        self.facets.addAction("Clear the Filter", self.clear)

    def _toggle_facet(self, word: str) -> None:
        words = self.text().split()
        others = [each for each in words if each.partition("=")[0] != word.partition("=")[0]]
        if word not in words:
            others.append(word)
        self.setText(" ".join(others))

    def begin(self) -> None:
        self.setFocus()
        self.selectAll()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.clear()
            self.left.emit()
        else:
            super().keyPressEvent(event)
