"""How fast the bay jumps, drags, steps and plays on heavy footage: `python -m benchmarks.bay CLIPS [SIZE…]`.

CLIPS is a folder with a real game's clips, such as its run output.
"""

import random
import sys
import tempfile
import time
from collections.abc import Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from statistics import median
from typing import Any, get_args

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from benchmarks import clips, footage, harness, peers
from benchmarks.harness import print_head, print_row, verdict
from benchmarks.stalls import rest
from benchmarks.window import TimedWindow
from runbox_desktop.media import copies
from runbox_desktop.media.proxies import missing_parts
from runbox_desktop.services.projects import settings
from runbox_desktop.system.garbage import collect_less_often
from runbox_desktop.ui.app import start_qt

# Evenly through the clip, so that the distance from a keyframe is typical, and in no order.
TICKS = random.Random(1).sample(range(83, footage.SECONDS * clips.RATE, 171), 21)
_STEPS_A_SECOND, _STEPS = 30, 600
_DRAG_MOVES, _MOVES_A_SECOND = 240, 60


def _opened(root: str) -> TimedWindow:
    collect_less_often()
    window = TimedWindow(Path(root))
    window.opening.remembers = False
    window.until_painted(0)
    return window


def _peers(root: str) -> object:
    clip = clips.clip_of(Path(root), "a")
    return {"mpv": peers.mpv(clip, TICKS), "QMediaPlayer": peers.qmediaplayer(clip, TICKS)}


def _jumps(window: TimedWindow) -> dict[str, list[float]]:
    """Times jumps to ticks that the memory cache does not hold."""
    first, exact = [], []
    for tick in TICKS:
        rest(0.3)
        if not any(low <= tick <= high for low, high in window.slots.player.cached_ticks()):
            first.append(window.jump(tick))
            began = window.paints[-1][0] - first[-1]
            exact.append(window.until_painted(tick, exact=True) - began)
    return {"first": first, "exact": exact}


def _hold_left(window: TimedWindow) -> list[float]:
    """Presses End, holds Left as soon as the end is shown, and times each step."""
    last = window.slots.player.transport.last
    window.key(Qt.Key.Key_End)
    began = window.until_painted(last)
    # A step is timed from when its key was due, so that a busy window can't hide its delay.
    due = [began + (step + 1) / _STEPS_A_SECOND for step in range(_STEPS)]
    for at, moment in enumerate(due):
        rest(moment - time.perf_counter())
        due[at] = min(moment, time.perf_counter())
        window.key(Qt.Key.Key_Left)
    window.until_painted(last - _STEPS)
    return [
        next(when for when, tick in window.paints if when > moment and tick < last - at) - moment
        for at, moment in enumerate(due)
    ]


