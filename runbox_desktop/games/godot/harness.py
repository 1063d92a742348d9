"""A Godot 4 game, which is recorded as it is: nothing is added to its folder."""

import glob
import hashlib
import json
import os
import re
import sys
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.scalars import is_about
from runbox_desktop.games.config.game import Game
from runbox_desktop.games.config.parameter import Tuning, Value, as_text
from runbox_desktop.games.edits import Edits, edits_of
from runbox_desktop.games.godot import importing, saves
from runbox_desktop.games.godot.files.origin import Origin
from runbox_desktop.games.godot.files.project import GodotProject
from runbox_desktop.games.godot.files.values import changes_for, set_again, value_at
from runbox_desktop.games.godot.game import GodotGame
from runbox_desktop.games.godot.game_scripts import GameScripts
from runbox_desktop.games.godot.live import LiveGodotGame
from runbox_desktop.games.godot.origins import cache_of, read_origins, write_origins
from runbox_desktop.games.godot.program import find_godot, godot_launch, version_of
from runbox_desktop.games.godot.run_copy import ValuePlan, digest_of, plan_for, write_copy
from runbox_desktop.games.godot.waiting import WaitingProcess, WaitingProcesses
from runbox_desktop.games.harness import Harness, Purpose
from runbox_desktop.games.live_game import Hear, LiveGame
from runbox_desktop.games.protocol import Cell, NodeOrigin
from runbox_desktop.games.running_game import RunningGame, Watch
from runbox_desktop.games.takes import Take
from runbox_desktop.games.tape import Tape
from runbox_desktop.games.variables import variables_for
from runbox_desktop.system.child import Launch
from runbox_desktop.system.files import file_stamp, replacing
from runbox_desktop.system.folders import resource

_FAR_CORNER = "30000,30000"
"""Godot keeps a third of a new window on the screen. window.gd moves the rest off."""
_NOT_IMPORTED = re.compile(
    "Could not find (type|base class)|not declared in the current|No loader found|Failed loading"
)
_NO_DISPLAY = re.compile(
    "Unable to create DisplayServer|video card drivers seem not(?!.*switching to)|Unable to initialize .* driver"
)
"""A Godot that switches to another renderer does draw, so then the failure had another cause."""
_READS_TAKE = re.compile(rb"RUNBOX_(?!SEED|SCENARIO|GAME)")
_READ_AT_START = ("global_script_class_cache.cfg", "uid_cache.bin", "extension_list.cfg")
"""The editor writes these into .godot, which the fingerprint leaves out."""


class _Remembered(NamedTuple):
    projects: dict[str | None, GodotProject]
    """By the scene that a tape starts in."""
    stated: dict[object, dict[str, Value]]


def _waiting_key(project: GodotProject, take: Take) -> object:
    stamps = [file_stamp(project.folder / ".godot" / name) for name in _READ_AT_START]
    return take.scenario, take.seed, project.main_scene, stamps


