"""Picking a bare number in a script, and agreeing to the edit that gives it a name."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QComboBox, QLineEdit, QPlainTextEdit, QWidget

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.edits import Edits
from runbox_desktop.games.engine import GameNumber
from runbox_desktop.games.harness import Harness
from runbox_desktop.services.setup import adopting, discovering
from runbox_desktop.ui.common import theme
from runbox_desktop.ui.common.widgets import code_view, label
from runbox_desktop.ui.dialogs.base import Dialog
from runbox_desktop.ui.tune.dialogs import ChangeDialog


class ScriptDialog(Dialog):
    picked = Signal(object)

    def __init__(self, harness: Harness, scripts: Sequence[str], parent: QWidget) -> None:
        super().__init__("Pick a Number", parent)
        self._harness = harness
        self.spots: list[tuple[int, int, GameNumber]] = []
        """Each number, after where it begins and ends in the view."""
        self.script = QComboBox()
        self.script.setAccessibleName("Script")
        self.script.addItems(list(scripts))
        self.about = label(role="dim", wrap=True)
        self.view = code_view("The script")
        self.view.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.view.setTabStopDistance(4 * self.view.fontMetrics().horizontalAdvance(" "))
        self.view.viewport().setMouseTracking(True)
        self.view.viewport().installEventFilter(self)
        self.fill(self.script, self.about, self.view)
        self.ok.hide()
        self.resize(820, 600)
        self.script.currentTextChanged.connect(self._show_script)
        self._show_script(self.script.currentText())

    def _show_script(self, name: str) -> None:
        self.spots = []
        self.view.clear()
        try:
            text, numbers = discovering.engine_for(self._harness).script(self._harness, name)
        except Refusal as refusal:
            self.about.setText(str(refusal))
            return
        self.about.setText("Click the number that you want to tune." if numbers else "Its functions have no numbers.")
        marked = QTextCharFormat()
        marked.setForeground(QColor(theme.colors().a))
        marked.setFontUnderline(True)
        # The view counts characters in its own way, so it is asked where each number has gone.
        cursor = QTextCursor(self.view.document())
        done = 0
        for start, end, number in numbers:
            cursor.insertText(text[done:start], QTextCharFormat())
            begins = cursor.position()
            cursor.insertText(text[start:end], marked)
            self.spots.append((begins, cursor.position(), number))
            done = end
        cursor.insertText(text[done:], QTextCharFormat())
        self.view.moveCursor(QTextCursor.MoveOperation.Start)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent):
            at = self.view.cursorForPosition(event.position().toPoint()).position()
            number = next((number for start, end, number in self.spots if start <= at <= end), None)
            self.view.viewport().setCursor(Qt.CursorShape.PointingHandCursor if number else Qt.CursorShape.ArrowCursor)
            if number and event.type() == QEvent.Type.MouseButtonRelease:
                self.accept()
                self.picked.emit(number)
        return False


class NamingDialog(ChangeDialog):
    def __init__(self, harness: Harness, bare: GameNumber, parent: QWidget) -> None:
        name = QLineEdit(bare.name.upper())
        about = label("A number needs a name before it can be tuned. This edit gives it the name:")
        super().__init__("Name This Number", Edits([], []), parent, [about, name])
        self._harness, self._bare = harness, bare
        self.named = bare
        """The number, once `edits` are made."""
        self.name = name
        name.setAccessibleName("Name")
        name.selectAll()
        name.textChanged.connect(self._refresh)
        self.ok.setText("Make the Edit")
        self._refresh()

    def _refresh(self) -> None:
        try:
            edits, self.named = adopting.edits_to_name(self._harness, self._bare, self.name.text().strip().upper())
            self.show_edits(edits, "dim")
        except Refusal as refusal:
            self.show_edits(Edits([], [str(refusal)]), "bad")
