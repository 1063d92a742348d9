"""What personas find, what they see, and what a step costs: `python -m benchmarks.playtest [found] [seen] [step]`.

`seen` and `step` need open-adventure's `advent`.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import closing, nullcontext
from importlib import import_module
from pathlib import Path
from statistics import mean, median
from typing import Any

from benchmarks.harness import print_head, print_row, verdict
from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.sources.playtest.config import PlaytestConfig
from runbox_desktop.sources.playtest.drivers.game import PlayedGame
from runbox_desktop.sources.playtest.files import Playthrough
from runbox_desktop.sources.playtest.personas import BUILT_IN
from runbox_desktop.sources.playtest.turns.memory import Memory
from runbox_desktop.sources.playtest.turns.playing import Playing
from runbox_desktop.system.programs import own_command

games: Any = import_module("tests.playtest.games")
ADVENT = {
    "driver": "text",
    "command": ["/usr/games/advent"],
    "setup": ["no", "seed {seed}"],
    "actions": [
        *("north", "south", "east", "west", "up", "down", "in", "out", "ne", "nw", "se", "sw", "look", "inventory"),
        *("take lamp", "take keys", "take food", "take bottle", "take cage", "take rod", "take bird", "light lamp"),
        *("unlock grate", "yes", "no"),
    ],
}


def _playtest(folder: Path, *flags: object) -> Any:
    command = [*own_command(), "playtest", "g", "--json", "--root", str(folder), *map(str, flags)]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def _found(folder: Path) -> None:
    print_head("Game", "Planted", "Default personas", "Actions", "Random play", "Actions", "Mended")
    for name, planted in (("cellar", 4), ("shop", 5), ("tower", 5)):
        cells: list[object] = []
        for flags, who in (((), ()), ((), ("--personas", "random", "--playthroughs", 12)), (("--mended",), ())):
            with getattr(games, name)(folder, *flags) or nullcontext():
                report = _playtest(folder, *who)
            cells += [len(report["findings"]), sum(each["actions"] for each in report["playthroughs"])]
        print_row(name, planted, *cells[:5])


def _play(folder: Path, persona: str, seed: int, actions: int) -> tuple[Playing, list[float]]:
    """Plays once, and also returns the time at which each step was written."""
    times: list[float] = []
    who = BUILT_IN[persona].model_copy(update={"patience": actions})
    with closing(PlayedGame(PlaytestConfig.of(ProjectFile(folder), "g"), folder, lambda: None)) as game:
        entry = Playthrough(name=f"p{time.monotonic_ns()}", persona=persona, seed=seed)
        playing = Playing(game, folder, entry, who, Memory(shows_state=game.driver.shows_state))
        playing.play(None, 0, lambda _: None, lambda: times.append(time.perf_counter()))
    return playing, times


def _seen(folder: Path) -> None:
    games.describe(folder, **ADVENT)
    print_head("Patience", "Actions", "Explorer", "Random play", "Ratio", "Target", "")
    for patience in (100, 300, 500, 1000):
        # The explorer may die of its curiosity, and random play then gets as many actions as it had.
        explored = [_play(folder, "explorer", seed, patience)[0].steps for seed in range(1, 21)]
        random = [_play(folder, "random", seed, len(steps) - 1)[0].steps for seed, steps in enumerate(explored, 1)]
        ours, theirs = (mean(len({step.state for step in steps}) for steps in each) for each in (explored, random))
        figures = (f"{each:.0f}" for each in (mean(map(len, explored)) - 1, ours, theirs))
        print_row(patience, *figures, f"{ours / theirs:.2f}×", "2×", verdict(ours >= 2 * theirs))


def _bare(command: Sequence[str], lines: Sequence[bytes], ending: bytes, *, terminal: bool) -> float:
    ours = theirs = subprocess.PIPE
    if terminal and sys.platform != "win32":
        ours, theirs = os.openpty()
    with subprocess.Popen(
        command, stdin=theirs, stdout=theirs, stderr=theirs, env=os.environ | {"TERM": "dumb"}
    ) as process:
        into = process.stdin.fileno() if process.stdin else ours
        out = process.stdout.fileno() if process.stdout else ours
        times = []
        for line in lines:
            os.write(into, line)
            heard = b""
            while not heard.endswith(ending):
                heard += os.read(out, 65536)
            times.append(time.perf_counter())
        process.kill()
    return (times[-1] - times[3]) / (len(times) - 4)


def _step(folder: Path) -> None:
    def request(action: str) -> bytes:
        return (
            json.dumps({"jsonrpc": "2.0", "id": 1, "method": "simulation.step", "params": {"action": action}}).encode()
            + b"\n"
        )

    print_head("Game", "A step", "Bare loop", "Ratio", "Target", "")
    cases: list[tuple[str, Callable[[], object]]] = [
        ("open-adventure", lambda: games.describe(folder, **ADVENT)),
        ("The sample's text game", lambda: games.cellar(folder, "--mended")),
        ("The tests' adapter", lambda: games.shop(folder, "--mended")),
    ]
    for name, describe in cases:
        describe()
        config = PlaytestConfig.of(ProjectFile(folder), "g")
        ours, bare = [], []
        for seed in range(1, 10):
            playing, times = _play(folder, "explorer", seed, 300)
            actions = [each.format(seed=seed) for each in config.setup] + [
                each.action or "" for each in playing.steps[1:-1]
            ]
            is_text = config.driver == "text"
            lines = [b"", *(f"{each}\n".encode() for each in actions)] if is_text else list(map(request, actions))
            ours.append((times[-2] - times[0]) / (len(times) - 2))
            bare.append(_bare(config.command, lines, b"> " if is_text else b"\n", terminal=is_text))
        ratio = median(ours) / median(bare)
        print_row(
            name,
            *(f"{median(each) * 1e6:.0f} µs" for each in (ours, bare)),
            f"{ratio:.2f}×",
            "1.5×",
            verdict(ratio <= 1.5),
        )


if __name__ == "__main__":
    for case in sys.argv[1:] or ("found", "seen", "step"):
        with tempfile.TemporaryDirectory() as place:
            os.environ["RUNBOX_HOME"] = f"{place}/.home"
            {"found": _found, "seen": _seen, "step": _step}[case](Path(place))
        print()
