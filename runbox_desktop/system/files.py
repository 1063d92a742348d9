"""Writing a file whole or not at all."""

import os
import re
import shutil
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from runbox_desktop.core.errors import Refusal
from runbox_desktop.system.locks import file_lock, is_held
from runbox_desktop.system.sharing import patiently

_SCRATCH = re.compile(r"\.[0-9a-f]{12}\.(part|reel)").fullmatch
_LOCK, _WORK = "lock", "work"
_ABANDONED_SECONDS = 3600


def file_stamp(path: Path) -> tuple[int, ...] | None:
    """Changes whenever the file does."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


@contextmanager
def scratch_in(folder: Path) -> Iterator[Path]:
    """A free path for a file or a folder, which is deleted afterwards, or by the next writer here if we are killed."""
    sweep(folder)
    workplace = folder / f".{uuid.uuid4().hex[:12]}.part"
    workplace.mkdir()
    try:
        with file_lock(workplace / _LOCK, 1):
            yield workplace / _WORK
    finally:
        shutil.rmtree(workplace, ignore_errors=True)


def sweep(folder: Path, *, ours: bool = False) -> None:
    """Delete what killed writers left. In a folder that is `ours`, every hidden name is scratch."""
    with suppress(OSError):
        for name in os.listdir(folder):
            if name.startswith(".") and (ours or _SCRATCH(name)):
                with suppress(OSError):
                    _delete_if_abandoned(folder / name)


def _delete_if_abandoned(path: Path) -> None:
    # Without work in it, its lock may be about to be taken. An earlier release's scratch has no lock.
    lock_tells = (path / _WORK).exists() or time.time() - path.stat().st_mtime > _ABANDONED_SECONDS
    if not lock_tells or is_held(path / _LOCK):
        return
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink()


@contextmanager
def replacing(path: Path, *, named_by_content: bool = False) -> Iterator[Path]:
    """Give a scratch path that becomes `path` if the block ends well, and vanishes if not.

    A file that is named by its content is left in place, as it is the same, and may be open.
    """
    with scratch_in(path.parent) as scratch:
        yield scratch
        with patiently(lambda: scratch.open("r+b")) as file:
            os.fsync(file.fileno())
        patiently(lambda: None if named_by_content and path.exists() else os.replace(scratch, path))


def write_text(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(text.encode("utf-8", "backslashreplace"))


@contextmanager
def _copying_into(device: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder, _WORK)
        yield scratch
        with scratch.open("rb") as source, device.open("wb") as target:
            shutil.copyfileobj(source, target)


@contextmanager
def output_file(path: Path) -> Iterator[Path]:
    """`replacing`, for a file that the user named."""
    try:
        if path.is_dir():
            raise Refusal(f"{path} is a folder. Name a file.")
        # Such as NUL, /dev/null or a named pipe.
        is_device = path.exists() and not path.is_file()
        writing = _copying_into(path) if is_device else replacing(Path(os.path.realpath(path)))
        with writing as scratch:
            scratch.touch()
            yield scratch
    except OSError as error:
        raise Refusal(f"{path} can't be written: {error.strerror}. Choose another place.") from error
