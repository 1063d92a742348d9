"""`runbox discover` against bare runs without pictures: `python -m benchmarks.discover PROJECT GAME SCENARIO`.

The project is one that `runbox init` has set up, and that has a tape. The target is for 70 numbers and 300 ticks.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import median

from benchmarks.harness import print_head, print_row, verdict
from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.games.godot import saves
from runbox_desktop.games.godot.harness import GodotHarness
from runbox_desktop.games.godot.program import find_godot, godot_launch
from runbox_desktop.system.programs import own_command

_BARE_TURNS = 5
_TARGET_RUNS = 50
_TARGET_NUMBERS = 70


def _timed(command: Sequence[str], variables: Mapping[str, str]) -> tuple[float, bytes]:
    began = time.perf_counter()
    done = subprocess.run(command, env=os.environ | dict(variables), check=True, capture_output=True, timeout=1500)
    return time.perf_counter() - began, done.stdout


def main(folder: Path, game: str, scenario: str) -> None:
    harness = GodotHarness(game, ProjectFile(folder).game(game), folder, lambda: None)
    tape = harness.needed_tape(harness.start().take(scenario, {}))
    assert tape
    project = harness.project
    frames, rate = tape.ticks // project.stride, project.tick_rate // project.stride
    flags = ["--headless", "--fixed-fps", str(rate), "--quit-after", str(frames)]
    bare_command = godot_launch(find_godot(None), project, flags, {}).command
    with tempfile.TemporaryDirectory() as home:
        bare = median(_timed(bare_command, {saves.home_variable(): home})[0] for _ in range(_BARE_TURNS))
        ours = [*own_command(), "discover", game, scenario, "--root", str(folder), "--json"]
        took, printed = _timed(ours, {"RUNBOX_HOME": home})
    count = len(json.loads(printed)["numbers"])
    allowed = _TARGET_RUNS * max(count / _TARGET_NUMBERS, 1)
    print_head("Case", "Runbox", "A bare run", "In bare runs", "Target", "")
    case = f"`discover`, {count} numbers, {tape.ticks} ticks"
    print_row(
        case, f"{took:.1f} s", f"{bare:.2f} s", f"{took / bare:.0f}", f"{allowed:.0f}", verdict(took <= allowed * bare)
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute(), *sys.argv[2:])
