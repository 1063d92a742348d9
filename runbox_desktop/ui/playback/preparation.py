"""Work on each loaded clip while the operator waits for nothing: reading it to its end for damage and for repeated
pictures, and making its proxies."""

import threading
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject

from runbox_desktop.core.errors import Refusal
from runbox_desktop.media import copies
from runbox_desktop.media.changes import changes_in_copy
from runbox_desktop.media.playable import Playable
from runbox_desktop.media.proxies import make_proxies
from runbox_desktop.ui.jobs import Job, Jobs
from runbox_desktop.ui.playback.priority import lower_this_thread

_BURST_SECONDS, _REST_SECONDS = 0.002, 0.02


class Preparation:
    def __init__(self, parent: QObject) -> None:
        self.free = threading.Event()
        self.playing = False
        """While this is set the work rests often, as play would otherwise skip ticks on two cores."""
        self.changes: dict[Path, bytes] = {}
        """For each copy that has been read: how much each picture differs from the one before."""
        self.disk_budget = 4 << 30
        self.in_use: frozenset[Path] = frozenset()
        self._checks, self._proxies = Jobs("checks", 1, parent), Jobs("proxies", 2, parent)
        self._making_room = threading.Lock()

    @property
    def idle(self) -> bool:
        return self._checks.idle and self._proxies.idle

    def start(self, playable: Playable, checked: Callable[[], None], broken: Callable[[Refusal], None]) -> list[Job]:
        def finished(changes: bytes) -> None:
            self.changes[playable.path] = changes
            checked()

        # A clip whose proxies can't be made does without. The check says what is wrong with it.
        jobs = [self._proxies.start(lambda job: make_proxies(playable, self._has_room, self._pacing(job)))]
        if playable.path not in self.changes:
            jobs.append(self._checks.start(lambda job: changes_in_copy(playable, self._pacing(job)), finished, broken))
        return jobs

    def close(self) -> None:
        self._checks.close()
        self._proxies.close()

    def _pacing(self, job: Job) -> Callable[[], None]:
        """Waits until the work may begin, and returns the function that this thread calls before each picture."""
        rested = time.monotonic()

        def wait() -> None:
            nonlocal rested
            job.wait_for(self.free)
            if self.playing and time.monotonic() - rested > _BURST_SECONDS:
                time.sleep(_REST_SECONDS)
                rested = time.monotonic()

        lower_this_thread()
        wait()
        return wait

    def _has_room(self, size: int) -> bool:
        with self._making_room:
            # The other thread may be about to write as much.
            return copies.trim(self.disk_budget - 2 * size, self.in_use, with_proxies=True)
