"""Renaming and deleting runs. Neither touches a verdict, a kept copy's content or an approved run."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.catalog import Catalog
from runbox_desktop.core.runs.result_reader import APPROVED_NAME
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.scalars import whole_characters
from runbox_desktop.core.verdicts.standing import Verdicts
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.verdicts.keeping import Keeper
from runbox_desktop.sources.runs.folder import look
from runbox_desktop.sources.runs.given_name import LONGEST_NAME, write_given_name
from runbox_desktop.sources.runs.kept import KeptStore
from runbox_desktop.sources.runs.scanner import RUN_DEPTH
from runbox_desktop.system.files import scratch_in
from runbox_desktop.system.sharing import patiently


def rename_run(project: Project, run: Run, name: str) -> None:
    """Its kept copy gets the name too. An empty name gives it the recorded one back."""
    name = whole_characters(" ".join(name.split()))
    if len(name) > LONGEST_NAME:
        raise Refusal(f"A run's name has at most {LONGEST_NAME} characters. Give a shorter one.")
    if name == (run.recorded_label or run.label):
        name = ""
    if not run.kept:
        write_given_name(_own_folder(project, run, "renamed"), run.digest, name)
    KeptStore(project.id).rename(run, name)


def delete_runs(project: Project, runs: Sequence[Run], verdicts: Verdicts) -> None:
    """Deletes each run's own folder. If one of them is known from the start not to be deletable, none is deleted."""
    for run in runs:
        _own_folder(project, run, "deleted")
    store = KeptStore(project.id)
    # A run that has only just been liked may not have its copy yet.
    doomed = Catalog().changed({run.key: run for run in runs})
    if refusals := Keeper(store).keep(doomed, verdicts, store.read(), doomed.runs).refusals:
        raise Refusal(f"Nothing was deleted. {refusals[0]}")
    for deleted, run in enumerate(runs):
        try:
            _delete(project, run)
        except Refusal as refusal:
            if deleted:
                raise Refusal(f"Deleted only {deleted} of {len(runs)} runs. {refusal}") from refusal
            raise


def _delete(project: Project, run: Run) -> None:
    # Copying the liked runs takes a while, in which a harness may have written another run into this folder.
    folder = _own_folder(project, run, "deleted")
    try:
        # It is moved away in one step first, so that half a run is never left in the list.
        with scratch_in(folder.parent) as scratch:
            patiently(partial(os.rename, folder, scratch))
    except OSError as error:
        raise Refusal(f"“{run.label}” is not deleted: {error.strerror}. Check {folder}.") from error


def _own_folder(project: Project, run: Run, verb: str) -> Path:
    """The run's folder, once it is sure to be in the run output, and still to hold this run."""
    refused = f"“{run.label}” is not {verb}"
    if run.kept:
        raise Refusal(f"{refused}: it is a kept copy. Free it in File › Verdicts and Storage › Kept Runs.")
    folder = Path(os.path.realpath(run.folder))
    if run.is_approved_copy or folder.is_relative_to(os.path.realpath(project.folder / APPROVED_NAME)):
        raise Refusal(f"{refused}: it is the approved run of its scenario. Approve another run in its place.")
    without_links = Path(os.path.realpath(project.output), *Path(run.folder).parts[-RUN_DEPTH:])
    if folder != without_links:
        raise Refusal(f"{refused}: a link leads to it, and it really lies in {folder}. Change it there yourself.")
    if project.folder.is_relative_to(folder):
        raise Refusal(f"{refused}: its folder holds the whole project. Move the run to a folder of its own.")
    _, now = look(run.folder, run.key)
    if not (isinstance(now, Run) and now.digest == run.digest):
        raise Refusal(f"{refused}: it has been written over or deleted meanwhile. Look at it again.")
    return folder
