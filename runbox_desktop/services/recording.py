"""Running a game's harness, and letting each run appear only when it is whole."""

import os
import secrets
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.placing import GameSetting
from runbox_desktop.core.result_reader import CLIP_NAMES, RESULT_NAME
from runbox_desktop.core.run import Run
from runbox_desktop.core.text import tuning_words
from runbox_desktop.core.timestamps import iso
from runbox_desktop.recording.checkout import source_of
from runbox_desktop.recording.godot.harness import GodotHarness
from runbox_desktop.recording.harness import Harness
from runbox_desktop.recording.parameter import Tuning
from runbox_desktop.recording.project_file import ProjectFile
from runbox_desktop.recording.takes import Take, check_count
from runbox_desktop.services import settings
from runbox_desktop.services.finishing import finish, read_run
from runbox_desktop.services.project import Project
from runbox_desktop.system.child import Ended, run_child
from runbox_desktop.system.documents import writing_in
from runbox_desktop.system.files import file_stamp, scratch_in
from runbox_desktop.system.locks import file_lock
from runbox_desktop.system.sharing import patiently

MOST_JOBS = 16
_MOST_RETRIES = 2
_WORKPLACE = Path(".runbox", "recording")


class Failure(NamedTuple):
    scenario: str
    tuning: Tuning
    message: str
    log: str

    @property
    def text(self) -> str:
        which = f"{self.scenario} ({tuning_words(self.tuning)})" if self.tuning else self.scenario
        return f"{which}: {self.message}" + (f"\nIts output ends:\n{self.log}" if self.log else "")


class Batch(NamedTuple):
    runs: list[Run]
    failures: list[Failure]
    remarks: list[str]


class Progress(NamedTuple):
    """Each is called on any thread."""

    check_cancelled: Callable[[], None] = lambda: None
    output: Callable[[str], None] = lambda _: None
    """The end of what a harness has printed so far."""
    ended: Callable[[Run | Failure], None] = lambda _: None


class _Abandoned(Exception):
    pass


def usual_jobs() -> int:
    return min(os.cpu_count() or 1, 4)


def harness_of(project: Project, file: ProjectFile, name: str) -> Harness:
    if (game := file.game(name)).engine:
        return GodotHarness(name, game, project.folder, lambda: settings.load().godot)
    return Harness(name, game, project.folder)


def run_harness(
    harness: Harness, take: Take, folder: Path, watch: Callable[[str], object], check_cancelled: Callable[[], None]
) -> Ended:
    """Into a folder whose parent is ours too. The fault is a whole message."""

    def fault_in(output: str) -> str | None:
        check_cancelled()
        watch(output)
        return harness.fault_in(output)

    def attempt() -> Ended:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True, exist_ok=True)
        launch, tape = harness.launch(take, folder), harness.needed_tape(take)
        if tape:
            (path := folder.with_name("tape.json")).write_text(tape.as_json, "utf-8")
            launch = launch._replace(variables={**launch.variables, "RUNBOX_TAPE": str(path)})
        return run_child(launch, harness.seconds(take), fault_in)

    fault, log = attempt()
    for _ in range(_MOST_RETRIES):
        if fault and harness.mend(log, check_cancelled):
            fault, log = attempt()
    return Ended(fault and harness.explain(fault, log), log)


@contextmanager
def stage_in(project: Project) -> Iterator[Path]:
    """A free path for what must not be seen until it is whole."""
    with writing_in(workplace := project.folder / _WORKPLACE):
        workplace.mkdir(parents=True, exist_ok=True)
        with scratch_in(workplace) as stage:
            yield stage


def record(
    project: Project, harness: Harness, takes: Sequence[Take], setting: GameSetting, progress: Progress, jobs: int = 1
) -> Batch:
    """All that can be refused is refused before anything starts."""
    check_count(len(takes))
    for take in takes:
        harness.check_scenario(take.scenario)
        harness.needed_tape(take)
        harness.launch(take, project.folder)
    harness.prepare(progress.check_cancelled)
    recording = _Recording(project, harness, setting, progress)
    with ThreadPoolExecutor(min(jobs, MOST_JOBS), "record") as pool:
        try:
            outcomes = list(pool.map(recording.of, takes))
        finally:
            recording.abandoned = True
    runs = [each for each in outcomes if isinstance(each, Run)]
    return Batch(
        runs,
        [each for each in outcomes if isinstance(each, Failure)],
        list(dict.fromkeys(recording.remarks + harness.remarks)),
    )


