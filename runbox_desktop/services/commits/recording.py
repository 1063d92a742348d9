"""Recording a commit: its copy is a project of its own, and each finished run is moved into the real one."""

import os
import secrets
import shutil
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.runs.result_reader import APPROVED_NAME, OUTPUT_NAME
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.text import some_of, tuning_words
from runbox_desktop.core.timing.placing import GameSetting
from runbox_desktop.games.commit_files import CommitFiles
from runbox_desktop.games.config.game import Game
from runbox_desktop.games.config.parameter import Tuning
from runbox_desktop.games.config.project_file import NAME
from runbox_desktop.games.harness import Harness
from runbox_desktop.games.table import harness_for
from runbox_desktop.games.takes import Take, check_count
from runbox_desktop.services.commits.paths import CopyPaths
from runbox_desktop.services.commits.plan import CommitPlan
from runbox_desktop.services.commits.workplace import delete_abandoned, workplace_for
from runbox_desktop.services.projects import settings
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.recording.batch import FailedTake, Progress, RecordedBatch, record
from runbox_desktop.services.recording.finishing import read_run
from runbox_desktop.services.recording.playing import WORKPLACE
from runbox_desktop.services.recording.result_file import ResultFile
from runbox_desktop.system.documents import writing_in
from runbox_desktop.system.files import scratch_in
from runbox_desktop.system.sharing import patiently


class CommitOrder(NamedTuple):
    """What is asked for. The takes follow from it only once the commit's values have been read."""

    scenarios: Sequence[str]
    changes: Tuning
    label: str | None = None
    origin: Item | None = None
    """A run whose values and seed are started from."""


def record_at(
    project: Project, plan: CommitPlan, order: CommitOrder, setting: GameSetting, progress: Progress, jobs: int = 1
) -> RecordedBatch:
    """The plan's command must have been agreed to."""
    check_count(len(order.scenarios))
    for scenario in order.scenarios:
        plan.today.check_scenario(scenario)
        plan.today.needed_tape(Take(scenario, {}, "", None))
    delete_abandoned()
    runs: list[Run] = []

    def ended(outcome: Run | FailedTake) -> None:
        if isinstance(outcome, Run):
            outcome = _publish(outcome, plan, project)
            runs.append(outcome)
        progress.ended(outcome)

    with workplace_for(project, progress.check_cancelled) as workplace:
        paths = CopyPaths(plan.checkout, workplace, project.folder)
        try:
            with writing_in(workplace):
                remarks = _copy_files(plan, workplace, paths.folder, order.scenarios, progress.check_cancelled)
                harness = _harness_in_copy(plan, paths)
            takes = _takes(plan, harness, order)
            copy = Project(paths.folder, paths.folder / OUTPUT_NAME)
            batch = record(copy, harness, takes, setting, progress._replace(ended=ended), jobs)
        except Refusal as refusal:
            raise Refusal(f"At {plan.commit.name}: {_as_in_checkout(str(refusal), workplace, plan)}") from refusal
    failures = [
        each._replace(message=f"At {plan.commit.name}: {_as_in_checkout(each.message, workplace, plan)}")
        for each in batch.failures
    ]
    runs.sort(key=lambda run: order.scenarios.index(run.group[1]))
    return RecordedBatch(runs, failures, remarks + _remarks_on_values(plan, harness) + batch.remarks)


def _copy_files(
    plan: CommitPlan, workplace: Path, folder: Path, scenarios: Sequence[str], check_cancelled: Callable[[], None]
) -> list[str]:
    """The commit's files, with today's tapes and saves in place of its own. Returns what the person should know."""
    today, inside = plan.today, folder.relative_to(workplace)
    tapes = today.tape_path(scenarios[0]).parent.relative_to(today.folder)
    left_out = [inside / each for each in (tapes, OUTPUT_NAME, APPROVED_NAME, WORKPLACE)]
    files = CommitFiles(plan.checkout, workplace, inside, left_out, check_cancelled)
    files.write(plan.commit.commit)
    (folder / tapes).mkdir(parents=True, exist_ok=True)
    for scenario in scenarios:
        tape, saves = today.tape_path(scenario), today.saves_path(scenario)
        if tape.is_file():
            shutil.copyfile(tape, folder / tapes / tape.name)
        if saves.is_dir():
            shutil.copytree(saves, folder / tapes / saves.name, symlinks=True)
    return files.remarks


def _harness_in_copy(plan: CommitPlan, paths: CopyPaths) -> Harness:
    """It has only the parameters that the commit has."""

    def harness_with(game: Game) -> Harness:
        return harness_for(plan.today.name, game, paths.folder, lambda engine: getattr(settings.load(), engine))

    game = paths.game_in_copy(plan.game)
    harness = harness_with(game)
    harness.copy_caches_of(plan.today)
    lacking = set(harness.parameters_lacking(plan.today)) - (plan.listed or set())
    tuning = {name: each for name, each in game.tuning.items() if name not in lacking}
    return harness_with(game.model_copy(update={"tuning": tuning}))


def _takes(plan: CommitPlan, harness: Harness, order: CommitOrder) -> list[Take]:
    changes = {}
    for name, value in order.changes.items():
        if name not in harness.game.tuning:
            raise Refusal(f"the game has no parameter {name}. Leave it out, or choose a later commit.")
        changes[name] = harness.game.tuning[name].value_of(name, value)
    words = [plan.commit.name]
    if order.origin:
        words.append(f"values of {order.origin.label}")
    if changes:
        words.append(tuning_words(changes))
    start = harness.start(order.origin)
    return [start.take(scenario, changes, order.label or ", ".join(words)) for scenario in order.scenarios]


def _remarks_on_values(plan: CommitPlan, harness: Harness) -> list[str]:
    remarks, game = [], harness.game
    if lacking := [name for name in plan.today.game.tuning if name not in game.tuning]:
        remarks.append(f"No value of {some_of(lacking)} was found at {plan.commit.name}, so the run states none.")
    if plan.listed is None and game.tuning and not (game.engine or game.tuning_file):
        remarks.append(f"{plan.commit.name} has no {NAME} for {harness.name}, so it got today's defaults.")
    return remarks


def _publish(run: Run, plan: CommitPlan, project: Project) -> Run:
    """It gets a new name, as one that the harness chose could be that of a run which has a verdict."""
    folder = Path(run.folder)
    target = project.output.joinpath(*run.group, f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(2)}")
    with writing_in(target.parent):
        result = ResultFile(folder)
        result.set("source", plan.commit.fields)
        result.save()
        target.parent.mkdir(parents=True, exist_ok=True)
        # In two steps, as the cache may be on another disk.
        with scratch_in(target.parent) as near:
            shutil.move(folder, near)
            patiently(lambda: os.rename(near, target))
    return read_run(target)


def _as_in_checkout(message: str, workplace: Path, plan: CommitPlan) -> str:
    """The copy is gone by the time that this is read."""
    return message.replace(str(workplace), str(plan.checkout))
