"""The runs that a person approved: one for each scenario, in the project, to be committed."""

import os
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pydantic import AwareDatetime

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.result_reader import APPROVED_NAME, RESULT_NAME
from runbox_desktop.core.run import APPROVED_SUFFIX, Run
from runbox_desktop.sources.recordings.copying import copy_run
from runbox_desktop.sources.recordings.folder import look
from runbox_desktop.system.documents import Stored, write_object, writing_in
from runbox_desktop.system.files import file_stamp, scratch_in
from runbox_desktop.system.sharing import patiently

_LABEL = "approved.json"
_FIX = "Restore it from version control, or approve a run again."


class Approval(Stored):
    """approved.json"""

    key: str
    approved_at: AwareDatetime
    note: str | None = None
    ignored_fields: tuple[str, ...] = ()
    """They are one person's setting, which another computer does not have."""
    has_tracks: bool = False


class Approved(NamedTuple):
    run: Run
    approval: Approval


def approved_folders(project: Path) -> dict[tuple[str, str], Path]:
    """By game and scenario."""
    folders = sorted((project / APPROVED_NAME).glob("[!.]*/[!.]*/"))
    holding = (each for each in folders if any(os.path.exists(each / name) for name in (_LABEL, RESULT_NAME)))
    return {(each.parent.name, each.name): each for each in holding}


def approved_stamp(project: Path) -> object:
    """Changes whenever a run is approved or an approval is removed."""
    return [
        (each, file_stamp(each / _LABEL), file_stamp(each / RESULT_NAME)) for each in approved_folders(project).values()
    ]


def read_approved(folder: Path) -> Approved:
    """The folder says which scenario it is of, so that it can be renamed with the scenario."""
    approval = Approval.read(folder / _LABEL, _FIX)
    found = look(str(folder), f"{folder.parent.name}/{folder.name}/{approval.key.rpartition('/')[2]}")[1]
    if not isinstance(found, Run):
        raise Refusal(f"{folder}: {found.cause if found else f'{RESULT_NAME} is missing.'} {_FIX}")
    if approval.has_tracks and not found.tracks:
        raise Refusal(f"{folder}: its tracks are missing. Does .gitignore leave them out? {_FIX}")
    return Approved(replace(found, key=found.key + APPROVED_SUFFIX, suffix=APPROVED_SUFFIX), approval)


def write_approved(project: Path, run: Run, note: str | None, ignored_fields: tuple[str, ...]) -> Path:
    top = project / APPROVED_NAME
    place, now = top.joinpath(*run.group), datetime.now(UTC)
    approval = Approval(
        version=1,
        key=run.origin,
        approved_at=now,
        note=note,
        ignored_fields=ignored_fields,
        has_tracks=bool(run.tracks),
    )
    with writing_in(place):
        place.parent.mkdir(parents=True, exist_ok=True)
        # Godot would import tracks.csv as translations.
        (top / ".gdignore").touch()
        with scratch_in(top) as new, scratch_in(top) as old:
            if not (os.path.isdir(run.folder) and copy_run(run, new)):
                raise Refusal(f"“{run.label}” is not approved: it was deleted or written over. Record it again.")
            write_object(new / _LABEL, approval.model_dump(mode="json"))
            if place.exists():
                patiently(partial(place.rename, old))
            try:
                patiently(partial(new.rename, place))
            except OSError:
                with suppress(OSError):
                    old.rename(place)
                raise
    return place
