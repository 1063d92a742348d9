"""A click on a verdict as the store grows: `python -m benchmarks.verdicts`, under a display."""

import json
import random
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path
from statistics import median
from typing import Any

from PySide6.QtCore import QEventLoop, Qt
from PySide6.QtTest import QTest

from benchmarks import harness
from runbox_desktop.core.verdicts.verdict import Judged, new_verdict
from runbox_desktop.services.projects.open_request import OpenRequest
from runbox_desktop.services.projects.project import Project
from runbox_desktop.sources.runs.scanner import scan
from runbox_desktop.ui.app import start_qt
from runbox_desktop.ui.window import Window
from runbox_desktop.verdicts.store import Store

_COUNTS = (1000, 20_000, 100_000)
_RUNS = 40
_CLICKS = 31
_ROUNDS = 3


def _verdict_fields(runs: Sequence[Judged]) -> Iterator[dict[str, Any]]:
    """A knockout of eight, four other choices, a mark, a note and an undo, again and again."""
    dice = random.Random(1)
    while True:
        left = dice.sample(runs, 8)
        pick = f"{dice.getrandbits(128):032x}"
        yield {"id": pick, "kind": "pick", "runs": tuple(left)}
        while len(left) > 1:
            yield {"kind": "choice", "runs": tuple(left[:2]), "answer": "a", "pick": pick}
            left = [*left[2:], left[0]]
        for _ in range(4):
            yield {"kind": "choice", "runs": tuple(dice.sample(runs, 2)), "answer": dice.choice(["a", "b", "tie"])}
        yield {"kind": "note", "runs": (dice.choice(runs),), "note": "too floaty"}
        yield {"id": f"{pick}m", "kind": "mark", "runs": (dice.choice(runs),), "mark": "rejected"}
        yield {"kind": "undo", "undoes": f"{pick}m"}


def _click(count: str) -> object:
    with tempfile.TemporaryDirectory() as root:
        for at in range(_RUNS):
            folder = Path(root, f".harness-out/game/scenario/{at:03}")
            folder.mkdir(parents=True)
            fields = {"run_at": f"2026-01-01T10:{at:02}:00Z", "frames": 100, "passed": True, "events": []}
            (folder / "result.json").write_text(json.dumps(fields))
        project = Project.at(Path(root))
        began = datetime(2026, 1, 2, tzinfo=UTC)
        runs = [Judged.of(run) for run in scan(project.output).runs.values()]
        numbered = enumerate(islice(_verdict_fields(runs), int(count)))
        log = (new_verdict(at=began + timedelta(seconds=at), source="window", **each) for at, each in numbered)
        Store().append(project.id, log, keep_times=True)
        for backup in Store().backups():
            backup.unlink()
        app = start_qt()
        window = Window()
        window.open(OpenRequest(project))
        window.show()
        pane = window.verdict

        def until(condition: Callable[[], object]) -> None:
            while not condition():
                app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

        times = []
        for click in range(_CLICKS):
            choice = pane.choices["b" if click % 2 else "a"]
            until(lambda: choice.isEnabled() and not window.session.saving)  # noqa: B023
            QTest.qWait(150)
            start = time.perf_counter()
            QTest.mouseClick(choice, Qt.MouseButton.LeftButton)
            until(lambda: pane.status.text().startswith("Saved"))
            window.repaint()
            times.append(time.perf_counter() - start)
        window.close()
        return times


def _report(_: Sequence[str]) -> None:
    rounds = [{count: harness.measure(__spec__.name, "click", count) for count in _COUNTS} for _ in range(_ROUNDS)]
    usual = {count: median(time for each in rounds for time in each[count][1:]) for count in _COUNTS}
    harness.print_head("Stored verdicts", "A click", "Ratio to 1,000", "Target", "", "The day's first click")
    for count in _COUNTS:
        ratio, first = usual[count] / usual[_COUNTS[0]], median(each[count][0] for each in rounds)
        target = ("2×", harness.verdict(ratio <= 2)) if count == _COUNTS[-1] else ("", "")
        harness.print_row(
            f"{count:,}", f"{usual[count] * 1000:.0f} ms", f"{ratio:.2f}×", *target, f"{first * 1000:.0f} ms"
        )


if __name__ == "__main__":
    harness.main({"click": _click}, _report)
