"""Commands that get a game ready to be recorded: init, tape, and python for a harness."""

import argparse
import os
from pathlib import Path

from runbox_desktop.cli import reports
from runbox_desktop.cli.command import Arguments, Commands, add_command, answer
from runbox_desktop.cli.output import complain, plain, print_json
from runbox_desktop.cli.record import add_start, harness_and_start
from runbox_desktop.cli.signals import interruptible
from runbox_desktop.core.errors import Refusal
from runbox_desktop.recording.takes import read_settings
from runbox_desktop.services import setting_up, settings
from runbox_desktop.services.agreement import agree_by_typing
from runbox_desktop.services.project import Project
from runbox_desktop.services.recording import Progress
from runbox_desktop.services.skill import AGENTS, skill_edits
from runbox_desktop.services.snapshot import ProjectSnapshot
from runbox_desktop.services.taping import check_new_scenario, tape_scenario
from runbox_desktop.system.scripts import run_script


def declare(commands: Commands) -> None:
    init = add_command(commands, "init", _init, "set a project up, or update what that wrote")
    init.add_argument("--engine", choices=setting_up.ENGINES, help="default: the one that the folder shows signs of")
    init.add_argument("--godot", metavar="PATH", help="the Godot 4 program, to be kept in your settings")
    init.add_argument(
        "--agent",
        action="append",
        default=[],
        choices=AGENTS,
        help="write its skill; default: those that the project shows signs of",
    )
    init.add_argument("--global", dest="everywhere", action="store_true", help="put the skills in your home folder")
    tape = add_command(commands, "tape", _tape, "make a scenario by playing it once")
    tape.add_argument("game", metavar="GAME", help="a game of runbox.toml")
    tape.add_argument("scenario", metavar="SCENARIO", help="its name")
    tape.add_argument("--force", action="store_true", help="replace the tape of that name")
    add_start(tape)
    python = add_command(
        commands, "python", _python, "run a script with runbox's own Python", project=False, json=False
    )
    python.add_argument("script", type=Path, metavar="SCRIPT")
    python.add_argument("rest", nargs=argparse.REMAINDER, metavar="ARGUMENT")


def _init(arguments: Arguments) -> None:
    folder = Project.at(arguments.root or Path.cwd()).folder
    if arguments.godot:
        program = os.path.abspath(os.path.expanduser(arguments.godot))
        if not os.path.exists(program):
            raise Refusal(f"There is no {program}. Give the path of the Godot 4 program.")
        settings.change(lambda stored: setattr(stored, "godot", program))
    skills = skill_edits(folder, arguments.agent, everywhere=arguments.everywhere)
    edits = setting_up.joined(setting_up.project_edits(folder, arguments.engine), *skills)
    edits.make()
    written = [str(each.path) for each in edits.edits]
    if arguments.json:
        return print_json({"written": written, "todo": edits.remarks})
    lines = [f"Wrote {each}" for each in written] or ["All is up to date."]
    lines += ["", "Left for you:"] * bool(edits.remarks) + [f"- {each}" for each in edits.remarks]
    return print("\n".join(map(plain, lines)))


def _tape(arguments: Arguments) -> int:
    project, harness, start = harness_and_start(arguments)
    check_new_scenario(harness, arguments.scenario, replace=arguments.force)
    take = start.take(arguments.scenario, read_settings(harness.game, arguments.set))
    agree_by_typing(project, harness.name, "record", harness.needed_command("record"))
    complain("Play the scenario, and then close the game's window. It is replayed after that.")
    with interruptible() as check_cancelled:
        setting = settings.load().game(project, harness.name)
        path, ticks, batch, parting = tape_scenario(project, harness, take, setting, Progress(check_cancelled))
    report = {"tape": path and str(path), "ticks": ticks, "first_divergence": parting and parting._asdict()}
    same = " Its replay gives the same tracks." * bool(batch.runs and not parting)
    answer(
        arguments,
        report | reports.batch_report(ProjectSnapshot.of(project), batch),
        f"Wrote {path}.{same}" * bool(path),
    )
    for text in (*(each.text for each in batch.failures), *batch.remarks):
        complain(f"runbox: {text}")
    return int(bool(parting or batch.failures))


def _python(arguments: Arguments) -> int:
    if not os.path.isfile(script := arguments.script):
        raise Refusal(f"There is no file {script}. Name a Python script.")
    return run_script(script, arguments.rest)
