"""Where an export may be written."""

import os
from collections.abc import Iterable
from contextlib import AbstractContextManager
from pathlib import Path

from runbox_desktop import disk
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.run import Run


def _same(a: str | Path, b: str | Path) -> bool:
    try:
        return os.path.samefile(a, b)
    except OSError:
        return False


def refuse_run_files(path: Path, runs: Iterable[Run]) -> None:
    folder = os.path.dirname(os.path.realpath(path))
    ledgers: set[str] = set()
    for run in runs:
        if run.detail:
            # A ledger's folder is the user's own. Only the ledger itself is not to be written over.
            if run.detail.file not in ledgers and _same(path, run.detail.file):
                raise Refusal(f"{path} is what these runs are read from. Name another file.")
            ledgers.add(run.detail.file)
            continue
        # A run's files may be links to somewhere else.
        own = [os.path.join(run.folder, "result.json"), *([run.clip.path] if run.clip else [])]
        if _same(folder, run.folder) or any(_same(path, each) for each in own):
            raise Refusal(f"{path} belongs to the run {run.key}, and run output is read-only. Choose another place.")


def export_file(path: Path, runs: Iterable[Run]) -> AbstractContextManager[Path]:
    refuse_run_files(path, runs)
    return disk.output_file(path)
