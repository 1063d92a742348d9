"""A game of runbox.toml: what is the same for every kind, and what each kind must say about itself."""

import os
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.names import FOLDER_NAME, is_folder_name
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.text import excerpt, some_of
from runbox_desktop.games.config.game import Game, unknown
from runbox_desktop.games.config.parameter import Tuning
from runbox_desktop.games.config.project_file import NAME
from runbox_desktop.games.edits import Edits
from runbox_desktop.games.running_game import RunningGame, Watch
from runbox_desktop.games.takes import USUAL_LABEL, Start, Take
from runbox_desktop.games.tape import Tape
from runbox_desktop.system.child import Launch

if TYPE_CHECKING:
    from runbox_desktop.games.live_game import Hear, LiveGame

Purpose = Literal["record", "play"]
USUAL_SCENARIO = "default"
MOST_TAPING_SECONDS = 600
SAVES_NAME = "saves"
"""In the folder of a take that a person played: the saved games that it started from."""
PLAYED_NAMES = ("played.json", "played-raw.json")
"""What a person did, as the fields of a tape. The second, if it is there, holds each key in place of its actions."""


class Harness(ABC):
    """Knows how one game is started, and where its values are."""

    can_step = False
    """Whether its `RunningGame` can play tick by tick. Such a game needs a tape, and a replay checks its runs."""
    can_hand_over = False
    """Whether a take that is `taping` may have a `tape`, which is replayed before the person plays on."""
    has_display = False
    """Whether it can play a take that is `drawn`."""

    def __init__(self, name: str, game: Game, folder: Path) -> None:
        self.name, self.game, self.folder = name, game, folder
        self.remarks: list[str] = []
        """What the person should know of how it was recorded."""

    @abstractmethod
    def command(self, purpose: Purpose) -> list[str] | None:
        """As it is written, which is what a person agrees to."""

    @abstractmethod
    def present(self) -> Tuning:
        """The game's values as they are now. This reads files."""

    @abstractmethod
    def check(self, take: Take) -> None:
        """Refuses a take that can't be played, before anything is started."""

    @abstractmethod
    def run(self, take: Take, folder: Path, watch: Watch) -> RunningGame:
        """Starts the game. The run goes into `folder`, which is empty, and whose parent may hold scratch files."""

    @abstractmethod
    def launch_to_play(self, take: Take) -> Launch:
        """The real game with these values, and with the person's real saves."""

    @abstractmethod
    def by_hand(self, folder: Path, hear: "Hear") -> "LiveGame":
        """The real game, linked to us. It starts nothing yet. `folder` is empty, and is for its scratch files."""

    @abstractmethod
    def edits_to(self, tuning: Tuning) -> Edits:
        """What makes these values the present ones."""

    @property
    def takes_run_dir(self) -> bool:
        """It is known to write where it is told to."""
        return True

    def can_reload(self) -> bool:
        """Whether its `RunningGame` can `reload`, and nothing is known that would outlast that. This reads files."""
        return False

    def as_in(self, scenario: str) -> "Harness":
        """The game as this scenario starts it, where a value may be in another file than usual. This reads files."""
        return self

    def parameters_given(self) -> list[str]:
        """Those whose values come from runbox.toml, and not from the game's own files. This reads files."""
        return []

    def question_before_preparing(self) -> str | None:
        """What to ask a person who is there, before `prepare` does something that they may not want."""
        return None

    def prepare(self, watch: Watch) -> None:  # noqa: B027
        """Whatever must be done once before a batch of recordings."""

    def remember_files(self) -> None:  # noqa: B027
        """Lets it keep what it reads of the game from now on. Call it again whenever the `fingerprint` changes."""

    def start_ahead(self, take: Take, workplace: Path) -> None:  # noqa: B027
        """Starts a few processes that wait for takes like this one, with any values. `workplace` is for scratch files.

        The caller must call `end_waiting` when the `fingerprint` changes, and when it is done.
        """

    def end_waiting(self) -> None:  # noqa: B027
        """Ends the processes that were started ahead."""

    def copy_caches_of(self, today: "Harness") -> None:  # noqa: B027
        """For the copy of another commit: takes over what saves time from the checkout's game, of the same kind."""

    def parameters_lacking(self, today: "Harness") -> list[str]:
        """For the copy of another commit: the parameters that it seems not to have."""
        return []

    def fingerprint(self) -> str:
        """Changes whenever the game's files do."""
        return ""

    def input_names(self) -> list[str]:
        """The inputs that a tape of this game may hold, as far as they are known. This reads files."""
        names: list[str] = []
        for scenario in self.scenarios():
            with suppress(Refusal):
                if tape := Tape.read(self.tape_path(scenario)):
                    names += tape.shown
        return list(dict.fromkeys(names))

    def likely_unsteadiness(self) -> str | None:
        """What in the game's source may make two runs differ, such as "a thread, in res://a.gd, line 4"."""
        return None

    def where_set_again(self, name: str) -> str | None:
        """The file and line where the game may put its own value in place of this parameter's."""
        return None

    def needed_command(self, purpose: Purpose) -> list[str]:
        if (command := self.command(purpose)) is None:
            raise Refusal(f'{NAME} has no “{purpose}” for {self.name}. Add {purpose} = ["PROGRAM", …] to the game.')
        return command

    def scenarios(self) -> list[str]:
        """Those that are listed, or else those that have a tape."""
        taped = (each.stem for each in self.tape_path(USUAL_SCENARIO).parent.glob("[!.]*.toml"))
        return list(dict.fromkeys(self.game.scenarios)) or sorted(taped) or [USUAL_SCENARIO]

    def check_scenario(self, name: str) -> None:
        if self.game.scenarios and name not in self.game.scenarios and not os.path.isfile(self.tape_path(name)):
            raise unknown("scenario", name, self.game.scenarios, self.name)
        if not is_folder_name(name):
            raise Refusal(f"{excerpt(name)} can't name a scenario. Give {FOLDER_NAME}.")

    def tape_path(self, scenario: str) -> Path:
        return self.folder / "tapes" / self.name / f"{scenario}.toml"

    def saves_path(self, scenario: str) -> Path:
        """The folder of the saved games that a scenario starts from. Most have none."""
        return self.tape_path(scenario).with_name(f"{scenario}.saves")

    def needed_tape(self, take: Take) -> Tape | None:
        if take.taping:
            return take.tape
        tape = take.tape or Tape.read(self.tape_path(take.scenario))
        if tape is None and self.game.engine:
            raise Refusal(
                f"There is no tape {self.tape_path(take.scenario)}. Make it by playing once: "
                f"Game › New Scenario, or `runbox tape {self.name} {take.scenario}`."
            )
        return tape

    def tape_mark(self, scenario: str) -> str | None:
        with suppress(Refusal):
            if tape := Tape.read(self.tape_path(scenario)):
                return tape.mark
        return None

    def seconds(self, take: Take) -> float:
        """How long a take may last."""
        return 2 * MOST_TAPING_SECONDS if take.taping else self.game.timeout

    def start(self, run: Item | None = None, present: Tuning | None = None) -> Start:
        """It reads the game's files, unless it is given their `present` values."""
        if present is None:
            present = self.present()
        if run is None:
            return Start(present, USUAL_LABEL, self.game.seed)
        seed = run.seed if isinstance(run, Run) and run.seed is not None else self.game.seed
        # Today's game with the values of another commit must not be called by that commit's name.
        is_of_other_commit = isinstance(run, Run) and run.source is not None and run.source.at is not None
        label = f"values of {run.label}" if is_of_other_commit else run.label
        return Start(present | self.tuning_in(run), label, seed, is_a_run=True)

    def tuning_in(self, run: Item) -> Tuning:
        """Of what a run states, the game's parameters."""
        if run.game != self.name:
            raise Refusal(f"“{run.label}” is a run of {run.game}, and not of {self.name}. Name one of its own.")
        return self.parameters_in(run.tuning, run.label)

    def parameters_in(self, tuning: Mapping[str, Any], label: str) -> Tuning:
        stated = ((name, each) for name, each in self.game.tuning.items() if tuning.get(name) is not None)
        return {name: each.value_of(f"In “{label}”, {name}", tuning[name]) for name, each in stated}

    def edits_for(self, run: Item, without: Collection[str] = ()) -> Edits:
        """What makes a run's tuning the present one, but for the parameters that are left out."""
        tuning = self.tuning_in(run)
        if not tuning:
            raise Refusal(f"“{run.label}” states none of the parameters in [games.{self.name}.tuning] of {NAME}.")
        for name in without:
            if name not in self.game.tuning:
                raise unknown("parameter", name, self.game.tuning, self.name)
        wanted = {name: value for name, value in tuning.items() if name not in without}
        edits = self.as_in(run.group[1]).edits_to(wanted)
        if others := [name for name in run.tuning if name not in self.game.tuning]:
            edits.remarks.append(f"{NAME} does not list {some_of(others)}, so that is left as it is.")
        return edits
