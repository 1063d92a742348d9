"""The question at the head of the verdict panel, with room for the operator's reason."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit

from runbox_desktop.ui import theme
from runbox_desktop.ui.asking.desk import Asked, Desk
from runbox_desktop.ui.notices import Notice
from runbox_desktop.ui.session import Session
from runbox_desktop.ui.slots import Slots
from runbox_desktop.ui.widgets import STRETCH, button, column, label, row

_MOST_CHARACTERS = 600


class QuestionBox(QFrame):
    finished = Signal()

    def __init__(self, session: Session, slots: Slots, desk: Desk) -> None:
        super().__init__()
        self._session, self._desk = session, desk
        self._shown: Asked | None = None
        self.setProperty("role", "question")
        self.text = label(wrap=True)
        self.text.setFont(theme.font(1.1, bold=True))
        self.reason = QLineEdit(placeholderText="Why? (N) Write first, then choose")
        self.reason.setAccessibleName("Your reason")
        self.back = button("Show the Pair", desk.show_pair, "small")
        self.decline = button("Decline", desk.decline, "small")
        self.setLayout(
            column(
                row(label("You are asked", "dim"), STRETCH, self.decline),
                self.text,
                self.reason,
                self.back,
                margins=(9, 7, 9, 9),
            )
        )
        self.reason.returnPressed.connect(self.finished)
        self.decline.pressed.connect(self.finished)
        for signal in (desk.changed, slots.changed):
            signal.connect(self._refresh)
        self._refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.finished.emit()
        else:
            super().keyPressEvent(event)

    def _refresh(self) -> None:
        asked = self._desk.current
        if asked is not self._shown and (unsent := self.reason.text()):
            self._session.tell(
                Notice(
                    f"The question is over. Your reason was not sent: {unsent}", topic=f"reason {unsent}", stays=True
                )
            )
            self.reason.clear()
        self._shown = asked
        self.text.setText(asked.question.text[:_MOST_CHARACTERS] if asked else "")
        self.back.setVisible(asked is not None and not self._desk.on_screen)
        self.decline.setVisible(asked is not None)
        if asked is None and self.reason.hasFocus():
            # It stays until the typing stops: without it, the rest of the words would be taken for shortcuts.
            self.text.setText("The question is over.")
            self.reason.editingFinished.connect(
                lambda: self.setVisible(self._desk.current is not None), Qt.ConnectionType.SingleShotConnection
            )
        else:
            self.setVisible(asked is not None)
