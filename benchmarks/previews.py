"""Previews against bare runs: `xvfb-run python -m benchmarks.previews [PROJECT [GAME [SCENARIO]]]`.

The project is copied first, and is the sample by default. A Godot scenario should need no menu, as the bare runs have
no input. RUNBOX_BENCHMARK_SHARE=0.1 makes a tenth of the turns, to see that it works.
"""

import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.godot import run_bare, seconds_of
from benchmarks.harness import print_head, print_row, verdict
from benchmarks.stalls import Stalls, launch, rest
from runbox_desktop.core.timing.placing import GameSetting
from runbox_desktop.games.command.harness import CommandHarness
from runbox_desktop.games.config.project_file import NAME, ProjectFile
from runbox_desktop.games.godot.harness import GodotHarness
from runbox_desktop.games.harness import Harness
from runbox_desktop.games.takes import Take
from runbox_desktop.services.previews.fitting import Fitter
from runbox_desktop.services.previews.previewer import Previewer
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.recording.batch import harness_of
from runbox_desktop.system.folders import resource
from runbox_desktop.system.programs import own_command

_SHARE = float(os.environ.get("RUNBOX_BENCHMARK_SHARE", "1"))
_LONGEST_WAIT_SECONDS = 120


def turns(count: int) -> int:
    return max(round(count * _SHARE), 2)


def bare_run(harness: Harness, take: Take, scratch: Path) -> None:
    """The game alone, in a new process and without pictures."""
    if isinstance(harness, GodotHarness):
        tape = harness.needed_tape(take)
        assert tape
        run_bare(harness, tape.ticks, scratch, "--headless")
        return
    assert isinstance(harness, CommandHarness)
    folder = Path(tempfile.mkdtemp(dir=scratch), harness.name, take.scenario, "bare")
    command, place, variables = harness.launch_to_record(take._replace(preview=True), folder)
    subprocess.run(command, cwd=place, env={**os.environ, **variables}, check=True, capture_output=True)


def wait_until(condition: Callable[[], object]) -> None:
    until = time.monotonic() + _LONGEST_WAIT_SECONDS
    while not condition():
        assert time.monotonic() < until, "The window did not get there."
        rest(0.002)


def in_the_window(folder: Path, name: str, bare: float, *, is_2d: bool) -> None:
    window = launch(folder)
    with closing(window):
        wait_until(lambda: window.session.is_scanned and window.slots.b and window.slots.player.settled)
        window.commands["tune"].trigger()
        previewing, slider = window.tune.previewing, window.tune.form.controls.by_name[name].slider

        def move_to(position: int) -> None:
            slider.setValue(position)
            wait_until(lambda: previewing.is_settled)
            assert previewing.preview
            window.repaint()

        times = []
        for turn in range(turns(10) + 1):
            times.append(seconds_of(partial(move_to, 100 + turn * 370 % 800)))
            # A person looks for a moment, in which the plots are being filled in.
            rest(1.5)
        took, target = median(times[1:]), 1 / 3 if is_2d else 1 / 2
        figure = f"{took * 1000:.0f} ms, {took / bare:.2f}×"
        print_row("From a slider at rest until painted", figure, f"{target:.2f}×", verdict(took / bare <= target))

        shown: list[object] = []
        window.tracking.previewed.connect(lambda: shown.append(window.tracking.preview))
        stalls, seconds, began = Stalls(window), turns(10), time.monotonic()
        while (passed := time.monotonic() - began) < seconds:
            slider.setValue(round(abs(passed % 4 - 2) * 500))
            rest(1 / 60)
        rate, stall = sum(map(bool, shown)) / seconds, stalls.take()[0]
        print_row("Previews a second while dragged", f"{rate:.1f}", "4 in 2D", verdict(rate >= 4) if is_2d else "")
        print_row("The window's stalls meanwhile, p99", f"{stall * 1000:.0f} ms", "50 ms", verdict(stall <= 0.05))


def many_values(harness: Harness, take: Take, name: str, bare: float) -> None:
    ends = harness.game.tuning[name].range
    assert ends
    values = dict.fromkeys(ends[0] + (ends[1] - ends[0]) * at / turns(100) for at in range(turns(100)))
    over = f"{name}={','.join(f'{each:.6g}' for each in values)}"
    command = [*own_command(), "preview", harness.name, take.scenario, "--over", over, "--root", str(harness.folder)]
    took = seconds_of(lambda: subprocess.run(command, check=True, capture_output=True))
    ratio = took / (bare * len(values))
    print_row(f"`preview` of {len(values)} values", f"{took:.1f} s, {ratio:.2f}×", "0.75×", verdict(ratio <= 0.75))


def fits(previewer: Previewer, take: Take) -> None:
    """Each goal is what some values give, of the two numbers that do most to the first two measures."""
    title, parameters = "`fit` of two measures over two numbers", previewer.harness.game.tuning
    measures = [name for name, value in previewer.play(take).values.items() if value is not None][:2]
    over = Fitter(previewer).lock(take, measures, (), (), lambda: None).by if len(measures) == 2 else ()
    if len(over) < 2:
        print_row(title, "The game has no such measures and numbers", "", "")
        return
    rng = random.Random(1)
    counts: list[int] = []
    reached = 0
    for _ in range(turns(9) * 3):
        if len(counts) == turns(9):
            break
        goal = previewer.play(take._replace(tuning={name: parameters[name].at(rng.random()) for name in over})).values
        wanted = {name: value for name in measures if (value := goal.get(name)) is not None}
        if len(wanted) == 2:
            previewer.played = 0
            reached += Fitter(previewer).fit(take, wanted, over, lambda: None).reached
            counts.append(previewer.played)
    figure = f"{median(counts):g} previews; {reached} of {len(counts)} reached"
    print_row(title, figure, "30", verdict(median(counts) <= 30))


def main(scratch: Path, source: str | None = None, game: str | None = None, scenario: str | None = None) -> None:
    os.environ["RUNBOX_HOME"] = str(scratch / "home")
    folder = scratch / "game"
    if source:
        shutil.copytree(source, folder, ignore=shutil.ignore_patterns(".harness-out", ".runbox", ".git"))
    else:
        folder.mkdir()
        shutil.copy(resource("sample.toml"), folder / NAME)
    project, file = Project.at(folder), ProjectFile(folder)
    harness = harness_of(project, file, game or next(iter(file.games)))
    take = harness.start().take(scenario or harness.scenarios()[0], {})
    record = [*own_command(), "record", harness.name, take.scenario, "--root", str(folder)]
    subprocess.run(record, check=True, capture_output=True)
    name = next(name for name, each in harness.game.tuning.items() if each.range)
    bare = median(seconds_of(lambda: bare_run(harness, take, scratch)) for _ in range(turns(9)))
    with closing(Previewer(project, harness_of(project, file, harness.name), file, GameSetting())) as previewer:
        data = previewer.play(take, ahead=False).data
        assert data
        print_head(
            f"{harness.name}, {data.run.frames} ticks; a bare run takes {bare * 1000:.0f} ms", "Took", "Target", ""
        )
        in_the_window(folder, name, bare, is_2d=not data.tracks.projection)
        many_values(harness, take, name, bare)
        fits(previewer, take)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary), *sys.argv[1:])
