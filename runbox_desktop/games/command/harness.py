"""A game that runbox.toml gives a command for. It writes its run itself, and can only play a whole tape."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from runbox_desktop.core.scalars import same
from runbox_desktop.games.command import tuning_file
from runbox_desktop.games.config import toml_file
from runbox_desktop.games.config.parameter import Tuning, Value, as_text
from runbox_desktop.games.config.placeholders import filled, names_in
from runbox_desktop.games.config.project_file import NAME, present_text
from runbox_desktop.games.edits import Edit, Edits, edits_of
from runbox_desktop.games.harness import Harness, Purpose
from runbox_desktop.games.running_game import GameFault, RunningGame, Watch
from runbox_desktop.games.takes import Take
from runbox_desktop.games.variables import built_in_values, variables_for
from runbox_desktop.system.child import Launch, run_child
from runbox_desktop.system.programs import program_named

if TYPE_CHECKING:
    from runbox_desktop.games.live_game import Hear, LiveGame


class CommandGame(RunningGame):
    """Its process lives only as long as `play_take`."""

    def __init__(self, launch: Launch, seconds: float, watch: Watch) -> None:
        self._launch, self._seconds, self._watch = launch, seconds, watch

    def play_take(self) -> None:
        fault, self.log = run_child(self._launch, self._seconds, self._follow)
        if fault and fault.startswith("timed out"):
            raise GameFault(f"The harness {fault}. If it needs longer, raise “timeout” in runbox.toml.", self.log)
        if fault:
            raise GameFault(f"The harness {fault}.", self.log)

    def set_values(self, values: Mapping[str, Value]) -> None:
        """The Python and LÖVE helpers set these once the game runs. Any other harness ignores them."""
        variables = {**self._launch.variables, "RUNBOX_SET_LIVE": json.dumps(dict(values))}
        self._launch = self._launch._replace(variables=variables)

    def close(self) -> None:
        pass

    def _follow(self, output: str) -> None:
        self._watch.check_cancelled()
        self._watch.output(output)


class CommandHarness(Harness):
    def command(self, purpose: Purpose) -> list[str] | None:
        return self.game.record if purpose == "record" else self.game.play

    @property
    def takes_run_dir(self) -> bool:
        return "run_dir" in names_in(self.game.record or ())

    def present(self) -> Tuning:
        return {name: each.default for name, each in self.game.tuning.items()} | self._values_in_file()

    def parameters_given(self) -> list[str]:
        in_file = self._values_in_file()
        return [name for name in self.game.tuning if name not in in_file]

    def parameters_lacking(self, today: Harness) -> list[str]:
        assert isinstance(today, CommandHarness)
        known = [*self._values_in_file(), *names_in(self.game.record or ())]
        return [name for name in today._values_in_file() if name not in known]

    def _values_in_file(self) -> Tuning:
        return tuning_file.values_in(self._tuning_file, self.game.tuning) if self._tuning_file else {}

    def check(self, take: Take) -> None:
        self.needed_tape(take)
        self.launch_to_record(take, self.folder)

    def run(self, take: Take, folder: Path, watch: Watch) -> RunningGame:
        launch = self.launch_to_record(take, folder)
        if tape := self.needed_tape(take):
            path = folder.with_name("tape.json")
            path.write_text(tape.as_json, "utf-8")
            launch = launch._replace(variables={**launch.variables, "RUNBOX_TAPE": str(path)})
        return CommandGame(launch, self.seconds(take), watch)

    def launch_to_record(self, take: Take, run_dir: Path) -> Launch:
        return self._launch(self.needed_command("record"), take, run_dir)

    def launch_to_play(self, take: Take) -> Launch:
        return self._launch(self.needed_command("play"), take, None)

    def by_hand(self, folder: Path, hear: "Hear") -> "LiveGame":
        from runbox_desktop.games.command.live import LiveCommandGame

        return LiveCommandGame(self, folder, hear)

    def edits_to(self, tuning: Tuning) -> Edits:
        if path := self._tuning_file:
            return edits_of([tuning_file.edit_for(path, tuning)], [])
        present = self.present()
        changed = {name: value for name, value in tuning.items() if not same(value, present[name])}
        remark = (
            f"This changes the defaults in {NAME}, which later recordings start from. It does not reach the game "
            "itself: copy the values into its code, or have it read a tuning_file."
        )
        return edits_of([self._new_defaults(changed)], [remark])

    def _launch(self, written: list[str], take: Take, run_dir: Path | None) -> Launch:
        tuning = self.present() | take.tuning
        values = {name: as_text(value) for name, value in tuning.items()} | built_in_values(self.name, take, run_dir)
        name, *arguments = filled(written, values)
        program = program_named(name, self.folder, [values[each] for each in names_in(written)])
        return Launch([*program, *arguments], self.folder, variables_for(self.name, take, tuning, run_dir))

    def _new_defaults(self, tuning: Tuning) -> Edit:
        def edit(document: Any) -> None:
            for name, value in tuning.items():
                table = document["games"][self.name]["tuning"]
                if isinstance(table[name], dict):
                    table[name]["default"] = value
                else:
                    table[name] = value

        before = present_text(self.folder)
        return Edit(self.folder / NAME, before, toml_file.edited(before, self.folder / NAME, edit))

    @property
    def _tuning_file(self) -> Path | None:
        if not self.game.tuning_file:
            return None
        return self.folder / self.game.tuning_file.replace("\\", "/")
