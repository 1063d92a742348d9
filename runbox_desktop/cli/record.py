"""Commands that run a game by its runbox.toml: record, sweep and play. And `tuning`, which takes a tuning out."""

import argparse
from collections.abc import Sequence

from runbox_desktop.cli import reports
from runbox_desktop.cli.command import RUN_HELP, Arguments, Commands, add_command, answer, snapshot_of
from runbox_desktop.cli.output import complain, plain, print_json, print_table
from runbox_desktop.cli.preparing import ask_before_preparing
from runbox_desktop.cli.previewing import add_keep, kept_and_by, previewer_at_prompt
from runbox_desktop.cli.progress import counting_into, progress_bar
from runbox_desktop.cli.retiming import add_retime, retimed_if_asked, wants_retiming
from runbox_desktop.cli.signals import interruptible
from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.games.harness import Harness
from runbox_desktop.games.takes import Start, Take, check_count, read_settings, read_sweep
from runbox_desktop.games.tuning_text import FORMS, tuning_text
from runbox_desktop.presentation.numbers import amount
from runbox_desktop.services.projects import settings
from runbox_desktop.services.projects.agreement import agree_by_typing, check_on_behalf
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.projects.snapshot import ProjectSnapshot
from runbox_desktop.services.recording import batch as recording
from runbox_desktop.services.recording import launching
from runbox_desktop.services.recording.batch import FailedTake, Progress, RecordedBatch, usual_jobs


def declare(commands: Commands) -> None:
    record = add_command(commands, "record", _record, "record a game's scenarios with one tuning")
    sweep = add_command(commands, "sweep", _sweep, "record every combination of some values")
    play = add_command(commands, "play", _play, "start the real game with a tuning")
    for parser in (record, sweep, play):
        parser.add_argument("game", metavar="GAME", help="a game of runbox.toml")
        add_start(parser)
    for parser in (record, sweep):
        parser.add_argument("scenarios", metavar="SCENARIO", nargs="*", help="default: all of them")
        parser.add_argument("--jobs", type=job_count, metavar="N", help="how many to record at once")
        add_retime(parser)
    play.add_argument("--pair", nargs=2, metavar=("A", "B"), help="play two runs' tunings, and choose in the game")
    play.add_argument("--blind", action="store_true", help="with --pair: shuffle the sides, and call them 1 and 2")
    record.add_argument("--label", metavar="TEXT", help="default: what was changed")
    record.add_argument("--at", metavar="REV", help="the game as it is at this commit or branch, with today's tapes")
    sweep.add_argument(
        "--over", action="append", required=True, metavar="NAME=VALUES", help="A,B,C or LOW..HIGH:COUNT; repeatable"
    )
    add_keep(sweep)
    tuning = add_command(commands, "tuning", _tuning, "print a run's tuning, or make it the game's")
    tuning.add_argument("run", metavar="RUN", help=RUN_HELP)
    tuning.add_argument("--as", dest="form", choices=FORMS, default="json")
    tuning.add_argument("--apply", action="store_true", help="write it to the tuning file, or else to the defaults")
    tuning.add_argument(
        "--without", action="append", default=[], metavar="NAME", help="with --apply, leave this value as it is"
    )


def add_start(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="repeatable")
    parser.add_argument("--from", dest="origin", metavar="RUN", help="start from this run's tuning and seed")


def job_count(text: str) -> int:
    if text.isdecimal() and int(text) > 0:
        return int(text)
    raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")


def harness_and_start(arguments: Arguments) -> tuple[Project, Harness, Start]:
    project = Project.at(arguments.root, arguments.out, or_here=True)
    harness = recording.harness_of(project, ProjectFile(project.folder), arguments.game)
    origin = ProjectSnapshot.of(project).catalog.find(arguments.origin) if arguments.origin else None
    return project, harness, harness.start(origin)


def record_at_prompt(project: Project, harness: Harness, takes: Sequence[Take], jobs: int = 1) -> RecordedBatch:
    agree_by_typing(project, harness.name, "record", harness.needed_command("record"))
    ask_before_preparing(harness)
    with interruptible() as check_cancelled, progress_bar("Recording") as bar:
        count = counting_into(bar, len(takes))
        setting = settings.load().game(project, harness.name)
        return recording.record(project, harness, takes, setting, Progress(check_cancelled, ended=count), jobs)


