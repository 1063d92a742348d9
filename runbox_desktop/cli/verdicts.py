"""The `verdict` commands."""

from runbox_desktop.cli import reports
from runbox_desktop.cli.command import RUN_HELP, Arguments, Commands, add_command, review_of
from runbox_desktop.cli.output import plain, print_json, print_table
from runbox_desktop.core.display import full_time
from runbox_desktop.verdicts.store import Store


def declare(commands: Commands) -> None:
    summary = "give, list and look after verdicts"
    group = commands.add_parser("verdict", help=summary).add_subparsers(metavar="COMMAND", required=True)

    mark = add_command(group, "set", _set, "mark a run as liked or rejected, or take its mark off")
    mark.add_argument("run", metavar="RUN", help=RUN_HELP)
    mark.add_argument("mark", choices=("liked", "rejected", "none"))
    mark.add_argument("--note", metavar="TEXT", help="replaces the run's note")

    prefer = add_command(group, "prefer", _prefer, "record a choice between two runs, and like the winner")
    prefer.add_argument("winner", metavar="WINNER", help=RUN_HELP)
    prefer.add_argument("loser", metavar="LOSER", help=RUN_HELP)
    prefer.add_argument("--tie", action="store_true", help="there is no difference, and neither is liked")
    prefer.add_argument("--note", metavar="TEXT", help="why")

    add_command(group, "list", _list, "list verdicts and choices, those of deleted runs too")
    add_command(group, "restore", _restore, "set a damaged store aside and restore its backup", project=False)


def _set(arguments: Arguments) -> None:
    review = review_of(arguments, verdicts=True)
    mark = None if arguments.mark == "none" else arguments.mark
    old = review.verdicts.standings.get(arguments.run)
    if old and arguments.run not in review.catalog.runs:
        verdict = review.judge.add(kind="mark", runs=(old.run,), mark=mark, note=arguments.note)
    else:
        verdict = review.judge.mark(review.catalog.find(arguments.run), mark, arguments.note)
    key = verdict.runs[0].key
    if arguments.json:
        print_json({"key": key, "verdict": mark, "note": review.judge.read().note_of(key) or None})
    else:
        print(plain(f"Saved: {verdict.summary}."))


def _prefer(arguments: Arguments) -> None:
    review = review_of(arguments, verdicts=True)
    a, b = review.catalog.find(arguments.winner), review.catalog.find(arguments.loser)
    choice = review.judge.choose(a, b, "tie" if arguments.tie else "a", arguments.note)
    if arguments.json:
        print_json(reports.choice_report(choice))
    else:
        print(plain(f"Saved: {choice.summary}."))


def _list(arguments: Arguments) -> None:
    review = review_of(arguments, verdicts=True)
    standings = sorted(review.verdicts.standings.values(), key=lambda each: each.at, reverse=True)
    choices = review.verdicts.choices[::-1]
    if arguments.json:
        listed = [reports.standing_report(review, each) for each in standings]
        print_json({"verdicts": listed, "choices": [reports.choice_report(each) for each in choices]})
        return
    if not standings and not choices:
        print("There are no verdicts in this project.")
    if standings:
        print_table(
            ("KEY", "LABEL", "VERDICT", "TIME", "SOURCE", "RUN", "NOTE"),
            [
                (run.key, run.label, each.mark or "", full_time(each.at), each.source, state, each.note)
                for each in standings
                for run, state in [(each.run, reports.run_state(review, each.run))]
            ],
        )
    if choices:
        print()
        print_table(
            ("TIME", "CHOICE", "NOTE"), [(full_time(each.at), each.summary, each.note or "") for each in choices]
        )


def _restore(arguments: Arguments) -> None:
    message = Store().restore()
    if arguments.json:
        print_json({"message": message})
    else:
        print(message)
