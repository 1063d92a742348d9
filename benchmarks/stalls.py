"""Timing the GUI thread from within. It imports nothing that the app would import later, and so warms nothing."""

import time
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer

from runbox_desktop.services.opening import Opening
from runbox_desktop.services.project import Project
from runbox_desktop.ui.app import start_qt
from runbox_desktop.ui.window import Window


def rest(seconds: float) -> None:
    loop = QEventLoop()
    timer = QTimer(singleShot=True, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(loop.quit)
    timer.start(max(int(seconds * 1000), 0))
    loop.exec()


def launch(path: Path) -> Window:
    start_qt()
    window = Window()
    window.setGeometry(0, 0, 1920, 1080)
    window.frame.reset()
    window.open(Opening(Project.at(path)))
    window.show()
    window.activateWindow()
    return window


class Stalls(QObject):
    """The longest that the GUI thread kept a 2 ms timer waiting."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._longest, self._last = 0.0, time.perf_counter()
        self.startTimer(2, Qt.TimerType.PreciseTimer)

    def timerEvent(self, event: QEvent) -> None:
        now = time.perf_counter()
        self._longest, self._last = max(self._longest, now - self._last), now

    def take(self) -> float:
        rest(0.01)
        longest, self._longest = self._longest, 0
        return longest
