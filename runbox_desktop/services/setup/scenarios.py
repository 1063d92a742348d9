"""Adding, renaming, copying and deleting a scenario.

A scenario is its tape, its saves, its name in runbox.toml and its approval. Runs are never touched: verdicts and kept
copies hang on their keys, so they stay under the name that they were recorded with.
"""

import os
import secrets
import shutil
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.names import FOLDER_NAME, is_folder_name
from runbox_desktop.core.runs.result_reader import APPROVED_NAME
from runbox_desktop.core.text import excerpt
from runbox_desktop.games.config import toml_file
from runbox_desktop.games.config.project_file import NAME, present_text
from runbox_desktop.games.edits import Edit, Edits, edits_of
from runbox_desktop.games.harness import Harness
from runbox_desktop.games.tape import Tape
from runbox_desktop.services.projects.project import folded
from runbox_desktop.system.documents import writing_in
from runbox_desktop.system.files import scratch_in
from runbox_desktop.system.sharing import patiently

EARLIER_SCENARIOS = Path(".runbox", "earlier-scenarios")


def check_free_name(harness: Harness, name: str, renamed: str | None = None) -> None:
    """Names that differ only in case are one file on Windows."""
    if not (is_folder_name(name) and is_folder_name(f"{name}.saves")):
        raise Refusal(f"{excerpt(name)} can't name a scenario. Give {FOLDER_NAME}.")
    tapes = harness.tape_path(name).parent
    taken = {*harness.game.scenarios, *(each.stem for each in (*tapes.glob("*.toml"), *tapes.glob("*.saves")))}
    taken |= {each.name for each in _approval_of(harness, name).parent.glob("*/")}
    if name == renamed or folded(name) in {folded(each) for each in taken if each != renamed}:
        raise Refusal(f"There is a scenario “{name}” already. Give another name.")


def rename_scenario(harness: Harness, old: str, new: str) -> None:
    _check_has_tape(harness, old)
    check_free_name(harness, new, old)

    def rename(listed: Any) -> None:
        for at, name in enumerate(list(listed)):
            if name == old:
                listed[at] = new

    _move(dict(zip(_parts_of(harness, old), _parts_of(harness, new), strict=True)), _list_edit(harness, rename))


def copy_scenario(harness: Harness, old: str, new: str) -> None:
    """The copy is not approved."""
    _check_has_tape(harness, old)
    check_free_name(harness, new)
    edits = _list_edit(harness, lambda listed: listed.append(new))
    tapes = harness.tape_path(old).parent
    with writing_in(tapes), scratch_in(tapes) as scratch:
        saves, tape = _copy_tape(harness, old, scratch)
        _move({saves: harness.saves_path(new), tape: harness.tape_path(new)}, edits)


def add_scenario(harness: Harness, name: str, tape: Tape, saves_of: str) -> None:
    """It starts from the saved games of another scenario, if that has any."""
    check_free_name(harness, name)
    edits = _list_edit(harness, lambda listed: listed.append(name))
    tapes = harness.tape_path(name).parent
    with writing_in(tapes), scratch_in(tapes) as scratch:
        scratch.mkdir()
        (scratch / "tape").write_bytes(tape.as_toml.encode())
        if harness.saves_path(saves_of).is_dir():
            shutil.copytree(harness.saves_path(saves_of), scratch / "saves", symlinks=True)
        _move({scratch / "saves": harness.saves_path(name), scratch / "tape": harness.tape_path(name)}, edits)


def delete_scenario(harness: Harness, scenario: str) -> Path:
    """Its files are moved aside. Returns their new folder."""

    def remove(listed: Any) -> None:
        while scenario in listed:
            listed.remove(scenario)

    aside = _folder_aside(harness, scenario)
    saves, tape, approval = _parts_of(harness, scenario)
    moves = {approval: aside / APPROVED_NAME / scenario, tape: aside / tape.name, saves: aside / saves.name}
    _move(moves, _list_edit(harness, remove))
    return aside


def keep_earlier_tape(harness: Harness, scenario: str) -> None:
    """Copies the tape and its saves aside, before the scenario is played again."""
    _check_has_tape(harness, scenario)
    aside = _folder_aside(harness, scenario)
    with writing_in(aside):
        _copy_tape(harness, scenario, aside)


def _check_has_tape(harness: Harness, scenario: str) -> None:
    if not os.path.isfile(harness.tape_path(scenario)):
        raise Refusal(f"“{scenario}” has no tape, so only its harness knows how it is played. Change it there.")


def _approval_of(harness: Harness, scenario: str) -> Path:
    return harness.folder / APPROVED_NAME / harness.name / scenario


def _parts_of(harness: Harness, scenario: str) -> tuple[Path, Path, Path]:
    return harness.saves_path(scenario), harness.tape_path(scenario), _approval_of(harness, scenario)


def _folder_aside(harness: Harness, scenario: str) -> Path:
    name = f"{datetime.now().astimezone():%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"
    return harness.folder / EARLIER_SCENARIOS / harness.name / scenario / name


def _copy_tape(harness: Harness, scenario: str, folder: Path) -> tuple[Path, Path]:
    """Returns the places of the saves and of the tape in that folder."""
    saves, tape = harness.saves_path(scenario), harness.tape_path(scenario)
    folder.mkdir(parents=True)
    shutil.copyfile(tape, folder / tape.name)
    if saves.is_dir():
        shutil.copytree(saves, folder / saves.name, symlinks=True)
    return folder / saves.name, folder / tape.name


def _list_edit(harness: Harness, change: Callable[[Any], None]) -> Edits:
    """A game that lists no scenarios has those of its tapes, and its table stays as it is."""

    def edit(document: Any) -> None:
        if listed := document.get("games", {}).get(harness.name, {}).get("scenarios"):
            change(listed)

    path, before = harness.folder / NAME, present_text(harness.folder)
    return edits_of([Edit(path, before, toml_file.edited(before, path, edit))], [])


def _move(moves: Mapping[Path, Path], edits: Edits) -> None:
    """Moves those that exist, and then makes the edits. If a step fails, the earlier ones are undone."""
    with ExitStack() as undoing:
        for source, target in moves.items():
            if os.path.lexists(source):
                with writing_in(source.parent):
                    target.parent.mkdir(parents=True, exist_ok=True)
                    patiently(partial(os.rename, source, target))
                undoing.callback(os.rename, target, source)
        edits.make()
        undoing.pop_all()
