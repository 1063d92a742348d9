"""What tracks cost: `xvfb-run -s "-screen 0 1920x1080x24" python -m benchmarks.tracks`. It needs pandas."""

import shutil
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from benchmarks import clips, harness
from benchmarks.harness import print_head, print_row, verdict
from benchmarks.stalls import Stalls, rest
from benchmarks.window import TimedWindow
from runbox_desktop.core.tracks.track_format import View
from runbox_desktop.tracks.reader import read_tracks
from runbox_desktop.ui.app import start_qt

_TICKS = 36_000
_LANES = ["track:hero.y", "track:n0", "track:n1", "rate:n2", "track:input.b0", "track:pose"]


def _write_tracks(path: Path, ticks: int, seed: int) -> None:
    dice, tick = np.random.default_rng(seed), np.arange(ticks)
    numbers = {"hero.x": 400 + tick * 2.0, "hero.y": 400 - 200 * np.abs(np.sin(tick / 20))}
    numbers |= {"camera.x": tick * 2.0, "camera.y": tick * 0.0}
    numbers |= {f"n{at}": np.cumsum(dice.normal(size=ticks)) for at in range(39)}
    columns = {name: np.char.mod("%.3f", values) for name, values in numbers.items()}
    columns |= {f"input.b{at}": np.where(tick // (17 + at) % 3, "false", "true") for at in range(6)}
    columns["pose"] = np.array(["idle", "run", "jump"])[tick // 31 % 3]
    rows = zip(map(str, tick), *(each.tolist() for each in columns.values()), strict=True)
    path.write_text("\n".join(map(",".join, [("tick", *columns), *rows])) + "\n")


def _project() -> Path:
    root = harness.WORK / "tracks"
    if not root.exists():
        shutil.copytree(clips.project(harness.WORK, "720p", _TICKS // clips.RATE), root)
        for seed, name in enumerate("ab"):
            _write_tracks(clips.clip_of(root, name).with_name("tracks.csv"), _TICKS, seed)
        _write_tracks(root / "tenfold.csv", 10 * _TICKS, 0)
    return root


def _read(reader: str, path: str) -> object:
    import pandas

    read = pandas.read_csv if reader == "pandas" else read_tracks
    before, times = harness.memory_mib("VmRSS"), []
    for _ in range(5):
        began = time.perf_counter()
        read(path)
        times.append(time.perf_counter() - began)
    return {"seconds": min(times), "memory": harness.memory_mib() - before}


def _stall(path: str) -> object:
    """The longest that the GUI thread waits while another reads the file."""
    stalls = Stalls(_app)
    reading = threading.Thread(target=read_tracks, args=(path,))
    reading.start()
    while reading.is_alive():
        rest(0.05)
    return stalls.take()[1]


def _window(root: str) -> object:
    window = TimedWindow(Path(root))
    window.until_painted(0)
    while window.tracking.reading:
        rest(0.1)
    window.bay.differences.close()

    def show(lanes: list[str], trails: bool) -> None:
        window.tracking.remember("lanes", lanes)
        window.tracking.remember("view", View(camera="camera") if trails else None)
        window.jump(100)
        rest(1)

    def step() -> float:
        rest(1 / 30)
        began = time.perf_counter()
        window.key(Qt.Key.Key_Right)
        window.until_painted(window.slots.player.transport.tick)
        QApplication.processEvents()
        return time.perf_counter() - began

    rest(15)
    setups = {"plain": ([], False), "lanes": (_LANES, False), "trails": (_LANES, True)}
    steps: dict[str, list[float]] = {name: [] for name in setups}
    for name in [*setups] * 3:
        show(*setups[name])
        steps[name] += (step() for _ in range(60))
    first, window.paints = window.slots.player.transport.tick, []
    began = time.perf_counter()
    window.key(Qt.Key.Key_Space)
    rest(10)
    played = (window.paints[-1][1] - first) / clips.RATE / (window.paints[-1][0] - began)
    painted = len({tick for _, tick in window.paints}) / (window.paints[-1][1] - first)
    window.close()
    return {name: median(times) for name, times in steps.items()} | {"played": played, "painted": painted}


def _report(_: Sequence[str]) -> None:
    root = _project()
    print_head("Case", "Runbox", "Peer", "Ratio", "Target", "")
    found = harness.measure("benchmarks.tracks", "window", root)
    for name, case in (("lanes", "A step with 6 lanes"), ("trails", "The same, with trails and inputs")):
        ratio = found[name] / found["plain"]
        target = ("1.5×", verdict(ratio <= 1.5)) if name == "lanes" else ("none", "")
        times = f"{found[name] * 1000:.1f} ms", f"without, {found['plain'] * 1000:.1f} ms"
        print_row(case, *times, f"{ratio:.2f}×", *target)
    played = f"{found['played']:.2f}× real time, {min(found['painted'], 1):.0%} of ticks"
    print_row("Play, with both", played, "", "", "real time", verdict(found["played"] > 0.99))
    usual, tenfold = (
        [harness.measure("benchmarks.tracks", "read", reader, path) for reader in ("ours", "pandas")]
        for path in (clips.clip_of(root, "a").with_name("tracks.csv"), root / "tenfold.csv")
    )
    for ticks, (ours, peer) in ((_TICKS, usual), (10 * _TICKS, tenfold)):
        figures = (f"{each['seconds'] * 1000:.0f} ms, {each['memory']:.0f} MiB" for each in (ours, peer))
        ratio = ours["seconds"] / peer["seconds"]
        target = ("3×", verdict(ratio <= 3)) if ticks == _TICKS else ("none", "")
        row = f"Reading 50 tracks of {ticks:,} ticks", *figures, f"{ratio:.2f}×"
        print_row(*row, *target)
    stall = harness.measure("benchmarks.tracks", "stall", clips.clip_of(root, "a").with_name("tracks.csv"))
    print_row("The longest stall while reading", f"{stall * 1000:.0f} ms", "", "", "150 ms", verdict(stall <= 0.15))
    seconds, memory = (tenfold[0][name] / usual[0][name] for name in ("seconds", "memory"))
    growth = f"{seconds:.1f}× the time, {memory:.1f}× the memory"
    print_row("Ten times the ticks", "", "", growth, "linear", verdict(max(seconds, memory) <= 11))


if __name__ == "__main__":
    _app = start_qt()
    harness.main({"read": _read, "stall": _stall, "window": _window}, _report)
