"""What all commands share: how one is declared, and the options that name a project."""

import argparse
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from runbox_desktop.cli.output import complain, plain, print_json
from runbox_desktop.core.ranges import MAX_RATE, MIN_RATE
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.projects.relinking import origin_to_offer
from runbox_desktop.services.projects.snapshot import ProjectSnapshot

Arguments = argparse.Namespace
Action = Callable[[Arguments], int | None]
if TYPE_CHECKING:
    Commands = argparse._SubParsersAction[argparse.ArgumentParser]
else:
    Commands = argparse._SubParsersAction

RUN_HELP = "a key, or a label or run id that is unique"


def add_command(
    commands: Commands, name: str, action: Action, summary: str, *, project: bool = True, json: bool = True
) -> argparse.ArgumentParser:
    parser = commands.add_parser(
        name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.", allow_abbrev=False
    )
    parser.set_defaults(action=action)
    if project:
        parser.add_argument("--root", type=Path, metavar="PATH", help="the project, or its run output folder")
        parser.add_argument("--out", type=Path, metavar="PATH", help="run output that is kept elsewhere")
    if json:
        parser.add_argument("--json", action="store_true", help="print one JSON object")
    return parser


def tick_rate(text: str) -> float:
    with suppress(ValueError):
        if MIN_RATE <= float(text) <= MAX_RATE:
            return float(text)
    raise argparse.ArgumentTypeError(f"{text!r} is not a number from {MIN_RATE} to {MAX_RATE:,}")


def project_of(arguments: Arguments) -> Project:
    return Project.at(arguments.root, arguments.out)


def snapshot_of(arguments: Arguments, *, verdicts: bool = False) -> ProjectSnapshot:
    """Read the project. If its verdicts can't be read, that is a refusal with `verdicts`, and else a remark."""
    snapshot = ProjectSnapshot.of(project_of(arguments))
    if snapshot.store_fault and verdicts:
        raise snapshot.store_fault
    if snapshot.store_fault:
        complain(f"runbox: Verdicts are not shown. {snapshot.store_fault}")
    return snapshot


def offer_relink(snapshot: ProjectSnapshot) -> None:
    if snapshot.store_fault:
        return
    origin = origin_to_offer(snapshot.project, snapshot.live.runs, snapshot.verdicts)
    if origin:
        complain(
            f"runbox: {origin.text} If the project has moved, "
            "`runbox verdict relink` with that path brings its verdicts here."
        )


def answer(arguments: Arguments, report: dict[str, Any], sentence: str) -> None:
    if arguments.json:
        print_json(report)
    else:
        print(plain(sentence))