class _Recording:
    def __init__(self, project: Project, harness: Harness, setting: GameSetting, progress: Progress) -> None:
        self.remarks: list[str] = []
        self.abandoned = False
        self._harness, self._setting, self._progress = harness, setting, progress
        self._project, self._output, self._workplace = project, project.output, project.folder / _WORKPLACE
        self._present, self._source = harness.present(), source_of(project.folder)
        self._takes_run_dir = harness.takes_run_dir
        self._finished: set[tuple[Path, object]] = set()

    def of(self, take: Take) -> Run | Failure:
        self._check_cancelled()
        began = datetime.now(UTC)
        key = Path(self._harness.name, take.scenario, f"{began:%Y%m%d-%H%M%S}-{secrets.token_hex(2)}")
        with stage_in(self._project) as stage, ExitStack() as turn:
            stage.mkdir()
            outcome = self._record(take, stage, key, began, turn)
        self._progress.ended(outcome)
        return outcome

    def _check_cancelled(self) -> None:
        self._progress.check_cancelled()
        if self.abandoned:
            raise _Abandoned

    def _record(self, take: Take, stage: Path, key: Path, began: datetime, turn: ExitStack) -> Run | Failure:
        folder, tuning = stage / key, self._present | take.tuning

        def watch(output: str) -> None:
            self._progress.output(output)
            if self._takes_run_dir or _has_files(folder):
                self._takes_run_dir = True
                turn.close()

        self._wait_for_turn(turn)
        (stage / "began").touch()
        tape = self._harness.tape_mark(take.scenario)
        fault, log = run_harness(self._harness, take, folder, watch, self._check_cancelled)
        if fault:
            return Failure(take.scenario, tuning, fault, log)
        ours = (folder / RESULT_NAME).exists()
        source = self._source and self._source._asdict()
        known = {"run_at": iso(began), "label": take.label, "tuning": tuning, "seed": take.seed, "source": source}
        known["tape"] = tape
        try:
            folder = folder if ours else self._own_folder(take, (stage / "began").stat().st_mtime_ns)
            self.remarks += finish(folder, known, self._harness.game, self._setting, self._check_cancelled, ours=ours)
        except Refusal as refusal:
            return Failure(take.scenario, tuning, str(refusal), log)
        if self._harness.game.engine and take.pictures and not (folder / CLIP_NAMES[0]).exists():
            self.remarks.append("Godot has no display to draw on, so it recorded no pictures.")
        self._finished.add((folder, file_stamp(folder / RESULT_NAME)))
        return read_run(self._publish(folder, key) if ours else folder)

    def _wait_for_turn(self, turn: ExitStack) -> None:
        """A harness that chooses its own folder runs alone, or its runs could not be told apart."""
        while not self._takes_run_dir:
            self._check_cancelled()
            with suppress(TimeoutError):
                turn.enter_context(file_lock(self._workplace / f"{self._harness.name[:100]}.lock", 0.03))
                return

    def _own_folder(self, take: Take, since: int) -> Path:
        found = {
            path.parent: stamp
            for path in self._output.glob(f"*/*/*/{RESULT_NAME}")
            if (stamp := file_stamp(path)) and stamp[0] >= since and (path.parent, stamp) not in self._finished
        }
        # A file whose date has yet to come was not written just now.
        new = [folder for folder, stamp in found.items() if stamp[0] / 1e9 < time.time() + 60]
        new = [each for each in new if each.parts[-3:-1] == (self._harness.name, take.scenario)] or new
        if len(new) == 1:
            return new[0]
        raise Refusal(
            f"The harness wrote {len(new)} runs at once. Have it write one, into the folder that RUNBOX_RUN_DIR names."
            if new
            else f"The harness wrote no {RESULT_NAME}. Have it write one into the folder that RUNBOX_RUN_DIR names."
        )

    def _publish(self, folder: Path, key: Path) -> Path:
        self._check_cancelled()
        target = self._output / key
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
