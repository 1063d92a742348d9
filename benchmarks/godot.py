"""Recordings against bare Godot: `xvfb-run python -m benchmarks.godot PROJECT GAME SCENARIO`.

The project is one that has been set up, and whose scenario needs no menu, as the bare runs have no input.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from benchmarks.harness import print_head, print_row, verdict
from runbox_desktop.core.timing.placing import GameSetting
from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.games.godot.harness import GodotHarness
from runbox_desktop.games.godot.program import find_godot
from runbox_desktop.games.godot.saves import home_variable
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.recording.batch import Progress, record

_HEADLESS_TURNS = 9
_FILMED_TURNS = 3


def seconds_of(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def run_bare(harness: GodotHarness, ticks: int, scratch: Path, *flags: str) -> None:
    """Godot alone, for as many ticks. It keeps its saves and its shaders in `scratch`."""
    project = harness.project
    frames = ["--fixed-fps", str(project.tick_rate // project.stride), "--quit-after", str(ticks // project.stride)]
    command = [find_godot(None), "--path", str(project.folder), *frames, *flags]
    subprocess.run(command, env=os.environ | {home_variable(): str(scratch)}, check=True, capture_output=True)


def main(folder: Path, game: str, scenario: str, scratch: Path) -> None:
    os.environ["RUNBOX_HOME"] = str(scratch / "home")
    harness = GodotHarness(game, ProjectFile(folder).game(game), folder, lambda: None)
    take = harness.start().take(scenario, {})
    tape = harness.needed_tape(take)
    assert tape
    movie = ("--windowed", "--position", "30000,30000", "--disable-vsync", "--write-movie", str(scratch / "movie.avi"))

    def compare(name: str, turns: int, target: float, flags: tuple[str, ...], *, pictures: bool) -> None:
        def ours() -> None:
            takes = [take._replace(pictures=pictures)]
            assert record(Project(folder, scratch / "out"), harness, takes, GameSetting(), Progress()).runs

        def bare() -> None:
            run_bare(harness, tape.ticks, scratch, *flags)

        # The first turn fills the caches, and has the replay that checks the scenario.
        times = [(seconds_of(ours), seconds_of(bare)) for _ in range(turns + 1)][1:]
        took, peer = median(each[0] for each in times), median(each[1] for each in times)
        ratio = took / peer
        print_row(name, f"{took:.2f} s", f"{peer:.2f} s", f"{ratio:.2f}×", f"{target}×", verdict(ratio <= target))

    print_head(f"{tape.ticks} ticks", "Runbox", "Godot alone", "Ratio", "Target", "")
    compare("Without pictures", _HEADLESS_TURNS, 1.5, ("--headless",), pictures=False)
    compare("Filmed", _FILMED_TURNS, 1.2, movie, pictures=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]).absolute(), sys.argv[2], sys.argv[3], Path(temporary))
