"""A recording against bare Movie Maker: `xvfb-run python -m benchmarks.godot PROJECT GAME SCENARIO`.

The project is one that `runbox init` has set up, and that has a tape.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import median

from benchmarks.harness import print_head, print_row, verdict
from runbox_desktop.recording.godot.harness import MOVIE_NAME, GodotHarness
from runbox_desktop.recording.project_file import ProjectFile
from runbox_desktop.system.programs import own_command

_TURNS = 3


def _seconds(command: Sequence[str], variables: Mapping[str, str]) -> float:
    began = time.perf_counter()
    subprocess.run(command, env=os.environ | dict(variables), check=True, capture_output=True)
    return time.perf_counter() - began


def main(folder: Path, game: str, scenario: str) -> None:
    harness = GodotHarness(game, ProjectFile(folder).game(game), folder, lambda: None)
    take, times = harness.start().take(scenario, {}), dict[str, list[float]]()
    tape = harness.needed_tape(take)
    assert tape
    pictures = tape.ticks // harness.project.stride
    for _ in range(_TURNS):
        with tempfile.TemporaryDirectory() as out:
            # Without the add-on's variables, the same flags give Movie Maker alone.
            bare = [*harness.launch(take, Path(out)).command, "--quit-after", str(pictures)]
            for ending in ("avi", "ogv"):
                command = [each.replace(MOVIE_NAME, f"movie.{ending}") for each in bare]
                times.setdefault(ending, []).append(_seconds(command, {}))
            ours = [*own_command(), "record", game, scenario, "--root", str(folder), "--out", out]
            times.setdefault("ours", []).append(_seconds(ours, {"RUNBOX_HOME": f"{out}/.home"}))
    took, peers = median(times.pop("ours")), {name: median(each) for name, each in times.items()}
    ratio, peer = took / min(peers.values()), ", ".join(f"{name} {each:.1f} s" for name, each in peers.items())
    print_head("Case", "Runbox", "Movie Maker", "Ratio", "Target", "")
    print_row(f"`record`, {pictures} pictures", f"{took:.1f} s", peer, f"{ratio:.2f}×", "1.2×", verdict(ratio <= 1.2))


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute(), *sys.argv[2:])
