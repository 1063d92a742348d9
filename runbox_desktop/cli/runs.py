"""Commands that read runs: list, show, compare, tracks, drift and preferred."""

from collections.abc import Sequence

from runbox_desktop.cli import reports
from runbox_desktop.cli.command import RUN_HELP, Arguments, Commands, add_command, offer_relink, snapshot_of
from runbox_desktop.cli.output import complain, plain, print_json, print_table
from runbox_desktop.core.comparing.comparison import cautions
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.runs.run_filter import RunFilter
from runbox_desktop.core.text import NONE, full_time, scalar, some_of
from runbox_desktop.core.verdicts.best import is_best
from runbox_desktop.presentation.numbers import amount, percent
from runbox_desktop.presentation.wording import divergence_text, leading_text, measure_text, run_facts
from runbox_desktop.services.projects.snapshot import ProjectSnapshot
from runbox_desktop.sources.table import changes_of, facts_of


def declare(commands: Commands) -> None:
    listing = add_command(commands, "list", _list, "list every run, newest first")
    listing.add_argument("--all", action="store_true", help="also list batches and their episodes")
    listing.add_argument("--filter", default="", metavar="TEXT", help="words of a run, or tests such as 'gravity<900'")
    add_command(commands, "show", _show, "show a run, entry, batch or episode in full").add_argument(
        "run", metavar="RUN", help=RUN_HELP
    )
    compare = add_command(commands, "compare", _compare, "show what changed from run A to run B")
    compare.add_argument("a", metavar="A", help=RUN_HELP)
    compare.add_argument("b", metavar="B", help=RUN_HELP)
    tracks = add_command(commands, "tracks", _tracks, "show the value of each of a run's tracks at one tick")
    tracks.add_argument("run", metavar="RUN", help=RUN_HELP)
    tracks.add_argument("--tick", type=int, required=True, metavar="N")
    drift = add_command(commands, "drift", _drift, "list the runs that have both a claim and a measurement")
    drift.add_argument("game", metavar="GAME", nargs="?", help="only this game's")
    preferred = add_command(commands, "preferred", _preferred, "list the runs that a person liked")
    preferred.add_argument("game", metavar="GAME", nargs="?", help="only this game's")
    preferred.add_argument("--best", action="store_true", help="only those that no other run has outdone")


def _print_runs(snapshot: ProjectSnapshot, runs: Sequence[Item], as_json: bool, if_none: str) -> None:
    if as_json:
        print_json({"runs": [reports.run_report(snapshot, run) for run in runs]})
        return
    if not runs:
        print(if_none)
        return

    def row(run: Item) -> list[str]:
        previous = snapshot.predecessors.get(run.key)
        marks: list[str | None] = [snapshot.verdicts.mark_of(run.key)]
        if is_best(snapshot.verdicts, run):
            marks.append("(best)")
        if run.kept:
            marks.append("(kept)")
        leading = snapshot.measurer.leading(run)
        return [
            run.key,
            run.label,
            full_time(run.run_at),
            "pass" if run.passed else "FAIL",
            leading_text(leading) if leading.measure else amount(leading.value),
            amount(leading.since(snapshot.measurer.leading(previous) if previous else None), signed=True),
            amount(run.claimed),
            percent(run.drift_pct),
            " ".join(filter(None, marks)),
            " ".join(each.code for each in snapshot.warnings(run)),
        ]

    head = ("KEY", "LABEL", "TIME", "", "MEASURED", "DELTA", "CLAIMED", "DRIFT", "VERDICT", "WARNINGS")
    print_table(head, map(row, runs), numeric=(4, 5, 6, 7))


def _list(arguments: Arguments) -> None:
    snapshot = snapshot_of(arguments)
    offer_relink(snapshot)
    wanted = RunFilter(arguments.filter, snapshot.verdicts, snapshot.measurer.named)
    runs = snapshot.output.newest_first()
    if wanted.words:
        runs = list(filter(wanted, runs))
    catalog = snapshot.catalog if arguments.all else snapshot.output
    problems = [each for _, each in sorted(catalog.problems.items())]
    wholes = snapshot.catalog.newest_first() if arguments.all else []
    items = [item for whole in wholes for item in (whole, *whole.children()) if wanted(item)]
    if arguments.json:
        listed = [reports.run_report(snapshot, run) for run in runs]
        report = {"runs": listed, "problems": [reports.problem_report(each) for each in problems]}
        if arguments.all:
            report["items"] = list(map(reports.item_report, items))
        print_json(report)
        return
    nearby = None if runs else snapshot.project.runs_nearby()
    hint = f" There are some in {nearby}: name it with --root." if nearby else ""
    if_none = f"There are no runs in {snapshot.project.output}.{hint}"
    _print_runs(snapshot, runs, False, "No run matches the filter." if snapshot.output.runs else if_none)
    if others := [(item.key, item.kind, item.label) for item in items if item.key not in snapshot.output.runs]:
        print()
        print_table(("KEY", "KIND", "LABEL"), others)
    for problem in problems:
        print(plain(f"Problem: {problem.path}: {problem.message}"))


def _complain_of_unknown_game(snapshot: ProjectSnapshot, name: str | None) -> None:
    games = sorted({game for game, _ in snapshot.catalog.scenarios})
    if name and name not in games:
        complain(f"There is no game “{name}” here. The games are: {', '.join(games) or 'none'}.")


