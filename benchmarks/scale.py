"""Listing, starting and staying responsive with many runs: `python -m benchmarks.scale [COUNT…]`, under a display."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import redirect_stdout
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median

from benchmarks import harness
from benchmarks.harness import print_head, print_row, verdict

_A_SCENARIO, _BURST = 500, 1000
_LAUNCHES, _STALL_ROUNDS = 7, 3
_EMPTY_WINDOW = """
import os, sys
from PySide6.QtCore import QTimer, QUrl
from PySide6.QtGui import QPixmap
from PySide6.QtMultimedia import QMediaPlayer, QVideoSink
from PySide6.QtWidgets import QApplication, QLabel
class Window(QLabel):
    def show_frame(self, frame):
        self.setPixmap(QPixmap.fromImage(frame.toImage()))
    def paintEvent(self, event):
        super().paintEvent(event)
        if not self.pixmap().isNull():
            os._exit(0)
app, window, player, sink = QApplication([]), Window(), QMediaPlayer(), QVideoSink()
sink.videoFrameChanged.connect(window.show_frame)
window.resize(1650, 930)
window.show()
player.setVideoSink(sink)
player.setSource(QUrl.fromLocalFile(sys.argv[1]))
player.pause()
app.exec()
"""
_OUR_WINDOW = """
import os, sys
from runbox_desktop.__main__ import collect_less_often, main
collect_less_often()
from PySide6.QtCore import QEvent, QObject, QTimer
from runbox_desktop.ui.window import Window
def leave():
    QTimer.singleShot(0, lambda: os._exit(0))
def painted(showing):
    if all(shot and shot.pixels is not None for shot in showing.shots):
        leave()
class FirstPaint(QObject):
    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            leave()
        return False
def show(window):
    window.bay.canvas.painted.connect(painted)
    if sys.argv[2] == "window":
        window.bay.canvas.installEventFilter(FirstPaint(window))
    window.setVisible(True)
