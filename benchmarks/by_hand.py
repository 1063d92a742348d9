"""A linked Godot game against the game alone: `xvfb-run python -m benchmarks.by_hand PROJECT GAME SCENARIO`.

The project is one that has been set up, with a parameter that the scenario depends on and that is not a constant.
It is copied, and the copy gets by_hand.gd as an autoload.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

from benchmarks.harness import print_head, print_row, verdict
from runbox_desktop.core.timing.placing import GameSetting
from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.games.godot.harness import GodotHarness
from runbox_desktop.games.godot.program import find_godot
from runbox_desktop.games.godot.saves import home_variable
from runbox_desktop.games.running_game import Watch
from runbox_desktop.games.takes import Take
from runbox_desktop.services.by_hand.pairs import Pair, take_with
from runbox_desktop.services.by_hand.replays import Replays, another_value
from runbox_desktop.services.by_hand.session import HandSession, Listener
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.recording.batch import Progress, record

_CHANGES = 10
_WARM_FRAMES = 30
_TIMED_FRAMES = 150
_MOST_SECONDS = 300


class Frame(NamedTuple):
    at: float
    value: object
    pressed_swap: bool


def frames_in(log: Path) -> list[Frame]:
    lines = log.read_text().split("\n")[:-1] if log.exists() else []
    return [Frame(*json.loads(line)) for line in lines]


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + _MOST_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            sys.exit("The game did not get on.")
        time.sleep(0.25)


def next_frames(log: Path, count: int) -> list[Frame]:
    seen = len(frames_in(log))
    wait_until(lambda: len(frames_in(log)) >= seen + count)
    return frames_in(log)[seen : seen + count]


def frame_ms(log: Path) -> float:
    frames = next_frames(log, _WARM_FRAMES + _TIMED_FRAMES)[_WARM_FRAMES:]
    return 1000 * mean(after.at - before.at for before, after in pairwise(frames))


def frames_until_changed(frames: list[Frame], since: float) -> int:
    """Counts the frames after that time, up to and with the first that has another value."""
    value = [each for each in frames if each.at <= since][-1].value
    later = [each for each in frames if each.at > since]
    return next(count for count, each in enumerate(later, 1) if each.value != value)


def frame_ms_alone(harness: GodotHarness, scratch: Path, log: Path) -> float:
    command = [find_godot(None), "--path", str(harness.project.folder), "--windowed"]
    if harness.game.scene:
        command.append(harness.game.scene)
    environment = os.environ | {home_variable(): str(scratch)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as game:
        try:
            return frame_ms(log)
        finally:
            game.kill()


def live_change(harness: GodotHarness, usual: Take, scratch: Path) -> tuple[str, Take]:
    replays = Replays(harness, scratch / "replays")
    for name, parameter in harness.game.tuning.items():
        value = another_value(parameter, usual.tuning[name])
        if value is not None and replays.is_live(usual, name, value, Watch()):
            return name, usual._replace(tuning=usual.tuning | {name: value})
    sys.exit("No parameter of this game can be set while it runs.")


@contextmanager
def linked(harness: GodotHarness) -> Iterator[HandSession]:
    session = HandSession(harness, Listener(lambda _pair, _answer: None, lambda _, refusal: print(refusal)))
    thread = threading.Thread(target=session.run, args=[Watch()])
    thread.start()
    try:
        yield session
    finally:
        session.stop()
        thread.join()


def print_frames(name: str, counts: list[int]) -> None:
    print_row(name, f"{median(counts):g} frames, at worst {max(counts)}", "", "2 frames", verdict(max(counts) <= 2))


def main(original: Path, game: str, scenario: str, scratch: Path) -> None:
    folder = Path(shutil.copytree(original, scratch / "game", ignore=shutil.ignore_patterns(".harness-out", ".git")))
    log = scratch / "frames.jsonl"
    os.environ |= {"RUNBOX_HOME": str(scratch / "home"), "BENCHMARK_LOG": str(log)}
    harness = GodotHarness(game, ProjectFile(folder).game(game), folder, lambda: None)
    harness.prepare(Watch())
    start = harness.start()
    usual = take_with(scenario, start.tuning, start.seed)
    name, other = live_change(harness, usual, scratch)
    os.environ["BENCHMARK_PATH"] = harness.game.tuning[name].path or ""
    takes = [each._replace(pictures=False) for each in (usual, other)]
    runs = record(Project.at(folder, or_here=True), harness, takes, GameSetting(), Progress()).runs
    script = Path(__file__).with_suffix(".gd").resolve().as_posix()
    (harness.project.folder / "override.cfg").write_text(f'[autoload]\nBenchmark="{script}"\n', "utf-8")

    alone = frame_ms_alone(harness, scratch, log)
    with linked(harness) as session:
        session.compare(Pair.of(harness, runs[0], runs[1], blind=False))
        wait_until(lambda: len(session.live) == len(usual.tuning))
        with_link = frame_ms(log)
        log.with_suffix(".jsonl.swap").touch()
        wait_until(lambda: sum(each.pressed_swap for each in frames_in(log)) >= _CHANGES)
        log.with_suffix(".jsonl.swap").unlink()
        next_frames(log, 5)
        swapped_at = [each.at for each in frames_in(log) if each.pressed_swap]
        slid_at = []
        for turn in range(len(swapped_at) + 1, len(swapped_at) + 1 + _CHANGES):
            slid_at.append(time.time())
            session.tune(other if turn % 2 else usual)
            next_frames(log, 5)
        frames = frames_in(log)
    print_head("Case", "Linked", "The game alone", "Target", "")
    print_frames(f"From a slider until the game has {name}", [frames_until_changed(frames, at) for at in slid_at])
    print_frames("From F6 until the game has it", [frames_until_changed(frames, at) for at in swapped_at])
    ratio = with_link / alone
    print_row("Frame time", f"{with_link:.1f} ms, {ratio:.2f}×", f"{alone:.1f} ms", "1.05×", verdict(ratio <= 1.05))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]).resolve(), sys.argv[2], sys.argv[3], Path(temporary))
