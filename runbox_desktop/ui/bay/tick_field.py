"""The tick on screen, in a field that takes one to go to."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QRegularExpressionValidator
from PySide6.QtWidgets import QLineEdit

from runbox_desktop.playback.synced_player import SyncedPlayer
from runbox_desktop.ui.common import theme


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
        if not (self.hasFocus() and self.isModified()):
            self.setText(str(self._player.showing.tick))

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
