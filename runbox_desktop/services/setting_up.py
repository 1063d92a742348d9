"""Setting a project up: runbox.toml, its engine's add-on, and the lines for .gitignore."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.names import is_folder_name
from runbox_desktop.recording import toml_file
from runbox_desktop.recording.drafting import parameter_around, with_game
from runbox_desktop.recording.edits import Edit, Edits, edits_of
from runbox_desktop.recording.godot.harness import ADD_ON
from runbox_desktop.recording.godot.offers import Offer, fields_of, likely_players, offers_of
from runbox_desktop.recording.godot.program import find_godot
from runbox_desktop.recording.godot.project import PROJECT_NAME, GodotProject
from runbox_desktop.recording.godot.text_format import sections_in, text_in
from runbox_desktop.recording.godot.values import replaced
from runbox_desktop.recording.project_file import NAME, ProjectFile, present_text
from runbox_desktop.recording.shipped import shipped
from runbox_desktop.recording.tape import Hold, Tape
from runbox_desktop.services import settings
from runbox_desktop.system.folders import resource

ENGINES = ("godot", "love", "python")
_IGNORED = (".harness-out/", ".runbox/")
_PYTHON_HARNESS = "runbox_harness.py"


def engine_in(folder: Path) -> str | None:
    signs = {"godot": PROJECT_NAME, "love": "main.lua", "python": _PYTHON_HARNESS}
    return next((engine for engine, name in signs.items() if os.path.isfile(folder / name)), None)


def game_name(folder: Path) -> str:
    name = re.sub(r"[^\w-]+", "-", folder.name.lower()).strip("-")
    return name if is_folder_name(name) else "game"


def joined(*parts: Edits) -> Edits:
    return edits_of([edit for each in parts for edit in each.edits], [text for each in parts for text in each.remarks])


def project_edits(folder: Path, engine: str | None) -> Edits:
    """Its remarks are what is left for the user. A runbox.toml that has games is left as it is."""
    file = ProjectFile(folder)
    present_text(folder)
    is_godot = any(fields.get("engine") == "godot" for fields in file.games.values())
    engine = engine or ("godot" if is_godot else None if file.games else engine_in(folder))
    main = toml_file.read_text(folder / "main.lua") or ""
    engine = engine or ("love" if re.search(r"require\W+runbox\b", main) else None)
    own = {"godot": _godot, "love": _love, "python": _python, None: _no_engine}[engine](folder, file)
    return joined(own, ignoring(folder))


def ignoring(folder: Path) -> Edits:
    before = toml_file.read_text(path := folder / ".gitignore") or ""
    has, end = {each.strip().strip("/") for each in before.splitlines()}, "\r\n" if "\r\n" in before else "\n"
    lines = "".join(each + end for each in _IGNORED if each.strip("/") not in has)
    return Edits([Edit(path, before, before + end * bool(lines and before[-1:] not in "\n") + lines)], [])


def _no_engine(folder: Path, file: ProjectFile) -> Edits:
    if file.games:
        return Edits([], [])
    before = toml_file.read_text(folder / NAME) or ""
    todo = f"Say in {NAME} how the game is recorded, or run `runbox init --engine` with {', '.join(ENGINES)}."
    return Edits([Edit(folder / NAME, before, before or resource("runbox.toml").read_text("utf-8"))], [todo])


def _love(folder: Path, file: ProjectFile) -> Edits:
    name, module = game_name(folder), shipped(folder / "runbox.lua", resource("love/runbox.lua").read_text("utf-8"))
    game = [] if file.games else [with_game(folder, name, {"record": ["love", "."], "play": ["love", "."], "seed": 1})]
    todo = [
        'Begin main.lua with: local runbox = require("runbox")',
        f"Take the numbers to tune from runbox.tuning{{gravity = 1200}}, and list them in {NAME}.",
        'In love.update, call runbox.track("hero", x, y) and runbox.event("jump", x, y).',
        f"Make a scenario by playing it once: runbox tape {next(iter(file.games), name)} first",
    ]
    return joined(module, Edits(game, todo * ("runbox" not in (toml_file.read_text(folder / "main.lua") or ""))))


def _python(folder: Path, file: ProjectFile) -> Edits:
    if file.games:
        return Edits([], [])
    name, script = game_name(folder), resource("python/harness.py").read_text("utf-8")
    tuning = {"gravity": parameter_around([1200]), "jump_speed": parameter_around([420])}
    fields = {"record": ["runbox", "python", _PYTHON_HARNESS], "scenarios": ["jump"], "tuning": tuning}
    tape = Tape(120, {"right": [Hold(0, 120)], "jump": [Hold(30, 40)]}).as_toml
    new = {folder / _PYTHON_HARNESS: script, folder / "tapes" / name / "jump.toml": tape}
    edits = [Edit(path, "", text) for path, text in new.items() if not os.path.exists(path)]
    todo = [f"Try it: runbox record {name}", f"Put your game in place of the box in {_PYTHON_HARNESS}."]
    return Edits([with_game(folder, name, fields), *edits], todo)


def _godot(folder: Path, file: ProjectFile) -> Edits:
    games = {name: file.game(name) for name, fields in file.games.items() if fields.get("engine") == "godot"}
    projects = {each.project: GodotProject(folder / each.project, each.scene) for each in games.values()}
    edits, names = joined(*map(add_on_edits, projects.values())), list(games)
    if not games:
        project, names = godot_project_in(folder), [new_game_name(folder, file)]
        offers = [each for node, _ in likely_players(project)[:1] for each in offers_of(project, node)]
        edits = godot_edits(folder, names[0], project, [each for each in offers if each.usual and not each.const])
        edits.remarks.extend(
            f"To tune {each.name}, change const to @export var in {each.const.where}, and add it to {NAME} with "
            f'property = "{each.line["property"]}". `runbox open` offers that by mouse.'
            for each in [each for each in offers if each.usual and each.const][:1]
            if each.const
        )
    try:
        find_godot(settings.load().godot)
    except Refusal as refusal:
        edits.remarks.append(str(refusal))
    untaped = (name for name in names if not any((folder / "tapes" / name).glob("*.toml")))
    edits.remarks.extend(f"Make a scenario by playing it once: runbox tape {name} first" for name in untaped)
    return edits


def new_game_name(folder: Path, file: ProjectFile) -> str:
    """One that has no record command."""
    name = game_name(folder)
    return f"{name}-godot" if file.games.get(name, {}).get("record") else name


def godot_project_in(folder: Path) -> GodotProject:
    """In the folder, or in the only one of its folders that has one."""
    inside = [] if os.path.isfile(folder / PROJECT_NAME) else list(folder.glob(f"*/{PROJECT_NAME}"))
    project = GodotProject(inside[0].parent if len(inside) == 1 else folder)
    if not os.path.isfile(project.file):
        raise Refusal(f"There is no {PROJECT_NAME} in {folder}. Go to the game's folder, or name it with --root.")
    return project


def godot_edits(folder: Path, name: str, project: GodotProject, chosen: Sequence[Offer]) -> Edits:
    inside = os.path.relpath(project.folder, folder).replace(os.sep, "/")
    game = with_game(folder, name, {"engine": "godot", "project": inside, "seed": 1, **fields_of(chosen)})
    consts = replaced((each.const, "@export var") for each in chosen if each.const)
    return joined(Edits([*consts, game], []), add_on_edits(project))


def add_on_edits(project: GodotProject) -> Edits:
    if project.main_scene or project.number("config_version", 5) < 5 or not os.path.isfile(project.file):
        project.check()
    files = sorted(resource("godot").glob("*.gd"))
    scripts = (shipped(project.folder / ADD_ON / each.name, each.read_text("utf-8")) for each in files)
    # It is the first autoload, so that it seeds the generator before any other draws from it. A window that never
    # has the keyboard can't lose it, which would release the inputs that a tape holds.
    wanted = {
        "autoload": ("Runbox", f'"*res://{ADD_ON}/runbox.gd"'),
        "display": ("window/size/no_focus.runbox", "true"),
    }
    before, heads = text_in(project.file), {each.tag: each.head for each in sections_in(project.file)}
    end = "\r\n" if "\r\n" in before else "\n"
    missing = {tag: f"{key}={value}" for tag, (key, value) in wanted.items() if f"{tag}/{key}" not in project.settings}
    after = before
    for tag in sorted(missing.keys() & heads.keys(), key=lambda tag: -heads[tag].start):
        at = heads[tag].start + len(heads[tag].text.rstrip())
        after = after[:at] + end * 2 + missing[tag] + after[at:].removeprefix(end)
    after += "".join(f"{end}[{tag}]{end}{end}{line}{end}" for tag, line in missing.items() if tag not in heads)
    return joined(Edits([Edit(project.file, before, after)], []), *scripts)
