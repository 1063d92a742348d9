"""Reading each loaded clip to its end, for damage and for repeated pictures, while the operator waits for nothing."""

import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from runbox_desktop.core.errors import Refusal
from runbox_desktop.media.changes import changes_in_copy
from runbox_desktop.media.playable import Playable
from runbox_desktop.playback.jobs import Job, Jobs
from runbox_desktop.playback.priority import lower_this_thread


class ClipChecks:
    def __init__(self, parent: QObject) -> None:
        self.free = threading.Event()
        self.jobs = Jobs("checks", 1, parent)
        self.changes: dict[Path, bytes] = {}
        """For each copy that has been read: how much each picture differs from the one before."""

    def start(self, playable: Playable, done: Callable[[], None], broken: Callable[[Refusal], None]) -> Job | None:
        if playable.path in self.changes:
            return None

        def work(job: Job) -> bytes:
            lower_this_thread()
            job.wait_for(self.free)
            return changes_in_copy(playable, partial(job.wait_for, self.free))

        def finished(changes: bytes) -> None:
            self.changes[playable.path] = changes
            done()

        return self.jobs.start(work, finished, broken)
