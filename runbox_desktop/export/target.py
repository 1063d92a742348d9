"""Where an export may be written."""

import os
from collections.abc import Iterable
from contextlib import AbstractContextManager
from pathlib import Path

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.runs.run import Run
from runbox_desktop.system.files import output_file


def _same(a: str | Path, b: str | Path) -> bool:
    try:
        return os.path.samefile(a, b)
    except OSError:
        return False


def refuse_run_files(path: Path, runs: Iterable[Item]) -> None:
    folder = os.path.dirname(os.path.realpath(path))
    # A run's files may be links to somewhere else.
    for file, run in {name: each for each in runs for name in each.files}.items():
        # A ledger's folder is the user's own, and a run's is not.
        if isinstance(run, Run) and (_same(folder, run.folder) or _same(path, file)):
            raise Refusal(f"{path} belongs to the run {run.key}, and run output is read-only. Choose another place.")
        if _same(path, file):
            raise Refusal(f"{path} is what these runs are read from. Name another file.")


def export_file(path: Path, runs: Iterable[Item]) -> AbstractContextManager[Path]:
    refuse_run_files(path, runs)
    return output_file(path)
