"""The window in which the sample platformer is played. It is a process of its own, as any game is."""

import time

from PySide6.QtCore import QRect, Qt, QTimer
from PySide6.QtGui import QColor, QFocusEvent, QImage, QKeyEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QWidget

from runbox_desktop.demo.canvas import HEIGHT, WIDTH
from runbox_desktop.demo.platformer import TICK_RATE
from runbox_desktop.demo.playing import PlayedPlatformer

_LEFT = {Qt.Key.Key_Left, Qt.Key.Key_A}
_RIGHT = {Qt.Key.Key_Right, Qt.Key.Key_D}
_JUMP = {Qt.Key.Key_Space, Qt.Key.Key_Up, Qt.Key.Key_W}
_MOST_TICKS_AT_ONCE = 4
_LOOK_MS = 2


class SampleGameWindow(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.game = PlayedPlatformer()
        self._held: set[int] = set()
        self._tapped: set[int] = set()
        """The keys that went down since the last tick, even if they are up again."""
        self._due = time.monotonic()
        self.setWindowTitle("Dusk Hop: arrows run, Space jumps")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFixedSize(WIDTH, HEIGHT)
        self._timer = QTimer(self, interval=_LOOK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._play_due_ticks)
        self._timer.start()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not event.isAutoRepeat() and not self.game.hand.press(QKeySequence(event.key()).toString()):
            self._held.add(event.key())
            self._tapped.add(event.key())

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if not event.isAutoRepeat():
            self._held.discard(event.key())

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._held.clear()

    def paintEvent(self, event: QPaintEvent) -> None:
        pixels = self.game.picture()
        with QPainter(self) as painter:
            painter.drawImage(0, 0, QImage(pixels.data, WIDTH, HEIGHT, 3 * WIDTH, QImage.Format.Format_RGB888))
            if self.game.label:
                box = painter.boundingRect(QRect(14, 12, WIDTH - 28, HEIGHT), 0, self.game.label)
                painter.fillRect(box.adjusted(-6, -4, 6, 4), QColor(0, 0, 0, 170))
                painter.setPen(QColor("white"))
                painter.drawText(box, 0, self.game.label)

    def _play_due_ticks(self) -> None:
        now = time.monotonic()
        self._due = max(self._due, now - _MOST_TICKS_AT_ONCE / TICK_RATE)
        while self._due <= now:
            self._due += 1 / TICK_RATE
            down = self._held | self._tapped
            self._tapped.clear()
            direction = 0
            if down & _RIGHT:
                direction += 1
            if down & _LEFT:
                direction -= 1
            try:
                self.game.step(direction, holds_jump=bool(down & _JUMP))
            except SystemExit:
                self._timer.stop()
                self.close()
                return
            self.update()


def play_sample() -> None:
    app = QApplication(["runbox"])
    window = SampleGameWindow()
    window.show()
    app.exec()