def _drag(window: TimedWindow) -> float:
    """Pairs a second that were of the tick under the pointer when they were painted."""
    timeline = window.bay.timeline
    transport = window.slots.player.transport
    shown = 0
    places = [QPoint(timeline.width() * (20 + at) // (_DRAG_MOVES + 24), 8) for at in range(_DRAG_MOVES)]
    QTest.mousePress(timeline, Qt.MouseButton.LeftButton, pos=places[0])
    began = time.perf_counter()
    for at, place in enumerate(places, 1):
        before = transport.tick
        QTest.mouseMove(timeline, place)
        rest(began + at / _MOVES_A_SECOND - time.perf_counter())
        painted_tick = window.paints[-1][1]
        if transport.tick != before and painted_tick == transport.tick:
            shown += 1
    QTest.mouseRelease(timeline, Qt.MouseButton.LeftButton, pos=places[-1])
    return shown / (time.perf_counter() - began)


def _play(window: TimedWindow) -> dict[str, float]:
    start, end = 1200, 1800
    window.jump(start)
    window.until_painted(start, exact=True)
    window.paints.clear()
    began = time.perf_counter()
    window.key(Qt.Key.Key_Space)
    while window.slots.player.showing.tick < end:
        rest(0.02)
    seconds = time.perf_counter() - began
    window.key(Qt.Key.Key_Space)
    return {
        "seconds": seconds,
        "painted": len({tick for _, tick in window.paints if start < tick <= end}) / (end - start),
    }


def _first_visit(root: str) -> object:
    window = _opened(root)
    result = {"jumps": _jumps(window), "held": _hold_left(window)}
    window.close()
    return result | {"wrong": window.wrong}


def _prepared(root: str) -> object:
    window = _opened(root)
    began = time.perf_counter()
    ready = None
    while time.perf_counter() - began < 2 * footage.SECONDS:
        rest(1)
        if ready is None and not any(missing_parts(each.playable) for each in window.slots.player.footage):
            ready = time.perf_counter() - began
    result = {
        "ready": ready,
        "jumps": _jumps(window),
        "drag": _drag(window),
        "held": _hold_left(window),
        "play": _play(window),
    }
    for view in ("view-difference", "view-side"):
        window.commands[view].trigger()
        for tick in TICKS[:3]:
            window.jump(tick)
            while not window.slots.player.full:
                rest(0.1)
    window.close()
    budget = window.session.preferences.settings.memory_cache_mib
    return result | {"peak": harness.memory_mib(), "budget": budget, "disk": copies.used_bytes(), "wrong": window.wrong}


def _later_visit(root: str) -> object:
    settings.change(lambda stored: setattr(stored, "memory_cache_mib", settings.LEAST_MEMORY_MIB))
    window = _opened(root)
    result = {"jumps": _jumps(window), "peak": harness.memory_mib()}
    window.close()
    return result | {"wrong": window.wrong}


def _recorded(root: str) -> object:
    window = _opened(root)
    result = {"jumps": _jumps(window)}
    window.close()
    return result | {"wrong": window.wrong}


def _faster_peer(runs: Sequence[Any], kind: str) -> tuple[float, str]:
    """Returns the faster peer's time, and both in words. They are timed twice, as the machine's speed drifts."""
    times = sorted((median(chain(*(each[name][kind] for each in runs))), name) for name in runs[0])
    return times[0][0], ", ".join(f"{name} {seconds * 1000:.0f} ms" for seconds, name in times)


def _compare(case: str, size: str, ours: float, peer: tuple[float, str], times_faster: float | None) -> None:
    def words(ratio: float) -> str:
        return f"{ratio:.3g}× faster" if ratio > 1 else f"{1 / ratio:.3g}× the time"

    goal = (words(times_faster), verdict(peer[0] / ours >= times_faster)) if times_faster else ("none", "")
    print_row(case, size, f"{ours * 1000:.1f} ms", peer[1], words(peer[0] / ours), *goal)


def _report_size(source: Path, size: str) -> int:
    """Returns how many painted pairs were wrong."""
    measure = partial(harness.measure, "benchmarks.bay")
    heavy, default, own = (footage.project(source, size, kind) for kind in get_args(footage.Kind))
    runs = [measure("peers", heavy)]
    with tempfile.TemporaryDirectory() as home:
        first = measure("first", heavy)
        ready = measure("prepared", heavy, home=home)
        later = measure("later", heavy, home=home)
    runs.append(measure("peers", heavy))
    jump, step = _faster_peer(runs, "jump"), _faster_peer(runs, "step")
    _compare("Jump, prepared", size, median(ready["jumps"]["first"]), jump, 5)
    _compare("Its exact picture", size, median(ready["jumps"]["exact"]), jump, 0.5)
    _compare(
        f"Jump, later visit, {settings.LEAST_MEMORY_MIB} MiB cache", size, median(later["jumps"]["first"]), jump, 5
    )
    _compare("Jump, not yet prepared", size, median(first["jumps"]["first"]), jump, None)
    runs = [measure("peers", default)]
    recorded = measure("recorded", own)
    runs.append(measure("peers", default))
    _compare("Jump, our own clips, unprepared", size, median(recorded["jumps"]["first"]), _faster_peer(runs, "jump"), 3)
    _compare("Left held, median", size, median(ready["held"]), step, 30)
    _compare("Left held, slowest", size, max(ready["held"]), step, 1)
    _compare("Left held, not yet prepared, median", size, median(first["held"]), step, None)
    _compare("Left held, not yet prepared, slowest", size, max(first["held"]), step, None)
    print_row("Drag", size, f"{ready['drag']:.0f} pairs a second", "", "", "30", verdict(ready["drag"] >= 30))
    played = f"{ready['play']['seconds']:.2f} s, {ready['play']['painted']:.0%} of ticks"
    print_row("Play of 10 s", size, played, "", "", "none", "")
    for peak, budget in ((ready["peak"], ready["budget"]), (later["peak"], settings.LEAST_MEMORY_MIB)):
        limit = budget + 400
        print_row(
            f"Peak memory, {budget} MiB cache", size, f"{peak:.0f} MiB", "", "", f"{limit} MiB", verdict(peak <= limit)
        )
    took = f"{ready['ready']:.0f} s" if ready["ready"] else "unfinished"
    print_row(
        "Preparation",
        size,
        f"{took}, {ready['disk'] >> 20} MiB on disk",
        "",
        "",
        "120 s",
        verdict(bool(ready["ready"])),
    )
    rates = ", ".join(f"{footage.megabits(each):.1f}" for each in (heavy, default, own))
    print_row("Mbit/s: heavy, x264's default, ours", size, rates, "", "", "", "")
    return sum(each["wrong"] for each in (first, ready, later, recorded))


def _report(arguments: Sequence[str]) -> None:
    if not (arguments and any(Path(arguments[0]).rglob("*.mp4"))):
        sys.exit(__doc__)
    print_head("Case", "Clips", "Runbox", "Peer", "Ratio", "Target", "")
    wrong = sum(_report_size(Path(arguments[0]).resolve(), size) for size in arguments[1:] or footage.MEGABITS)
    print(f"\nPainted pairs with a wrong or split picture: {wrong}")


_CASES = {"peers": _peers, "first": _first_visit, "prepared": _prepared, "later": _later_visit, "recorded": _recorded}

if __name__ == "__main__":
    _app = start_qt()
    harness.main(_CASES, _report)
