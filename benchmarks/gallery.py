"""How soon a gallery of many runs shows its first pair in Chromium: `python -m benchmarks.gallery`."""

import shutil
import subprocess
import tempfile
import time
from collections.abc import Sequence
from contextlib import closing
from importlib import import_module
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks import clips, harness
from benchmarks.harness import print_head, print_row, verdict
from runbox_desktop.system.programs import own_command

chromium: Any = import_module("tests.export.chromium")
reader: Any = import_module("tests.export.reader")
_RUNS = 200
_TURNS = 5
_TARGET_SECONDS = 2


def _export(folder: Path, runs: int) -> Path:
    source = clips.clip_of(clips.project(harness.WORK, "270p"), "a")
    root = folder / str(runs)
    for run in range(runs):
        clip = clips.clip_of(root, f"run-{run}")
        clip.parent.mkdir(parents=True)
        shutil.copy(source, clip)
        clips.write_result(clip.parent, run % 10, 10)
    page = root / "gallery.html"
    subprocess.run([*own_command(), "export", "gallery", "--root", root, "-o", page], check=True, capture_output=True)
    return page


def _opening(page: Path) -> float:
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile,
        closing(chromium.Chromium(profile)) as browser,
    ):
        began = time.perf_counter()
        browser.open(page)
        browser.run(reader.READER)
        return time.perf_counter() - began


def _both() -> object:
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        pages = [_export(Path(folder), runs) for runs in (_RUNS, 2)]
        each_run = (time.perf_counter() - began) / (_RUNS + 2)
        turns = [[_opening(page) for page in pages] for _ in range(_TURNS)]
        return [*map(median, zip(*turns, strict=True)), pages[0].stat().st_size >> 20, each_run]


def _report(_: Sequence[str]) -> None:
    ours, peer, size, each_run = harness.measure("benchmarks.gallery", "both")
    print_head("Case", "Runbox", "With 2 runs", "Ratio", "Target", "")
    cells = f"{ours:.2f} s", f"{peer:.2f} s", f"{ours / peer:.1f}×", f"{_TARGET_SECONDS} s"
    print_row(f"Opening {_RUNS} runs, {size} MiB", *cells, verdict(ours < _TARGET_SECONDS))
    print(f"\nExporting takes {each_run:.1f} s a run.")


if __name__ == "__main__":
    harness.main({"both": _both}, _report)
