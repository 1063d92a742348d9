"""The box for a run's note."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QPlainTextEdit

from runbox_desktop.core.runs.item import Item
from runbox_desktop.ui.common.widgets import is_typing
from runbox_desktop.ui.verdict.drafts import Drafts


class NoteBox(QPlainTextEdit):
    finished = Signal()

    def __init__(self, name: str, drafts: Drafts) -> None:
        super().__init__(placeholderText=f"{name}…", tabChangesFocus=True)
        self._drafts = drafts
        self._run: Item | None = None
        self._offered: Item | None = None
        self._filling = False
        self.setAccessibleName(name)
        self.setToolTip("Saved as you pause, or with Enter. Shift+Enter starts a new line.")
        self.setFixedHeight(self.fontMetrics().lineSpacing() + 13)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumWidth(60)
        self.setAcceptDrops(False)
        self.textChanged.connect(self._on_typed)

    def show_run(self, run: Item | None) -> None:
        self._offered = run
        if self.hasFocus() and self._run and run and run.key == self._run.key and not self.isReadOnly():
            # The run was written again in mid-sentence. The note is about the one that was seen.
            run = self._run
        if self._run and (run is None or run.key != self._run.key):
            self._drafts.save()
        self._run = run
        text = self._drafts.text_for(run) if run else ""
        if text != self.toPlainText():
            self._filling = True
            self.setPlainText(text)
            self.moveCursor(self.textCursor().MoveOperation.End)
            self._filling = False
        # Never disabled: it would lose the keyboard, and the rest of a note would be taken for shortcuts.
        self.setReadOnly(run is None or run.why_unjudgeable is not None)
        self.style().polish(self)
        self.setPlaceholderText("" if self.isReadOnly() else f"{self.accessibleName()}…")

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride and is_typing(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if event.key() == Qt.Key.Key_Escape or (enter and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier):
            self._drafts.save()
            self.finished.emit()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._drafts.save()
        self.show_run(self._offered)

    def _on_typed(self) -> None:
        if self._run and not self._filling:
            self._drafts.edit(self._run, self.toPlainText())
