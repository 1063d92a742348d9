"""The lock that the runner of a batch or a playtest holds, and that the system lets go when the runner dies."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import Timeout

from runbox_desktop.core.errors import Refusal
from runbox_desktop.system.locks import file_lock, is_held

_RUNNER = ".runner.lock"
# Looking at a lock means taking it for a moment. That is done only behind the gate, so that whoever holds the gate and
# finds the runner's lock taken knows that a runner has it.
_GATE = ".gate.lock"
_READER_SECONDS = 1.0
_RUNNER_SECONDS = 30.0


@contextmanager
def running(folder: Path) -> Iterator[None]:
    runner = file_lock(folder / _RUNNER, 0)
    try:
        with file_lock(folder / _GATE, _RUNNER_SECONDS):
            runner.acquire()
    except Timeout as error:
        raise Refusal(f"{folder.name} is already running. Wait for it, or cancel it where it was started.") from error
    try:
        yield
    finally:
        runner.release()


def is_running(folder: Path) -> bool:
    with suppress(OSError):
        if (folder / _RUNNER).exists():
            with file_lock(folder / _GATE, _READER_SECONDS):
                return is_held(folder / _RUNNER)
    return False
