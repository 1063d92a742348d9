"""Where a new run goes."""

import os
from datetime import datetime
from itertools import count
from pathlib import Path

from runbox_desktop.core.names import FOLDER_NAME, is_folder_name
from runbox_desktop.core.runs.result_reader import OUTPUT_NAME, RESULT_NAME
from runbox_desktop.record import _values
from runbox_desktop.record._error import RecordError
from runbox_desktop.system.files import sweep


def scenario_folder(root: Path, game: str | None, scenario: str | None) -> Path:
    for what, name in (("game", game), ("scenario", scenario)):
        if not is_folder_name(_values.name(what, name)):
            raise _values.wrong(what, name, FOLDER_NAME)
    root = root.expanduser().absolute()
    return (root if root.name == OUTPUT_NAME else root / OUTPUT_NAME) / str(game) / str(scenario)


def new_run_folder(scenario: Path, run_at: datetime) -> Path:
    """Making the folder is what claims its id, so harnesses that run side by side never share one."""
    scenario.mkdir(parents=True, exist_ok=True)
    _sweep_killed_runs(scenario)
    attempts = count(2)
    run_id = first = f"{run_at:%Y%m%d-%H%M%S}"
    while True:
        try:
            (scenario / run_id).mkdir()
        except FileExistsError:
            run_id = f"{first}-{next(attempts)}"
        else:
            return scenario / run_id


def claim_folder(folder: Path) -> Path:
    """Makes the folder that `runbox record` named, unless it holds a run."""
    if (folder / RESULT_NAME).exists():
        raise RecordError(
            f"{folder} holds a run already. Under `runbox record`, record only the scenario that is asked for."
        )
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _sweep_killed_runs(scenario: Path) -> None:
    """Nobody writes to a killed harness's folder again, so its half-made clip is cleared from here."""
    for name in os.listdir(scenario):
        if not os.path.exists(os.path.join(scenario, name, RESULT_NAME)):
            sweep(scenario / name)
