"""A Godot game in a person's hands, under resources/godot/live.gd. The next process is always started ahead."""

import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.config.parameter import Tuning
from runbox_desktop.games.godot import saves
from runbox_desktop.games.godot.files.project import GodotProject
from runbox_desktop.games.godot.game_scripts import GameScripts
from runbox_desktop.games.godot.run_copy import write_copy
from runbox_desktop.games.linked.inputs import changes_of
from runbox_desktop.games.linked.live_process import LiveProcess
from runbox_desktop.games.live_game import Ended, Hear, Heard, LiveGame
from runbox_desktop.games.protocol import FromGame, Moved, PutInHand, ShowLabel, StartByHand
from runbox_desktop.games.running_game import Watch
from runbox_desktop.games.takes import Take
from runbox_desktop.games.tape import Tape
from runbox_desktop.games.variables import built_in_values, variables_for
from runbox_desktop.system.child import Launch
from runbox_desktop.system.files import file_stamp

if TYPE_CHECKING:
    from runbox_desktop.games.godot.harness import GodotHarness


class _Godot(NamedTuple):
    process: LiveProcess
    home: Path
    started_as: object
    """All that Godot has read before it waits. A process that was started ahead is of no use once that changes."""


class LiveGodotGame(LiveGame):
    def __init__(self, harness: "GodotHarness", folder: Path, hear: Hear) -> None:
        self._harness, self._folder, self._hear = harness, folder, hear
        self._in_hand: _Godot | None = None
        self._ahead: _Godot | None = None
        self._numbers = count()
        self._user_folder = Path()
        self._position: tuple[int, int] | None = None

    @property
    def is_linked(self) -> bool:
        return True

    def start(self, take: Take, turn: int, label: str, watch: Watch) -> None:
        if not self._harness.has_display:
            raise Refusal("Playing needs a display. Set DISPLAY, or play on another computer.")
        self._end(self._in_hand)
        self._in_hand = None
        tape = Tape.read(self._harness.tape_path(take.scenario))
        project = self._harness.project_for(tape)
        project.check()
        launch = self._launch(project, tape)
        self._in_hand = godot = self._take_waiting(launch) or self._new(launch, "1")
        message = self._start_message(take, tape, project, godot.home / "copy.zip")
        self._user_folder = saves.inside(godot.home, godot.process.wait_for_hello(watch).saves)
        saves.copy_saves(self._harness.saves_path(take.scenario), godot.home / self._user_folder)
        godot.process.send(message)
        # A new window takes the keyboard. So the next one opens while the game loads, and not while it is played.
        self._ahead = self._new(launch, "ahead")
        with suppress(Refusal):
            self._ahead.process.wait_for_hello(watch)
        godot.process.send(PutInHand(turn=turn, label=label))

    def change(self, values: Tuning, turn: int, label: str) -> None:
        assert self._in_hand
        by_path = {self._harness.game.tuning[name].path or "": value for name, value in values.items()}
        self._in_hand.process.send(PutInHand(turn=turn, label=label, values=by_path))

    def show(self, label: str) -> None:
        if self._in_hand:
            self._in_hand.process.send(ShowLabel(label=label))

    def close(self) -> None:
        self._end(self._in_hand)
        self._end(self._ahead)
        self._in_hand = self._ahead = None

    def _launch(self, project: GodotProject, tape: Tape | None) -> Launch:
        flags = ["--windowed"]
        if tape and tape.first_tick:
            # The tape only leads to the same place with the fixed step that it was made with.
            flags += ["--fixed-fps", str(project.tick_rate // project.stride)]
        return self._harness.launch_with(project, flags)

    def _take_waiting(self, launch: Launch) -> _Godot | None:
        waiting = self._ahead
        self._ahead = None
        if waiting and waiting.started_as == _started_as(launch) and not waiting.process.ended:
            return waiting
        self._end(waiting)
        return None

    def _new(self, launch: Launch, how: str) -> _Godot:
        home = self._folder / f"home-{next(self._numbers)}"
        saves.clear(home)
        saves.lend_shaders(self._harness.shader_cache, home)
        variables = {"RUNBOX_BY_HAND": how, saves.home_variable(): str(home)}
        return _Godot(LiveProcess(launch._replace(variables=variables), self._on_message), home, _started_as(launch))

    def _end(self, godot: _Godot | None) -> None:
        if godot:
            godot.process.close()
            saves.keep_shaders(godot.home, self._user_folder, self._harness.shader_cache)
            shutil.rmtree(godot.home, ignore_errors=True)

    def _start_message(self, take: Take, tape: Tape | None, project: GodotProject, copy: Path) -> StartByHand:
        harness = self._harness
        plan = harness.plan_for(project, take.tuning)
        files = GameScripts(project).with_stand_ins(plan.files)
        if files:
            write_copy(copy, files)
        paths = [each.path or "" for each in harness.game.tuning.values()]
        inputs = [each for each in changes_of(tape) if each.tick < tape.first_tick] if tape else []
        return StartByHand(
            seed=built_in_values(harness.name, take, None)["seed"],
            rate=project.tick_rate,
            stride=project.stride,
            first_tick=tape.first_tick if tape else 0,
            window=tape.window if tape else None,
            parameters=[path for path in paths if not path.startswith("setting:")],
            values=plan.set_while_running,
            at_start=tape.start.set if tape and tape.start else {},
            copy_path=str(copy) if files else "",
            settings=plan.settings,
            inputs=inputs,
            environment=variables_for(harness.name, take, take.tuning, None),
            position=self._position,
        )

    def _on_message(self, process: LiveProcess, message: FromGame | Ended) -> None:
        in_hand = self._in_hand
        if in_hand is None or process is not in_hand.process:
            return
        if isinstance(message, Moved):
            self._position = message.position
        elif isinstance(message, Heard):
            self._hear(message)


def _started_as(launch: Launch) -> object:
    return launch.command, file_stamp(launch.folder / "project.godot")
