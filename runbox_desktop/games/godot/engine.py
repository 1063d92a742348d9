"""What the rest of the app needs of Godot."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.config.game import Game
from runbox_desktop.games.edits import Edit
from runbox_desktop.games.engine import Engine, Fields, GameNumber, NumberInScript, PlayerFiles, Removal
from runbox_desktop.games.godot import earlier_add_on, player_files, script_numbers
from runbox_desktop.games.godot.files.offers import fields_of, likely_players, offers_of
from runbox_desktop.games.godot.files.project import PROJECT_NAME, GodotProject
from runbox_desktop.games.godot.harness import GodotHarness
from runbox_desktop.games.godot.program import find_godot, version_of
from runbox_desktop.games.harness import Harness
from runbox_desktop.games.protocol import Survey, SurveyedNode
from runbox_desktop.games.table import project_folder

_NAME = "godot"


class GodotEngine(Engine):
    def harness(self, name: str, game: Game, folder: Path, setting: Callable[[], str | None]) -> Harness:
        return GodotHarness(name, game, folder, setting)

    def new_game(self, folder: Path) -> Fields:
        inside = os.path.relpath(_project_in(folder).folder, folder).replace(os.sep, "/")
        return {"engine": _NAME, "project": inside, "seed": 1}

    def guessed_fields(self, folder: Path) -> Fields:
        project = _project_in(folder)
        players = likely_players(project)
        offers = offers_of(project, players[0][0]) if players else []
        return fields_of([each for each in offers if each.usual])

    def why_no_program(self, folder: Path, setting: str | None) -> str | None:
        project = GodotProject(project_folder(folder, _NAME) or folder)
        try:
            program = find_godot(setting, c_sharp=project.is_c_sharp, version=project.version)
        except Refusal as refusal:
            return str(refusal)
        version_of(program)
        return None

    def add_on_removal(self, harness: Harness) -> Removal | None:
        return earlier_add_on.removal_from(_own(harness).project)

    def player_files(self, harness: Harness, survey: Survey, player: SurveyedNode) -> PlayerFiles:
        return player_files.read(_own(harness), survey, player)

    def as_they_are_now(self, harness: Harness, numbers: Sequence[GameNumber]) -> list[GameNumber | None]:
        return script_numbers.as_they_are_now(_own(harness), numbers)

    def script(self, harness: Harness, name: str) -> tuple[str, list[NumberInScript]]:
        return script_numbers.script_with_numbers(_own(harness).project, name)

    def naming_edit(self, harness: Harness, number: GameNumber, name: str) -> tuple[Edit, str]:
        return script_numbers.edit_to_name(_own(harness).project, number, name)


def _own(harness: Harness) -> GodotHarness:
    assert isinstance(harness, GodotHarness)
    return harness


def _project_in(folder: Path) -> GodotProject:
    found = project_folder(folder, _NAME)
    if found is None:
        raise Refusal(f"There is no {PROJECT_NAME} in {folder}. Go to the game's folder, or name it with --root.")
    project = GodotProject(found)
    project.check()
    return project


ENGINE = GodotEngine()
