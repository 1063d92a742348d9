"""The loop of recording and choosing: `xvfb-run -s "-screen 0 1920x1080x24" python -m benchmarks.loop`."""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median

from benchmarks import harness
from benchmarks.harness import print_head, print_row, verdict
from benchmarks.stalls import launch, rest
from runbox_desktop.core.runs.run import Run
from runbox_desktop.games.command.harness import CommandHarness
from runbox_desktop.services.projects.agreement import agree
from runbox_desktop.services.projects.sample import sample_project
from runbox_desktop.ui.playback.showing import Showing
from runbox_desktop.ui.window import Window

_TURNS = 9


def _until(condition: Callable[[], object]) -> None:
    while not condition():
        rest(0.002)


def _when_painted(window: Window, act: Callable[[], object]) -> float:
    """When a pair other than the present one was first painted whole, playing."""
    before = window.slots.unmasked
    times: list[float] = []

    def painted(showing: Showing) -> None:
        whole = all(shot and shot.pixels is not None for shot in showing.shots)
        if whole and window.slots.unmasked != before and window.slots.player.transport.playing:
            times.append(time.perf_counter())

    window.bay.canvas.painted.connect(painted)
    act()
    _until(lambda: times)
    window.bay.canvas.painted.disconnect(painted)
    return times[0]


def _time_harness_alone(window: Window) -> float:
    form = window.tune.form
    assert form.harness
    assert form.start
    with tempfile.TemporaryDirectory() as folder:
        assert isinstance(form.harness, CommandHarness)
        started = form.harness.launch_to_record(form.start.take("pit-jump", form.controls.read()), Path(folder))
        began = time.perf_counter()
        subprocess.run(started.command, env=os.environ | dict(started.variables), check=True)
        return time.perf_counter() - began


def _time_clicks(window: Window) -> float:
    times = []
    for turn in range(_TURNS - 2):
        rest(1.5)
        _until(lambda: not window.recording.orders)
        rest(1)
        began = time.perf_counter()
        times.append(_when_painted(window, window.verdict.choices["a" if turn % 2 else "b"].click) - began)
    return median(times)


def _window() -> dict[str, float]:
    project = sample_project()
    window = launch(project.folder)
    form = window.tune.form
    _until(lambda: form.start)
    window.session.preferences.change(
        lambda stored: agree(stored, project, "dusk-hop", "record", ["runbox", "sample-game", "{game}"])
    )
    alone, ours, shown = [], [], []
    for turn in range(_TURNS):
        window.slots.player.pause()
        _until(lambda: not window.bay.busy)
        form.controls.by_name["gravity"].set_value(950 + 50 * turn)
        alone.append(_time_harness_alone(window))
        began = time.perf_counter()
        made = len(window.recording.made)
        recorded: list[float] = []

        def record(made: int = made, recorded: list[float] = recorded) -> None:
            form.record_now()
            _until(lambda: len(window.recording.made) > made)
            recorded.append(time.perf_counter())

        shown.append(_when_painted(window, record) - recorded[0])
        ours.append(recorded[0] - began)
    runs = [window.session.catalog.runs[key] for key in window.recording.made]
    window.picking.start([run for run in runs if run.passed], blind=False)
    pick = _time_clicks(window)
    assert isinstance(runs[0], Run)
    window.guided.start(runs[0], ("gravity", "jump_speed"), afresh=False)
    _until(lambda: window.guided.tuner and not window.guided.waiting)
    tuning = _time_clicks(window)
    window.close()
    return {"alone": median(alone), "ours": median(ours), "shown": median(shown), "pick": pick, "tuning": tuning}


def _report(_: Sequence[str]) -> None:
    found = harness.measure("benchmarks.loop", "window")
    print_head("Case", "Runbox", "Peer", "Ratio", "Target", "")
    ratio = found["ours"] / found["alone"]
    times = f"{found['ours']:.2f} s", f"the harness alone, {found['alone']:.2f} s"
    print_row("A recording from the window", *times, f"{ratio:.2f}×", "1.15×", verdict(ratio <= 1.15))
    for name, case, most in (
        ("shown", "From then until its pair plays", 0.3),
        ("pick", "From a click to the next pair of a pick", 0.2),
        ("tuning", "The same in a guided tuning", 0.2),
    ):
        print_row(case, f"{found[name]:.2f} s", "", "", f"{most} s", verdict(found[name] <= most))


if __name__ == "__main__":
    harness.main({"window": _window}, _report)
