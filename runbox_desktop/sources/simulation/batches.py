"""Finding and reading a project's batches. Nothing here runs anything."""

import hashlib
import os
from pathlib import Path
from typing import Literal

from runbox_desktop.core.errors import Refusal
from runbox_desktop.sources.simulation import journal, results
from runbox_desktop.sources.simulation.places import simulations_folder
from runbox_desktop.sources.simulation.records import Batch
from runbox_desktop.system.files import file_stamp
from runbox_desktop.system.runner_lock import is_running


def batch_folders(project_folder: Path) -> list[Path]:
    """Oldest first."""
    try:
        folders = sorted(simulations_folder(project_folder).iterdir())
    except OSError:
        return []
    return [each for each in folders if os.path.isfile(each / journal.NAME)]


def stamp(batch_dir: Path) -> object:
    return is_running(batch_dir), file_stamp(batch_dir / journal.NAME), file_stamp(batch_dir / results.NAME)


def read_batch(batch_dir: Path) -> Batch:
    # The lock comes first: a runner that finishes between the two looks must not seem to have been killed.
    running = is_running(batch_dir)
    kept = journal.read_journal(batch_dir)
    settings = kept.plan.settings
    try:
        episodes = tuple(sorted(results.read_episodes(batch_dir, settings.runs), key=lambda each: each.number))
    except OSError as error:
        raise Refusal(f"{batch_dir / results.NAME} can't be read: {error.strerror}. Check its permissions.") from error
    digest = hashlib.sha256()
    for episode in episodes:
        digest.update(results.row_of(episode))
    return Batch(
        batch_dir,
        kept.label or batch_dir.name,
        kept.started_at,
        _state(finished=kept.finished, running=running),
        settings.seed,
        settings.runs,
        settings.max_steps,
        tuple(each.name for each in settings.strategies),
        kept.plan.command,
        str(kept.plan.bridge.cwd),
        episodes,
        digest.hexdigest(),
    )


def _state(*, finished: bool, running: bool) -> Literal["running", "interrupted", "finished"]:
    if finished:
        return "finished"
    return "running" if running else "interrupted"
