"""Finding where the pictures differ, in the time that the bay leaves over."""

import math
import threading
import time
from contextlib import closing

from PySide6.QtCore import QObject, QTimer, Signal

from runbox_desktop.core.errors import Refusal
from runbox_desktop.media.footage import Footage
from runbox_desktop.services.comparing.picture_diff import picture_differences
from runbox_desktop.ui.jobs import Job, Jobs
from runbox_desktop.ui.playback.priority import lower_this_thread
from runbox_desktop.ui.playback.synced_player import SyncedPlayer
from runbox_desktop.ui.state.notices import Notice

_QUIET_MS = 400
_REPORT_SECONDS = 0.3
_REST_SECONDS = 0.008
"""After each tick during play, which would otherwise skip ticks on two cores."""


class Differences(QObject):
    changed = Signal()
    noticed = Signal(Notice)

    def __init__(self, player: SyncedPlayer, parent: QObject) -> None:
        super().__init__(parent)
        self.counts: list[tuple[int, int]] = []
        """Ticks so far, each with the number of pixels that differ."""
        self.done = True
        self._player = player
        self._why_none = ""
        self._pair: list[Footage] | None = None
        self._wanted = False
        self._free = threading.Event()
        self._jobs = Jobs("differences", 1, self)
        self._job: Job | None = None
        self._quiet = QTimer(self, singleShot=True, interval=_QUIET_MS)
        self._quiet.timeout.connect(self._on_quiet)
        player.loaded.connect(self._on_loaded)
        player.moved.connect(self._on_moved)
        self._on_loaded()

    @property
    def levels(self) -> list[tuple[int, float]]:
        """From 0 to 1, on a root scale so that a small difference still shows."""
        most = max((count for _, count in self.counts), default=0) or 1
        return [(tick, math.sqrt(count / most)) for tick, count in self.counts]

    def go_to_first(self) -> None:
        first = next((tick for tick, count in self.counts if count), None)
        self._wanted = first is None and not self.done
        if first is not None:
            self._player.go(first)
            text = ""
        elif self._wanted:
            self._free.set()
            text = "Looking for the first picture that differs…"
        else:
            text = self._why_none or "The pictures are the same, as far as the codec's noise lets one tell."
        self.noticed.emit(Notice(text, topic="difference", stays=self._wanted, anonymous=True))

    def close(self) -> None:
        self._stop()
        self._jobs.close()

    def _stop(self) -> None:
        if self._job:
            self._job.cancel()
        self._free.set()

    def _on_loaded(self) -> None:
        pair = self._player.footage
        if pair == self._pair:
            return
        self._stop()
        if self._wanted:
            self.noticed.emit(Notice("", topic="difference"))
        self._pair = pair
        self.counts = []
        self._wanted = False
        self.done = len(pair) != 2
        self._why_none = "Pictures are compared when both slots have a clip." if self.done else ""
        free = self._free = threading.Event()

        def work(job: Job) -> list[tuple[int, int]]:
            found: list[tuple[int, int]] = []
            reported = time.monotonic()
            lower_this_thread()
            job.wait_for(free)
            with closing(picture_differences(*pair)) as differences:
                for each in differences:
                    found.append(each)
                    if time.monotonic() - reported > _REPORT_SECONDS:
                        self._jobs.post(self._on_counted, job, list(found), False)
                        reported = time.monotonic()
                    job.wait_for(free)
                    # Even a sleep of no length lets the window's thread run.
                    time.sleep(_REST_SECONDS if self._player.transport.playing else 0)
            return found

        if not self.done:
            job = self._job = self._jobs.start(work, lambda found: self._on_counted(job, found, True), self._refused)
            self._quiet.start()
        self.changed.emit()

    def _on_moved(self) -> None:
        if not (self.done or self._wanted or self._plays_smoothly):
            self._free.clear()
            self._quiet.start()

    @property
    def _plays_smoothly(self) -> bool:
        return self._player.transport.playing and self._player.settled

    def _on_quiet(self) -> None:
        if self._player.full or self._plays_smoothly:
            self._free.set()
        elif not self.done:
            self._quiet.start()

    def _on_counted(self, job: Job, counts: list[tuple[int, int]], done: bool) -> None:
        if not job.cancelled:
            self.counts, self.done = counts, done
            self.changed.emit()
            if self._wanted:
                self.go_to_first()

    def _refused(self, refusal: Refusal) -> None:
        self._why_none, self.done = str(refusal), True
        if self._wanted:
            self.go_to_first()
