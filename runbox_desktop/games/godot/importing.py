"""Having Godot import a project and build its C#, as its editor would on opening it."""

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Sequence

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.godot.files.project import GodotProject
from runbox_desktop.games.godot.program import godot_launch
from runbox_desktop.games.running_game import Watch
from runbox_desktop.system.child import readable, run_child

_SECONDS = 1800
_UNFINISHED = "runbox-import-unfinished"
_STEP = re.compile(r"\[\s*(\d+)% \]\s*(.*?)\s*\| (.*)")


def needs_import(project: GodotProject) -> bool:
    cache = project.folder / ".godot"
    return not os.path.isdir(cache / "imported") or os.path.exists(cache / _UNFINISHED)


def import_project(project: GodotProject, program: str, watch: Watch) -> None:
    """A mark in Godot's own cache tells the next run if this one was interrupted."""
    mark = project.folder / ".godot" / _UNFINISHED
    try:
        mark.parent.mkdir(exist_ok=True)
        mark.touch()
    except OSError as error:
        raise Refusal(f"Godot can't import {project.folder}: {error.strerror}. Make the folder writable.") from error
    _in_editor(project, program, "import the project", ["--import"], watch)
    mark.unlink(missing_ok=True)


def copy_imports(source: GodotProject, copy: GodotProject) -> None:
    """The copy is still imported, but Godot then only works on the files that differ."""
    cache, new = source.folder / ".godot", copy.folder / ".godot"
    if new.is_symlink():
        new.unlink()
    shutil.rmtree(new, ignore_errors=True)
    (new / "editor").mkdir(parents=True)
    (new / _UNFINISHED).touch()
    if needs_import(source):
        return
    shutil.copytree(cache / "imported", new / "imported")
    for file in cache.glob("editor/filesystem_cache*"):
        shutil.copyfile(file, new / "editor" / file.name)


def build_c_sharp(project: GodotProject, program: str, watch: Watch) -> None:
    _in_editor(project, program, "build the C# code", ["--build-solutions", "--quit"], watch)


def _in_editor(project: GodotProject, program: str, task: str, flags: Sequence[str], watch: Watch) -> None:
    def follow(output: str) -> None:
        watch.check_cancelled()
        steps = _STEP.findall(readable(output))
        watch.output(f"Waiting for Godot to {task}" + (f": {steps[-1][0]} %, {steps[-1][2]}" if steps else "…"))

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        # Elsewhere the editor's own settings, such as where Blender is, would move along with user://.
        variables = {"XDG_DATA_HOME": home} if sys.platform == "linux" else {}
        fault, log = run_child(godot_launch(program, project, ["--headless", *flags], variables), _SECONDS, follow)
    if fault:
        raise Refusal(f"Godot could not {task}: it {fault}. Open it in the editor. Its output ends:\n{log[-600:]}")
