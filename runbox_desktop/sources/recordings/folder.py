"""Reading one run folder."""

import os
import stat
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from runbox_desktop.core.findings import Problem, Unreadable
from runbox_desktop.core.item import RunFile
from runbox_desktop.core.result_reader import CLIP_NAMES, MAX_BYTES, RESULT_NAME, check_size, is_video, read_result
from runbox_desktop.core.run import Run
from runbox_desktop.core.scalars import whole_characters
from runbox_desktop.core.track_format import SOUND_NAMES, TRACKS_NAMES
from runbox_desktop.system.sharing import is_busy, is_too_long, read_shared

ABSENT = (FileNotFoundError, NotADirectoryError)
BUSY = "file-busy"


class Signature(NamedTuple):
    """What can be learned of a run without opening a file. When it is the same, so is the run."""

    result: tuple[int, ...]
    clip: RunFile | None
    videos: tuple[str, ...] = ()
    tracks: RunFile | None = None
    sound: RunFile | None = None


def _stamp(status: os.stat_result) -> tuple[int, ...]:
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def _first_of(folder: str, names: Sequence[str]) -> RunFile | None:
    for name in names:
        # Asking first is several times cheaper than the exception, and most runs lack most of these.
        if os.access(path := f"{folder}{os.sep}{name}", os.F_OK) and (file := _file_at(path)):
            return file
    return None


def _find_clip(folder: str) -> tuple[RunFile | None, tuple[str, ...]]:
    """The clip, or the names of several videos that may each be it."""
    if clip := _first_of(folder, CLIP_NAMES):
        return clip, ()
    with suppress(OSError):
        clips = {
            name: clip for name in filter(is_video, os.listdir(folder)) if (clip := _file_at(f"{folder}{os.sep}{name}"))
        }
        if len(clips) > 1:
            return None, tuple(sorted(map(whole_characters, clips)))
        return next(iter(clips.values()), None), ()
    return None, ()


def _file_at(path: str) -> RunFile | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return RunFile(path, status.st_size, _stamp(status)) if stat.S_ISREG(status.st_mode) else None


def cannot_open(key: str, path: str, error: OSError) -> Problem:
    cause = f"{os.path.basename(path)} can't be opened: {error.strerror or error}."
    if is_busy(error):
        return Problem(key, path, BUSY, cause, "It is read as soon as that program lets go of it.")
    return Problem(key, path, "path-unreadable", cause, "Correct its permissions or its link, or remove it.")


def look(folder: str, key: str, known: Signature | None = None) -> tuple[Signature | None, Run | Problem | None]:
    """The folder's signature and what it holds.

    There is no signature for a capture in flight, and nothing is read when the signature is the known one.
    """
    path = f"{folder}{os.sep}{RESULT_NAME}"
    try:
        status = os.stat(path)
        (clip, videos), tracks, sound = (
            _find_clip(folder),
            _first_of(folder, TRACKS_NAMES),
            _first_of(folder, SOUND_NAMES),
        )
        signature = Signature(_stamp(status), clip, videos, tracks, sound)
        if signature == known:
            return signature, None
        try:
            if not stat.S_ISREG(status.st_mode):
                raise Unreadable("result.json is not a plain file.", "Replace it with one.")
            check_size(status.st_size)
            data = read_shared(path, MAX_BYTES + 1)
            return signature, read_result(
                data, key, folder=folder, mtime=status.st_mtime, clip=clip, videos=videos, tracks=tracks, sound=sound
            )
        except Unreadable as error:
            return signature, Problem(key, path, error.code, error.cause, error.fix)
    except ABSENT:
        if is_too_long(path):
            cause = f"Its path has {len(path)} characters, and this Windows allows 259."
            fix = "Move the project nearer to the top of its drive, or enable long paths in Windows."
            return Signature((), None), Problem(key, path, "path-unreadable", cause, fix)
        return None, None
    except OSError as error:
        # No real signature equals this one, so the next look tries again.
        return Signature((), None), cannot_open(key, path, error)
