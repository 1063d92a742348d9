"""The field for a note at this tick. A dialog would get the keyboard only after the first letters were typed."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QFrame, QLineEdit, QWidget

from runbox_desktop.core.runs.item import Item
from runbox_desktop.presentation.numbers import SLOT_NAMES
from runbox_desktop.ui.common.painting import one_line
from runbox_desktop.ui.common.widgets import button, row
from runbox_desktop.ui.state.slots import Slots
from runbox_desktop.ui.verdict.drafts import Drafts

_LONGEST_LABEL = 24


class TickNoteBox(QFrame):
    """It lies over its host, so that the pictures keep their size."""

    finished = Signal()

    def __init__(self, slots: Slots, drafts: Drafts, host: QWidget) -> None:
        super().__init__(host)
        self._slots, self._drafts, self._host = slots, drafts, host
        self._places: list[tuple[Item, int]] = []
        self.setProperty("role", "notice")
        self.run = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.run.setAccessibleName("Run")
        self.text = QLineEdit(placeholderText="What happens here?")
        self.text.setAccessibleName("Note at this tick")
        self.ok = button("Save", self.save, "small")
        self.setLayout(row(self.run, self.text, self.ok, button("Cancel", self._close, "small"), margins=(4, 1, 4, 1)))
        self.hide()
        host.installEventFilter(self)
        self.run.activated.connect(lambda: self.text.setFocus())
        drafts.collecting.connect(self.save)
        slots.changed.connect(lambda: self.save() if slots.blind else None)

    def begin(self) -> None:
        self.save()
        self._slots.player.pause()
        loaded = [(slot, run) for slot, run in enumerate(self._slots.pair) if run]
        self._places = [(run, self._slots.own_tick(slot)) for slot, run in loaded]
        self.run.clear()
        for (slot, run), (_, tick) in zip(loaded, self._places, strict=True):
            self.run.addItem(f"{SLOT_NAMES[slot]}: {one_line(run.label)[:_LONGEST_LABEL]}, tick {tick}")
        self.run.setCurrentIndex(len(loaded) - 1)
        self._place()
        self.show()
        self.raise_()
        self.text.setFocus()

    def save(self) -> None:
        if text := self.text.text().strip():
            self._drafts.note_at(*self._places[self.run.currentIndex()], text)
        self._close()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._close()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.save()
        else:
            super().keyPressEvent(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _place(self) -> None:
        self.setGeometry(self._host.rect().adjusted(4, 0, -4, 0))

    def _close(self) -> None:
        self.text.clear()
        if not self.isHidden():
            self.finished.emit()
            self.hide()
