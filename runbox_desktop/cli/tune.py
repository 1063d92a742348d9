"""The `tune` commands: guided tuning, one pair at a time."""

from typing import TYPE_CHECKING

from runbox_desktop.cli import reports
from runbox_desktop.cli.command import RUN_HELP, Arguments, Commands, add_command, answer, snapshot_of
from runbox_desktop.cli.output import complain, plain, print_json
from runbox_desktop.cli.previewing import add_keep, kept_and_by, previewer_at_prompt
from runbox_desktop.cli.record import add_start, harness_and_start, record_at_prompt
from runbox_desktop.cli.retiming import add_retime, retimed_if_asked, wants_retiming
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.text import count_of, tuning_words
from runbox_desktop.core.verdicts.verdict import Tuned
from runbox_desktop.games.checkout import source_of
from runbox_desktop.games.config.parameter import Tuning
from runbox_desktop.games.takes import Start, Take, read_settings
from runbox_desktop.services.comparing.measuring import Measurer
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.projects.snapshot import ProjectSnapshot
from runbox_desktop.services.recording.batch import FailedTake
from runbox_desktop.services.verdicts.judging import Occasion

if TYPE_CHECKING:
    from runbox_desktop.services.tuning.tuner import Subject, Tuner


def declare(commands: Commands) -> None:
    summary = "find the values that a person likes, by asking which of two is better"
    group = commands.add_parser("tune", help=summary).add_subparsers(metavar="COMMAND", required=True)
    following = add_command(group, "next", _next, "record what is needed, and give the next pair to judge")
    following.add_argument("--afresh", action="store_true", help="set the scenario's earlier answers aside")
    add_retime(following)
    for parser in (following, add_command(group, "best", _best, "estimate the best values from the answers")):
        parser.add_argument("game", metavar="GAME")
        parser.add_argument("scenario", metavar="SCENARIO")
        parser.add_argument("--over", action="extend", nargs="+", required=True, metavar="NAME", help="1 to 4 numbers")
        add_start(parser)
        add_keep(parser)
    given = add_command(group, "answer", _answer, "store a person's choice for the tuner; it likes nothing")
    given.add_argument("winner", metavar="WINNER", help=RUN_HELP)
    given.add_argument("loser", metavar="LOSER", help=RUN_HELP)
    given.add_argument("--tie", action="store_true", help="there is no difference")
    given.add_argument("--note", metavar="TEXT", help="why")


def _subject(arguments: Arguments) -> tuple[Project, "Subject"]:
    # NumPy takes longer to load than most commands take to run.
    from runbox_desktop.services.previews.fitting import Fitter
    from runbox_desktop.services.tuning.tuner import Subject

    project, harness, start = harness_and_start(arguments)
    if changes := read_settings(harness.game, arguments.set):
        start = Start(start.tuning | changes, start.take("", changes).label, start.seed, is_a_run=True)
    over = tuple(name.strip() for each in arguments.over for name in each.split(","))
    subject = Subject(harness, arguments.scenario, over, start, source_of(project.folder))
    subject.check()
    kept, by = kept_and_by(arguments)
    if kept:
        take = start.take(subject.scenario, {})
        with previewer_at_prompt(project, harness, [take]) as (previewer, check):
            lock = Fitter(previewer).lock(take, kept, over, by, check)
        subject = subject._replace(lock=lock, measurer=Measurer(previewer.file))
    return project, subject


def _takes(project: Project, tuner: "Tuner", tunings: list[Tuning]) -> tuple[list[Take], list[Tuning]]:
    """The takes of these tunings, and the tunings at which the locked measures can't be kept."""
    from runbox_desktop.services.previews.fitting import Fitter

    takes = [tuner.take(each) for each in tunings]
    if tuner.subject.lock is None:
        return takes, []
    with previewer_at_prompt(project, tuner.subject.harness, takes) as (previewer, check):
        return tuner.kept_takes(tunings, Fitter(previewer), check)


