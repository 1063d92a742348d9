"""The sample project: which runs it holds."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path

from runbox_desktop.core.tracks.goal import Goal
from runbox_desktop.demo import catapult, platformer
from runbox_desktop.demo.harness import Played, jump, record, volley
from runbox_desktop.games.config.project_file import NAME
from runbox_desktop.games.tape import Hold, Tape
from runbox_desktop.system.folders import resource

VERSION: int = 5
"""Raise this when the output changes, so that a copy built earlier is not reused."""
_FIRST_RUN_AT = datetime(2025, 3, 14, 9, 30, tzinfo=UTC)
_BETWEEN_RUNS = timedelta(minutes=7, seconds=19)
_GOALS = {"pit-jump": Goal(end=("hero.x > 556", "hero.x < 636", "on_floor"), never=("state = dead",))}


def build(folder: Path) -> None:
    """Write the sample's runbox.toml, its tapes, and its runs under `folder/.harness-out`."""

    def write(index: int, run: tuple[str, Played, int]) -> None:
        label, played, stride = run
        record(played, root=folder, label=label, stride=stride, run_at=_FIRST_RUN_AT + index * _BETWEEN_RUNS)

    write_game(folder)
    # The encoder lets go of the interpreter lock, so one run is drawn while another is encoded.
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(write, count(), _runs()))


def write_game(folder: Path) -> None:
    """All of the sample but its runs."""
    (folder / NAME).write_bytes(resource("sample.toml").read_bytes())
    (folder / "cellar.py").write_bytes(resource("cellar.py").read_bytes())
    _write_tapes(folder / "tapes" / "dusk-hop")


def _write_tapes(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for scenario, sample in platformer.TAPES.items():
        buttons = {"right": sample.run, "jump": sample.jump}
        holds = {name: [Hold(each.start, each.stop) for each in held] for name, held in buttons.items()}
        tape = Tape(sample.ticks, holds, goal=_GOALS.get(scenario))
        (folder / f"{scenario}.toml").write_text(tape.as_toml, "utf-8")


def _runs() -> list[tuple[str, Played, int]]:
    """Oldest first, each with its stride. The last two are the pair that opens first, so they differ in one value."""
    tuned = platformer.PlatformerTuning
    return [
        ("stock", volley(catapult.CatapultTuning()), 1),
        ("high lob", volley(catapult.CatapultTuning(angle=47)), 1),
        ("stock", jump(tuned(), "small-hops"), 1),
        ("sprint, no clip", jump(tuned(run_speed=208))._replace(picture=None), 1),
        ("heavy", jump(tuned(gravity=2200)), 1),
        ("snappy, stride 3", jump(tuned(jump_speed=660, gravity=1800, fall_multiplier=1.5)), 3),
        ("poppy", jump(tuned(jump_speed=620)), 1),
        ("stock", jump(tuned()), 1),
        ("floaty", jump(tuned(gravity=900)), 1),
    ]