def _drift(arguments: Arguments) -> None:
    snapshot = snapshot_of(arguments)
    runs = [
        run for run in snapshot.output.newest_first() if run.drift is not None and arguments.game in (None, run.game)
    ]
    if not runs:
        _complain_of_unknown_game(snapshot, arguments.game)
    _print_runs(snapshot, runs, arguments.json, "No run has both a claim and a measurement.")


def _preferred(arguments: Arguments) -> None:
    snapshot = snapshot_of(arguments, verdicts=True)
    offer_relink(snapshot)
    liked = {key for key, standing in snapshot.verdicts.standings.items() if standing.mark == "liked"}
    if arguments.game:
        liked = {key for key in liked if key.partition("/")[0] == arguments.game}
        if not liked:
            _complain_of_unknown_game(snapshot, arguments.game)
    runs = [
        run for run in snapshot.catalog.newest_first() if run.key in liked and not snapshot.verdicts.warnings_for(run)
    ]
    if arguments.best and runs:
        runs = [run for run in runs if is_best(snapshot.verdicts, run)]
        _print_runs(snapshot, runs, arguments.json, "Every run that was liked has been outdone.")
        return
    gone = "The runs that were liked are gone or have changed. `runbox verdict list` shows them."
    _print_runs(snapshot, runs, arguments.json, gone if liked else "Nobody has liked a run yet.")


def _show(arguments: Arguments) -> None:
    snapshot = snapshot_of(arguments)
    run = snapshot.catalog.find(arguments.run)
    timebase = snapshot.timebase(run)
    if arguments.json:
        print_json(reports.full_report(snapshot, run, timebase))
        return
    verdict = [
        ("Verdict", snapshot.verdicts.mark_of(run.key) or NONE),
        ("Note", snapshot.verdicts.note_of(run.key) or NONE),
    ]
    facts = run_facts(run, timebase) if isinstance(run, Run) else []
    print_table(None, [(run.kind.capitalize(), run.key), ("Label", run.label), *facts, *verdict])
    sections = {title: [(each.name, each.text, *each.more) for each in rows] for title, rows in facts_of(run).items()}
    tracks = snapshot.measurer.tracks(run)
    sections["Measures"] = [(name, measure_text(each)) for name, each in snapshot.measurer.of(run).items()]
    listed = tracks.by_name.items() if tracks else ()
    sections["Tracks"] = [(name, track.kind, run.units.get(name, "")) for name, track in listed]
    warnings = snapshot.warnings(run) + timebase.warnings
    sections["Warnings"] = [(each.code, f"{each.message} {each.fix}") for each in warnings]
    for title, rows in sections.items():
        if rows:
            print(f"\n{title}")
            print_table(None, [("", *row) for row in rows])


def _tracks(arguments: Arguments) -> None:
    snapshot = snapshot_of(arguments)
    run = snapshot.catalog.find(arguments.run)
    tick = arguments.tick
    if (tracks := snapshot.measurer.tracks(run)) is None:
        raise Refusal(f"{run.key} has no tracks. Have the harness write tracks.csv beside result.json.")
    for warning in tracks.warnings:
        if warning.code == "tracks-unreadable":
            raise Refusal(f"{run.key}: {warning.message}")
        complain(f"runbox: {warning.message}")
    last = max(run.frames, tracks.last)
    if not 0 <= tick <= last:
        raise Refusal(f"{run.key} has no tick {tick}. Choose one from 0 to {last}.")
    values = {name: track.at(tick) for name, track in tracks.by_name.items()}
    if arguments.json:
        print_json({"tick": tick, "values": values})
    else:
        print_table(None, [(name, scalar(value), run.units.get(name, "")) for name, value in values.items()])


def _compare(arguments: Arguments) -> None:
    snapshot = snapshot_of(arguments)
    comparison = snapshot.compare(arguments.a, arguments.b)
    if arguments.json:
        print_json(reports.comparison_report(snapshot, comparison))
        return
    changes = changes_of(comparison)
    rows: list[Sequence[str]] = []
    for title, section in changes.sections.items():
        # A run's rows need no headings, and a batch has the same rows under each strategy.
        if title and section and not isinstance(comparison.a, Run):
            rows.append((title, "", "", ""))
        rows += (row.cells for row in section)
    print_table(("", f"A: {comparison.a.label}", f"B: {comparison.b.label}", "B − A"), rows, numeric=(1, 2, 3))
    print(f"\n{plain(divergence_text(comparison))}")
    if parting := snapshot.track_divergence(comparison):
        print(plain(f"The tracks first differ at tick {parting.tick}: {some_of(parting.tracks)}."))
    a, b = snapshot.timebase(comparison.a), snapshot.timebase(comparison.b)
    for caution in cautions(comparison, (a.known_rate, b.known_rate)):
        print(plain(caution.message))
    for remark in changes.remarks:
        print(plain(remark))
    for side, run, timebase in (("A", comparison.a, a), ("B", comparison.b, b)):
        for warning in run.warnings + snapshot.verdicts.warnings_for(run) + timebase.warnings:
            print(plain(f"{side}: {warning.code}: {warning.message}"))
