"""Locks that the system lets go when their holder dies."""

from contextlib import nullcontext
from pathlib import Path

from filelock import BaseFileLock, FileLock


def file_lock(path: Path, seconds: float) -> BaseFileLock:
    """Not getting it in time is an OSError."""
    return FileLock(path, timeout=seconds, thread_local=False, poll_interval=0.01)


def is_held(path: Path) -> bool:
    """Whether a living process holds this lock. It counts as held if that can't be told."""
    try:
        with file_lock(path, 0) if path.exists() else nullcontext():
            return False
    except OSError:
        return True
