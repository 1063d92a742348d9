"""Writing a game into runbox.toml for someone who has not done so."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from runbox_desktop.core.runs.item import Item
from runbox_desktop.games.config import toml_file
from runbox_desktop.games.config.game import Game
from runbox_desktop.games.config.parameter import Value
from runbox_desktop.games.config.placeholders import BUILT_IN
from runbox_desktop.games.config.project_file import NAME, present_text
from runbox_desktop.games.edits import Edit


def parameter_around(values: Sequence[Any]) -> dict[str, Any]:
    """The first value is the default. A number's range is from half of it to twice it, and takes in the others."""
    default = values[0]
    numbers = [each for each in values if type(each) in (int, float)]
    if type(default) not in (int, float):
        return {"default": default}
    if type(default) is int and abs(default) < 10 and any(type(each) is float for each in numbers):
        default = float(default)
    if default == 0:
        ends = [default, default + 1]
    else:
        ends = [type(default)(float(f"{default * factor:.3g}")) for factor in (0.5, 2)]
    return {"default": default, "min": min(ends + numbers), "max": max(ends + numbers)}


def fields_from(runs: Sequence[Item]) -> dict[str, Any]:
    """The scenarios and the tuning that a game's runs show. The oldest run comes first."""
    values: dict[str, list[Any]] = {}
    for run in runs:
        for name, value in run.tuning.items():
            if isinstance(value, Value) and name not in BUILT_IN:
                values.setdefault(name, []).append(value)
    scenarios = sorted({run.group[1] for run in runs})
    return {"scenarios": scenarios, "tuning": {name: parameter_around(each) for name, each in values.items()}}


def with_game(folder: Path, name: str, fields: Mapping[str, Any]) -> Edit:
    """The edit that adds a game to runbox.toml. Whatever the file says of that game already is kept."""
    path = folder / NAME

    def edit(document: Any) -> None:
        game = toml_file.table_at(document, "games", name)
        for key, value in fields.items():
            if not isinstance(value, dict):
                if value and key not in game:
                    game[key] = value
                continue
            for each, given in value.items():
                table = toml_file.table_at(game, key)
                if each not in table:
                    table[each] = toml_file.inline(given) if isinstance(given, dict) else given

    after = toml_file.edited(present_text(folder), path, edit)
    Game.of(name, toml_file.parse(after, path)["games"].get(name, {}), path)
    return Edit(path, toml_file.read_text(path) or "", after)