def _snapshot(project: Project) -> ProjectSnapshot:
    snapshot = ProjectSnapshot.of(project)
    if snapshot.store_fault:
        raise snapshot.store_fault
    return snapshot


def _next(arguments: Arguments) -> int:
    from runbox_desktop.services.tuning.tuner import MOST_FAILURES, NOT_KEPT, Tuner

    project, subject = _subject(arguments)
    subject = subject._replace(retimes=wants_retiming(arguments))
    snapshot = _snapshot(project)
    failures: list[FailedTake] = []
    earlier = snapshot.verdicts.tuned((arguments.game, arguments.scenario))
    if arguments.afresh and earlier:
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
            _print_with_remarks(
                arguments, tuner, report, f"Which feels better?\nA  {a.key}  {a.label}\nB  {b.key}  {b.label}"
            )
            return 0
        missing = [each for each in pair if not tuner.run_with(each)]
        takes, lost = _takes(project, tuner, missing)
        failures += [FailedTake(subject.scenario, each, NOT_KEPT, "") for each in lost]
        if not takes:
            continue
        takes = retimed_if_asked(arguments, project, subject.harness, takes, len(takes))
        batch = record_at_prompt(project, subject.harness, takes, len(takes))
        tuner.check_recorded(missing, batch.runs, batch.remarks)
        failures += batch.failures
        snapshot = _snapshot(project)
    cause = failures[-1].text if failures else "They did not pass their checks. Narrow the ranges."
    raise Refusal(f"The tuner gave up after {MOST_FAILURES} failed recordings in a row. {cause}")


def _best(arguments: Arguments) -> None:
    from runbox_desktop.services.tuning.tuner import Tuner

    project, subject = _subject(arguments)
    snapshot = _snapshot(project)
    tuner = Tuner(subject, snapshot.catalog, snapshot.verdicts)
    run, whole = tuner.favourite, tuner.suggested
    suggested = whole and {name: whole[name] for name in subject.over}
    if whole and suggested and subject.lock:
        takes, _ = _takes(project, tuner, [whole])
        # A suggestion at which the measures can't be kept is none.
        suggested = {name: takes[0].tuning[name] for name in (*subject.over, *subject.lock.by)} if takes else None
    report = {"suggested": suggested, "run": run and reports.run_report(snapshot, run), "mixed": tuner.is_mixed}
    lines = ["There are no answers to go by yet. `runbox tune next` gives a pair to judge."]
    if whole and not suggested:
        lines = ["The measures can't be kept at the values that the answers suggest. Give more answers."]
    if suggested:
        lines = [f"An estimate from {count_of(len(tuner.choices), 'choice')}: {tuning_words(suggested)}."]
        if run:
            lines.append(f"The run that they favour most is {run.key}  {run.label}")
    _print_with_remarks(arguments, tuner, report, "\n".join(lines))


def _print_with_remarks(arguments: Arguments, tuner: "Tuner", report: reports.Json, text: str) -> None:
    if arguments.json:
        print_json(report | {"choices": len(tuner.choices), "remarks": tuner.remarks})
    else:
        print("\n".join(map(plain, text.split("\n"))))
    for remark in tuner.remarks:
        complain(f"runbox: {remark}")
    if tuner.is_stale:
        complain("runbox: To start afresh, add --afresh to `runbox tune next`.")


def _answer(arguments: Arguments) -> None:
    from runbox_desktop.services.tuning.tuner import tuned

    snapshot = snapshot_of(arguments, verdicts=True)
    a, b = snapshot.catalog.find(arguments.winner), snapshot.catalog.find(arguments.loser)
    if bare := next((run for run in (a, b) if not run.tuning), None):
        raise Refusal(
            f"“{bare.label}” states no tuning, so the tuner can't learn from it. Use `runbox verdict prefer`."
        )
    choice = snapshot.judge.choose(a, b, "tie" if arguments.tie else "a", arguments.note, Occasion(tuned=tuned([a, b])))
    answer(arguments, reports.choice_report(choice), f"Saved: {choice.summary}.")
