"""The runs that a person approved: one for each scenario, in the project, to be committed."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pydantic import AwareDatetime

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.result_reader import APPROVED_NAME, RESULT_NAME
from runbox_desktop.core.runs.run import APPROVED_SUFFIX, Run
from runbox_desktop.core.tracks.track_format import MOST_TRACK_BYTES, TRACKS_NAMES
from runbox_desktop.sources.runs.copying import copy_run
from runbox_desktop.sources.runs.folder import look
from runbox_desktop.system.documents import Stored, write_object, writing_in
from runbox_desktop.system.files import file_stamp, scratch_in
from runbox_desktop.system.sharing import patiently, read_shared

_APPROVAL_NAME = "approved.json"
_GATE_FILES = (_APPROVAL_NAME, RESULT_NAME, *TRACKS_NAMES)
_FIX = "Restore it from version control, or approve a run again."
_LFS_POINTER = b"version https://git-lfs"
LFS_FIX = "Run `git lfs pull`, or in CI check out with `lfs: true`."


class Approval(Stored):
    """The contents of approved.json."""

    key: str
    approved_at: AwareDatetime
    note: str | None = None
    ignored_fields: tuple[str, ...] = ()
    """They are one person's setting, which another computer does not have."""
    has_tracks: bool = False
    digests: dict[str, str] | None = None
    """Those of result.json and the tracks file, by name. An earlier release stored none."""


class Approved(NamedTuple):
    run: Run
    approval: Approval


def approved_folders(project: Path) -> dict[tuple[str, str], Path]:
    """By game and scenario. A folder counts whatever it holds, so that one that lost its files is not passed over."""
    folders = sorted((project / APPROVED_NAME).glob("[!.]*/[!.]*/"))
    return {(each.parent.name, each.name): each for each in folders}


def approved_stamp(project: Path) -> object:
    """Changes whenever a run is approved, or an approval is changed or removed."""
    return [
        (folder, [file_stamp(folder / name) for name in _GATE_FILES]) for folder in approved_folders(project).values()
    ]


def is_lfs_pointer(path: Path) -> bool:
    """Whether it is the few lines that a checkout without Git LFS leaves in place of a file."""
    with suppress(OSError):
        return path.is_file() and read_shared(path, len(_LFS_POINTER)) == _LFS_POINTER
    return False


def read_approved(folder: Path) -> Approved:
    """The folder says which scenario it is of, so that it can be renamed with the scenario."""
    for name in _GATE_FILES:
        if is_lfs_pointer(folder / name):
            raise Refusal(f"{folder / name} is a Git LFS pointer, and not the file itself. {LFS_FIX}")
    if not os.path.lexists(folder / _APPROVAL_NAME):
        raise Refusal(
            f"{folder} has no {_APPROVAL_NAME}. Does .gitignore leave it out? {_FIX} "
            "If the scenario is no longer approved, delete the folder."
        )
    approval = Approval.read(folder / _APPROVAL_NAME, _FIX)
    _, run = look(str(folder), f"{folder.parent.name}/{folder.name}/{approval.key.rpartition('/')[2]}")
    if run is None:
        raise Refusal(f"{folder}: {RESULT_NAME} is missing. {_FIX}")
    if not isinstance(run, Run):
        raise Refusal(f"{folder}: {run.cause} {_FIX}")
    if approval.has_tracks and not run.tracks:
        raise Refusal(f"{folder}: its tracks are missing. Does .gitignore leave them out? {_FIX}")
    if approval.digests is not None:
        _check_digests(run, folder, approval.digests)
    return Approved(replace(run, key=run.key + APPROVED_SUFFIX, suffix=APPROVED_SUFFIX), approval)


def _check_digests(run: Run, folder: Path, stored: dict[str, str]) -> None:
    try:
        found = _digests_of(run, folder)
    except OSError as error:
        raise Refusal(f"{error.filename or folder} can't be read: {error.strerror}. {_FIX}") from error
    for name in {**found, **stored}:
        if found.get(name) != stored.get(name):
            raise Refusal(f"{folder / name} is not as it was approved: it was cut short, edited or merged. {_FIX}")


def _digests_of(run: Run, folder: Path) -> dict[str, str]:
    """Git may change a file's line ends, and a commit hook may add a last one, so neither counts."""
    names = [RESULT_NAME, Path(run.tracks.path).name] if run.tracks else [RESULT_NAME]
    digests = {}
    for name in names:
        path = folder / name
        data = patiently(partial(read_shared, path, min(path.stat().st_size, MOST_TRACK_BYTES)))
        digests[name] = hashlib.sha256(data.replace(b"\r", b"").rstrip(b"\n")).hexdigest()
    return digests


def write_approved(
    project: Path,
    run: Run,
    note: str | None,
    ignored_fields: tuple[str, ...],
    check_cancelled: Callable[[], None] = lambda: None,
) -> Path:
    """Copies the run in place of its scenario's approved one, and returns the folder."""
    top = project / APPROVED_NAME
    folder = top.joinpath(*run.group)
    with writing_in(folder):
        folder.parent.mkdir(parents=True, exist_ok=True)
        # Godot would import tracks.csv as translations.
        (top / ".gdignore").touch()
        with scratch_in(top) as new, scratch_in(top) as old:
            if not (os.path.isdir(run.folder) and copy_run(run, new)):
                raise Refusal(f"“{run.label}” is not approved: it was deleted or written over. Record it again.")
            if run.clip or run.sound:
                # PyAV takes longer to load than most commands take to run.
                from runbox_desktop.sources.runs.shrinking import shrink_copy

                shrink_copy(run, new, check_cancelled)
            approval = Approval(
                version=1,
                key=run.origin,
                approved_at=datetime.now(UTC),
                note=note,
                ignored_fields=ignored_fields,
                has_tracks=bool(run.tracks),
                digests=_digests_of(run, new),
            )
            write_object(new / _APPROVAL_NAME, approval.model_dump(mode="json"))
            _swap_in(new, folder, old)
    return folder


def _swap_in(new: Path, folder: Path, old: Path) -> None:
    """Moves `folder` to `old` and `new` to `folder`. If the second move fails, the first is undone."""
    if folder.exists():
        patiently(partial(folder.rename, old))
    try:
        patiently(partial(new.rename, folder))
    except OSError:
        with suppress(OSError):
            old.rename(folder)
        raise
