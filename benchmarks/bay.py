"""How fast the bay steps, jumps and plays: `xvfb-run -s "-screen 0 1920x1080x24" python -m benchmarks.bay [SIZE…]`."""

import random
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, median

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from benchmarks import clips, harness, peers
from benchmarks.harness import print_head, print_row, verdict
from benchmarks.stalls import rest
from benchmarks.window import TimedWindow, TimerCount
from runbox_desktop.system.garbage import collect_less_often
from runbox_desktop.ui.app import start_qt

# Evenly through the clip, so that the distance from a keyframe is typical, and in no order.
TICKS = random.Random(1).sample(range(14, clips.PICTURES, 28), 21)
_STEPS_A_SECOND = 30
_IDLE_SECONDS = 15


def _opened(root: str) -> TimedWindow:
    collect_less_often()
    window = TimedWindow(Path(root))
    window.until_painted(0)
    return window


def _peers(root: str) -> object:
    clip = clips.clip_of(Path(root), "a")
    return {"mpv": peers.mpv(clip, TICKS), "QMediaPlayer": peers.qmediaplayer(clip, TICKS)}


def _held(root: str) -> object:
    """End as soon as the pair is up, and Left as soon as the end is."""
    window = _opened(root)
    last = window.slots.player.transport.last
    window.key(Qt.Key.Key_End)
    began = window.until_painted(last)
    # A step is timed from when its key was due, so that a busy window can't hide its delay.
    due = [began + (step + 1) / _STEPS_A_SECOND for step in range(last)]
    for at, moment in enumerate(due):
        rest(moment - time.perf_counter())
        due[at] = min(moment, time.perf_counter())
        window.key(Qt.Key.Key_Left)
    window.until_painted(0)
    window.close()
    waits = [
        next(when for when, tick in window.paints if when > moment and tick < last - at) - moment
        for at, moment in enumerate(due)
    ]
    return {"waits": waits, "wrong": window.wrong}


def _cold(root: str) -> object:
    """Before each jump the pair is loaded anew, so that nothing of it is cached."""
    window, waits = _opened(root), []
    pair = window.slots.pair
    for tick in TICKS:
        window.slots.set_pair(None, None)
        rest(0.1)
        window.paints.clear()
        window.slots.set_pair(*pair)
        window.until_painted(0)
        cached = any(low <= tick <= high for low, high in window.slots.player.cached_ticks())
        wait = window.jump(tick)
        waits.append(None if cached else wait)
    window.close()
    return {"waits": waits, "wrong": window.wrong}


def _warm(root: str) -> object:
    window, waits = _opened(root), []
    rest(_IDLE_SECONDS)
    for tick in TICKS:
        waits.append(window.jump(tick))
        rest(0.05)
    while window.bay.busy:
        rest(0.5)
    rest(1)
    timers, repaints, processor = TimerCount(), window.repaints, time.process_time()
    QApplication.instance().installEventFilter(timers)  # type: ignore[union-attr]
    rest(5)
    idle = {
        "repaints": window.repaints - repaints,
        "timers": timers.count / 5,
        "cpu": (time.process_time() - processor) / 5,
    }
    timers.deleteLater()
    window.close()
    return {"waits": waits, "wrong": window.wrong, **idle}


def _play(root: str) -> object:
    """Space as soon as the pair is up."""
    window = _opened(root)
    last, began = window.slots.player.transport.last, time.perf_counter()
    window.key(Qt.Key.Key_Space)
    ended = window.until_painted(last)
    window.close()
    moved, first = next((when, tick) for when, tick in window.paints if tick)
    painted = len({tick for _, tick in window.paints}) / (last + 1)
    wait = moved - first / clips.RATE - began
    return {"wait": wait, "seconds": ended - began - wait, "painted": painted, "wrong": window.wrong}


