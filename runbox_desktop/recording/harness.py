"""A game that runbox.toml gives a command for: how it is started, and where its present values are."""

import json
import os
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.item import Item
from runbox_desktop.core.names import FOLDER_NAME, is_folder_name
from runbox_desktop.core.run import Run
from runbox_desktop.core.scalars import same
from runbox_desktop.core.text import excerpt, some_of
from runbox_desktop.recording import toml_file
from runbox_desktop.recording.edits import Edit, Edits, edits_of
from runbox_desktop.recording.game import Game, unknown
from runbox_desktop.recording.parameter import Tuning, as_text
from runbox_desktop.recording.placeholders import filled, names_in
from runbox_desktop.recording.project_file import NAME, present_text
from runbox_desktop.recording.takes import USUAL_LABEL, Start, Take
from runbox_desktop.recording.tape import Tape
from runbox_desktop.system.child import Launch
from runbox_desktop.system.documents import read_object
from runbox_desktop.system.programs import (
    program_named,
)

Purpose = Literal["record", "play"]
USUAL_SCENARIO = "default"
MOST_TAPING_SECONDS = 600


class Harness:
    def __init__(self, name: str, game: Game, folder: Path) -> None:
        self.name, self.game, self.folder = name, game, folder
        self.remarks: list[str] = []
        """What the person should know of how it was recorded."""

    def command(self, purpose: Purpose) -> list[str] | None:
        """As it is written, which is what a person agrees to."""
        return self.game.record if purpose == "record" else self.game.play

    def needed_command(self, purpose: Purpose) -> list[str]:
        if (command := self.command(purpose)) is None:
            raise Refusal(f'{NAME} has no “{purpose}” for {self.name}. Add {purpose} = ["PROGRAM", …] to the game.')
        return command

    @property
    def takes_run_dir(self) -> bool:
        """It is known to write where it is told to."""
        return "run_dir" in names_in(self.game.record or ())

    def scenarios(self) -> list[str]:
        """Those that are listed, or else those that have a tape."""
        taped = (each.stem for each in self.tape_path(USUAL_SCENARIO).parent.glob("[!.]*.toml"))
        return list(dict.fromkeys(self.game.scenarios)) or sorted(taped) or [USUAL_SCENARIO]

    def tape_path(self, scenario: str) -> Path:
        return self.folder / "tapes" / self.name / f"{scenario}.toml"

    def needed_tape(self, take: Take) -> Tape | None:
        return None if take.taping else Tape.read(self.tape_path(take.scenario))

    def tape_mark(self, scenario: str) -> str | None:
        with suppress(Refusal):
            return tape.mark if (tape := Tape.read(self.tape_path(scenario))) else None
        return None

    def seconds(self, take: Take) -> float:
        return 2 * MOST_TAPING_SECONDS if take.taping else self.game.timeout

    def check_scenario(self, name: str) -> None:
        if self.game.scenarios and name not in self.game.scenarios and not os.path.isfile(self.tape_path(name)):
            raise unknown("scenario", name, self.game.scenarios, self.name)
        if not is_folder_name(name):
            raise Refusal(f"{excerpt(name)} can't name a scenario. Give {FOLDER_NAME}.")

    def present(self) -> Tuning:
        """The game's values as they are now. This reads files."""
        path, stored = self._tuning_file, self._stored()
        return {
            name: each.value_of(f"In {path}, {name}", stored[name]) if stored.get(name) is not None else each.default
            for name, each in self.game.tuning.items()
        }

    def start(self, run: Item | None = None) -> Start:
        if run is None:
            return Start(self.present(), USUAL_LABEL, self.game.seed)
        seed = run.seed if isinstance(run, Run) and run.seed is not None else self.game.seed
        return Start(self.present() | self.tuning_in(run), run.label, seed, is_a_run=True)

    def tuning_in(self, run: Item) -> Tuning:
        """Of what a run states, the game's parameters."""
        if run.game != self.name:
            raise Refusal(f"“{run.label}” is a run of {run.game}, and not of {self.name}. Name one of its own.")
        return self.parameters_in(run.tuning, run.label)

    def parameters_in(self, tuning: Mapping[str, Any], label: str) -> Tuning:
        stated = ((name, each) for name, each in self.game.tuning.items() if tuning.get(name) is not None)
        return {name: each.value_of(f"In “{label}”, {name}", tuning[name]) for name, each in stated}

    def launch(self, take: Take, run_dir: Path | None) -> Launch:
        """To record into that folder, or without one to play."""
        written, tuning = self.needed_command("record" if run_dir else "play"), self.present() | take.tuning
        own = self._own_values(take, run_dir)
        values = {name: as_text(value) for name, value in tuning.items()} | own
        name, *arguments = filled(written, values)
        program = program_named(name, self.folder, [values[each] for each in names_in(written)])
        return Launch([*program, *arguments], self.folder, self.variables(take, tuning, run_dir))

    def variables(self, take: Take, tuning: Tuning, run_dir: Path | None) -> dict[str, str]:
        own = {f"RUNBOX_{name.upper()}": value for name, value in self._own_values(take, run_dir).items()}
        return own | {"RUNBOX_TUNING": json.dumps(tuning)} | ({"RUNBOX_TAPING": "1"} if take.taping else {})

    def _own_values(self, take: Take, run_dir: Path | None) -> dict[str, str]:
        seed = "" if take.seed is None else as_text(take.seed)
        label = take.label.replace("\0", " ")
        return {
            "game": self.name,
            "scenario": take.scenario,
            "seed": seed,
            "label": label,
            "run_dir": str(run_dir or ""),
        }

    def prepare(self, check_cancelled: Callable[[], None]) -> None:
        """Whatever must be done once before a batch of recordings."""

    def fault_in(self, output: str) -> str | None:
        """What in the end of its output shows that a recording is not worth waiting for."""
        return None

    def mend(self, log: str, check_cancelled: Callable[[], None]) -> bool:
        """After a failure with this output. Returns whether a second try may go well."""
        return False

    def explain(self, fault: str, log: str) -> str:
        fix = " If it needs longer, raise “timeout” in runbox.toml." * fault.startswith("timed out")
        return f"The harness {fault}.{fix}"

    def edits_for(self, run: Item) -> Edits:
        """What makes its tuning the present one."""
        if not (tuning := self.tuning_in(run)):
            raise Refusal(f"“{run.label}” states none of the parameters in [games.{self.name}.tuning] of {NAME}.")
        edits, others = self._edits(tuning), [name for name in run.tuning if name not in self.game.tuning]
        left = [f"{NAME} does not list {some_of(others)}, so that is left as it is."] * bool(others)
        return edits._replace(remarks=edits.remarks + left)

    def _edits(self, tuning: Tuning) -> Edits:
        present = self.present()
        if path := self._tuning_file:
            before, stored = toml_file.read_text(path) or "", self._stored()
            new = {name: value for name, value in tuning.items() if not same(stored.get(name), value)}
            return edits_of([Edit(path, before, _json_like(before, stored | new) if new else before)], [])
        remark = (
            f"This changes the defaults in {NAME}, which later recordings start from. It does not reach the game "
            "itself: copy the values into its code, or have it read a tuning_file."
        )
        return edits_of([self.new_defaults({n: v for n, v in tuning.items() if not same(v, present[n])})], [remark])

    def new_defaults(self, tuning: Tuning) -> Edit:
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
        return self.folder / self.game.tuning_file.replace("\\", "/") if self.game.tuning_file else None

    def _stored(self) -> dict[str, Any]:
        path = self._tuning_file
        return read_object(path, "Write a JSON object there, or remove it.") if path and os.path.exists(path) else {}


def _json_like(before: str, values: Mapping[str, Any]) -> str:
    """With the indent and the line ends that the file had."""
    indent = re.search(r"^[ \t]+(?=\")", before, re.MULTILINE)
    one_line = len(before.strip().splitlines()) == 1
    text = json.dumps(values, ensure_ascii=False, indent=None if one_line else indent[0] if indent else 2) + "\n"
    return text.replace("\n", "\r\n") if "\r\n" in before else text
