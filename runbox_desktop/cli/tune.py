"""The `tune` commands: guided tuning, one pair at a time."""

from typing import TYPE_CHECKING

from runbox_desktop.cli import reports
from runbox_desktop.cli.command import RUN_HELP, Arguments, Commands, add_command, answer, snapshot_of
from runbox_desktop.cli.output import complain, plain, print_json
from runbox_desktop.cli.record import add_start, harness_and_start, record_at_prompt
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.text import count_of, tuning_words
from runbox_desktop.core.verdict import Tuned
from runbox_desktop.recording.checkout import source_of
from runbox_desktop.recording.takes import Start, read_settings
from runbox_desktop.services.judging import Occasion
from runbox_desktop.services.project import Project
from runbox_desktop.services.recording import Failure
from runbox_desktop.services.snapshot import ProjectSnapshot

if TYPE_CHECKING:
    from runbox_desktop.services.tuner import Subject, Tuner


def declare(commands: Commands) -> None:
    summary = "find the values that a person likes, by asking which of two is better"
    group = commands.add_parser("tune", help=summary).add_subparsers(metavar="COMMAND", required=True)
    following = add_command(group, "next", _next, "record what is needed, and give the next pair to judge")
    following.add_argument("--afresh", action="store_true", help="set the scenario's earlier answers aside")
    for parser in (following, add_command(group, "best", _best, "estimate the best values from the answers")):
        parser.add_argument("game", metavar="GAME")
        parser.add_argument("scenario", metavar="SCENARIO")
        parser.add_argument("--over", action="extend", nargs="+", required=True, metavar="NAME", help="1 to 4 numbers")
        add_start(parser)
    given = add_command(group, "answer", _answer, "store a person's choice for the tuner; it likes nothing")
    given.add_argument("winner", metavar="WINNER", help=RUN_HELP)
    given.add_argument("loser", metavar="LOSER", help=RUN_HELP)
    given.add_argument("--tie", action="store_true", help="there is no difference")
    given.add_argument("--note", metavar="TEXT", help="why")


def _subject(arguments: Arguments) -> tuple[Project, "Subject"]:
    # NumPy takes longer to load than most commands take to run.
    from runbox_desktop.services.tuner import Subject

    project, harness, start = harness_and_start(arguments)
    if changes := read_settings(harness.game, arguments.set):
        start = Start(start.tuning | changes, start.take("", changes).label, start.seed, is_a_run=True)
    over = tuple(name.strip() for each in arguments.over for name in each.split(","))
    subject = Subject(harness, arguments.scenario, over, start, source_of(project.folder))
    subject.check()
    return project, subject


def _snapshot(project: Project) -> ProjectSnapshot:
    snapshot = ProjectSnapshot.of(project)
    if snapshot.store_fault:
        raise snapshot.store_fault
    return snapshot


def _next(arguments: Arguments) -> int:
    from runbox_desktop.services.tuner import MOST_FAILURES, Tuner

    project, subject = _subject(arguments)
    snapshot, failures = _snapshot(project), list[Failure]()
    if arguments.afresh and (earlier := snapshot.verdicts.tuned((arguments.game, arguments.scenario))):
        last = earlier[-1]
        assert last.tuned
        mark = Tuned(tunings=last.tuned.tunings[:1], afresh=True)
        snapshot.judge.add(kind="tuning", runs=last.runs[:1], tuned=mark)
        snapshot = _snapshot(project)
    for _ in range(MOST_FAILURES + 1):
        tuner = Tuner(subject, snapshot.catalog, snapshot.verdicts, [each.tuning for each in failures])
        pair = tuner.pair()
        a, b = map(tuner.run_with, pair)
        if a and b:
            report = {"a": reports.run_report(snapshot, a), "b": reports.run_report(snapshot, b)}
            _tell(arguments, tuner, report, f"Which feels better?\nA  {a.key}  {a.label}\nB  {b.key}  {b.label}")
            return 0
        takes = [tuner.take(each) for each in pair if not tuner.run_with(each)]
        batch = record_at_prompt(project, subject.harness, takes, len(takes))
        if batch.remarks:
            raise Refusal(f"The tuner can't go on. {batch.remarks[0]}")
        snapshot, failures = _snapshot(project), failures + batch.failures
    cause = failures[-1].text if failures else "They did not pass their checks. Narrow the ranges."
    raise Refusal(f"The tuner gave up after {MOST_FAILURES} failed recordings in a row. {cause}")


def _best(arguments: Arguments) -> None:
    from runbox_desktop.services.tuner import Tuner

    project, subject = _subject(arguments)
    snapshot = _snapshot(project)
    tuner = Tuner(subject, snapshot.catalog, snapshot.verdicts)
    run, whole = tuner.favourite, tuner.suggested
    suggested = whole and {name: whole[name] for name in subject.over}
    report = {"suggested": suggested, "run": run and reports.run_report(snapshot, run), "mixed": tuner.is_mixed}
    lines = ["There are no answers to go by yet. `runbox tune next` gives a pair to judge."]
    if suggested:
        lines = [f"An estimate from {count_of(len(tuner.choices), 'choice')}: {tuning_words(suggested)}."]
        lines += [f"The run that they favour most is {run.key}  {run.label}"] if run else []
    _tell(arguments, tuner, report, "\n".join(lines))


def _tell(arguments: Arguments, tuner: "Tuner", report: reports.Json, text: str) -> None:
    if arguments.json:
        print_json(report | {"choices": len(tuner.choices), "remarks": tuner.remarks})
    else:
        print("\n".join(map(plain, text.split("\n"))))
    for remark in tuner.remarks:
        complain(f"runbox: {remark}")
    if tuner.is_stale:
        complain("runbox: To start afresh, add --afresh to `runbox tune next`.")


def _answer(arguments: Arguments) -> None:
    from runbox_desktop.services.tuner import tuned

    snapshot = snapshot_of(arguments, verdicts=True)
    a, b = snapshot.catalog.find(arguments.winner), snapshot.catalog.find(arguments.loser)
    if bare := next((run for run in (a, b) if not run.tuning), None):
        raise Refusal(
            f"“{bare.label}” states no tuning, so the tuner can't learn from it. Use `runbox verdict prefer`."
        )
    choice = snapshot.judge.choose(a, b, "tie" if arguments.tie else "a", arguments.note, Occasion(tuned=tuned([a, b])))
    answer(arguments, reports.choice_report(choice), f"Saved: {choice.summary}.")
