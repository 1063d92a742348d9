"""Taking verdicts elsewhere: to a file, and from one."""

import os
from pathlib import Path

from pydantic_core import ErrorDetails, PydanticSerializationError, ValidationError

from runbox_desktop.core import loose_json
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.problems import Unreadable
from runbox_desktop.core.scalars import number
from runbox_desktop.core.text import excerpt, field_path
from runbox_desktop.core.verdicts.verdict import Verdict
from runbox_desktop.services.projects.project import Project
from runbox_desktop.system.files import output_file
from runbox_desktop.verdicts import ballot_file
from runbox_desktop.verdicts.rows import EXPORT_VERSION, ExportFile
from runbox_desktop.verdicts.store import Store

_MOST_BYTES = 256 << 20
_LAST_YEAR = 9000


def export_verdicts(project: Project, path: Path) -> int:
    """Writes the whole log, with what was undone, so that merging two copies gives what one would have."""
    store = Store()
    for guarded in (project.folder, store.path):
        if os.path.isfile(path) and os.path.isfile(guarded) and os.path.samefile(path, guarded):
            raise Refusal(f"{path} is the ledger or the verdict store itself. Name another file.")
    log = store.read(project.id)
    file = ExportFile(version=max((each.format for each in log), default=1), verdicts=log)
    with output_file(path) as scratch:
        scratch.write_text(file.model_dump_json(indent=1, exclude_none=True, ensure_ascii=True), "utf-8")
    return len(log)


def import_verdicts(project: Project, path: Path) -> int:
    """Returns how many were new. A file with any fault adds none."""
    log = _read(path)
    store = Store()
    known = {each.id: each for each in store.read(project.id)}
    if log and all(each.kind == "ballot" for each in log):
        judged = {run.scenario for each in known.values() for run in each.runs}
        scenarios = {each.scenario for each in log}
        if not any(name in judged or os.path.isdir(project.output / name) for name in scenarios):
            why = f"it is about {min(scenarios)}, which {project.folder} does not have. Import it into its own project."
            raise _not_imported(path, why)
    for each in log:
        # A wrong clock must not make an export useless. But every later verdict needs room to be dated after this.
        if each.at.year >= _LAST_YEAR and each.id not in known:
            raise _not_imported(path, f'the verdict {each.id} is dated {each.at:%Y-%m-%d}. Correct its "at".')
        # The gallery's entries have the same id wherever and whenever they were taken in.
        if known.setdefault(each.id, each) != each and each.source != "import":
            raise _not_imported(path, f"two different verdicts have the id {each.id}. Export it again.")
    return store.append(project.id, log, keep_times=True) if log else 0


def _not_imported(path: Path, why: str) -> Refusal:
    return Refusal(f"Nothing was imported from {path}: {why}")


def _read(path: Path) -> list[Verdict]:
    try:
        if path.stat().st_size > _MOST_BYTES:
            raise _not_imported(path, "it is over the limit of 256 MiB.")
        content = loose_json.loads_unicode(path.read_bytes(), "the file")
    except OSError as error:
        raise _not_imported(path, f"{error.strerror}.") from error
    except Unreadable as error:
        raise _not_imported(path, f"{error.cause} Export it again.") from error
    is_ballot = isinstance(content, dict) and content.get("format") == ballot_file.FORMAT
    if not isinstance(content, dict) or not (
        is_ballot or content.get("format") == ExportFile.model_fields["format"].default
    ):
        raise _not_imported(path, "it is not a file that `runbox verdict export` wrote, or that a ballot saved.")
    version = number(content.get("version"))
    newest = ballot_file.VERSION if is_ballot else EXPORT_VERSION
    if version is not None and version > newest:
        raise _not_imported(path, f"it has version {version:g}, and this release reads {newest}. Upgrade.")
    known = range(1, newest + 1)
    if version not in known:
        found, wanted = excerpt(content.get("version")), " or ".join(map(str, known))
        raise _not_imported(path, f'its "version" is {found}, not {wanted}. Export it again.')
    try:
        if is_ballot:
            return ballot_file.BallotFile.model_validate(content).verdicts()
        file = ExportFile.model_validate(content)
        file.model_dump_json()
        return file.verdicts
    except PydanticSerializationError as error:
        raise _not_imported(path, "some text in it holds half a character. Export it again.") from error
    except ValidationError as error:
        raise _not_imported(path, f"{_describe(error.errors()[0])}. Export it again.") from error


def _describe(error: ErrorDetails) -> str:
    where = list(error["loc"])
    if where[0] == "verdicts":
        # After a verdict's number, pydantic names its kind, which is no key of the file.
        del where[2:3]
    if error["type"] == "union_tag_not_found":
        return f'{field_path(where)} lacks "kind"'
    if error["type"] == "missing":
        return f'{field_path(where[:-1]) or "it"} lacks "{where[-1]}"'
    if error["type"] == "unexpected_keyword_argument":
        return f'{field_path(where[:-1])} can\'t have "{where[-1]}"'
    return f"{field_path(where)}: {error['msg']}"
