"""A Godot 4 game, which the add-on records with no code of the game's own."""

import json
import os
import re
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.moments import edge_in
from runbox_desktop.core.scalars import is_about
from runbox_desktop.recording.edits import Edits, edits_of
from runbox_desktop.recording.game import Game
from runbox_desktop.recording.godot.program import check_version, find_godot
from runbox_desktop.recording.godot.project import GodotProject
from runbox_desktop.recording.godot.values import place_of, replaced, written_like
from runbox_desktop.recording.harness import MOST_TAPING_SECONDS, Harness, Purpose
from runbox_desktop.recording.parameter import Tuning, as_text
from runbox_desktop.recording.takes import Take
from runbox_desktop.recording.tape import Tape
from runbox_desktop.system.child import Launch, readable, run_child
from runbox_desktop.system.programs import refuse_shell_characters

PROTOCOL = 1
ADD_ON = "addons/runbox"
MOVIE_NAME = "movie.avi"
_FAR_CORNER = "30000,30000"
"""Godot keeps a third of a new window on the screen. The add-on moves the rest off."""
_IMPORT_SECONDS = 1800
_SAID = re.compile(r"^RUNBOX: (.*\S)\s*\n", re.MULTILINE)
_SCRIPT_ERROR = re.compile(r"^SCRIPT ERROR: (.*\S)\s*\n\s*at: .*\((.*)\)", re.MULTILINE)
_NOT_IMPORTED = re.compile(
    "Could not find (type|base class)|not declared in the current|No loader found|Failed loading"
)
_NO_DISPLAY = re.compile("Unable to create DisplayServer|video card drivers seem not|Unable to initialize .* driver")
_checked: set[str] = set()


