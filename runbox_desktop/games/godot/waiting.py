"""Godot processes that are started ahead, and wait on their link before they load the game.

Each plays one take. A process is never used twice, as what one run leaves behind can change the next one's numbers.
"""

import threading
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from runbox_desktop.games.godot.process import GodotProcess
from runbox_desktop.games.running_game import Watch
from runbox_desktop.system.child import Launch
from runbox_desktop.system.files import scratch_in

MOST_WAITING = 2


class WaitingProcess(NamedTuple):
    process: GodotProcess
    home: Path
    """The folder that it was given for its saves."""
    scratch: ExitStack
    """Closing this deletes the home."""

    def end(self) -> None:
        with self.scratch:
            self.process.close(at_once=True)


class WaitingProcesses:
    """It may be used from any thread. A `key` stands for all that a process has read or been given as it started."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._key: object = None
        self._waiting: list[WaitingProcess] = []

    def fill(self, key: object, launch_in: Callable[[Path], Launch], workplace: Path) -> None:
        """Starts those that are missing. `launch_in` is given a home, which is made in `workplace`."""
        if key != self._key:
            self.end_all()
        while len(self._waiting) < MOST_WAITING:
            with ExitStack() as scratch:
                home = scratch.enter_context(scratch_in(workplace))
                home.mkdir()
                process = GodotProcess(launch_in(home), 0, Watch())
                with self._lock:
                    self._key = key
                    self._waiting.append(WaitingProcess(process, home, scratch.pop_all()))

    def take(self, key: object) -> WaitingProcess | None:
        """The one that has waited longest, which is the caller's to end."""
        while True:
            with self._lock:
                if key != self._key or not self._waiting:
                    return None
                oldest = self._waiting.pop(0)
            if oldest.process.is_running:
                return oldest
            oldest.end()

    def end_all(self) -> None:
        with self._lock:
            waiting = self._waiting
            self._waiting = []
        for each in waiting:
            each.end()
