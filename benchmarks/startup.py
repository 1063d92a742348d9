"""How long `runbox list` takes beside an earlier release: `python -m benchmarks.startup OLD_CHECKOUT [COUNT…]`.

`git worktree add ../first ac74e0a` makes a checkout of the first release. Both run on this Python and its packages.
"""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

import runbox_desktop
from benchmarks import harness
from benchmarks.harness import print_head, print_row, verdict
from benchmarks.scale import write_runs

_TARGET = 1.3
_ROUNDS = 9


class _Cost(NamedTuple):
    seconds: float
    processor_seconds: float


def _children_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def _list(checkout: Path, project: Path, home: Path) -> _Cost:
    command = [sys.executable, "-m", "runbox_desktop", "list", "--json", "--root", str(project)]
    environment = os.environ | {"PYTHONPATH": str(checkout), "RUNBOX_HOME": str(home)}
    began, used = time.perf_counter(), _children_seconds()
    # With its output captured, the end of the process is noticed at once, and not by polling.
    subprocess.run(command, cwd=checkout, env=environment, capture_output=True, check=True, timeout=300)
    return _Cost(time.perf_counter() - began, _children_seconds() - used)


def _compare(old_checkout: Path, count: int) -> None:
    checkout = Path(runbox_desktop.__file__).parents[1]
    ours, old = [], []
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder, "project")
        write_runs(project, range(count))
        # They take turns, so that a busy moment slows both.
        for _ in range(_ROUNDS):
            ours.append(_list(checkout, project, Path(folder, "home")))
            old.append(_list(old_checkout, project, Path(folder, "old home")))
    for at, case in enumerate(("`list --json`, start to end", "The same, in processor time")):
        now, then = (median(cost[at] for cost in costs) for costs in (ours, old))
        figures = f"{now:.2f} s", f"{then:.2f} s", f"{now / then:.2f}×"
        print_row(case, f"{count:,}", *figures, f"{_TARGET}×", verdict(now <= _TARGET * then))


def _report(arguments: Sequence[str]) -> None:
    if not arguments or not Path(arguments[0], "runbox_desktop").is_dir():
        raise SystemExit("Name a checkout of the earlier release: python -m benchmarks.startup OLD_CHECKOUT [COUNT…]")
    old_checkout = Path(arguments[0]).resolve()
    compileall.compile_dir(old_checkout / "runbox_desktop", quiet=1)
    print_head("Case", "Runs", "Runbox", "Earlier release", "Ratio", "Target", "")
    for count in arguments[1:] or (1, 10_000):
        _compare(old_checkout, int(count))


if __name__ == "__main__":
    harness.main({}, _report)