class GodotHarness(Harness):
    def __init__(self, name: str, game: Game, folder: Path, setting: Callable[[], str | None]) -> None:
        """`setting` gives the program that the user chose."""
        super().__init__(name, game, folder)
        self._setting, self._renderer = setting, list[str]()
        self._draws = sys.platform != "linux" or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
        self._importing, self._imported = threading.Lock(), False

    @property
    def project(self) -> GodotProject:
        return GodotProject(Path(os.path.normpath(self.folder / self.game.project.replace("\\", "/"))), self.game.scene)

    def command(self, purpose: Purpose) -> list[str]:
        return ["godot", "--path", self.game.project, *([self.game.scene] if self.game.scene else [])]

    @property
    def takes_run_dir(self) -> bool:
        return True

    def present(self) -> Tuning:
        """Where the files do not state a value, it is taken to be the default until a run tells."""
        project, values = self.project, {name: each.default for name, each in self.game.tuning.items()}
        for name, each in self.game.tuning.items():
            with suppress(Refusal):
                if each.path and (value := place_of(project, each.path).value) is not None:
                    values[name] = each.value_of(name, value)
        return values

    def needed_tape(self, take: Take) -> Tape | None:
        if (tape := super().needed_tape(take)) or take.taping:
            return tape
        raise Refusal(
            f"There is no tape {self.tape_path(take.scenario)}. Make it by playing once: "
            f"Game › New Scenario, or `runbox tape {self.name} {take.scenario}`."
        )

    def seconds(self, take: Take) -> float:
        """Movie Maker is slow without a graphics card, so a long tape has longer unless the game says otherwise."""
        tape = None if "timeout" in self.game.model_fields_set else self.needed_tape(take)
        return max(super().seconds(take), tape.ticks if tape else 0)

    def launch(self, take: Take, run_dir: Path | None) -> Launch:
        project, tape = self.project, self.needed_tape(take) if run_dir else None
        self._check(project)
        if take.taping and not self._draws:
            raise Refusal("A tape is made by playing, which needs a display. Write it by hand, or play it elsewhere.")
        request = {
            "protocol": PROTOCOL,
            "rate": project.tick_rate,
            "stride": project.stride,
            "ticks": tape.ticks if tape else MOST_TAPING_SECONDS * project.tick_rate,
            "taping": take.taping,
            "properties": {name: each.path for name, each in self.game.tuning.items()},
            "asked": take.tuning,
            "tracks": self.game.tracks,
            "signals": {name: path for name, path in self.game.events.items() if not edge_in(path)},
        }
        variables = self.variables(take, self.present() | take.tuning, run_dir)
        variables["RUNBOX_REQUEST"] = json.dumps(request)
        flags = ["--fixed-fps", str(project.tick_rate // project.stride), "--windowed"] if run_dir else []
        if run_dir and not take.taping:
            filmed = self._draws and take.pictures
            movie = ["--position", _FAR_CORNER, "--disable-vsync", "--write-movie", str(run_dir / MOVIE_NAME)]
            flags += movie if filmed else ["--headless"]
            variables["GODOT_EDITOR_CUSTOM_FEATURES"] = "runbox"
        return self._godot(project, [*flags, *self._renderer, *self.command("record")[3:]], variables)

    def _godot(self, project: GodotProject, flags: list[str], variables: dict[str, str]) -> Launch:
        program = find_godot(self._setting(), c_sharp=project.is_c_sharp)
        refuse_shell_characters(program, [str(project.folder), *flags])
        return Launch([program, "--path", str(project.folder), *flags], project.folder, variables)

    def _check(self, project: GodotProject) -> None:
        project.check()
        if not (project.setting("autoload/Runbox") and os.path.isfile(project.folder / ADD_ON / "runbox.gd")):
            raise Refusal(f"{project.folder} lacks the add-on. `runbox init --engine godot` puts it in.")
        for name, each in self.game.tuning.items():
            if (member := place_of(project, each.path or "").member) and member.kind == "const":
                raise Refusal(
                    f"{name} can't be tuned, as {member.name} is a const. "
                    f"In {member.keyword.where}, change const to {member.as_variable}."
                )

    def prepare(self, check_cancelled: Callable[[], None]) -> None:
        project = self.project
        project.check()
        if (program := self._godot(project, [], {}).command[0]) not in _checked:
            asked = Launch([program, "--headless", "--version"], Path.home(), {})
            check_version(program, run_child(asked, 60, lambda _: check_cancelled()).output)
            _checked.add(program)
        if not os.path.isdir(project.folder / ".godot" / "imported"):
            self._import(check_cancelled)
        if project.is_c_sharp:
            self._in_editor("build the C# code", ["--build-solutions", "--quit"], check_cancelled)

    def _import(self, check_cancelled: Callable[[], None]) -> None:
        with self._importing:
            if not self._imported:
                self._in_editor("import the project", ["--import"], check_cancelled)
            self._imported = True

    def _in_editor(self, task: str, flags: list[str], check_cancelled: Callable[[], None]) -> None:
        launch = self._godot(self.project, ["--headless", *flags], {})
        fault, log = run_child(launch, _IMPORT_SECONDS, lambda _: check_cancelled())
        if fault:
            raise Refusal(f"Godot could not {task}: it {fault}. Open it in the editor. Its output ends:\n{log[-600:]}")

    def fault_in(self, output: str) -> str | None:
        """After a script error a game runs on for ever."""
        return "failed" if _SCRIPT_ERROR.search(readable(output)) or _SAID.search(output) else None

    def mend(self, log: str, check_cancelled: Callable[[], None]) -> bool:
        if _NO_DISPLAY.search(log):
            self._draws = False
        elif "Program crashed" in log and "vulkan" in log.lower() and not self._renderer:
            self._renderer = ["--rendering-method", "gl_compatibility"]
            self.remarks.append("Godot crashed with Vulkan, so the Compatibility renderer drew the pictures.")
        elif _NOT_IMPORTED.search(log):
            self._import(check_cancelled)
        else:
            return "held inputs were let go" in log
        return True

    def explain(self, fault: str, log: str) -> str:
        if error := _SCRIPT_ERROR.search(log):
            return f"The game has a script error in {error[2]}: {error[1].rstrip('.')}. Correct it, and record again."
        return said[1] if (said := _SAID.search(log + "\n")) else super().explain(fault, log)

    def _edits(self, tuning: Tuning) -> Edits:
        project, changes, doubts, remarks = self.project, [], [], []
        for name, value in tuning.items():
            place = place_of(project, self.game.tuning[name].path or "")
            known = self.game.tuning[name].default if place.value is None else place.value
            if is_about(known, value):
                continue
            if place.doubt or place.text is None:
                doubts.append(f"Set {name} to {as_text(value)} yourself: {place.doubt}.")
                continue
            changes.append((place.text, written_like(place.text, value)))
            if place.text.path.suffix in (".gd", ".cs"):
                remarks.append(f"A value in {place.text.path.name} holds for each node that does not set its own.")
        if doubts:
            raise Refusal(" ".join(["Nothing was changed.", *doubts]))
        remarks += ["If Godot has the file open, let it reload."] * bool(changes)
        return edits_of(replaced(changes), list(dict.fromkeys(remarks)))
