"""Where batches are, on disk and in the catalog."""

from pathlib import Path

SIMULATIONS = "(simulations)"
"""The game that batches and their episodes are listed under."""


def simulations_folder(project_folder: Path) -> Path:
    return project_folder / ".runbox" / "simulations"


def batch_key(name: str) -> str:
    return f"{SIMULATIONS}/batches/{name}"
