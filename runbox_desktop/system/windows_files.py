"""Reading a file on Windows without getting in its owner's way."""

import ctypes
import errno
import io
import os
import sys
from collections.abc import Callable
from typing import Any

if sys.platform == "win32":
    import msvcrt
    from ctypes import wintypes

    _READ, _SHARE_ALL, _EXISTING = 0x80000000, 0x7, 3
    _SHARING_VIOLATION = 32
    _create = ctypes.WinDLL("kernel32", use_last_error=True).CreateFileW
    _create.restype = ctypes.c_ssize_t
    _create.argtypes = (
        wintypes.LPCWSTR,
        *[wintypes.DWORD] * 2,
        wintypes.LPVOID,
        *[wintypes.DWORD] * 2,
        wintypes.HANDLE,
    )

    Busy = Callable[[str], OSError]

    def long_paths_work() -> bool:
        enabled = getattr(ctypes.WinDLL("ntdll"), "RtlAreLongPathsEnabled", None)
        return enabled is not None and bool(enabled() & 0xFF)

    def read_piece(path: str, start: int, most: int, busy: Busy) -> tuple[bytes, os.stat_result]:
        """Python's own `open` would not let the file be deleted."""
        if "\0" in path:
            raise ValueError("embedded null character")
        if (handle := _create(path, _READ, _SHARE_ALL, None, _EXISTING, 0, None)) == -1:
            code = ctypes.get_last_error()
            raise busy(path) if code == _SHARING_VIOLATION else ctypes.WinError(code)
        with open(msvcrt.open_osfhandle(handle, os.O_RDONLY), "rb") as file:
            status = os.fstat(file.fileno())
            file.seek(start)
            try:
                return file.read(max(min(most, status.st_size - start), 0)), status
            except PermissionError as error:
                # A part of it is locked.
                raise busy(path) from error

    class BrieflyOpened(io.RawIOBase):
        """Opened for each piece. While it is open, however that is shared, nothing can be moved into its place."""

        def __init__(self, path: str, busy: Busy) -> None:
            self._path, self._busy, self._at = path, busy, 0
            self._status = read_piece(path, 0, 0, busy)[1]

        def readable(self) -> bool:
            return True

        def seekable(self) -> bool:
            return True

        def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
            origins = {os.SEEK_SET: 0, os.SEEK_CUR: self._at, os.SEEK_END: self._status.st_size}
            self._at = origins[whence] + offset
            return self._at

        def readinto(self, buffer: Any) -> int:
            piece, status = read_piece(self._path, self._at, len(buffer), self._busy)
            if status.st_ino != self._status.st_ino:
                raise OSError(errno.EIO, "It changed while it was read")
            buffer[: len(piece)] = piece
            self._at += len(piece)
            self._status = status
            return len(piece)
