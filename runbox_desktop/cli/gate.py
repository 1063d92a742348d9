"""Commands that keep a feel: approve and gate."""

from pathlib import Path
from typing import TYPE_CHECKING

from runbox_desktop.cli import reports
from runbox_desktop.cli.command import RUN_HELP, Arguments, Commands, add_command, answer, snapshot_of
from runbox_desktop.cli.output import complain, plain, print_json
from runbox_desktop.cli.progress import progress_bar
from runbox_desktop.cli.record import record_at_prompt
from runbox_desktop.export.target import refuse_run_files
from runbox_desktop.games.harness import Harness
from runbox_desktop.games.takes import Take
from runbox_desktop.services.gate.approving import approve
from runbox_desktop.services.projects.snapshot import ProjectSnapshot
from runbox_desktop.services.recording.batch import RecordedBatch

if TYPE_CHECKING:
    from runbox_desktop.services.gate.gate import GateResult

_MOST_CHANGES = 12


def declare(commands: Commands) -> None:
    approve = add_command(commands, "approve", _approve, "make a run the one that the gate holds its scenario to")
    approve.add_argument("run", metavar="RUN", help=RUN_HELP)
    approve.add_argument("--note", metavar="TEXT", help="why")
    gate = add_command(commands, "gate", _gate, "check that each approved scenario still plays as it did")
    gate.add_argument("game", metavar="GAME", nargs="?", help="only this game's")
    gate.add_argument("--no-record", action="store_true", help="take each scenario's newest run")
    gate.add_argument("--junit", type=Path, metavar="FILE", help="write JUnit XML")
    gate.add_argument("--report", type=Path, metavar="DIR", help="write summary.md, and a page for each changed pair")


def _approve(arguments: Arguments) -> None:
    snapshot = snapshot_of(arguments)
    run = snapshot.catalog.find(arguments.run)
    folder, remarks = approve(snapshot.project, snapshot.measurer.file, run, arguments.note, snapshot.setting(run.game))
    report = {"key": run.key, "game": run.game, "scenario": run.group[1], "path": str(folder), "remarks": remarks}
    answer(arguments, report, f"Approved “{run.label}”. Commit {folder}.")
    for remark in remarks:
        complain(f"runbox: {remark}")


def _gate(arguments: Arguments) -> int:
    from runbox_desktop.services.gate import report as gate_report
    from runbox_desktop.services.gate.gate import Gate

    snapshot = snapshot_of(arguments)

    def record(harness: Harness, take: Take) -> RecordedBatch:
        return record_at_prompt(snapshot.project, harness, [take])

    gate = Gate(snapshot, None if arguments.no_record else record, lambda: None)
    results = gate.check(arguments.game)
    if arguments.junit:
        approved_runs = [each.approved for each in results if each.approved]
        refuse_run_files(arguments.junit, [*snapshot.catalog.runs.values(), *approved_runs])
        gate_report.write_junit(results, arguments.junit)
    if arguments.report:
        with progress_bar("Writing the report") as progress:
            gate_report.write_report(snapshot, results, arguments.report, progress)
    for remark in gate.remarks:
        complain(f"runbox: {remark}")
    if arguments.json:
        after = ProjectSnapshot.of(snapshot.project)
        print_json({"results": [_result_report(after, each) for each in results], "remarks": gate.remarks})
    else:
        for result in results:
            print(plain(f"{result.state:9}{result.title}"))
            for line in gate_report.lines_of(result, _MOST_CHANGES) + gate_report.not_compared_lines(result):
                print(plain(f"    {line}"))
    return 0 if all(each.state == "same" for each in results) else 1


def _result_report(snapshot: ProjectSnapshot, result: "GateResult") -> reports.Json:
    from runbox_desktop.core.gate.feel import first_tick

    return {
        "game": result.game,
        "scenario": result.scenario,
        "state": result.state,
        "run": reports.run_report(snapshot, result.run) if result.run else None,
        "approved": result.approved.origin if result.approved else None,
        "first_divergence": first_tick(result.changes),
        "changes": [each._asdict() for each in result.changes],
        "reason": result.reason,
        "not_compared": list(result.not_compared),
    }
