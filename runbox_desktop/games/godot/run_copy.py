"""The files that one run sees in place of the game's own: Apply's edits for its values, and the stand-ins."""

import hashlib
import json
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from runbox_desktop.games.config.parameter import Value
from runbox_desktop.games.godot.files.origin import Origin
from runbox_desktop.games.godot.files.project import GodotProject
from runbox_desktop.games.godot.files.values import changes_for
from runbox_desktop.games.godot.stand_ins import STAND_INS_PATH
from runbox_desktop.system.folders import resource

_SETTING = "setting:"


class ValuePlan(NamedTuple):
    """How each of a run's values gets into the game."""

    files: dict[str, bytes]
    """By res:// path, as Apply would write them."""
    settings: dict[str, str]
    """Godot has read project.godot before a copy can be opened, so these are set one by one."""
    set_while_running: dict[str, Value]
    """By path, the values that no file has a place for."""
    reasons: dict[str, str]
    """Why that is, for each of them."""
    followers: dict[str, Value]
    """By path, the values that the game works out from a changed one, with what they become."""


def plan_for(project: GodotProject, values: Mapping[str, Value], origins: Mapping[str, Origin]) -> ValuePlan:
    in_files = {path: value for path, value in values.items() if not path.startswith(_SETTING)}
    changes = changes_for(project, in_files, origins)
    unplaced = dict(changes.unplaced)
    for edit in changes.edits:
        # C# is compiled before the run, so a copy of a script would change nothing.
        if edit.path.suffix == ".cs":
            unplaced |= _placed_in(edit.path, project, in_files, origins)
    return ValuePlan(
        {project.res_path(edit.path): edit.after_bytes() for edit in changes.edits if edit.path.suffix != ".cs"},
        {path.removeprefix(_SETTING): json.dumps(value) for path, value in values.items() if path not in in_files},
        {path: values[path] for path in unplaced},
        unplaced,
        changes.followers,
    )


def _placed_in(
    file: Path, project: GodotProject, values: Mapping[str, Value], origins: Mapping[str, Origin]
) -> dict[str, str]:
    """The values that Apply would write into this file. They need no reason, as Apply can place them."""
    return {
        path: ""
        for path, value in values.items()
        if any(edit.path == file for edit in changes_for(project, {path: value}, origins).edits)
    }


def digest_of(files: Mapping[str, bytes]) -> str:
    return hashlib.sha256(repr(sorted(files.items())).encode()).hexdigest()[:16]


def write_copy(path: Path, files: Mapping[str, bytes]) -> None:
    """Godot opens a ZIP as a resource pack."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in {**files, STAND_INS_PATH: resource("godot/stand_ins.gd").read_bytes()}.items():
            archive.writestr(name.removeprefix("res://"), content)
