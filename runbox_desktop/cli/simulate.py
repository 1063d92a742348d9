"""The `simulate` and `simulation-replay` commands."""

import json
from collections.abc import Callable
from pathlib import Path

from runbox_desktop.cli.command import Arguments, Commands, add_command, answer
from runbox_desktop.cli.output import complain, plain, print_json, print_table
from runbox_desktop.cli.progress import progress_bar
from runbox_desktop.cli.reports import Json
from runbox_desktop.cli.signals import interruptible
from runbox_desktop.core.errors import Refusal
from runbox_desktop.services.projects.project import Project

_MOST_REASONS = 5


def declare(commands: Commands) -> None:
    simulate = add_command(commands, "simulate", _simulate, "play a seeded batch of games through an adapter")
    simulate.add_argument("--config", type=Path, metavar="FILE", help="the batch's simulation.json")
    simulate.add_argument("--driver-config", type=Path, metavar="FILE", help="the adapter's bridge.json")
    simulate.add_argument("--label", metavar="TEXT", help="the batch's name in the window")
    simulate.add_argument("--resume", type=Path, metavar="STATE", help="a batch's state.json, or its folder")
    replay = add_command(commands, "simulation-replay", _replay, "play a trace against today's adapter")
    replay.add_argument("trace", type=Path, metavar="TRACE")
    replay.add_argument("--driver-config", type=Path, metavar="FILE", required=True, help="the adapter's bridge.json")


def _simulate(arguments: Arguments) -> int:
    from runbox_desktop.services import simulating

    if arguments.resume and (arguments.config or arguments.label):
        raise Refusal("--resume takes no new config or label. Leave them out, or start a new batch without --resume.")
    if not arguments.resume and not arguments.config:
        raise Refusal("Give --config FILE to start a batch, or --resume STATE to finish one.")
    with interruptible() as check_cancelled:
        folder = simulating.batch_folder(arguments.resume) if arguments.resume else _begin(arguments, check_cancelled)
        try:
            with progress_bar("Simulating") as progress:
                summary = simulating.play(
                    folder, check_cancelled, progress, driver=arguments.driver_config, agreed=None
                )
        except KeyboardInterrupt:
            summary = simulating.read_summary(folder)
    finished = simulating.is_finished(folder)
    if arguments.json:
        print_json(summary | {"batch_dir": str(folder), "finished": finished})
    else:
        _print_summary(summary, folder)
    if not finished:
        complain(
            f'runbox: The batch is unfinished. Go on with: runbox simulate --resume "{simulating.state_file(folder)}"'
        )
    return 1 if summary["failed"] or summary["truncated"] else 0


def _begin(arguments: Arguments, check_cancelled: Callable[[], None]) -> Path:
    from runbox_desktop.services import simulating

    plan = simulating.load_plan(arguments.config, arguments.driver_config)
    project = Project.at(arguments.root, arguments.out, or_here=True)
    try:
        return simulating.begin(project, plan, arguments.label, check_cancelled)
    except KeyboardInterrupt:
        raise Refusal("The batch was cancelled before it began, and nothing was kept. Start it again.") from None


def _print_summary(summary: Json, folder: Path) -> None:
    from runbox_desktop.services import simulating

    statuses = ("completed", "truncated", "failed")
    rows, metrics = [], []
    for name, each in summary["strategies"].items():
        shares = (f"{outcome} {count / each['completed']:.1%}" for outcome, count in sorted(each["outcomes"].items()))
        rows.append((name, *(str(each[status]) for status in statuses), ", ".join(shares)))
        for metric, values in each["metrics"].items():
            metrics.append((metric, name, *(f"{values[key]:.6g}" for key in ("mean", "min", "max"))))
    print_table(("Strategy", "Completed", "Truncated", "Failed", "Outcomes"), rows, numeric=(1, 2, 3))
    if metrics:
        print()
        print_table(("Metric", "Strategy", "Mean", "Min", "Max"), sorted(metrics), numeric=(2, 3, 4))
    games = sum(summary[status] for status in statuses)
    reasons = simulating.reasons_in(folder, games)
    print()
    for reason, count in reasons.most_common(_MOST_REASONS):
        print(plain(f"{count} × {reason}"))
    if len(reasons) > _MOST_REASONS:
        print(f"{len(reasons) - _MOST_REASONS} more reasons are in results.jsonl.")
    print(plain(f"{games} games, {summary['total_actions']} actions, {summary['duration_ms'] / 1000:.1f} s: {folder}"))


def _replay(arguments: Arguments) -> int:
    from runbox_desktop.services import simulating

    with interruptible() as check_cancelled:
        try:
            found = simulating.replay_trace(arguments.trace, arguments.driver_config, check_cancelled)
        except KeyboardInterrupt:
            raise Refusal("The replay was cancelled. Run it again to get an answer.") from None
    if at := found.divergence:
        recorded, observed = (json.dumps(each, ensure_ascii=False) for each in (at.recorded, at.observed))
        sentence = f"It first differs at step {at.step}, in {at.field}: recorded {recorded}, observed {observed}."
    elif found.fully_replayed:
        sentence = "Fully replayed: every step matches."
    elif found.matched_prefix:
        again = {None: "", True: " Its failure recurred.", False: " Its failure did not recur."}
        sentence = f"Every recorded step matches, but the game is not a finished one.{again[found.failure_reproduced]}"
    else:
        sentence = "The game failed at its start, so there is nothing to replay."
    answer(arguments, found._asdict() | {"divergence": at and at._asdict()}, sentence)
    return 0 if found.matched_prefix else 1
