"""The lock that a batch's runner holds, and that the system lets go when the runner dies."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from runbox_desktop.core.errors import Refusal

_RUNNER = ".runner.lock"
# Looking at a lock means taking it for a moment. That is done only behind the gate, so that whoever holds the gate and
# finds the runner's lock taken knows that a runner has it.
_GATE = ".gate.lock"
_READER_SECONDS = 1.0
_RUNNER_SECONDS = 30.0

if sys.platform == "win32":
    import msvcrt

    def _take(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)

    def _let_go(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_UNLCK, 1)

else:
    import fcntl

    def _take(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)

    def _let_go(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_UN)


@contextmanager
def running(folder: Path) -> Iterator[None]:
    flags = os.O_RDWR | os.O_CREAT
    with ExitStack() as held:
        with ExitStack() as gate:
            if not (_hold(gate, folder / _GATE, flags, _RUNNER_SECONDS) and _hold(held, folder / _RUNNER, flags, 0)):
                raise Refusal(f"{folder.name} is already running. Wait for it, or cancel it where it was started.")
        yield


def is_running(folder: Path) -> bool:
    flags = os.O_RDWR if os.access(folder / _RUNNER, os.W_OK) else os.O_RDONLY
    try:
        with ExitStack() as held:
            return _hold(held, folder / _GATE, flags, _READER_SECONDS) and not _hold(held, folder / _RUNNER, flags, 0)
    except OSError:
        return False


def _hold(stack: ExitStack, path: Path, flags: int, seconds: float) -> bool:
    descriptor, until = os.open(path, flags, 0o666), time.monotonic() + seconds
    stack.callback(os.close, descriptor)
    while True:
        try:
            _take(descriptor)
        except (BlockingIOError, PermissionError):
            if time.monotonic() >= until:
                return False
            time.sleep(0.001)
        else:
            stack.callback(_let_go, descriptor)
            return True
