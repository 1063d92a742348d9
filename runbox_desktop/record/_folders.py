"""Where a new run goes."""

import os
import re
from datetime import datetime
from itertools import count
from pathlib import Path

from runbox_desktop.core.result_reader import OUTPUT_NAME, RESULT_NAME
from runbox_desktop.record import _values
from runbox_desktop.system.files import sweep

# Windows' rules hold everywhere, so that a harness runs on any machine. A leading dot would hide the folder.
_UNFIT = re.compile(r'[<>:"/\\|?*\x00-\x1f]|^\.|[. ]$|^(con|prn|aux|nul|com[1-9]|lpt[1-9])(\.|$)', re.IGNORECASE)
_LONGEST_BYTES = 255


def scenario_folder(root: Path, game: str, scenario: str) -> Path:
    for what, name in (("game", game), ("scenario", scenario)):
        if _UNFIT.search(_values.name(what, name)) or len(name.encode()) > _LONGEST_BYTES:
            expected = r'one folder name that Windows takes too: no <>:"/\|?*, no dot first, no dot or space last'
            raise _values.wrong(what, name, expected)
    root = root.expanduser().absolute()
    return (root if root.name == OUTPUT_NAME else root / OUTPUT_NAME) / game / scenario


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


def _sweep_killed_runs(scenario: Path) -> None:
    """Nobody writes to a killed harness's folder again, so its half-made clip is cleared from here."""
    for name in os.listdir(scenario):
        if not os.path.exists(os.path.join(scenario, name, RESULT_NAME)):
            sweep(scenario / name)
