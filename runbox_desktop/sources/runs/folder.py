"""Reading one run folder."""

import os
import stat
from collections.abc import Sequence
from typing import NamedTuple

from runbox_desktop.core.problems import Problem, Unreadable
from runbox_desktop.core.runs.item import RunFile
from runbox_desktop.core.runs.result_reader import CLIP_NAMES, MAX_BYTES, RESULT_NAME, check_size, is_video, read_result
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.scalars import whole_characters
from runbox_desktop.core.tracks.track_format import SOUND_NAMES, TRACKS_NAMES
from runbox_desktop.sources.runs.given_name import NAME_FILE, with_given_name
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
    given_name: RunFile | None = None


def _stamp(status: os.stat_result) -> tuple[int, ...]:
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def _names_in(folder: str) -> dict[str, str]:
    """Each name with its lower case. One listing is cheaper than asking for each file that a run may have."""
    return {name: name.lower() for name in os.listdir(folder)}


def _first_of(folder: str, listed: dict[str, str], names: Sequence[str]) -> RunFile | None:
    for name in names:
        # Whether the case of a name matters is left to the file system.
        if name in listed.values() and (file := _file_at(f"{folder}{os.sep}{name}")):
            return file
    return None


def _find_clip(folder: str, listed: dict[str, str]) -> tuple[RunFile | None, tuple[str, ...]]:
    """The clip, or the names of several videos that may each be it."""
    if clip := _first_of(folder, listed, CLIP_NAMES):
        return clip, ()
    clips = {name: clip for name in filter(is_video, listed) if (clip := _file_at(f"{folder}{os.sep}{name}"))}
    if len(clips) > 1:
        return None, tuple(sorted(map(whole_characters, clips)))
    return next(iter(clips.values()), None), ()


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
        listed = _names_in(folder)
        clip, videos = _find_clip(folder, listed)
        tracks = _first_of(folder, listed, TRACKS_NAMES)
        sound = _first_of(folder, listed, SOUND_NAMES)
        given_name = _first_of(folder, listed, (NAME_FILE,))
        signature = Signature(_stamp(status), clip, videos, tracks, sound, given_name)
        if signature == known:
            return signature, None
        try:
            if not stat.S_ISREG(status.st_mode):
                raise Unreadable("result.json is not a plain file.", "Replace it with one.")
            check_size(status.st_size)
            data = read_shared(path, MAX_BYTES + 1)
            run = read_result(
                data, key, folder=folder, mtime=status.st_mtime, clip=clip, videos=videos, tracks=tracks, sound=sound
            )
            return signature, with_given_name(run) if given_name else run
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
