"""The engines whose games are run as they are. A new one is a folder beside `godot`, and a row here."""

import os
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from runbox_desktop.games.config.game import Game
    from runbox_desktop.games.engine import Engine
    from runbox_desktop.games.harness import Harness


class EngineRow(NamedTuple):
    title: str
    signs: tuple[str, ...]
    """The files by which a folder is known as one of its projects."""
    module: str
    """It has the `ENGINE`, and is loaded when a game needs it."""
    keys: tuple[str, ...]
    """The keys of a game's table that only this engine has."""
    has_common_signs: bool = False
    """Other kinds of project have those files too, so they count last, and not in a folder below."""
    has_nodes: bool = True
    """Each path names a node and a member of it."""
    lone_signs: tuple[str, ...] = ()
    """Patterns. A folder in which they match just one file is a project too."""


ENGINES = {
    "godot": EngineRow("Godot", ("project.godot",), "runbox_desktop.games.godot.engine", ("scene",)),
    "web": EngineRow(
        "browser",
        ("index.html", "package.json"),
        "runbox_desktop.games.web.engine",
        ("page", "url", "serve", "keys"),
        has_common_signs=True,
        has_nodes=False,
        lone_signs=("*.html", "src/*.html"),
    ),
}
"""By their names in runbox.toml, which also name the settings for their programs."""

ProgramSetting = Callable[[str], str | None]
"""Gives, for an engine's name, the program that the user chose."""


def engine_named(name: str) -> "Engine":
    engine: Engine = import_module(ENGINES[name].module).ENGINE
    return engine


def project_folder(folder: Path, engine: str) -> Path | None:
    """The folder if it is a project of this engine, or else the only one of its folders that is."""
    row = ENGINES[engine]
    if any(os.path.isfile(folder / sign) for sign in row.signs):
        return folder
    if len([each for pattern in row.lone_signs for each in folder.glob(pattern) if each.name[0] != "."]) == 1:
        return folder
    if row.has_common_signs:
        return None
    inside = [each for sign in row.signs for each in folder.glob(f"*/{sign}")]
    return inside[0].parent if len(inside) == 1 else None


def engine_of(folder: Path) -> str | None:
    """The engine that has a project here."""
    return next((name for name in ENGINES if project_folder(folder, name)), None)


def harness_for(name: str, game: "Game", folder: Path, program_setting: ProgramSetting) -> "Harness":
    if game.engine is None:
        from runbox_desktop.games.command.harness import CommandHarness

        return CommandHarness(name, game, folder)
    engine = game.engine
    return engine_named(engine).harness(name, game, folder, lambda: program_setting(engine))
