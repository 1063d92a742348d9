"""The `verdict` commands."""

from pathlib import Path

from runbox_desktop.cli import reports
from runbox_desktop.cli.command import (
    RUN_HELP,
    Arguments,
    Commands,
    add_command,
    answer,
    offer_relink,
    project_of,
    snapshot_of,
)
from runbox_desktop.cli.output import complain, print_json, print_table
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.text import count_of, full_time
from runbox_desktop.core.verdicts.ballots import counted, tally
from runbox_desktop.core.verdicts.standing import Standing
from runbox_desktop.core.verdicts.verdict import Verdict
from runbox_desktop.services.projects import relinking
from runbox_desktop.services.projects.snapshot import ProjectSnapshot
from runbox_desktop.services.verdicts import transfer as verdict_transfer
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
    note = add_command(group, "note", _note, "add a note at one tick of a run")
    note.add_argument("run", metavar="RUN", help=RUN_HELP)
    note.add_argument("tick", metavar="TICK", type=int)
    note.add_argument("text", metavar="TEXT")
    for name, summary in (("pin", "make a run its scenario's baseline"), ("unpin", "stop a run being the baseline")):
        pin = add_command(group, name, _pin, summary)
        pin.add_argument("run", metavar="RUN", help=RUN_HELP)
        pin.set_defaults(pinned=name == "pin")

    export = add_command(group, "export", _export, "write this project's verdicts to a file")
    export.add_argument("-o", "--output", metavar="FILE", type=Path, required=True)
    add_command(
        group, "import", _import, "merge the verdicts of an exported file, or a colleague's ballot"
    ).add_argument("file", metavar="FILE", type=Path)
    relink = add_command(group, "relink", _relink, "take over the verdicts from where this project was before")
    relink.add_argument("old", metavar="OLD_PROJECT", type=Path)
    add_command(group, "restore", _restore, "set a damaged store aside and restore its backups", project=False)


def _set(arguments: Arguments) -> None:
    snapshot = snapshot_of(arguments, verdicts=True)
    mark = None if arguments.mark == "none" else arguments.mark
    old = snapshot.verdicts.standing_of(arguments.run)
    if old and arguments.run not in snapshot.catalog.runs:
        verdict = snapshot.judge.add(kind="mark", runs=(old.run,), mark=mark, note=arguments.note)
    else:
        verdict = snapshot.judge.mark(snapshot.catalog.find(arguments.run), mark, arguments.note)
    note = snapshot.judge.read().note_of(snapshot.verdicts.key_of(verdict.runs[0]))
    _keep_and_report(arguments, snapshot, verdict, {"key": verdict.runs[0].key, "verdict": mark, "note": note or None})


def _keep_and_report(arguments: Arguments, snapshot: ProjectSnapshot, verdict: Verdict, report: reports.Json) -> None:
    _keep_runs(snapshot)
    answer(arguments, report, f"Saved: {verdict.summary}.")


def _keep_runs(snapshot: ProjectSnapshot) -> None:
    for refusal in snapshot.keep():
        complain(f"runbox: {refusal}")


def _prefer(arguments: Arguments) -> None:
    snapshot = snapshot_of(arguments, verdicts=True)
    a, b = snapshot.catalog.find(arguments.winner), snapshot.catalog.find(arguments.loser)
    choice = snapshot.judge.choose(a, b, "tie" if arguments.tie else "a", arguments.note)
    _keep_and_report(arguments, snapshot, choice, reports.choice_report(choice))


def _note(arguments: Arguments) -> None:
    snapshot = snapshot_of(arguments, verdicts=True)
    run = snapshot.catalog.find(arguments.run)
    if not 0 <= arguments.tick <= run.frames:
        raise Refusal(f"“{run.label}” has no tick {arguments.tick}. Give one from 0 to {run.frames}.")
    note = snapshot.judge.note_at(run, arguments.tick, arguments.text)
    _keep_and_report(arguments, snapshot, note, reports.tick_note_report(note))


def _pin(arguments: Arguments) -> None:
    snapshot = snapshot_of(arguments, verdicts=True)
    run = snapshot.catalog.find(arguments.run)
    if not arguments.pinned and not snapshot.verdicts.is_baseline(run):
        raise Refusal(f"“{run.label}” is not the baseline of its scenario.")
    _keep_and_report(
        arguments, snapshot, snapshot.judge.pin(run, arguments.pinned), {"key": run.key, "baseline": arguments.pinned}
    )


def _export(arguments: Arguments) -> None:
    count = verdict_transfer.export_verdicts(snapshot_of(arguments, verdicts=True).project, arguments.output)
    answer(
        arguments,
        {"path": str(arguments.output), "verdicts": count},
        f"Wrote {count_of(count, 'verdict')} to {arguments.output}",
    )


def _import(arguments: Arguments) -> None:
    count = verdict_transfer.import_verdicts(project_of(arguments), arguments.file)
    _keep_runs(snapshot_of(arguments, verdicts=True))
    answer(arguments, {"added": count}, f"Imported {count_of(count, 'new verdict')}.")


def _relink(arguments: Arguments) -> None:
    count = relinking.relink(project_of(arguments), arguments.old)
    answer(arguments, {"added": count}, f"Relinked: {count_of(count, 'verdict')} added.")


def _list(arguments: Arguments) -> None:
    snapshot = snapshot_of(arguments, verdicts=True)
    offer_relink(snapshot)
    standings = sorted(snapshot.verdicts.standings.values(), key=lambda each: each.at, reverse=True)
    choices = snapshot.verdicts.choices[::-1]
    notes = [each for each in snapshot.verdicts.newest() if each.kind == "tick note"]
    ballots = counted(snapshot.verdicts.ballots)[::-1]
    if arguments.json:
        listed = [reports.standing_report(snapshot, each) for each in standings]
        print_json(
            {
                "verdicts": listed,
                "choices": list(map(reports.choice_report, choices)),
                "tick_notes": list(map(reports.tick_note_report, notes)),
                "ballots": [{**reports.choice_report(each), "by": each.by} for each in ballots],
                "tally": list(map(reports.tally_report, tally(ballots))),
            }
        )
        return
    if not (standings or choices or notes or ballots):
        print("There are no verdicts in this project.")
    if standings:
        head = ("KEY", "LABEL", "VERDICT", "TIME", "SOURCE", "RUN", "NOTE")
        print_table(head, [_standing_row(snapshot, each) for each in standings])
    if ballots:
        print()
        rows = [(each.by, each.run.key, each.run.label, *map(str, each[2:])) for each in tally(ballots)]
        print_table(("BALLOT OF", "KEY", "LABEL", "WON", "LOST", "TIED"), rows, numeric=(3, 4, 5))
    if choices or notes or ballots:
        print()
        print_table(
            ("TIME", "WHAT", "NOTE"),
            [(full_time(each.at), each.summary, each.note or "") for each in choices + notes + ballots],
        )


def _standing_row(snapshot: ProjectSnapshot, standing: Standing) -> tuple[str, ...]:
    run = standing.run
    state = snapshot.verdicts.state_of(run, snapshot.catalog.runs)
    return run.key, run.label, standing.mark or "", full_time(standing.at), standing.source, state, standing.note


def _restore(arguments: Arguments) -> None:
    message = Store().restore()
    answer(arguments, {"message": message}, message)
