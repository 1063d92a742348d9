"""What differs between keyboards."""

import sys

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QPlainTextEdit, QWidget

_Modifier = Qt.KeyboardModifier


def with_native_keys(text: str) -> str:
    """Qt gives Ctrl's work to Cmd on macOS."""
    return text.replace("Ctrl+", "Cmd+") if sys.platform == "darwin" else text


class TypingGuard(QObject):
    """A character that is typed with AltGr or Option, such as [ on a German keyboard, is text and not a shortcut."""

    def __init__(self, app: QApplication, parent: QObject) -> None:
        super().__init__(parent)
        app.focusChanged.connect(self._on_focus)

    def _on_focus(self, _: QWidget | None, now: QWidget | None) -> None:
        if isinstance(now, QLineEdit | QPlainTextEdit):
            now.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            # Windows reports AltGr as Ctrl and Alt.
            third_level = event.modifiers() & (_Modifier.AltModifier | _Modifier.GroupSwitchModifier)
            is_menu_key = event.modifiers() == _Modifier.AltModifier and sys.platform != "darwin"
            if third_level and not is_menu_key and event.text() and event.text().isprintable():
                event.accept()
                return True
        return False
