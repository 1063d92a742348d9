"""The real window, with a stopwatch on what it paints."""

import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.clips import PICTURES, number_in
from runbox_desktop.services.projects.open_request import OpenRequest
from runbox_desktop.services.projects.project import Project
from runbox_desktop.ui.playback.showing import Showing
from runbox_desktop.ui.window import Window


class TimedWindow(Window):
    def __init__(self, root: Path) -> None:
        self.paints: list[tuple[float, int]] = []
        """When each pair had been painted and handed to the display, and its tick."""
        self.exact_at: float | None = None
        """When the last pair had been painted, unless it has a proxy."""
        self.wrong = self.repaints = 0
        self._drawn: Showing | None = None
        self._waiting: tuple[Callable[[], object], QEventLoop] | None = None
        super().__init__()
        self.bay.canvas.painted.connect(lambda showing: setattr(self, "_drawn", showing))
        self.setGeometry(0, 0, 1920, 1080)
        self.commands["reset-layout"].trigger()
        self.open(OpenRequest(Project.at(root)))
        self.show()
        self.activateWindow()

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        if event.type() == QEvent.Type.UpdateRequest:
            self.repaints += 1
        drawn = self._drawn
        self._drawn = None
        if drawn and all(shot and shot.pixels is not None for shot in drawn.shots):
            self.paints.append((time.perf_counter(), drawn.tick))
            self.exact_at = None if any(shot and shot.is_proxy for shot in drawn.shots) else self.paints[-1][0]
            expected = min(drawn.tick, self.slots.player.transport.last - 1) % PICTURES
            if any(number_in(np.asarray(shot.pixels)) != expected for shot in drawn.shots if shot):
                self.wrong += 1
            if self._waiting and self._waiting[0]():
                self._waiting[1].quit()
        return handled

    def until_painted(self, tick: int, *, exact: bool = False) -> float:
        def there() -> bool:
            return bool(self.paints) and self.paints[-1][1] == tick and not (exact and self.exact_at is None)

        if not there():
            self._waiting = there, QEventLoop()
            self._waiting[1].exec()
            self._waiting = None
        return self.paints[-1][0]

    def key(self, key: Qt.Key) -> None:
        QTest.keyClick(self.bay.canvas, key)

    def jump(self, tick: int) -> float:
        """Types the tick, and times Enter."""
        field = self.bay.controls.tick
        field.begin()
        QTest.keyClicks(field, str(tick))
        # The digits are painted before Enter comes, as they would be under a person's fingers.
        QApplication.processEvents()
        began = time.perf_counter()
        QTest.keyClick(field, Qt.Key.Key_Return)
        return self.until_painted(tick) - began