def _memory(root: str) -> object:
    """Fill the cache at three places, then again with the original pixels, and go back."""
    window = _opened(root)
    bay = window.slots.player
    for view in ("view-side", "view-difference", "view-side"):
        window.commands[view].trigger()
        for share in (0.5, 0.99, 0.1):
            window.jump(round(bay.transport.last * share))
            while not bay.full:
                rest(0.1)
        rest(3)
    window.close()
    return {
        "peak": harness.memory_mib(),
        "budget": window.session.preferences.settings.memory_cache_mib,
        "wrong": window.wrong,
    }


def _report(sizes: Sequence[str]) -> None:
    print_head("Case", "Clips", "Runbox", "Peer", "Ratio", "Target", "")
    wrong = 0
    for size in sizes or clips.SIZES:
        root = clips.project(harness.WORK, size)
        peer, held, cold, warm, play = (harness.measure("benchmarks.bay", case, root) for case in list(_CASES)[:5])
        # The machine's speed drifts, so the peers are timed before and after.
        again = harness.measure("benchmarks.bay", "peers", root)
        for name, kinds in peer.items():
            for kind, times in kinds.items():
                times[:] = map(fmean, zip(times, again[name][kind], strict=True))
        wrong += sum(each["wrong"] for each in (held, cold, warm, play))

        def fastest(
            kind: str, among: Sequence[int] = range(len(TICKS)), peer: dict[str, dict[str, list[float]]] = peer
        ) -> tuple[float, str]:
            times = sorted((median(each[kind][at] for at in among), name) for name, each in peer.items())
            return times[0][0], ", ".join(f"{name} {seconds * 1000:.0f} ms" for seconds, name in times)

        step, steppers = fastest("step")
        p99 = sorted(held["waits"])[round(len(held["waits"]) * 0.99) - 1]
        for case, ours, target in (("Left held, median", median(held["waits"]), 30), ("Left held, p99", p99, 5)):
            goal = (f"{target}× faster", verdict(step / ours >= target)) if size != "270p" else ("none", "")
            print_row(case, size, f"{ours * 1000:.1f} ms", steppers, f"{step / ours:.1f}× faster", *goal)
        uncached = [at for at, wait in enumerate(cold["waits"]) if wait is not None]
        (jump, jumpers), ours = fastest("jump", uncached), median(cold["waits"][at] for at in uncached)
        print_row(
            "Jump, uncached",
            size,
            f"{ours * 1000:.0f} ms",
            jumpers,
            f"{ours / jump:.2f}× the time",
            "2× the time",
            verdict(ours <= 2 * jump),
        )
        (jump, jumpers), ours = fastest("jump"), median(warm["waits"])
        print_row(
            "Jump, after 15 s idle",
            size,
            f"{ours * 1000:.1f} ms",
            jumpers,
            f"{jump / ours:.1f}× faster",
            "10× faster",
            verdict(jump / ours >= 10),
        )
        met = abs(play["seconds"] - 10) < 0.1 and (size != "720p" or play["painted"] >= 0.99)
        played = f"{play['seconds']:.2f} s, {play['painted']:.1%} of ticks"
        print_row("Play at 1×", size, played, "10 s", "", "real time" + ", 99%" * (size == "720p"), verdict(met))
        print_row("Wait for play, just after launch", size, f"{play['wait'] * 1000:.0f} ms", "", "", "none", "")
        idle = f"{warm['repaints']} repaints, {warm['timers']:.1f} timers a second, {warm['cpu']:.1%} of a core"
        print_row("Idle", size, idle, "", "", "no repaints", verdict(warm["repaints"] == 0))
        for seconds in (10, 100):
            memory = harness.measure("benchmarks.bay", "memory", clips.project(harness.WORK, size, seconds))
            wrong, limit = wrong + memory["wrong"], memory["budget"] + 400
            print_row(
                f"Peak memory, {seconds} s clips",
                size,
                f"{memory['peak']:.0f} MiB",
                "",
                "",
                f"{limit} MiB",
                verdict(memory["peak"] <= limit),
            )
    print(f"\nPainted pairs with a wrong or split picture: {wrong}")


_CASES = {"peers": _peers, "held": _held, "cold": _cold, "warm": _warm, "play": _play, "memory": _memory}

if __name__ == "__main__":
    _app = start_qt()
    harness.main(_CASES, _report)
