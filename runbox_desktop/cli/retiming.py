"""The flag --retime, which several commands take."""

import argparse
from collections.abc import Sequence
from typing import TYPE_CHECKING

from runbox_desktop.cli.command import Arguments
from runbox_desktop.cli.output import complain
from runbox_desktop.cli.preparing import ask_before_preparing
from runbox_desktop.cli.previewing import previewer_at_prompt
from runbox_desktop.cli.signals import interruptible
from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.harness import Harness
from runbox_desktop.games.running_game import Watch
from runbox_desktop.games.takes import Take
from runbox_desktop.services.projects.agreement import agree_by_typing
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.recording.batch import MOST_JOBS

if TYPE_CHECKING:
    from runbox_desktop.services.previews.previewer import CheckCancelled, Previewer
    from runbox_desktop.services.timing.timings import Retiming


def add_retime(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--retime", action="store_true", help="if the goal is missed, play the nearest timing that is not"
    )
    parser.add_argument(
        "--timings", type=int, metavar="N", help="with --retime, try up to N to be sure that it is the nearest"
    )


def wants_retiming(arguments: Arguments) -> bool:
    if arguments.timings is not None and not (arguments.retime and arguments.timings > 0):
        raise Refusal("--timings is the budget of --retime. Give both, as in --retime --timings 500.")
    return bool(arguments.retime)


def retime_and_tell(
    arguments: Arguments, previewer: "Previewer", takes: Sequence[Take], jobs: int, check: "CheckCancelled"
) -> list["Retiming | None"]:
    from runbox_desktop.services.timing.retiming import remark_on, retime_all
    from runbox_desktop.services.timing.timings import Budget

    budget = Budget(arguments.timings, thorough=True) if arguments.timings else Budget()
    found = retime_all(previewer, takes, budget, min(jobs, MOST_JOBS), check)
    for scenario in dict.fromkeys(take.scenario for take, each in zip(takes, found, strict=True) if each is None):
        complain(f"runbox: {scenario} has no goal, so it is not retimed.")
    for each in found:
        if each and each.nearest:
            complain(f"runbox: {remark_on(each)}")
    return found


def retimed_if_asked(
    arguments: Arguments, project: Project, harness: Harness, takes: list[Take], jobs: int
) -> list[Take]:
    """The takes to record."""
    if not wants_retiming(arguments):
        return takes
    for take in takes:
        harness.check_scenario(take.scenario)
        harness.check(take)
    agree_by_typing(project, harness.name, "record", harness.needed_command("record"))
    # A preview does not import a game that a recording would ask about.
    if harness.question_before_preparing():
        ask_before_preparing(harness)
        with interruptible() as check:
            harness.prepare(Watch(check))
    with previewer_at_prompt(project, harness, takes) as (previewer, check):
        found = retime_and_tell(arguments, previewer, takes, jobs, check)
    return [each.take if each else take for take, each in zip(takes, found, strict=True)]
