"""The `discover` command: which node is the player, and which numbers move it."""

from typing import Any

from runbox_desktop.cli.command import Arguments, Commands, add_command
from runbox_desktop.cli.output import complain, plain, print_json, print_table
from runbox_desktop.cli.preparing import ask_before_preparing, step_bar
from runbox_desktop.core.text import scalar, some_of
from runbox_desktop.games.config.project_file import NAME, ProjectFile
from runbox_desktop.services.projects.agreement import agree_by_typing
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.recording.batch import harness_of
from runbox_desktop.services.setup import adopting, discovering


def declare(commands: Commands) -> None:
    parser = add_command(commands, "discover", _discover, "find the player, and rank the numbers that move it")
    parser.add_argument("game", metavar="GAME", help="a game of runbox.toml")
    parser.add_argument("scenario", metavar="SCENARIO", help="a scenario in which the player moves")
    parser.add_argument("--write", action="store_true", help=f"add the tracks and the ticked numbers to {NAME}")


def _discover(arguments: Arguments) -> None:
    project = Project.at(arguments.root, arguments.out, or_here=True)
    harness = harness_of(project, ProjectFile(project.folder), arguments.game)
    discovering.engine_for(harness)
    harness.check(harness.start().take(arguments.scenario, {}))
    agree_by_typing(project, harness.name, "record", harness.needed_command("record"))
    ask_before_preparing(harness)
    with step_bar() as (progress, report):
        discovery = discovering.discover(project, harness, arguments.scenario, progress, report)
    remarks = list(discovery.remarks)
    if arguments.write:
        edits = adopting.edits_for(harness, discovery)
        edits.make()
        remarks += edits.remarks
    if arguments.json:
        print_json(discovery_report(discovery))
    else:
        print_discovery(discovery)
        if discovery.ticked:
            print(f"{NAME} has the ticked numbers now." if arguments.write else f"--write adds the ticked to {NAME}.")
    for remark in remarks:
        complain(f"runbox: {remark}")


def discovery_report(discovery: discovering.Discovery) -> dict[str, Any]:
    numbers = [
        {"name": each.number.name, "property": each.number.path, "value": each.number.value, "effect": each.effect}
        for each in discovery.numbers
    ]
    return {"player": discovery.player, "numbers": numbers, "tracks": discovery.fields["tracks"]}


def print_discovery(discovery: discovering.Discovery) -> None:
    print(plain(f"The player is {discovery.player}. Its tracks: {', '.join(discovery.fields['tracks'])}."))
    rows = [
        (
            "x" if each.is_ticked else "",
            each.number.name,
            scalar(each.number.value),
            f"{each.effect:g}",
            each.number.path,
        )
        for each in discovery.numbers
        if each.effect
    ]
    if rows:
        print_table(("", "NAME", "VALUE", "EFFECT", "PROPERTY"), rows, numeric=(2, 3))
    if idle := [each.number.name for each in discovery.numbers if not each.effect]:
        print(plain(f"These do not move it in this scenario: {some_of(idle, 12)}."))
