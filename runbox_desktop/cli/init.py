"""Commands that get a game ready to be recorded: init, tape, and python for a harness."""

import argparse
import os
from pathlib import Path

from runbox_desktop.cli import reports
from runbox_desktop.cli.command import Arguments, Commands, add_command
from runbox_desktop.cli.output import complain, plain, print_json
from runbox_desktop.cli.preparing import ask_before_preparing, step_bar
from runbox_desktop.cli.record import add_start, harness_and_start
from runbox_desktop.core.errors import Refusal
from runbox_desktop.games import table
from runbox_desktop.games.config.old_height import height_correction
from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.games.edits import Edits
from runbox_desktop.games.takes import read_settings
from runbox_desktop.services.projects import settings
from runbox_desktop.services.projects.agreement import agree_by_typing
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.projects.snapshot import ProjectSnapshot
from runbox_desktop.services.setup import setting_up
from runbox_desktop.services.setup.measures import old_height_advice
from runbox_desktop.services.setup.skill import AGENTS, skill_edits
from runbox_desktop.services.setup.taping import check_new_scenario, tape_scenario
from runbox_desktop.system.scripts import run_script


def declare(commands: Commands) -> None:
    init = add_command(commands, "init", _init, "set a project up, or update what that wrote")
    init.add_argument("--engine", choices=setting_up.ENGINES, help="default: the one that the folder shows signs of")
    for engine, row in table.ENGINES.items():
        init.add_argument(f"--{engine}", metavar="PATH", help=f"the {row.title} program, to be kept in your settings")
    init.add_argument("--remove-add-on", action="store_true", help="take out the add-on that an earlier release added")
    init.add_argument(
        "--agent",
        action="append",
        default=[],
        choices=AGENTS,
        help="write its skill; default: those that the project shows signs of",
    )
    init.add_argument("--global", dest="everywhere", action="store_true", help="put the skills in your home folder")
    init.add_argument("--correct-height", action="store_true", help="correct the `height` of an earlier set-up")
    tape = add_command(commands, "tape", _tape, "make a scenario by playing it once")
    tape.add_argument("game", metavar="GAME", help="a game of runbox.toml")
    tape.add_argument("scenario", metavar="SCENARIO", help="its name")
    tape.add_argument("--force", action="store_true", help="replace the tape of that name")
    tape.add_argument("--saves", action="store_true", help="start from a copy of your saved games, kept with the tape")
    add_start(tape)
    python = add_command(
        commands, "python", _python, "run a script with runbox's own Python", project=False, json=False
    )
    python.add_argument("script", type=Path, metavar="SCRIPT")
    python.add_argument("rest", nargs=argparse.REMAINDER, metavar="ARGUMENT")


def _init(arguments: Arguments) -> None:
    folder = Project.at(arguments.root or Path.cwd()).folder
    for engine in table.ENGINES:
        if given := getattr(arguments, engine):
            _choose_program(engine, folder, given)
    correction = height_correction(folder) if arguments.correct_height else Edits([], [])
    correction.make()
    skills = skill_edits(folder, arguments.agent, everywhere=arguments.everywhere)
    edits = setting_up.joined(setting_up.project_edits(folder, arguments.engine), *skills)
    edits.make()
    written = list(dict.fromkeys(str(each.path) for each in (*correction.edits, *edits.edits)))
    removed: list[str] = []
    todo = [*edits.remarks, *old_height_advice(ProjectFile(folder))]
    for removal in setting_up.add_on_removals(folder):
        todo += removal.edits.remarks
        if arguments.remove_add_on:
            setting_up.remove_add_on(removal)
            written += [str(each.path) for each in removal.edits.edits]
            removed += map(str, removal.files)
        elif removal.files or removal.edits.edits:
            todo.append("The game no longer needs the Runbox add-on. To take it out: runbox init --remove-add-on")
    if arguments.json:
        report = {"written": written, "todo": todo}
        print_json(report | {"removed": removed} if arguments.remove_add_on else report)
        return
    lines = [*(f"Wrote {each}" for each in written), *(f"Removed {each}" for each in removed)] or ["All is up to date."]
    if todo:
        lines += ["", "Left for you:", *(f"- {each}" for each in todo)]
    print("\n".join(map(plain, lines)))


def _choose_program(engine: str, folder: Path, given: str) -> None:
    """One that is too old is refused, and not kept."""
    program = os.path.abspath(os.path.expanduser(given))
    if not os.path.exists(program):
        raise Refusal(f"There is no {program}. Give the path of the {table.ENGINES[engine].title} program.")
    table.engine_named(engine).why_no_program(folder, program)
    settings.change(lambda stored: setattr(stored, engine, program))


def _tape(arguments: Arguments) -> int:
    from runbox_desktop.cli.discover import discovery_report, print_discovery

    project, harness, start = harness_and_start(arguments)
    check_new_scenario(harness, arguments.scenario, replace=arguments.force)
    take = start.take(arguments.scenario, read_settings(harness.game, arguments.set))
    take = take._replace(real_saves=arguments.saves)
    harness.check(take._replace(taping=True))
    agree_by_typing(project, harness.name, "record", harness.needed_command("record"))
    ask_before_preparing(harness)
    complain("Play the scenario, and then close the game's window. It is replayed after that.")
    with step_bar() as (progress, report_step):
        setting = settings.load().game(project, harness.name)
        path, ticks, batch, parting, discovery = tape_scenario(project, harness, take, setting, progress, report_step)
    if arguments.json:
        report = {"tape": path and str(path), "ticks": ticks, "first_divergence": parting and parting._asdict()}
        found = {"discovered": discovery_report(discovery)} if discovery else {}
        print_json(report | found | reports.batch_report(ProjectSnapshot.of(project), batch))
    elif path:
        same = " Its replay gives the same tracks." if batch.runs and not parting else ""
        print(plain(f"Wrote {path}.{same}"))
        if discovery:
            print_discovery(discovery)
            print("runbox.toml has the tracks and the ticked numbers now.")
    for text in (*(each.text for each in batch.failures), *batch.remarks):
        complain(f"runbox: {text}")
    return 1 if parting or batch.failures else 0


def _python(arguments: Arguments) -> int:
    if not os.path.isfile(script := arguments.script):
        raise Refusal(f"There is no file {script}. Name a Python script.")
    return run_script(script, arguments.rest)
