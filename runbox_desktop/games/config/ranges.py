"""Changing the range of a parameter in runbox.toml."""

from pathlib import Path
from typing import Any, NamedTuple

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.config import toml_file
from runbox_desktop.games.config.game import Game
from runbox_desktop.games.config.parameter import Parameter
from runbox_desktop.games.config.project_file import NAME, present_text
from runbox_desktop.games.edits import Edit, Edits


class SliderRange(NamedTuple):
    """Its fields are named as in runbox.toml."""

    min: int | float
    max: int | float
    step: int | float | None


def read_range(parameter: Parameter, low: str, high: str, step: str) -> SliderRange:
    """From what a person has typed. The step may be empty."""
    typed = SliderRange(
        _number(parameter, "“From”", low),
        _number(parameter, "“To”", high),
        _number(parameter, "“Step”", step) if step.strip() else None,
    )
    if typed.min >= typed.max:
        raise Refusal("Give a “To” that is above “From”.")
    if parameter.model_copy(update=typed._asdict()).range is None:
        raise Refusal("These ends are too large, or too close together, to compute with. Give others.")
    if typed.step is not None and not 0 < typed.step <= typed.max - typed.min:
        raise Refusal("Give a step that is above 0 and fits into the range, or leave it empty.")
    return typed


def _number(parameter: Parameter, title: str, text: str) -> int | float:
    """A parameter that has fractions keeps a decimal point, as without any it would move in whole steps."""
    value = float(Parameter(default=0.0).value_of(title, text))
    return int(value) if parameter.is_whole and value.is_integer() and abs(value) < 2**53 else value


def set_range(folder: Path, game: str, name: str, wanted: SliderRange) -> None:
    """Only the values that differ are written, so the file keeps its comments and its spelling."""
    from tomlkit.items import Float, Integer

    path, before = folder / NAME, present_text(folder)

    def edit(document: Any) -> None:
        tuning = document.get("games", {}).get(game, {}).get("tuning", {})
        if isinstance(tuning.get(name), Integer | Float):
            tuning[name] = toml_file.inline({"default": tuning[name].unwrap()})
        line = tuning.get(name)
        if not isinstance(line, dict):
            raise Refusal(f"{path} no longer has {name} under [games.{game}.tuning], so nothing was written.")
        for key, value in wanted._asdict().items():
            if value is None:
                line.pop(key, None)
            elif line.get(key) != value:
                line[key] = value
        if isinstance(wanted.max, float) and not any(isinstance(each, Float) for each in line.values()):
            # The step had the only decimal point, and without one the slider would move in whole steps.
            line["max"] = wanted.max

    after = toml_file.edited(before, path, edit)
    Game.of(game, toml_file.parse(after, path)["games"][game], path)
    Edits([Edit(path, before, after)], []).make()
