"""The command `reach`: is there any input that meets a scenario's goal?"""

from runbox_desktop.cli.command import Arguments, Commands, add_command
from runbox_desktop.cli.output import complain, plain, print_json
from runbox_desktop.cli.progress import progress_bar
from runbox_desktop.cli.record import add_start, harness_and_start
from runbox_desktop.cli.signals import interruptible
from runbox_desktop.core.text import count_of
from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.games.takes import read_settings
from runbox_desktop.services.projects.agreement import agree_by_typing, check_on_behalf


def declare(commands: Commands) -> None:
    parser = add_command(commands, "reach", _reach, "search for any input that meets a scenario's goal")
    parser.add_argument("game", metavar="GAME", help="a game of runbox.toml")
    parser.add_argument("scenario", metavar="SCENARIO", help="one whose tape has a goal")
    add_start(parser)
    parser.add_argument("--max-seconds", type=float, metavar="S", help="to search for; default 120")
    parser.add_argument("--max-ticks", type=int, metavar="N", help="in place of seconds; the result then repeats")
    parser.add_argument("--search-seed", type=int, default=1, metavar="N", help="of the search, and not of the game")


def _reach(arguments: Arguments) -> int:
    from runbox_desktop.services.exploring.reaching import ReachOrder, reach
    from runbox_desktop.sources.playtest.config import search_wishes
    from runbox_desktop.sources.playtest.exploring.budget import SearchBudget

    budget = SearchBudget.of(arguments.max_seconds, arguments.max_ticks)
    project, harness, start = harness_and_start(arguments)
    harness.check_scenario(arguments.scenario)
    take = start.take(arguments.scenario, read_settings(harness.game, arguments.set))
    order = ReachOrder(take, search_wishes(ProjectFile(project.folder), harness.name), budget, arguments.search_seed)
    check_on_behalf(project, harness, take)
    agree_by_typing(project, harness.name, "record", harness.needed_command("record"))
    with interruptible() as check_cancelled, progress_bar("Searching") as progress:
        outcome = reach(project, harness, order, check_cancelled, progress)
    remarks = list(outcome.remarks)
    if outcome.tape is None:
        effort = f"{count_of(outcome.searched_ticks, 'tick')} and {count_of(outcome.places, 'place')}"
        remarks.append(f"In {effort}, no way was found. A longer search may find one.")
    if arguments.json:
        print_json(
            {
                "reached": outcome.tape is not None,
                "tape": outcome.path and str(outcome.path),
                "ticks": outcome.tape and outcome.tape.ticks,
                "searched_ticks": outcome.searched_ticks,
                "places": outcome.places,
                "remarks": remarks,
            }
        )
    elif outcome.tape:
        print(plain(f"The goal is reached in {count_of(outcome.tape.ticks, 'tick')}, by the tape {outcome.path}"))
    for remark in remarks:
        complain(f"runbox: {remark}")
    return int(outcome.tape is None)
