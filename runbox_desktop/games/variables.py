"""What a game is told about its take, in the placeholders of its command and in its environment."""

import json
from pathlib import Path

from runbox_desktop.games.config.parameter import Tuning, as_text
from runbox_desktop.games.takes import Take


def built_in_values(game: str, take: Take, run_dir: Path | None) -> dict[str, str]:
    return {
        "game": game,
        "scenario": take.scenario,
        "seed": "" if take.seed is None else as_text(take.seed),
        "label": take.label.replace("\0", " "),
        "run_dir": str(run_dir or ""),
    }


def variables_for(game: str, take: Take, tuning: Tuning, run_dir: Path | None) -> dict[str, str]:
    variables = {f"RUNBOX_{name.upper()}": value for name, value in built_in_values(game, take, run_dir).items()}
    variables["RUNBOX_TUNING"] = json.dumps(tuning)
    if take.preview:
        variables["RUNBOX_PICTURES"] = "0"
    if take.taping:
        variables["RUNBOX_TAPING"] = "1"
    return variables
