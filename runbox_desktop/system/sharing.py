"""Using files that other programs use too. On Windows an open file can't be deleted or replaced, by them or by us."""

import errno
import os
import sys
import time
from collections.abc import Callable
from io import BufferedReader
from typing import TypeVar

T = TypeVar("T")
PATIENCE_SECONDS = 5.0
_PAUSE_SECONDS = 0.05
_PIECE = 1 << 20
# Error codes of Windows.
_ACCESS_DENIED = 5
_HELD = (32, 33)


class FileBusy(PermissionError):
    def __init__(self, path: object) -> None:
        super().__init__(errno.EACCES, "another program has it open", str(path))


def is_busy(error: BaseException | None) -> bool:
    return isinstance(error, FileBusy) or getattr(error, "winerror", None) in _HELD


def patiently(act: Callable[[], T]) -> T:
    """Try again for a while, as a virus scanner holds each new file for a moment."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return act()
        except PermissionError as error:
            # Replacing a file that is open is reported as denied access.
            if not (is_busy(error) or getattr(error, "winerror", None) == _ACCESS_DENIED):
                raise
            if time.monotonic() > deadline:
                cause = "another program has it open"
                if not is_busy(error):
                    cause += ", or it is read-only"
                raise PermissionError(errno.EACCES, cause, error.filename) from error
        time.sleep(_PAUSE_SECONDS)


if sys.platform == "win32":
    from runbox_desktop.system.windows_files import BrieflyOpened, long_paths_work, read_piece

    def open_shared(path: str | os.PathLike[str]) -> BufferedReader:
        """To read. The file's owner may delete or replace it meanwhile."""
        return BufferedReader(BrieflyOpened(os.fspath(path), FileBusy), _PIECE)

    def read_shared(path: str | os.PathLike[str], most: int) -> bytes:
        return read_piece(os.fspath(path), 0, most, FileBusy)[0]

    def is_too_long(path: str) -> bool:
        """Windows says that such a file does not exist."""
        return len(path) >= 260 and not long_paths_work()

else:

    def open_shared(path: str | os.PathLike[str]) -> BufferedReader:
        return open(path, "rb")

    def read_shared(path: str | os.PathLike[str], most: int) -> bytes:
        with open(path, "rb") as file:
            return file.read(min(most, os.fstat(file.fileno()).st_size or most))

    def is_too_long(path: str) -> bool:
        return False
