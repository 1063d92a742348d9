"""The name that a person has given a run.

It lies beside result.json and not in it, as verdicts and approvals know a run by the hash of that file.
"""

import os
from dataclasses import replace
from pathlib import Path

from pydantic import Field

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.problems import RunWarning
from runbox_desktop.core.runs.run import Run
from runbox_desktop.system.documents import Stored, write_object, writing_in
from runbox_desktop.system.sharing import patiently

NAME_FILE = "runbox-name.json"
LONGEST_NAME = 200


class GivenName(Stored):
    """The contents of runbox-name.json."""

    name: str = Field(min_length=1, max_length=LONGEST_NAME)
    digest: str
    """That of the run which was named. Another run that is written into the folder does not inherit the name."""


def with_given_name(run: Run) -> Run:
    """For a run whose folder has a name file. If that can't be read, the run keeps its label and gets a warning."""
    try:
        given = GivenName.read(Path(run.folder, NAME_FILE), "The run has its recorded name meanwhile.")
    except Refusal as refusal:
        return replace(run, warnings=(*run.warnings, RunWarning("name-unreadable", str(refusal))))
    if given.digest != run.digest:
        return run
    return replace(run, label=given.name, recorded_label=run.label)


def write_given_name(folder: Path, digest: str, name: str) -> None:
    """An empty name gives the run its recorded one back."""
    path = folder / NAME_FILE
    with writing_in(folder):
        if name:
            write_object(path, GivenName(version=1, name=name, digest=digest).model_dump())
        elif os.path.lexists(path):
            patiently(path.unlink)
