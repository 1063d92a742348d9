"""The tick on screen, in a field that takes one to go to."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QRegularExpressionValidator
from PySide6.QtWidgets import QLineEdit

from runbox_desktop.ui.common import theme
from runbox_desktop.ui.playback.synced_player import SyncedPlayer


class TickField(QLineEdit):
    finished = Signal()

    def __init__(self, player: SyncedPlayer) -> None:
        super().__init__(alignment=Qt.AlignmentFlag.AlignRight)
        self._player = player
        self.setAccessibleName("Tick")
        self.setFont(theme.font(bold=True))
        self.setValidator(QRegularExpressionValidator(r"-?[0-9]{0,10}", self))
        self.editingFinished.connect(self._finish)
        player.shown.connect(self.refresh)

    def refresh(self) -> None:
        """Show the tick that is on screen, unless the person has begun to type another."""
        if self.hasFocus() and self.isModified():
            return
        # The first digit must still replace the number, if a picture arrives just before it.
        was_selected = self.hasFocus() and self.hasSelectedText()
        self.setText(str(self._player.showing.tick))
        if was_selected:
            self.selectAll()

    def begin(self) -> None:
        self._player.pause()
        self.setFocus()
        self.selectAll()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.hasSelectedText() or self.isModified():
            super().mousePressEvent(event)
        else:
            self.begin()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setModified(False)
        super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.refresh()
            self.finished.emit()
            event.accept()

    def _finish(self) -> None:
        typed = self.text() if self.isModified() else ""
        self.setModified(False)
        if typed.lstrip("-"):
            self._player.go(int(typed))
        self.refresh()
