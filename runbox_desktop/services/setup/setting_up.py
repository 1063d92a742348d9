"""Setting a project up: runbox.toml, the lines for .gitignore, and a harness where the engine needs one."""

import os
import re
from contextlib import suppress
from pathlib import Path

from runbox_desktop.core.names import is_folder_name
from runbox_desktop.games import table
from runbox_desktop.games.config import toml_file
from runbox_desktop.games.config.new_game import parameter_around, with_game
from runbox_desktop.games.config.project_file import NAME, ProjectFile, present_text
from runbox_desktop.games.edits import Edit, Edits, edits_of
from runbox_desktop.games.engine import Removal
from runbox_desktop.games.shipped import shipped
from runbox_desktop.games.tape import Hold, Tape
from runbox_desktop.services.projects import settings
from runbox_desktop.system.documents import writing_in
from runbox_desktop.system.folders import resource

ENGINES = (*table.ENGINES, "love", "python")
_IGNORED = (".harness-out/", ".runbox/")
_PYTHON_HARNESS = "runbox_harness.py"


def engine_in(folder: Path) -> str | None:
    """The engine that the folder shows signs of. One of its own files counts before a project in a folder below."""
    signs = {sign: name for name, row in table.ENGINES.items() if not row.has_common_signs for sign in row.signs}
    signs |= {"main.lua": "love", _PYTHON_HARNESS: "python"}
    own = next((engine for name, engine in signs.items() if os.path.isfile(folder / name)), None)
    return own or table.engine_of(folder)


def game_name(folder: Path) -> str:
    name = re.sub(r"[^\w-]+", "-", folder.name.lower()).strip("-")
    return name if is_folder_name(name) else "game"


def joined(*parts: Edits) -> Edits:
    return edits_of([edit for each in parts for edit in each.edits], [text for each in parts for text in each.remarks])


def project_edits(folder: Path, engine: str | None) -> Edits:
    """Its remarks are what is left for the user. A runbox.toml that has games is left as it is."""
    file = ProjectFile(folder)
    present_text(folder)
    engine = engine or _engine_in_use(folder, file)
    if engine in table.ENGINES:
        own = _engine(engine, folder, file)
    else:
        own = {"love": _love, "python": _python, None: _no_engine}[engine](folder, file)
    return joined(own, ignoring(folder))


def _engine_in_use(folder: Path, file: ProjectFile) -> str | None:
    if not file.games:
        return engine_in(folder)
    for engine in table.ENGINES:
        if any(fields.get("engine") == engine for fields in file.games.values()):
            return engine
    main = toml_file.read_text(folder / "main.lua") or ""
    return "love" if re.search(r"require\W+runbox\b", main) else None


def ignoring(folder: Path) -> Edits:
    path = folder / ".gitignore"
    before = after = toml_file.read_text(path) or ""
    line_end = "\r\n" if "\r\n" in before else "\n"
    listed = {each.strip().strip("/") for each in before.splitlines()}
    missing = [each for each in _IGNORED if each.strip("/") not in listed]
    if missing and before and not before.endswith("\n"):
        after += line_end
    return Edits([Edit(path, before, after + "".join(each + line_end for each in missing))], [])


def _no_engine(folder: Path, file: ProjectFile) -> Edits:
    if file.games:
        return Edits([], [])
    before = toml_file.read_text(folder / NAME) or ""
    todo = f"Say in {NAME} how the game is recorded, or run `runbox init --engine` with {', '.join(ENGINES)}."
    return Edits([Edit(folder / NAME, before, before or resource("runbox.toml").read_text("utf-8"))], [todo])


def _love(folder: Path, file: ProjectFile) -> Edits:
    name = game_name(folder)
    module = shipped(folder / "runbox.lua", resource("love/runbox.lua").read_text("utf-8"))
    game = [] if file.games else [with_game(folder, name, {"record": ["love", "."], "play": ["love", "."], "seed": 1})]
    todo = [
        'Begin main.lua with: local runbox = require("runbox")',
        f"Take the numbers to tune from runbox.tuning{{gravity = 1200}}, and list them in {NAME}.",
        'In love.update, call runbox.track("hero", x, y) and runbox.event("jump", x, y).',
        f"Make a scenario by playing it once: runbox tape {next(iter(file.games), name)} first",
    ]
    is_in_use = "runbox" in (toml_file.read_text(folder / "main.lua") or "")
    return joined(module, Edits(game, [] if is_in_use else todo))


