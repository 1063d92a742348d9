"""Checking large clips for damage, while no picture is being decoded for the operator."""

import threading
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject

from runbox_desktop.core.errors import Refusal
from runbox_desktop.media.damage import check_pictures
from runbox_desktop.media.playable import Playable
from runbox_desktop.playback.jobs import Job, Jobs
from runbox_desktop.playback.priority import lower_this_thread

_LOOK_UP_SECONDS = 0.1


class Checks:
    def __init__(self, parent: QObject) -> None:
        self.free = threading.Event()
        self.jobs = Jobs("checks", 1, parent)
        self._sound: set[Path] = set()

    def start(self, playable: Playable, broken: Callable[[Refusal], None]) -> Job | None:
        if playable.checked or playable.path in self._sound:
            return None

        def work(job: Job) -> None:
            def breathe() -> None:
                job.breathe()
                while not self.free.wait(_LOOK_UP_SECONDS):
                    job.breathe()

            lower_this_thread()
            breathe()
            check_pictures(playable.path, breathe)

        return self.jobs.start(work, lambda _: self._sound.add(playable.path), broken)
