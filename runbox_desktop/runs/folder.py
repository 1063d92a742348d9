"""Reading one run folder."""

import os
import stat
from typing import NamedTuple

from runbox_desktop.core.contract import CLIP_NAMES, RESULT_NAME, check_size, read_result
from runbox_desktop.core.findings import Problem, Unreadable
from runbox_desktop.core.run import ClipFile, Run

ABSENT = (FileNotFoundError, NotADirectoryError)


class Signature(NamedTuple):
    """What can be learned of a run without opening a file. When it is the same, so is the run."""

    result: tuple[int, ...]
    clip: ClipFile | None


def _stamp(status: os.stat_result) -> tuple[int, ...]:
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def _find_clip(folder: str) -> ClipFile | None:
    for name in CLIP_NAMES:
        path = f"{folder}{os.sep}{name}"
        try:
            status = os.stat(path)
        except OSError:
            continue
        if stat.S_ISREG(status.st_mode):
            return ClipFile(path, status.st_size, _stamp(status))
    return None


def cannot_open(key: str, path: str, error: OSError) -> Problem:
    cause = f"{os.path.basename(path)} can't be opened: {error.strerror or error}."
    return Problem(key, path, "path-unreadable", cause, "Correct its permissions or its link, or remove it.")


def look(folder: str, key: str, known: Signature | None = None) -> tuple[Signature | None, Run | Problem | None]:
    """The folder's signature and what it holds.

    There is no signature for a capture in flight, and nothing is read when the signature is the known one.
    """
    path = f"{folder}{os.sep}{RESULT_NAME}"
    try:
        status = os.stat(path)
        signature = Signature(_stamp(status), _find_clip(folder))
        if signature == known:
            return signature, None
        try:
            if not stat.S_ISREG(status.st_mode):
                raise Unreadable("result.json is not a plain file.", "Replace it with one.")
            check_size(status.st_size)
            with open(path, "rb", buffering=0) as file:
                data = file.readall()
            return signature, read_result(data, key, folder=folder, mtime=status.st_mtime, clip=signature.clip)
        except Unreadable as error:
            return signature, Problem(key, path, error.code, error.cause, error.fix)
    except ABSENT:
        return None, None
    except OSError as error:
        # No real signature equals this one, so the next look tries again.
        return Signature((), None), cannot_open(key, path, error)
