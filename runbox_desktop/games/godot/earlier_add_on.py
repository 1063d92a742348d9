"""Taking out the add-on that earlier releases put into a project. Nothing needs it any longer."""

import os
import re

from runbox_desktop.games.edits import Edit, Edits, edits_of
from runbox_desktop.games.engine import Removal
from runbox_desktop.games.godot.files.project import GodotProject
from runbox_desktop.games.godot.files.text_format import text_in
from runbox_desktop.games.godot.game_scripts import EARLIER_ADD_ON, GameScripts
from runbox_desktop.games.shipped import shipped

_SCRIPTS = ("runbox.gd", "bindings.gd", "inputs.gd", "tracks.gd")
_AUTOLOAD = "Runbox"
_NO_FOCUS = "display/window/size/no_focus.runbox"


def removal_from(project: GodotProject) -> Removal | None:
    """The add-on goes whole or not at all, as its scripts load each other."""
    folder = project.folder / EARLIER_ADD_ON
    scripts = [folder / name for name in _SCRIPTS if os.path.isfile(folder / name)]
    lines = [_NO_FOCUS] if _NO_FOCUS in project.settings else []
    autoload = project.setting(f"autoload/{_AUTOLOAD}").lstrip("*")
    if autoload == f"res://{EARLIER_ADD_ON}/{_SCRIPTS[0]}" or project.autoloads.get(_AUTOLOAD) in scripts:
        lines.append(f"autoload/{_AUTOLOAD}")
    if not (scripts or lines):
        return None
    if edited := [each for each in scripts if shipped(each, "").remarks]:
        return _left_because(f"{edited[0]} has been edited")
    if place := GameScripts(project).place_of(rb"\bRunbox\.|/root/Runbox\b|addons/runbox/"):
        return _left_because(f"The game uses the add-on in {place}")
    before = after = text_in(project.file)
    entries = [project.settings[name] for name in lines if project.settings[name].path == project.file]
    for entry in sorted(entries, key=lambda each: each.start, reverse=True):
        line_end = re.compile(r"[^\n]*\n?").match(after, entry.start)
        assert line_end
        after = after[: after.rfind("\n", 0, entry.start) + 1] + after[line_end.end() :]
    uids = [each.with_suffix(".gd.uid") for each in scripts]
    files = [*scripts, *filter(os.path.isfile, uids)]
    return Removal(edits_of([Edit(project.file, before, after)], []), files)


def _left_because(reason: str) -> Removal:
    return Removal(Edits([], [f"{reason}, so {EARLIER_ADD_ON} is left as it is. Recording does not need it."]), [])
