"""Giving files of the user's new contents, all or none, while they keep their mode, owner and links."""

import os
import stat
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from runbox_desktop.core.errors import Refusal
from runbox_desktop.system.files import scratch_in
from runbox_desktop.system.sharing import patiently


def rewrite_files(contents: Mapping[Path, bytes]) -> None:
    """All are prepared before the first is changed. If one then fails, those that were changed are put back."""
    for path in contents:
        if _is_read_only(path):
            raise Refusal(
                f"{path} is read-only, so nothing was written. Make it writable, or check it out, and try again."
            )
    with ExitStack() as scratches:
        rewrites = []
        for path, data in contents.items():
            with _explaining(path):
                rewrites.append(_Rewrite(path, data, scratches))
        with ExitStack() as undoing:
            for rewrite in rewrites:
                undoing.callback(rewrite.undo)
                with _explaining(rewrite.path):
                    rewrite.make()
            undoing.pop_all()


class _Rewrite:
    """One file's new contents, ready in a scratch file beside it."""

    def __init__(self, path: Path, data: bytes, scratches: ExitStack) -> None:
        self.path = path
        self._target = Path(os.path.realpath(path))
        self._new = data
        self._old = patiently(self._target.read_bytes) if self._target.exists() else None
        self._is_changed = False
        self._target.parent.mkdir(parents=True, exist_ok=True)
        self._scratch = scratches.enter_context(scratch_in(self._target.parent))
        self._prepare(data)

    def make(self) -> None:
        self._install(self._new)

    def undo(self) -> None:
        if not self._is_changed:
            return
        try:
            if self._old is None:
                self._target.unlink()
            else:
                self._prepare(self._old)
                self._install(self._old)
        except OSError as error:
            raise Refusal(
                f"Not every file could be written, and {self.path} can't be put back: {error.strerror}. Check it."
            ) from error

    def _prepare(self, data: bytes) -> None:
        with self._scratch.open("wb") as file:
            if self._target.exists():
                _copy_permissions(self._target.stat(), self._scratch)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())

    def _install(self, data: bytes) -> None:
        if self._can_be_replaced():
            patiently(lambda: os.replace(self._scratch, self._target))
            self._is_changed = True
            return
        with patiently(lambda: self._target.open("r+b")) as file:
            self._is_changed = True
            file.write(data)
            file.truncate()

    def _can_be_replaced(self) -> bool:
        """Replacing is safe against a crash, but it would cut a hard link, or give the file another owner."""
        if not self._target.exists():
            return True
        old, new = self._target.stat(), self._scratch.stat()
        return old.st_nlink <= 1 and (old.st_uid, old.st_gid) == (new.st_uid, new.st_gid)


def _copy_permissions(status: os.stat_result, path: Path) -> None:
    if sys.platform != "win32":
        with suppress(OSError):
            os.chown(path, status.st_uid, status.st_gid)
    # Some drives have no modes.
    with suppress(OSError):
        path.chmod(stat.S_IMODE(status.st_mode))


def _is_read_only(path: Path) -> bool:
    """The mode counts also for an administrator, who could write all the same."""
    try:
        mode = path.stat().st_mode
    except OSError:
        return False
    return not mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH) or not os.access(path, os.W_OK)


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refusal(
            f"{path} can't be written: {error.strerror}. No file was changed. Check the folder and its free space."
        ) from error
