"""Copying a run's files."""

import hashlib
import os
import shutil
from pathlib import Path

from runbox_desktop.core.item import Item, RunFile
from runbox_desktop.core.result_reader import RESULT_NAME
from runbox_desktop.core.run import Run
from runbox_desktop.sources.recordings.folder import look
from runbox_desktop.system.files import replacing
from runbox_desktop.system.sharing import open_shared, patiently


def copy_run(run: Run, folder: Path) -> bool:
    """Into a folder that is not there yet. Returns whether the copy is of this very run, which may be written over."""
    folder.mkdir()
    for source in reversed(run.files):
        _copy(Path(source), folder / Path(source).name)
    now = look(run.folder, run.key)[1]
    copied = hashlib.sha256((folder / RESULT_NAME).read_bytes()).hexdigest()
    return copied == run.digest and isinstance(now, Run) and now.files == run.files and _beside(now) == _beside(run)


def _beside(run: Item) -> tuple[RunFile | None, ...]:
    return run.clip, run.tracks, run.sound


def _copy(source: Path, target: Path) -> None:
    with replacing(target) as scratch:
        status = source.stat()
        with patiently(lambda: open_shared(source)) as original, scratch.open("wb") as copy:
            shutil.copyfileobj(original, copy)
        # A run without run_at is ordered by the time of its file.
        os.utime(scratch, ns=(status.st_atime_ns, status.st_mtime_ns))