class GodotHarness(Harness):
    can_step = True
    can_hand_over = True

    def __init__(self, name: str, game: Game, folder: Path, setting: Callable[[], str | None]) -> None:
        """`setting` gives the program that the user chose."""
        super().__init__(name, game, folder)
        self.has_display = sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))
        self._setting = setting
        self._renderer_flags: list[str] = []
        self._import_lock = threading.Lock()
        self._has_imported = False
        self._waiting = WaitingProcesses()
        self._remembered: _Remembered | None = None

    @property
    def project(self) -> GodotProject:
        return self.project_for(None)

    def project_for(self, tape: Tape | None) -> GodotProject:
        """Its main scene is the one that this tape starts in."""
        scene = tape.start.scene if tape and tape.start else None
        if self._remembered:
            return self._remembered.projects.setdefault(scene, self._read_project(scene))
        return self._read_project(scene)

    def _read_project(self, scene: str | None = None) -> GodotProject:
        folder = Path(os.path.normpath(self.folder / self.game.project.replace("\\", "/")))
        return GodotProject(folder, scene or self.game.scene)

    def as_in(self, scenario: str) -> Harness:
        tape = Tape.read(self.tape_path(scenario))
        if not (tape and tape.start and tape.start.scene):
            return self
        game = self.game.model_copy(update={"scene": tape.start.scene})
        return GodotHarness(self.name, game, self.folder, self._setting)

    def remember_files(self) -> None:
        self._remembered = _Remembered({}, {})

    def stated(self, project: GodotProject, origins: Mapping[str, Origin] | None = None) -> dict[str, Value]:
        """By path, the parameters' values that the files state."""
        known = self._remembered.stated if self._remembered else {}
        if origins is None:
            origins = self.origins(project)
        key = project, tuple(origins.items())
        if key not in known:
            paths = (each.path or "" for each in self.game.tuning.values())
            values = {path: value_at(project, path, origins.get(path)) for path in paths}
            known[key] = {path: value for path, value in values.items() if value is not None}
        return known[key]

    @property
    def shader_cache(self) -> Path:
        return cache_of(self.project.folder) / "shaders"

    def command(self, purpose: Purpose) -> list[str]:
        command = ["godot", "--path", self.game.project]
        return [*command, self.game.scene] if self.game.scene else command

    def present(self) -> Tuning:
        return self.values_of(self.project, {})

    def values_of(self, project: GodotProject, reported: Mapping[str, Cell]) -> Tuning:
        """What the files state; or else what a run has `reported`, by path; or else the default in runbox.toml."""
        origins, values = self.origins(project), {}
        stated: dict[str, Value] = {}
        # If one path is refused, the others are still read one by one.
        with suppress(Refusal):
            stated = self.stated(project)
        for name, parameter in self.game.tuning.items():
            values[name] = parameter.default
            path = parameter.path or ""
            with suppress(Refusal):
                value = stated[path] if path in stated else value_at(project, path, origins.get(path))
                if value is None:
                    value = reported.get(path)
                if value is not None:
                    values[name] = parameter.value_of(name, value)
        return values

    def values_to_state(self, project: GodotProject, reported: Mapping[str, Cell]) -> Tuning:
        """Those that a run may state of the parameters that it left alone.

        What one node reported is left out where Apply would take it for a change, and write it over a formula or over
        the values of other nodes. It refuses a value that its parameter can't have.
        """
        values, origins = self.values_of(project, reported), self.origins(project)
        stated = self.stated(project)
        for name, parameter in self.game.tuning.items():
            path = parameter.path or ""
            if path in stated:
                values[name] = parameter.value_of(f"In the game's files, {name}", stated[path])
            elif not is_about(values[name], parameter.default):
                would_be_written = path not in changes_for(project, {path: values[name]}, origins).unplaced
                if would_be_written:
                    del values[name]
        return values

    def values_to_set(self, project: GodotProject, tuning: Tuning) -> Tuning:
        """Where the files have no single value, the default stands for the game as it is, as it does for Apply."""
        stated, parameters = self.stated(project), self.game.tuning
        return {
            name: value
            for name, value in tuning.items()
            if parameters[name].path in stated or not is_about(value, parameters[name].default)
        }

    def plan_for(self, project: GodotProject, tuning: Tuning) -> ValuePlan:
        """The other parameters are planned too, as one of them may be worked out from a changed one."""
        origins = self.origins(project)
        values = dict(self.stated(project)) if tuning else {}
        for name, value in self.values_to_set(project, tuning).items():
            path = self.game.tuning[name].path or ""
            # A run states a value as it was reported, which may have fewer digits than the file.
            if path not in values or not is_about(values[path], value):
                values[path] = value
        return plan_for(project, values, origins)

    def origins(self, project: GodotProject) -> dict[str, Origin]:
        """What was learnt from another starting scene holds until a run from this one says otherwise."""
        own = self._origins_file(project)
        origins: dict[str, Origin] = {}
        for file in sorted(own.parent.glob("*.json"), key=lambda each: (each == own, each)):
            origins |= read_origins(file)
        return origins

    def learn_origins(self, project: GodotProject, reported: Mapping[str, NodeOrigin]) -> bool:
        """Returns whether any is news."""
        known, file = self.origins(project), self._origins_file(project)
        learnt = {path: Origin(tuple(each.scenes), each.script) for path, each in reported.items()}
        own = read_origins(file)
        if own | learnt != own:
            write_origins(file, own | learnt)
        return known | learnt != known

    def _origins_file(self, project: GodotProject) -> Path:
        """In another starting scene, the same path may be another node."""
        scene = project.res_path(project.main_scene) if project.main_scene else ""
        digest = hashlib.sha256(ascii(scene).encode()).hexdigest()[:16]
        return cache_of(project.folder) / "origins" / self.name / f"{digest}.json"

    def copy_caches_of(self, today: Harness) -> None:
        assert isinstance(today, GodotHarness)
        self.project.check()
        importing.copy_imports(today.project, self.project)
        write_origins(self._origins_file(self.project), today.origins(today.project))

    def parameters_lacking(self, today: Harness) -> list[str]:
        project, lacking = self.project, []
        origins = self.origins(project)
        for name, parameter in self.game.tuning.items():
            path, value = parameter.path or "", None
            with suppress(Refusal):
                value = value_at(project, path, origins.get(path))
            if value is None:
                lacking.append(name)
        return lacking

    def fingerprint(self) -> str:
        tapes = self.folder / "tapes"
        files = [each for each in self._read_project().files("") if each.suffix != ".toml"]
        files += tapes.glob(f"{glob.escape(self.name)}/*.saves/**/*")
        stamps = [(str(each), file_stamp(each)) for each in (*files, Path(self._program()))]
        return hashlib.sha256(repr(stamps).encode()).hexdigest()

    def input_names(self) -> list[str]:
        actions = [name.removeprefix("input/") for name in self.project.settings if name.startswith("input/")]
        return list(dict.fromkeys([*actions, *super().input_names()]))

    def can_reload(self) -> bool:
        """A static variable would keep its value, and we can't see which C# has."""
        project = self.project
        return not project.is_c_sharp and not GameScripts(project).place_of(rb"\bstatic\s+var\b")

    def likely_unsteadiness(self) -> str | None:
        return GameScripts(self.project).likely_unsteadiness()

    def where_set_again(self, name: str) -> str | None:
        project, path = self.project, self.game.tuning[name].path or ""
        return set_again(project, path, self.origins(project).get(path))

    def check(self, take: Take) -> None:
        self.project_for(self.needed_tape(take)).check()
        self._program()
        if take.taping and not self.has_display:
            raise Refusal("A tape is made by playing, which needs a display. Write it by hand, or play it elsewhere.")

    def question_before_preparing(self) -> str | None:
        project = self.project
        if not importing.needs_import(project) or project.version is None:
            return None
        version = version_of(self._program())
        if version == project.version:
            return None
        return (
            "This project was last saved by Godot {}.{}, and Godot {}.{} is about to import it. ".format(
                *project.version, *version
            )
            + "That may rewrite its .import files and add .uid files, as opening it in that editor would."
        )

    def prepare(self, watch: Watch) -> None:
        project, program = self.project, self._program()
        project.check()
        version_of(program)
        if importing.needs_import(project):
            self._import(watch)
        if project.is_c_sharp:
            importing.build_c_sharp(project, program, watch)

    def run(self, take: Take, folder: Path, watch: Watch) -> RunningGame:
        return GodotGame(self, take, folder, watch)

    def start_ahead(self, take: Take, workplace: Path) -> None:
        project = self.project_for(self.needed_tape(take))
        # Such a game would find the values of this take in its environment, and not those of its own.
        if any(_READS_TAKE.search(source) for source in GameScripts(project).sources.values()):
            return
        launch_in = partial(self.launch_to_run, project, take, drawn=False, movie=None)
        self._waiting.fill(_waiting_key(project, take), launch_in, workplace)

    def take_waiting(self, project: GodotProject, take: Take) -> WaitingProcess | None:
        return self._waiting.take(_waiting_key(project, take))

    def end_waiting(self) -> None:
        self._waiting.end_all()

    def launch_to_run(
        self, project: GodotProject, take: Take, home: Path, *, drawn: bool, movie: Path | None
    ) -> Launch:
        flags = ["--script", str(resource("godot/start.gd")), "--fixed-fps", str(project.tick_rate // project.stride)]
        if not drawn:
            flags.append("--headless")
        elif take.taping:
            flags.append("--windowed")
        else:
            flags += ["--windowed", "--position", _FAR_CORNER, "--disable-vsync"]
        if movie:
            flags += ["--write-movie", str(movie)]
        elif drawn and not take.taping:
            flags += ["--audio-driver", "Dummy"]
        variables = variables_for(self.name, take, self.present() | take.tuning, None)
        variables[saves.home_variable()] = str(home)
        return self._launch(project, flags, variables)

    def launch_to_play(self, take: Take) -> Launch:
        project = self.project
        project.check()
        plan = self.plan_for(project, take.tuning)
        variables = variables_for(self.name, take, self.present() | take.tuning, None)
        request = {"copy": self._copy_to_play(plan.files), "settings": plan.settings, "values": plan.set_while_running}
        variables["RUNBOX_PLAY"] = json.dumps(request)
        return self._launch(project, ["--script", str(resource("godot/start.gd"))], variables)

    def by_hand(self, folder: Path, hear: Hear) -> LiveGame:
        return LiveGodotGame(self, folder, hear)

    def launch_with(self, project: GodotProject, flags: list[str]) -> Launch:
        """The game under our script, with no variables yet."""
        return self._launch(project, ["--script", str(resource("godot/start.gd")), *flags], {})

    def _copy_to_play(self, files: Mapping[str, bytes]) -> str:
        """The game outlives us, so its copy is named by what it holds, and stays in the cache."""
        if not files:
            return ""
        path = cache_of(self.project.folder) / f"play-{digest_of(files)}.zip"
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path, named_by_content=True) as scratch:
            write_copy(scratch, files)
        return str(path)

    def _launch(self, project: GodotProject, flags: list[str], variables: dict[str, str]) -> Launch:
        """With a script of ours, Godot starts a scene only if it is named."""
        assert project.main_scene
        flags = [*flags, *self._renderer_flags, project.res_path(project.main_scene)]
        return godot_launch(self._program(), project, flags, variables)

    def _program(self) -> str:
        project = self.project
        return find_godot(self._setting(), c_sharp=project.is_c_sharp, version=project.version)

    def _import(self, watch: Watch) -> None:
        with self._import_lock:
            if not self._has_imported:
                importing.import_project(self.project, self._program(), watch)
            self._has_imported = True

    def remove_cause(self, log: str, watch: Watch) -> bool:
        """After a failure with this output. Returns whether a second try may go well."""
        if _NO_DISPLAY.search(log):
            self.has_display = False
        elif "Program crashed" in log and "vulkan" in log.lower() and not self._renderer_flags:
            self._renderer_flags = ["--rendering-method", "gl_compatibility"]
            self.remarks.append("Godot crashed with Vulkan, so the Compatibility renderer drew the pictures.")
        elif _NOT_IMPORTED.search(log):
            self._import(watch)
        else:
            return False
        return True

    def edits_to(self, tuning: Tuning) -> Edits:
        project, present = self.project, self.present()
        paths = {name: self.game.tuning[name].path or "" for name in tuning}
        changed = {paths[name]: value for name, value in tuning.items() if not is_about(present[name], value)}
        for name, path in paths.items():
            if path in changed and len(changed) > 1:
                # One that follows from the others keeps its formula.
                followers = changes_for(project, changed | {path: present[name]}, self.origins(project)).followers
                if path in followers and is_about(followers[path], changed[path]):
                    del changed[path]
        held = self._to_hold(project, changed, {paths[name]: value for name, value in tuning.items()})
        changes = changes_for(project, changed | held, self.origins(project), held)
        refused = [name for name, path in paths.items() if path in changes.unplaced]
        if refused:
            reasons = [
                f"Set {name} to {as_text(tuning[name])} yourself. {changes.unplaced[paths[name]]}" for name in refused
            ]
            fix = f"To apply the rest, leave {' and '.join(refused)} out."
            raise Refusal(" ".join(["Nothing was changed.", *reasons, fix]))
        return edits_of(changes.edits, changes.remarks)

    def _to_hold(
        self, project: GodotProject, changed: Mapping[str, Value], wanted: Mapping[str, Value]
    ) -> dict[str, Value]:
        """By path, the values that are right as they stand, but would follow a changed one."""
        stated = self.stated(project)
        right = {path: stated[path] for path in wanted if path in stated and is_about(stated[path], wanted[path])}
        followers = changes_for(project, {**changed, **right}, self.origins(project)).followers
        return {path: value for path, value in right.items() if path in followers}
