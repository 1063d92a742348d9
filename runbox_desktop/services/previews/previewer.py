"""Playing previews. Each is played in a new process and finished as a recording is, so it has the same numbers."""

import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.result_reader import RESULT_NAME, is_video
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.timing.placing import GameSetting
from runbox_desktop.core.tracks.named_measures import Measures
from runbox_desktop.core.tracks.run_data import RunData
from runbox_desktop.core.tracks.tracks import NO_TRACKS
from runbox_desktop.games.config.parameter import Tuning
from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.games.harness import Harness
from runbox_desktop.games.running_game import GameFault, Watch
from runbox_desktop.games.takes import Take
from runbox_desktop.services.comparing.measuring import Measurer
from runbox_desktop.services.previews.patience import Patience
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.recording.finishing import finish, read_run
from runbox_desktop.services.recording.own_folder import chooses_own_folder, note_folder
from runbox_desktop.services.recording.playing import WORKPLACE, play_take, stage_in, wait_for_turn
from runbox_desktop.services.recording.trust import TrustCheck

MOST_PREVIEWS = 4096
CheckCancelled = Callable[[], None]
_USUAL_RATE = Fraction(60)
_PICTURES_AND_SOUND = (".png", ".jpg", ".jpeg", ".wav")
_OWN_FOLDER = (
    "This harness does not write its run into the folder that RUNBOX_RUN_DIR names, so it can't be previewed. "
    "Have it write there, and record once."
)


class Preview(NamedTuple):
    """It has either `data` or a `failure`. Its run is in no catalog, and the run's files are gone."""

    tuning: Tuning
    """Every parameter's value."""
    data: RunData | None = None
    failure: str | None = None
    remarks: Sequence[str] = ()

    @property
    def passed(self) -> bool:
        return bool(self.data and isinstance(self.data.run, Run) and self.data.run.passed)

    @property
    def failure_text(self) -> str:
        """Such as: did not pass the check “survived”."""
        return self.data.run.failure_text if self.data and isinstance(self.data.run, Run) else "failed"

    @property
    def measures(self) -> Measures:
        return self.data.measures if self.data else {}

    @property
    def values(self) -> dict[str, float | None]:
        return {name: each.value for name, each in self.measures.items()}


class _GameState(NamedTuple):
    """What is known of the game until its files change."""

    fingerprint: str
    present: Tuning
    trust: TrustCheck | None


