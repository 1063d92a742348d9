"""Running a game's harness, and letting each run appear only when it is whole."""

import os
import secrets
import shutil
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.extras import notes_in
from runbox_desktop.core.runs.result_reader import RESULT_NAME
from runbox_desktop.core.runs.run import Check, Run
from runbox_desktop.core.text import tuning_words
from runbox_desktop.core.timestamps import iso
from runbox_desktop.core.timing.placing import GameSetting
from runbox_desktop.games.checkout import source_of
from runbox_desktop.games.config.parameter import Tuning
from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.games.harness import Harness
from runbox_desktop.games.running_game import GameFault, Watch
from runbox_desktop.games.table import harness_for
from runbox_desktop.games.takes import Take, check_count
from runbox_desktop.services.projects import settings
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.recording.finishing import finish, lead_with_check, read_run
from runbox_desktop.services.recording.own_folder import note_folder
from runbox_desktop.services.recording.own_runs import OwnRuns
from runbox_desktop.services.recording.playing import play_take, stage_in, wait_for_turn
from runbox_desktop.services.recording.trust import TrustCheck
from runbox_desktop.system.documents import writing_in
from runbox_desktop.system.files import scratch_in
from runbox_desktop.system.sharing import patiently

MOST_JOBS = 16


class FailedTake(NamedTuple):
    scenario: str
    tuning: Tuning
    message: str
    log: str

    @property
    def text(self) -> str:
        which = f"{self.scenario} ({tuning_words(self.tuning)})" if self.tuning else self.scenario
        return f"{which}: {self.message}" + (f"\nIts output ends:\n{self.log}" if self.log else "")


class RecordedBatch(NamedTuple):
    runs: list[Run]
    failures: list[FailedTake]
    remarks: list[str]


class Progress(NamedTuple):
    """Each is called on any thread."""

    check_cancelled: Callable[[], None] = lambda: None
    output: Callable[[str], None] = lambda _: None
    """The end of what a harness has printed so far."""
    ended: Callable[[Run | FailedTake], None] = lambda _: None
    ticks: Callable[[int, int], None] = lambda _done, _total: None
    """Of the take that is being played, if its game tells."""

    @property
    def watch(self) -> Watch:
        return Watch(self.check_cancelled, self.output, self.ticks)


class ShownFault(NamedTuple):
    """For a take whose tape is there to show a fault."""

    scenario: str
    """The name that its run is listed under, as it can't be compared with the runs of the take's scenario."""
    check: Check


class _Abandoned(Exception):
    pass


def usual_jobs() -> int:
    return min(os.cpu_count() or 1, 4)


def harness_of(project: Project, file: ProjectFile, name: str) -> Harness:
    return harness_for(name, file.game(name), project.folder, lambda engine: getattr(settings.load(), engine))


def record(
    project: Project,
    harness: Harness,
    takes: Sequence[Take],
    setting: GameSetting,
    progress: Progress,
    jobs: int = 1,
    fault: ShownFault | None = None,
) -> RecordedBatch:
    """All that can be refused is refused before anything starts."""
    check_count(len(takes))
    for take in takes:
        harness.check_scenario(take.scenario)
        harness.check(take)
    harness.prepare(progress.watch)
    recording = _Recording(project, harness, setting, progress, fault)
    with ThreadPoolExecutor(min(jobs, MOST_JOBS), "record") as pool:
        try:
            outcomes = list(pool.map(recording.of, takes))
        finally:
            recording.abandoned = True
    runs = [each for each in outcomes if isinstance(each, Run)]
    return RecordedBatch(
        runs,
        [each for each in outcomes if isinstance(each, FailedTake)],
        list(dict.fromkeys(recording.remarks + harness.remarks)),
    )


class _Recording:
    def __init__(
        self, project: Project, harness: Harness, setting: GameSetting, progress: Progress, fault: ShownFault | None
    ) -> None:
        self._fault = fault
        self.remarks: list[str] = []
        self.abandoned = False
        self._harness, self._setting, self._progress = harness, setting, progress
        self._project, self._output = project, project.output
        self._present, self._source = harness.present(), source_of(project.folder)
        self._takes_run_dir = harness.takes_run_dir
        self._play = TrustCheck(harness).play if harness.can_step else partial(play_take, harness)
        self._own_runs = OwnRuns(project.output, harness.name)

    def of(self, take: Take) -> Run | FailedTake:
        self._check_cancelled()
        began = datetime.now(UTC)
        scenario = self._fault.scenario if self._fault else take.scenario
        key = Path(self._harness.name, scenario, f"{began:%Y%m%d-%H%M%S}-{secrets.token_hex(2)}")
        with stage_in(self._project) as stage, ExitStack() as turn:
            stage.mkdir()
            outcome = self._record(take, stage, key, began, turn)
        self._progress.ended(outcome)
        return outcome

    def _check_cancelled(self) -> None:
        self._progress.check_cancelled()
        if self.abandoned:
            raise _Abandoned

    def _record(self, take: Take, stage: Path, key: Path, began: datetime, turn: ExitStack) -> Run | FailedTake:
        folder, tuning = stage / key, self._present | take.tuning

        def watch(output: str) -> None:
            self._progress.output(output)
            if self._takes_run_dir or _has_files(folder):
                self._takes_run_dir = True
                turn.close()

        wait_for_turn(self._project, self._harness, turn, lambda: self._takes_run_dir, self._check_cancelled)
        (stage / "began").touch()
        since = (stage / "began").stat().st_mtime_ns
        if not self._takes_run_dir:
            self._own_runs.pass_over_those_since(since)
        tape = self._harness.needed_tape(take)
        try:
            log = self._play(take, folder, Watch(self._check_cancelled, watch, self._progress.ticks))
        except GameFault as fault:
            return FailedTake(take.scenario, tuning, str(fault), fault.log)
        ours = (folder / RESULT_NAME).exists()
        source = self._source and self._source.fields
        known = {"run_at": iso(began), "label": take.label, "tuning": tuning, "seed": take.seed, "source": source}
        known["tape"] = tape and tape.mark
        if take.retimed:
            known |= take.retimed.fields
        try:
            folder = folder if ours else self._own_runs.folder_written_since(since, take.scenario)
            first_tick = tape.first_tick if tape else 0
            self.remarks += finish(
                folder,
                known,
                self._harness,
                self._setting,
                self._check_cancelled,
                ours=ours,
                goal=tape.goal if tape else None,
                first_tick=first_tick,
            )
        except Refusal as refusal:
            return FailedTake(take.scenario, tuning, str(refusal), log)
        if self._fault:
            lead_with_check(folder, self._fault.check)
        note_folder(self._harness, is_own=not ours)
        if ours:
            folder = self._publish(folder, key)
        else:
            self._own_runs.pass_over(folder)
        run = read_run(folder)
        if notes := notes_in(run.unknown):
            self.remarks += [f"{take.scenario}: {warning.message}" for warning in notes.warnings]
        return run

    def _publish(self, folder: Path, key: Path) -> Path:
        self._check_cancelled()
        target = self._output / key
        self._own_runs.published.add(target)
        with writing_in(target.parent):
            target.parent.mkdir(parents=True, exist_ok=True)
            # In two steps, as the output may be on another disk.
            with scratch_in(target.parent) as near:
                shutil.move(folder, near)
                patiently(lambda: os.rename(near, target))
        return target


def _has_files(folder: Path) -> bool:
    with suppress(OSError):
        return bool(os.listdir(folder))
    return False