def _record(arguments: Arguments) -> int:
    project, harness, start = harness_and_start(arguments)
    if arguments.at is not None and wants_retiming(arguments):
        raise Refusal("A run of another commit is played as taped. Leave out --retime, or check that commit out.")
    if arguments.at is not None:
        from runbox_desktop.cli.other_commit import record_other_commit

        return _report(arguments, project, record_other_commit(arguments, project, harness))
    changes, scenarios = read_settings(harness.game, arguments.set), arguments.scenarios or harness.scenarios()
    takes = [start.take(each, changes, arguments.label) for each in dict.fromkeys(scenarios)]
    for take in takes:
        check_on_behalf(project, harness, take)
    jobs = arguments.jobs or 1
    takes = retimed_if_asked(arguments, project, harness, takes, jobs)
    return _report(arguments, project, record_at_prompt(project, harness, takes, jobs))


def _sweep(arguments: Arguments) -> int:
    project, harness, start = harness_and_start(arguments)
    fixed, points = read_settings(harness.game, arguments.set), read_sweep(harness.game, arguments.over)
    if both := [name for name in fixed if name in points[0]]:
        raise Refusal(f"{both[0]} is in both --set and --over. Give it once.")
    scenarios = dict.fromkeys(arguments.scenarios or harness.scenarios())
    check_count(len(points) * len(scenarios))
    takes = [start.swept(scenario, fixed, point) for scenario in scenarios for point in points]
    not_kept: list[FailedTake] = []
    kept, by = kept_and_by(arguments)
    if kept:
        from runbox_desktop.services.previews.fitting import Fitter
        from runbox_desktop.services.previews.sweeping import Sweep, kept_takes

        with previewer_at_prompt(project, harness, takes) as (previewer, check):
            sweep = Sweep(start, list(scenarios), fixed, points)
            takes, not_kept = kept_takes(Fitter(previewer), sweep, kept, by, check)
    jobs = arguments.jobs or usual_jobs()
    takes = retimed_if_asked(arguments, project, harness, takes, jobs)
    batch = record_at_prompt(project, harness, takes, jobs)
    return _report(arguments, project, batch._replace(failures=not_kept + batch.failures))


def _report(arguments: Arguments, project: Project, batch: RecordedBatch) -> int:
    if arguments.json:
        print_json(reports.batch_report(ProjectSnapshot.of(project), batch))
    elif batch.runs:
        rows = [(run.key, run.label, "pass" if run.passed else "FAIL", amount(run.measured)) for run in batch.runs]
        print_table(("KEY", "LABEL", "", "MEASURED"), rows, numeric=(3,))
    for failure in () if arguments.json else batch.failures:
        complain(f"runbox: {failure.text}")
    for remark in batch.remarks:
        complain(f"runbox: {remark}")
    return int(bool(batch.failures))


def _play(arguments: Arguments) -> int:
    if arguments.pair:
        from runbox_desktop.cli.ask import play_pair

        return play_pair(arguments)
    if arguments.blind:
        raise Refusal("--blind needs two runs to choose between. Add --pair A B.")
    project, harness, start = harness_and_start(arguments)
    launch = harness.launch_to_play(start.take(harness.scenarios()[0], read_settings(harness.game, arguments.set)))
    agree_by_typing(project, harness.name, "play", harness.needed_command("play"))
    pid = launching.start_game(harness.name, launch)
    answer(arguments, {"pid": pid, "command": launch.command}, f"Started “{harness.name}”.")
    return 0


def _tuning(arguments: Arguments) -> None:
    snapshot = snapshot_of(arguments)
    run = snapshot.catalog.find(arguments.run)
    report: reports.Json = {"tuning": dict(run.tuning)}
    lines = [tuning_text(run.tuning, arguments.form)]
    if arguments.apply:
        harness = recording.harness_of(snapshot.project, snapshot.measurer.file, run.game)
        edits = harness.edits_for(run, arguments.without)
        edits.make()
        report |= {"written": [str(each.path) for each in edits.edits], "remarks": edits.remarks}
        lines = [line for each in edits.edits for line in (f"Changed {each.path}:", *each.lines)]
        lines = (lines or ["Nothing was changed."]) + edits.remarks
    if arguments.json:
        print_json(report)
    else:
        print("\n".join(map(plain, "\n".join(lines).split("\n"))))
