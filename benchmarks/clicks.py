"""Two clicks whose cost could grow with the project: `python -m benchmarks.clicks`."""

import json
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median

from PySide6.QtWidgets import QApplication

from benchmarks import harness
from benchmarks.harness import print_head, print_row, verdict
from benchmarks.stalls import launch, rest
from runbox_desktop.ui.window import Window

_EVENTS = 200_000
_RUNS = 2_000
_TARGET_SECONDS = 0.2


def _write_project(root: Path, runs: int, events: int) -> Path:
    for run in range(runs):
        path = root / ".harness-out" / "game" / "level" / f"run-{run}" / "result.json"
        if not path.exists():
            listed = [
                {"frame": at // 4, "name": ("jump", "hit", "coin", "land")[at % 4], "x": at} for at in range(events)
            ]
            listed[-1]["x"] = events + run
            time_of_run = f"2026-01-01T{run // 3600:02}:{run // 60 % 60:02}:{run % 60:02}Z"
            fields = {"run_at": time_of_run, "frames": events // 4, "passed": True, "tuning": {"gravity": 900 + run}}
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(fields | {"events": listed}))
    return root


def _open_window(root: str) -> Window:
    window = launch(Path(root))
    while not all(window.slots.pair):
        rest(0.1)
    rest(3)
    return window


def _timed(window: Window, act: Callable[[], object]) -> float:
    """Times an action until all that follows from it is saved and painted."""
    rest(0.6)
    began = time.perf_counter()
    act()
    while window.session.saving or not window.tree.up_to_date:
        rest(0.001)
    rest(0.001)
    QApplication.processEvents()
    return time.perf_counter() - began


def _swap(root: str) -> object:
    window = _open_window(root)
    times = [_timed(window, window.commands["swap"].trigger) for _ in range(7)]
    window.close()
    return median(times)


def _verdict(root: str) -> object:
    window = _open_window(root)
    window.commands["history"].trigger()
    rest(3)
    times = [_timed(window, window.commands[f"choose-{answer}"].trigger) for answer in "abababa"]
    window.close()
    return median(times)


def _report(_: Sequence[str]) -> None:
    print_head("Case", "Runbox", "Peer", "Ratio", "Target", "")
    small = _write_project(harness.WORK / "clicks-small", 20, 8)
    for case, title, root in (
        (
            "swap",
            f"Swapping two runs of {_EVENTS:,} events",
            _write_project(harness.WORK / "clicks-events", 2, _EVENTS),
        ),
        (
            "verdict",
            f"A verdict with {_RUNS:,} runs in History",
            _write_project(harness.WORK / "clicks-runs", _RUNS, 8),
        ),
    ):
        ours, peer = (harness.measure("benchmarks.clicks", case, each) for each in (root, small))
        cells = f"{ours * 1000:.0f} ms", f"20 small runs, {peer * 1000:.0f} ms", f"{ours / peer:.1f}×"
        print_row(title, *cells, f"{_TARGET_SECONDS} s", verdict(ours < _TARGET_SECONDS))


if __name__ == "__main__":
    harness.main({"swap": _swap, "verdict": _verdict}, _report)
