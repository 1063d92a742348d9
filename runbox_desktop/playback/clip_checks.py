"""Reading each loaded clip to its end, for damage and for repeated pictures, while the operator waits for nothing."""

import threading
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject

from runbox_desktop.core.errors import Refusal
from runbox_desktop.media.changes import changes_in_copy
from runbox_desktop.media.playable import Playable
from runbox_desktop.playback.jobs import Job, Jobs
from runbox_desktop.playback.priority import lower_this_thread

_REST_SECONDS = 0.02


class ClipChecks:
    def __init__(self, parent: QObject) -> None:
        self.free = threading.Event()
        self.playing = False
        """It then rests after each picture, as play would otherwise skip ticks on two cores."""
        self.jobs = Jobs("checks", 1, parent)
        self.changes: dict[Path, bytes] = {}
        """For each copy that has been read: how much each picture differs from the one before."""

    def start(self, playable: Playable, done: Callable[[], None], broken: Callable[[Refusal], None]) -> Job | None:
        if playable.path in self.changes:
            return None

        def work(job: Job) -> bytes:
            def wait() -> None:
                job.wait_for(self.free)
                time.sleep(_REST_SECONDS * self.playing)

            lower_this_thread()
            wait()
            return changes_in_copy(playable, wait)

        def finished(changes: bytes) -> None:
            self.changes[playable.path] = changes
            done()

        return self.jobs.start(work, finished, broken)