Window.show = show
main(sys.argv[1:2])
"""


def _folder_of(root: Path, at: int) -> Path:
    return root / f".harness-out/game-{at // _A_SCENARIO // 10}/scenario-{at // _A_SCENARIO % 10}/{at:06}"


def write_runs(root: Path, numbers: range, clip: Path | None = None) -> None:
    for at in numbers:
        folder = _folder_of(root, at)
        folder.mkdir(parents=True)
        if clip and at >= numbers.stop - 2:
            shutil.copy(clip.parents[1] / "ab"[at % 2] / clip.name, folder / "clip.mp4")
        events = [
            {"frame": 9 + 22 * each, "name": name, "x": 80.5 + each * (at % 97), "y": 383.93}
            for each, name in enumerate(("land", "jump", "land"))
        ]
        fields = {
            "label": f"run {at}",
            "run_at": f"{datetime(2026, 1, 1, tzinfo=UTC) + timedelta(minutes=at):%Y-%m-%dT%H:%M:%SZ}",
            "frames": 600,
            "capture_stride": 1,
            "passed": True,
            "reason": "tape exhausted",
            "checks": [
                {"name": name, "ok": True, "detail": "deaths=0"} for name in ("left_the_ground", "cleared_the_gap")
            ],
            "counts": {"jump": 1, "land": 2},
            "claims": {"reach": 126.6},
            "tuning": {"gravity": 900 + at % 50, "jump_speed": 380},
            "events": events,
        }
        (folder / "result.json").write_text(json.dumps(fields))


def _bare(root: str) -> object:
    began, level, results = time.perf_counter(), [f"{root}/.harness-out"], []
    for _ in range(3):
        level = [entry.path for folder in level for entry in os.scandir(folder)]
    for folder in level:
        with open(f"{folder}/result.json", "rb") as file:
            results.append(json.loads(file.read()))
    return time.perf_counter() - began


def _list(root: str) -> object:
    from runbox_desktop.__main__ import main

    with open(os.devnull, "w") as nowhere, redirect_stdout(nowhere), tempfile.TemporaryDirectory() as empty:
        main(["list", "--json", "--root", empty])
        before, began = harness.memory_mib(), time.perf_counter()
        main(["list", "--json", "--root", root])
    return [time.perf_counter() - began, harness.memory_mib() - before]


def _burst(root: str, count: str) -> object:
    write_runs(Path(root), range(int(count), int(count) + _BURST))
    return None


def _stalls(root: str, count: str) -> object:
    from PySide6.QtCore import Qt
    from PySide6.QtTest import QTest

    from benchmarks.stalls import Stalls, launch, rest

    window = launch(Path(root))
    rest(0.05)
    stalls, found = Stalls(window), {}
    while not (window.session.is_scanned and window.tree.up_to_date):
        rest(0.05)
    rest(1)
    found["scanning"] = stalls.take()
    for key in [*"run 12", *[Qt.Key.Key_Backspace] * 6]:
        QTest.keyClick(window.tree.filter, key)
        rest(0.15)
    while not window.tree.up_to_date:
        rest(0.05)
    found["filtering"] = stalls.take()
    for name in ("loop", "play"):
        window.commands[name].trigger()
    with subprocess.Popen(
        [sys.executable, "-m", "benchmarks.scale", "--case", "burst", root, count], stdout=subprocess.DEVNULL
    ):
        while len(window.session.catalog.runs) < int(count) + _BURST or not window.tree.up_to_date:
            rest(0.05)
    found["a burst in play"] = stalls.take()
    window.close()
    return found


def _launch(script: str, *arguments: object, home: str) -> float:
    began = time.perf_counter()
    environment = os.environ | {"RUNBOX_HOME": home, "QT_FFMPEG_DECODING_HW_DEVICE_TYPES": ","}
    subprocess.run(
        [sys.executable, "-c", script, *map(str, arguments)],
        env=environment,
        check=True,
        capture_output=True,
        timeout=300,
    )
    return time.perf_counter() - began


def _use_once(root: str, home: str) -> object:
    """Leave what a user has by their second launch: settings, and some verdicts."""
    from runbox_desktop.services.projects import settings
    from runbox_desktop.services.projects.project import Project
    from runbox_desktop.services.verdicts.judging import Judge
    from runbox_desktop.sources.runs.scanner import scan

    os.environ["RUNBOX_HOME"] = home
    project = Project.at(Path(root))
    settings.change(lambda stored: stored.remember(project))
    for run in scan(project.output).newest_first()[:24]:
        Judge(project, "window").mark(run, "rejected", "too floaty")
    return None


def _report_listing(root: Path, count: int) -> None:
    turns = [[harness.measure("benchmarks.scale", case, root) for case in ("bare", "list")] for _ in range(3)]
    bare, (ours, memory) = min(each[0] for each in turns), min(each[1] for each in turns)
    figures = f"{ours:.2f} s, {memory:.0f} MiB", f"{bare:.2f} s", f"{ours / bare:.1f}×"
    print_row("`list --json`", f"{count:,}", *figures, "5×", verdict(ours <= 5 * bare))


def _report_launch(root: Path, count: int, clip: Path) -> None:
    home = str(root / "home")
    harness.measure("benchmarks.scale", "use once", root, home)

    def ours(until: str) -> float:
        shutil.rmtree(Path(home, "cache"), ignore_errors=True)
        return _launch(_OUR_WINDOW, root, until, home=home)

    rounds = [(_launch(_EMPTY_WINDOW, clip, home=home), ours("window"), ours("pair")) for _ in range(_LAUNCHES)]
    empty, *times = map(median, zip(*rounds, strict=True))
    for until, taken in zip(("a window that responds", "the first pair"), times, strict=True):
        goal = ("4×", verdict(taken <= 4 * empty)) if count <= 1000 or until != "the first pair" else ("none", "")
        print_row(
            f"Launch to {until}", f"{count:,}", f"{taken:.2f} s", f"{empty:.2f} s", f"{taken / empty:.2f}×", *goal
        )


def _report_stalls(root: Path, count: int) -> None:
    rounds = []
    for _ in range(_STALL_ROUNDS):
        rounds.append(harness.measure("benchmarks.scale", "stalls", root, count))
        for scenario in {_folder_of(root, at).parent for at in range(count, count + _BURST)}:
            shutil.rmtree(scenario)
    for name in rounds[0]:
        p99, longest = (max(each[name][at] for each in rounds) * 1000 for at in (0, 1))
        figures, met = f"p99 {p99:.0f} ms, worst {longest:.0f} ms", p99 <= 50 and longest <= 150
        print_row(f"Stalls, {name}", f"{count:,}", figures, "", "", "50 and 150 ms", verdict(met))


def _report(counts: Sequence[str]) -> None:
    from benchmarks import clips

    if any(int(count) % _A_SCENARIO for count in counts):
        raise SystemExit(f"Give counts that are multiples of {_A_SCENARIO}.")
    clip = clips.clip_of(clips.project(harness.WORK, "270p"), "a")
    print_head("Case", "Runs", "Runbox", "Peer", "Ratio", "Target", "")
    for count in map(int, counts or (1000, 10_000)):
        with tempfile.TemporaryDirectory(dir=harness.WORK) as folder:
            root = Path(folder)
            write_runs(root, range(count), clip)
            # Writing them out would go on behind the measurements.
            subprocess.run("sync", check=True)
            _report_listing(root, count)
            _report_launch(root, count, clip)
            _report_stalls(root, count)


if __name__ == "__main__":
    harness.main({"bare": _bare, "list": _list, "burst": _burst, "stalls": _stalls, "use once": _use_once}, _report)