class Previewer:
    """Plays the previews of one game, from any thread. Close it, to end the processes that were started ahead."""

    def __init__(self, project: Project, harness: Harness, file: ProjectFile, setting: GameSetting) -> None:
        self.project, self.harness, self.file = project, harness, file
        self.played = 0
        """How many previews have been begun."""
        self._setting = setting
        self._lock = threading.Lock()
        self._state: _GameState | None = None
        self._starter = ThreadPoolExecutor(1, "start ahead")
        self._is_closed = False
        self._takes_run_dir = harness.takes_run_dir
        self._patience = Patience()

    def play(self, take: Take, check_cancelled: CheckCancelled = lambda: None, *, ahead: bool = True) -> Preview:
        """What goes wrong at these values is the preview's `failure`. What would go wrong at any is refused.

        With `ahead` it uses a process that was started ahead, and has another started for the next preview.
        """
        take = take._replace(pictures=False, preview=True, ahead=ahead)
        self.harness.check_scenario(take.scenario)
        if chooses_own_folder(self.harness):
            raise Refusal(_OWN_FOLDER)
        state = self._present_state(take, check_cancelled)
        tuning = state.present | take.tuning
        try:
            with stage_in(self.project) as stage:
                folder = stage / self.harness.name / take.scenario / "preview"
                self._play_into(folder, take, state, check_cancelled)
                return self._read(folder, take, tuning, check_cancelled)
        except GameFault as fault:
            return Preview(tuning, failure=_with_last_words(fault))
        finally:
            if ahead:
                self._start_ahead(take)

    def play_all(self, takes: Sequence[Take], jobs: int, check_cancelled: CheckCancelled) -> Iterator[Preview]:
        """Gives the previews in the order of the takes. With every core at work, starting ahead would gain nothing."""
        # The first is played alone, as it may find out that the scenario needs a display, or that none can be played.
        yield self.play(takes[0], check_cancelled, ahead=False)
        with ThreadPoolExecutor(jobs, "preview") as pool:
            yield from pool.map(lambda take: self.play(take, check_cancelled, ahead=False), takes[1:])

    def close(self) -> None:
        self._is_closed = True
        self._starter.shutdown(cancel_futures=True)
        self.harness.end_waiting()

    def _present_state(self, take: Take, check_cancelled: CheckCancelled) -> _GameState:
        harness = self.harness
        with self._lock:
            check_cancelled()
            self.played += 1
            fingerprint = harness.fingerprint()
            # A harness without a fingerprint can't tell that its files are as they were.
            if self._state and fingerprint and fingerprint == self._state.fingerprint:
                return self._state
            harness.end_waiting()
            harness.remember_files()
            harness.check(take)
            if harness.question_before_preparing():
                raise Refusal("The game has to be imported before it can be previewed. Record it once.")
            harness.prepare(Watch(check_cancelled))
            # An import changes the game's files.
            fingerprint = harness.fingerprint()
            harness.remember_files()
            self._state = _GameState(fingerprint, harness.present(), TrustCheck(harness) if harness.can_step else None)
            return self._state

    def _start_ahead(self, take: Take) -> None:
        def start() -> None:
            # If one can't be started, the next preview starts its own, and says what is wrong.
            with self._lock, suppress(Refusal, OSError):
                trust = self._state and self._state.trust
                if not self._is_closed and not (trust and trust.needs_display(take)):
                    self.harness.start_ahead(take, self.project.folder / WORKPLACE)

        # A previewer that has been closed meanwhile takes no more work.
        with suppress(RuntimeError):
            self._starter.submit(start)

    def _play_into(self, folder: Path, take: Take, state: _GameState, check_cancelled: CheckCancelled) -> None:
        tape = self.harness.needed_tape(take)
        ticks = tape.ticks if tape else 0
        with ExitStack() as turn:
            wait_for_turn(self.project, self.harness, turn, lambda: self._takes_run_dir, check_cancelled)
            began = time.monotonic()
            patience = self._patience.seconds_for(take.scenario, ticks)

            def check() -> None:
                check_cancelled()
                if time.monotonic() - began > patience:
                    raise GameFault(
                        f"The game seems to hang with these values, and was stopped after {patience:.0f} s."
                    )

            if state.trust:
                state.trust.play_preview(take, folder, Watch(check))
            else:
                play_take(self.harness, take, folder, Watch(check))
        if not (folder / RESULT_NAME).exists():
            if self._takes_run_dir:
                raise GameFault(f"The harness wrote no {RESULT_NAME}.")
            note_folder(self.harness, is_own=True)
            raise Refusal(_OWN_FOLDER)
        self._takes_run_dir = True
        self._patience.note(take.scenario, ticks, time.monotonic() - began)

    def _read(self, folder: Path, take: Take, tuning: Tuning, check_cancelled: CheckCancelled) -> Preview:
        # A harness may not know RUNBOX_PICTURES, and its pictures need not be encoded.
        for name in os.listdir(folder):
            if is_video(name) or name.lower().endswith(_PICTURES_AND_SOUND):
                with suppress(OSError):
                    os.unlink(folder / name)
        tape = self.harness.needed_tape(take)
        known = {"label": take.label, "tuning": tuning, "seed": take.seed}
        if take.retimed:
            known |= take.retimed.fields
        measurer = Measurer(self.file)
        try:
            remarks = finish(
                folder,
                known,
                self.harness,
                self._setting,
                check_cancelled,
                ours=True,
                goal=tape.goal if tape else None,
                first_tick=tape.first_tick if tape else 0,
                is_scratch=True,
            )
            run = read_run(folder)
            tracks = measurer.tracks(run, check_cancelled) or NO_TRACKS
        except Refusal as refusal:
            return Preview(tuning, failure=str(refusal))
        measures = measurer.of(run, check_cancelled)
        remarks += [each.message for each in run.warnings if each.code == "not-deterministic"]
        data = RunData(run, run.tick_rate or _USUAL_RATE, tracks, measures, view=run.view)
        return Preview(tuning, data, remarks=remarks)


def _with_last_words(fault: GameFault) -> str:
    last_line = fault.log.strip().rpartition("\n")[2].strip()
    if last_line and str(fault).startswith("The harness exited"):
        return f"{fault} Its output ends: {last_line[:300]}"
    return str(fault)
