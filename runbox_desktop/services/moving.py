"""Taking verdicts elsewhere: to a file, from a file, and along with a project that has moved."""

import json
import os
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from pathlib import Path

from pydantic_core import ValidationError

from runbox_desktop import disk
from runbox_desktop.core import loose_json
from runbox_desktop.core.contract import OUTPUT_NAME
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.fields import field_path
from runbox_desktop.core.findings import Unreadable
from runbox_desktop.core.run import Run
from runbox_desktop.core.verdict import Verdict
from runbox_desktop.runs.kept import Shelf
from runbox_desktop.services import settings
from runbox_desktop.services.project import Project, project_id
from runbox_desktop.verdicts.rows import read_rows, row_of
from runbox_desktop.verdicts.store import Store

FORMAT, VERSION = "runbox-verdicts", 1
_MOST_BYTES = 256 << 20


def export_verdicts(project: Project, path: Path) -> int:
    """The whole log, with what was undone, so that merging two copies gives what one would have."""
    store = Store()
    for guarded in (project.folder, store.path):
        if os.path.isfile(path) and os.path.isfile(guarded) and os.path.samefile(path, guarded):
            raise Refusal(f"{path} is the ledger or the verdict store itself. Name another file.")
    log = [json.loads(row_of(each)) for each in store.read(project.id)]
    with disk.output_file(path) as scratch:
        scratch.write_text(json.dumps({"format": FORMAT, "version": VERSION, "verdicts": log}, indent=1), "utf-8")
    return len(log)


def import_verdicts(project: Project, path: Path) -> int:
    """Returns how many were new. A file with any fault adds none."""
    store, log = Store(), _read(path)
    known = {each.id: each for each in store.read(project.id)}
    for each in log:
        # Every later verdict would have to be dated after it.
        if each.at > datetime.now(UTC) + timedelta(days=1):
            raise _not_imported(
                path, f'the verdict {each.id} is dated {each.at:%Y-%m-%d}. Correct its "at", or this clock.'
            )
        # The gallery's entries have the same id wherever and whenever they were taken in.
        if known.setdefault(each.id, each) != each and each.source != "import":
            raise _not_imported(path, f"two different verdicts have the id {each.id}. Export it again.")
    return store.append(project.id, log, keep_times=True) if log else 0


def other_projects(project: Project) -> list[str]:
    """Those that have verdicts, the ones whose folder is gone first."""
    return sorted(
        (each for each in Store().projects() if each != project.id), key=lambda each: (os.path.isdir(each), each)
    )


def likely_origins(project: Project, runs: Mapping[str, Run]) -> list[tuple[str, int]]:
    """The other projects, each with how many runs that were judged there are among these. The most come first."""

    def shared(other: str) -> int:
        judged = {each.identity for verdict in Store().read(other) for each in verdict.runs}
        return sum(key in runs and runs[key].digest == digest for key, digest in judged)

    return sorted(((each, shared(each)) for each in other_projects(project)), key=lambda each: -each[1])


def relink(project: Project, old_folder: Path) -> int:
    """Give this project the verdicts, kept runs and game settings that its old folder had."""
    store, old = Store(), project_id(old_folder.parent if old_folder.name == OUTPUT_NAME else old_folder)
    if old == project.id:
        raise Refusal("That is this project's own folder. Run this in the new one, and name the old one.")
    log = store.read(old)
    if not log:
        others = "".join(f"\n  {each}" for each in other_projects(project))
        raise Refusal(f"There are no verdicts for {old}." + (f" These projects have some:{others}" if others else ""))
    moved = not os.path.isdir(old)
    added = store.append(project.id, log, keep_times=True)
    Shelf(project.id).take_over(Shelf(old), move=moved)

    def take_games(stored: settings.Settings) -> None:
        if old in stored.projects:
            then, now = stored.projects[old], stored.own(project)
            now.games = then.games | now.games
            stored.set_launch(project, now.launch or then.launch, now.games_folder or then.games_folder)

    settings.change(take_games)
    # The old rows stay. They cost nothing, and a relink to the wrong project can be put right.
    return added


def _not_imported(path: Path, why: str) -> Refusal:
    return Refusal(f"Nothing was imported from {path}: {why}")


def _read(path: Path) -> list[Verdict]:
    try:
        if path.stat().st_size > _MOST_BYTES:
            raise _not_imported(path, "it is over the limit of 256 MiB.")
        content = loose_json.loads(loose_json.decode(path.read_bytes(), "the file", []), "the file", [])
    except OSError as error:
        raise _not_imported(path, f"{error.strerror}.") from error
    except Unreadable as error:
        raise _not_imported(path, f"{error.cause} Export it again.") from error
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise _not_imported(path, "it is not a file that `runbox verdict export` wrote.")
    if content.get("version") != VERSION:
        raise _not_imported(
            path, f"it has version {content.get('version')}, and this release reads {VERSION}. Upgrade."
        )
    try:
        return read_rows(json.dumps(content.get("verdicts")))
    except ValidationError as error:
        first = error.errors()[0]
        *owner, name = where = ("verdicts", *first["loc"])
        lacks = f'{field_path(owner)} lacks "{name}"'
        fault = lacks if first["type"] == "missing" else f"{field_path(where)}: {first['msg']}"
        raise _not_imported(path, f"{fault}. Export it again.") from error
