"""Where the app keeps its own files, and how a file is written whole or not at all."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

import platformdirs

from runbox_desktop.core.errors import Refusal


def user_folder(kind: Literal["data", "config", "cache", "log"]) -> Path:
    """One of the app's folders, which may not exist yet. RUNBOX_HOME gathers them all in one place."""
    if home := os.environ.get("RUNBOX_HOME"):
        return Path(home).absolute() / kind
    return Path(getattr(platformdirs.PlatformDirs("runbox-desktop", appauthor=False), f"user_{kind}_dir"))


def resource(name: str) -> Path:
    """A file of `resources/`, which is inside the package in a wheel and beside it in a checkout."""
    package = Path(__file__).parent
    packed = package / "_resources"
    return (packed if packed.is_dir() else package.parent / "resources") / name


def stamp(path: Path) -> tuple[int, ...] | None:
    """Changes whenever the file does."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


@contextmanager
def replacing(path: Path, *, durable: bool = True) -> Iterator[Path]:
    """Give a scratch path that becomes `path` if the block ends well, and vanishes if not."""
    scratch = path.with_name(f".{uuid.uuid4().hex[:12]}.part")
    try:
        yield scratch
        if durable:
            with scratch.open("r+b") as file:
                os.fsync(file.fileno())
        os.replace(scratch, path)
    finally:
        with suppress(OSError):
            scratch.unlink()


def write_text(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(text.encode("utf-8", "backslashreplace"))


@contextmanager
def output_file(path: Path) -> Iterator[Path]:
    """`replacing`, for a file that the user named."""
    try:
        if path.is_dir():
            raise Refusal(f"{path} is a folder. Name a file.")
        with replacing(Path(os.path.realpath(path))) as scratch:
            scratch.touch()
            yield scratch
    except OSError as error:
        raise Refusal(f"{path} can't be written: {error.strerror}. Choose another place.") from error
