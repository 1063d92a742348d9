"""Timing the GUI thread from within. It imports nothing that the app would import later, and so warms nothing."""

import time
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer

from runbox_desktop.services.projects.open_request import OpenRequest
from runbox_desktop.services.projects.project import Project
from runbox_desktop.system.garbage import collect_less_often
from runbox_desktop.ui.app import start_qt
from runbox_desktop.ui.window import Window


def rest(seconds: float) -> None:
    loop = QEventLoop()
    timer = QTimer(singleShot=True, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(loop.quit)
    timer.start(max(int(seconds * 1000), 0))
    loop.exec()


def launch(path: Path) -> Window:
    collect_less_often()
    start_qt()
    window = Window()
    window.setGeometry(0, 0, 1920, 1080)
    window.frame.reset()
    window.open(OpenRequest(Project.at(path)))
    window.show()
    window.activateWindow()
    return window


class Stalls(QObject):
    """How long the GUI thread kept a 2 ms timer waiting, each time."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._waits: list[float] = []
        self._last = time.perf_counter()
        self.startTimer(2, Qt.TimerType.PreciseTimer)

    def timerEvent(self, event: QEvent) -> None:
        now = time.perf_counter()
        self._waits.append(now - self._last)
        self._last = now

    def take(self) -> tuple[float, float]:
        """The 99th percentile and the longest, since the last time."""
        rest(0.01)
        waits = sorted(self._waits)
        self._waits = []
        return waits[len(waits) * 99 // 100], waits[-1]
