"""Messages that float at the foot of the window, so that they move nothing and block nothing."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from runbox_desktop.ui import theme
from runbox_desktop.ui.widgets import button, label, row, tool

_READING_MS = 7000


class Notice(NamedTuple):
    text: str
    error: bool = False
    """An error stays until it is closed."""
    topic: str = ""
    """A notice replaces the last one on its topic. One without text only takes that away."""
    offer: tuple[str, Callable[[], object]] | None = None
    stays: bool = False


class Notices(QObject):
    def __init__(self, host: QWidget) -> None:
        super().__init__(host)
        self.floor: Callable[[], int] = host.height
        """The y that they stand on."""
        self._host = host
        self._shown: dict[str, tuple[Notice, QFrame]] = {}
        host.installEventFilter(self)

    @property
    def texts(self) -> list[str]:
        return [notice.text for notice, _ in self._shown.values()]

    def show(self, notice: Notice) -> None:
        old, frame = self._shown.get(notice.topic, (None, None))
        if (
            old
            and frame
            and notice.offer
            and old._replace(text=notice.text) == notice
            and (text := frame.findChild(QLabel))
        ):
            # Progress changes the words alone, so that a click on its button is not lost.
            self._shown[notice.topic] = notice, frame
            text.setText(notice.text)
            return
        if notice.topic in self._shown:
            self._shown[notice.topic][1].hide()
            self._shown.pop(notice.topic)[1].deleteLater()
        if notice.text:
            self._shown[notice.topic] = notice, self._frame(notice)
        self._place()

    def drop_passing(self) -> None:
        """Take away those that would soon have gone by themselves."""
        for notice, _ in list(self._shown.values()):
            if not (notice.error or notice.stays):
                self.show(Notice("", topic=notice.topic))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _frame(self, notice: Notice) -> QFrame:
        def dismiss() -> None:
            self.show(Notice("", topic=notice.topic))

        frame = QFrame(self._host)
        frame.setProperty("role", "error" if notice.error else "notice")
        text = label(notice.text, wrap=True)
        text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        text.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        layout = row(margins=(12, 7, 6, 7), spacing=10)
        layout.addWidget(text, 1)
        if offer := notice.offer:

            def accept() -> None:
                dismiss()
                offer[1]()

            layout.addWidget(button(offer[0], accept))
        close = QAction(theme.icon("close"), "Dismiss", frame)
        close.triggered.connect(dismiss)
        layout.addWidget(tool(close))
        frame.setLayout(layout)
        if not (notice.error or notice.stays):
            timer = QTimer(frame, singleShot=True)
            timer.timeout.connect(dismiss)
            timer.start(_READING_MS + 30 * len(notice.text))
        frame.show()
        return frame

    def _place(self) -> None:
        bottom, width = self.floor() - 12, min(620, self._host.width() - 24)
        for _, frame in reversed(self._shown.values()):
            height = frame.heightForWidth(width)
            bottom -= height
            frame.setGeometry((self._host.width() - width) // 2, bottom, width, height)
            frame.raise_()
            bottom -= 6
