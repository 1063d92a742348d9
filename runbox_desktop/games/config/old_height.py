"""The `height` that earlier set-ups wrote, which misreads a jump that lands higher or lower than it began."""

from pathlib import Path
from typing import Any

from runbox_desktop.core.runs.events import fold
from runbox_desktop.core.text import some_of
from runbox_desktop.core.tracks.track_format import NamedMeasure
from runbox_desktop.games.config import toml_file
from runbox_desktop.games.config.project_file import NAME, ProjectFile, present_text
from runbox_desktop.games.edits import Edit, Edits

_OLD_LINE = {"from": "on_floor:off", "to": "on_floor:on", "track": "hero.y", "take": "range"}


def is_old_height(rule: NamedMeasure | None) -> bool:
    return rule is not None and rule.meaning == NamedMeasure.model_validate(_OLD_LINE).meaning


def games_with_old_height(file: ProjectFile) -> list[str]:
    return [game for game, measures in file.measures.items() if is_old_height(measures.get("height"))]


def old_height_text(games: list[str]) -> str:
    return f"The measure “height” of {some_of(games)} is wrong for a jump that lands higher or lower than it began."


def height_correction(folder: Path) -> Edits:
    """It changes one word of each such line."""
    games = games_with_old_height(ProjectFile(folder))
    if not games:
        return Edits([], [])

    def edit(document: Any) -> None:
        for game in games:
            line = document["games"][game]["measures"]["height"]
            line[next(key for key in line if fold(key) == "take")] = "height"

    before = present_text(folder)
    return Edits([Edit(folder / NAME, before, toml_file.edited(before, folder / NAME, edit))], [])
