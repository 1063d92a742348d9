"""Locks that the system lets go when their holder dies."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from filelock import BaseFileLock


def file_lock(path: Path, seconds: float) -> "BaseFileLock":
    """Not getting it in time is an OSError."""
    # A command that only reads takes no lock.
    from filelock import FileLock

    return FileLock(path, timeout=seconds, thread_local=False, poll_interval=0.01)


def is_held(path: Path) -> bool:
    """Whether a living process holds this lock. It counts as held if that can't be told."""
    try:
        if not path.exists():
            return False
        with file_lock(path, 0):
            return False
    except OSError:
        return True
