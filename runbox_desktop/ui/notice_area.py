"""Messages that float at the foot of the window, so that they move nothing and block nothing."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from runbox_desktop.ui.common import theme
from runbox_desktop.ui.common.widgets import button, label, row, tool
from runbox_desktop.ui.state.notices import Notice

_READING_MS = 7000


class NoticeArea(QObject):
    def __init__(self, host: QWidget) -> None:
        super().__init__(host)
        self.floor: Callable[[], int] = host.height
        """Gives the y that the lowest notice stands on."""
        self._host = host
        self._shown: dict[str, tuple[Notice, QFrame]] = {}
        self._masked = False
        host.installEventFilter(self)

    @property
    def texts(self) -> list[str]:
        return list(filter(None, (self._text_of(notice) for notice, _ in self._shown.values())))

    def mask(self, masked: bool) -> None:
        """During a blind choice, a notice waits unless it is known to say nothing of any run."""
        self._masked = masked
        self._place()

    def _text_of(self, notice: Notice) -> str:
        if notice.anonymous or not self._masked:
            return notice.text
        return "Something went wrong. This message will say what, once you have chosen." if notice.error else ""

    def show(self, notice: Notice) -> None:
        old, frame = self._shown.get(notice.topic, (None, None))
        only_words_differ = old is not None and old._replace(text=notice.text) == notice
        text = frame.findChild(QLabel) if frame else None
        if frame and text and only_words_differ and notice.text and notice.offer:
            # Progress changes the words alone, so that a click on its button is not lost.
            self._shown[notice.topic] = notice, frame
            text.setText(self._text_of(notice))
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
        return frame

    def _place(self) -> None:
        bottom, width = self.floor() - 12, min(620, self._host.width() - 24)
        for notice, frame in reversed(self._shown.values()):
            for text in frame.findChildren(QLabel):
                text.setText(self._text_of(notice))
            frame.setVisible(bool(self._text_of(notice)))
            if frame.isHidden():
                continue
            height = frame.heightForWidth(width)
            bottom -= height
            frame.setGeometry((self._host.width() - width) // 2, bottom, width, height)
            frame.raise_()
            bottom -= 6
