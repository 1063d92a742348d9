"""Commands that read runs: list, show, compare, drift and preferred."""

from collections.abc import Sequence

from runbox_desktop.cli import reports
from runbox_desktop.cli.command import RUN_HELP, Arguments, Commands, add_command, offer_relink, review_of
from runbox_desktop.cli.output import complain, plain, print_json, print_table
from runbox_desktop.core.comparison import cautions, measured_since
from runbox_desktop.core.display import NONE, amount, full_time, percent, scalar
from runbox_desktop.core.run import Run
from runbox_desktop.core.wording import change_rows, divergence_text, run_facts, span_text
from runbox_desktop.services.review import Review


def declare(commands: Commands) -> None:
    add_command(commands, "list", _list, "list every run, newest first")
    add_command(commands, "show", _show, "show one run in full").add_argument("run", metavar="RUN", help=RUN_HELP)
    compare = add_command(commands, "compare", _compare, "show what changed from run A to run B")
    compare.add_argument("a", metavar="A", help=RUN_HELP)
    compare.add_argument("b", metavar="B", help=RUN_HELP)
    add_command(commands, "drift", _drift, "list the runs that have both a claim and a measurement")
    preferred = add_command(commands, "preferred", _preferred, "list the runs that a person liked")
    preferred.add_argument("game", metavar="GAME", nargs="?", help="only this game's")


def _print_runs(review: Review, runs: Sequence[Run], as_json: bool, if_none: str) -> None:
    if as_json:
        print_json({"runs": [reports.run_report(review, run) for run in runs]})
        return
    if not runs:
        print(if_none)
        return

    def row(run: Run) -> list[str]:
        previous = review.predecessors.get(run.key)
        return [
            run.key,
            run.label,
            full_time(run.run_at),
            "pass" if run.passed else "FAIL",
            amount(run.measured),
            amount(measured_since(previous, run), signed=True),
            amount(run.claimed),
            percent(run.drift_pct),
            " ".join(filter(None, (review.verdicts.mark_of(run.key), "(kept)" * run.kept))),
            " ".join(each.code for each in review.warnings(run)),
        ]

    head = ("KEY", "LABEL", "TIME", "", "MEASURED", "DELTA", "CLAIMED", "DRIFT", "VERDICT", "WARNINGS")
    print_table(head, map(row, runs), numeric=(4, 5, 6, 7))


def _list(arguments: Arguments) -> None:
    review = review_of(arguments)
    offer_relink(review)
    runs = review.catalog.newest_first()
    problems = [problem for _, problem in sorted(review.catalog.problems.items())]
    if arguments.json:
        listed = [reports.run_report(review, run) for run in runs]
        print_json({"runs": listed, "problems": [reports.problem_report(each) for each in problems]})
        return
    nearby = None if runs else review.project.runs_nearby()
    hint = f" There are some in {nearby}: name it with --root." if nearby else ""
    _print_runs(review, runs, False, f"There are no runs in {review.project.output}.{hint}")
    for problem in problems:
        print(plain(f"Problem: {problem.path}: {problem.message}"))


def _drift(arguments: Arguments) -> None:
    review = review_of(arguments)
    runs = [run for run in review.catalog.newest_first() if run.drift is not None]
    _print_runs(review, runs, arguments.json, "No run has both a claim and a measurement.")


def _preferred(arguments: Arguments) -> None:
    review = review_of(arguments, verdicts=True)
    offer_relink(review)
    liked = {key for key, standing in review.verdicts.standings.items() if standing.mark == "liked"}
    if arguments.game:
        liked = {key for key in liked if key.partition("/")[0] == arguments.game}
        games = sorted({game for game, _ in review.catalog.scenarios})
        if not liked and arguments.game not in games:
            complain(f"There is no game “{arguments.game}” here. The games are: {', '.join(games) or 'none'}.")
    runs = [run for run in review.catalog.newest_first() if run.key in liked and not review.verdicts.warnings_for(run)]
    gone = "The runs that were liked are gone or have changed. `runbox verdict list` shows them."
    _print_runs(review, runs, arguments.json, gone if liked else "Nobody has liked a run yet.")


def _show(arguments: Arguments) -> None:
    review = review_of(arguments)
    run = review.catalog.find(arguments.run)
    timebase = review.timebase(run)
    if arguments.json:
        print_json(reports.full_report(review, run, timebase))
        return
    verdict = [
        ("Verdict", review.verdicts.mark_of(run.key) or NONE),
        ("Note", review.verdicts.note_of(run.key) or NONE),
    ]
    print_table(None, [("Run", run.key), ("Label", run.label), *run_facts(run, timebase), *verdict])
    sections: dict[str, Sequence[Sequence[str]]] = {
        "Checks": [("ok" if check.ok else "FAILED", check.name, check.detail or "") for check in run.checks],
        "Spans": [span_text(span, run.rule) for span in run.measurement.spans],
        "Tuning": [(name, scalar(value)) for name, value in run.tuning.items()],
        "Events": [(str(event.tick), event.name, amount(event.x), amount(event.y)) for event in run.events],
        "Other fields": [(name, scalar(value)) for name, value in run.unknown.items()],
        "Warnings": [(each.code, f"{each.message} {each.fix}") for each in review.warnings(run) + timebase.warnings],
    }
    for title, rows in sections.items():
        if rows:
            print(f"\n{title}")
            print_table(None, [("", *row) for row in rows])


def _compare(arguments: Arguments) -> None:
    review = review_of(arguments)
    comparison = review.compare(arguments.a, arguments.b)
    if arguments.json:
        print_json(reports.comparison_report(review, comparison))
        return
    rows = [row for section in change_rows(comparison).values() for row in section]
    print_table(("", f"A: {comparison.a.label}", f"B: {comparison.b.label}", "B − A"), rows, numeric=(1, 2, 3))
    print(f"\n{plain(divergence_text(comparison))}")
    a, b = review.timebase(comparison.a), review.timebase(comparison.b)
    for caution in cautions(comparison, (a.known_rate, b.known_rate)):
        print(plain(caution.message))
    for side, run, timebase in (("A", comparison.a, a), ("B", comparison.b, b)):
        if run.why_unmeasured:
            print(plain(f"{side} is not measured: {run.why_unmeasured}."))
        for warning in run.warnings + review.verdicts.warnings_for(run) + timebase.warnings:
            print(plain(f"{side}: {warning.code}: {warning.message}"))
