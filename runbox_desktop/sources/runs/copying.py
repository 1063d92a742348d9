"""Copying a run's files."""

import hashlib
import os
import shutil
from pathlib import Path

from runbox_desktop.core.runs.item import Item, RunFile
from runbox_desktop.core.runs.result_reader import RESULT_NAME
from runbox_desktop.core.runs.run import Run
from runbox_desktop.sources.runs.folder import look
from runbox_desktop.sources.runs.given_name import write_given_name
from runbox_desktop.system.files import replacing
from runbox_desktop.system.sharing import open_shared, patiently


def copy_run(run: Run, folder: Path) -> bool:
    """Copies into a new folder. Returns False if the run was written over since it was read."""
    folder.mkdir()
    for source in reversed(run.files):
        _copy(Path(source), folder / Path(source).name)
    if hashlib.sha256((folder / RESULT_NAME).read_bytes()).hexdigest() != run.digest:
        return False
    _, now = look(run.folder, run.key)
    if not (isinstance(now, Run) and now.files == run.files and _other_files(now) == _other_files(run)):
        return False
    if now.recorded_label is not None:
        write_given_name(folder, now.digest, now.label)
    return True


def _other_files(run: Item) -> tuple[RunFile | None, ...]:
    return run.clip, run.tracks, run.sound


def _copy(source: Path, target: Path) -> None:
    with replacing(target) as scratch:
        status = source.stat()
        with patiently(lambda: open_shared(source)) as original, scratch.open("wb") as copy:
            shutil.copyfileobj(original, copy)
        # A run without run_at is ordered by the time of its file.
        os.utime(scratch, ns=(status.st_atime_ns, status.st_mtime_ns))