def _python(folder: Path, file: ProjectFile) -> Edits:
    if file.games:
        return Edits([], [])
    name = game_name(folder)
    script = resource("python/harness.py").read_text("utf-8")
    tuning = {"gravity": parameter_around([1200]), "jump_speed": parameter_around([420])}
    fields = {"record": ["runbox", "python", _PYTHON_HARNESS], "scenarios": ["jump"], "tuning": tuning}
    tape = Tape(120, {"right": [Hold(0, 120)], "jump": [Hold(30, 40)]}).as_toml
    new = {folder / _PYTHON_HARNESS: script, folder / "tapes" / name / "jump.toml": tape}
    edits = [Edit(path, "", text) for path, text in new.items() if not os.path.exists(path)]
    todo = [f"Try it: runbox record {name}", f"Put your game in place of the box in {_PYTHON_HARNESS}."]
    return Edits([with_game(folder, name, fields), *edits], todo)


def _engine(engine_name: str, folder: Path, file: ProjectFile) -> Edits:
    engine = table.engine_named(engine_name)
    names = [name for name, fields in file.games.items() if fields.get("engine") == engine_name]
    edits = Edits([], [])
    for name in names:
        file.game(name)
    guessed = {}
    if not names:
        names = [new_game_name(folder, file, engine_name)]
        guessed = engine.guessed_fields(folder)
        edits.edits.append(with_game(folder, names[0], engine.new_game(folder) | guessed))
    if reason := engine.what_to_install(folder) or engine.why_no_program(folder, program_setting(engine_name)):
        edits.remarks.append(reason)
    for name in names:
        edits.remarks.extend(_next_steps(folder, name, has_told_nothing=bool(guessed) and not guessed["tuning"]))
    return edits


def _next_steps(folder: Path, name: str, *, has_told_nothing: bool) -> list[str]:
    tapes = sorted((folder / "tapes" / name).glob("*.toml"))
    nothing = "The files alone show no number to tune."
    if tapes and has_told_nothing:
        return [f"{nothing} Find the player and its numbers: runbox discover {name} {tapes[0].stem} --write"]
    if has_told_nothing:
        return [f"{nothing} Play once, and the player and its numbers are found: runbox tape {name} first"]
    return [] if tapes else [f"Make a scenario by playing it once: runbox tape {name} first"]


def program_setting(engine: str) -> str | None:
    """The engine's program, if the user has chosen one."""
    program: str | None = getattr(settings.load(), engine)
    return program


def new_game_name(folder: Path, file: ProjectFile, engine: str) -> str:
    """A name that no game with a record command has."""
    name = game_name(folder)
    return f"{name}-{engine}" if file.games.get(name, {}).get("record") else name


def edits_to_play(folder: Path, name: str, engine: str) -> Edits:
    """The least that lets a new game be played. The play then tells the rest."""
    game = with_game(folder, name, table.engine_named(engine).new_game(folder))
    return joined(Edits([game], []), ignoring(folder))


def add_on_removals(folder: Path) -> list[Removal]:
    """One for each project in runbox.toml that has the add-on of an earlier release."""
    file = ProjectFile(folder)
    removals: list[Removal] = []
    for name, fields in file.games.items():
        if fields.get("engine") in list(table.ENGINES):
            harness = table.harness_for(name, file.game(name), folder, program_setting)
            removal = table.engine_named(fields["engine"]).add_on_removal(harness)
            if removal and removal not in removals:
                removals.append(removal)
    return removals


def remove_add_on(removal: Removal) -> None:
    """The project stops loading it first, so it still runs if a file can't be deleted."""
    removal.edits.make()
    for file in removal.files:
        with writing_in(file.parent):
            file.unlink(missing_ok=True)
    for folder in {file.parent for file in removal.files}:
        with suppress(OSError):
            folder.rmdir()
