"""Finding the leeway of the runs in A and B, while the game is wanted for nothing else."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from PySide6.QtCore import QEvent, QObject, QTimer

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.tracks.run_data import RunData
from runbox_desktop.games.harness import Harness
from runbox_desktop.games.tape import Tape
from runbox_desktop.presentation.timing_words import RunLeeway
from runbox_desktop.services.previews.previewer import Previewer
from runbox_desktop.services.projects.agreement import has_agreed
from runbox_desktop.services.timing.of_run import LeewaySearch, is_of_tape
from runbox_desktop.ui.jobs import Job, Jobs
from runbox_desktop.ui.sources.view import Context
from runbox_desktop.ui.state.record_queue import RecordQueue
from runbox_desktop.ui.state.retiming import may_preview
from runbox_desktop.ui.state.tracking import LeewayState
from runbox_desktop.ui.tune.previews.previewing import Previewing

_LOOK_AGAIN_MS = 400
_MOST_REMEMBERED = 64


@dataclass(eq=False)
class _Finding:
    harness: Harness
    tape: Tape
    search: LeewaySearch
    found: RunLeeway = field(default_factory=RunLeeway)
    steps: int = 0
    is_done: bool = False


class LeewayFinding(QObject):
    """It plays one timing at a time, for A and B in turn, and between two it sees whether it may go on.

    Opening a project must not run anything, so it waits until the person has tuned, recorded or asked for it.
    """

    def __init__(self, context: Context, recording: RecordQueue, previewing: Previewing) -> None:
        super().__init__(previewing)
        self.jobs = Jobs("leeway", 1, self)
        self._session, self._tracking, self._window = context.session, context.tracking, context.window
        self._recording, self._previewing = recording, previewing
        self.must_wait: Callable[[], bool] = lambda: False
        """Whether something else needs the processor, such as the gate."""
        self._remembered: dict[tuple[str, str], _Finding] = {}
        self._shown: dict[str, _Finding] = {}
        """By the keys of the runs in the slots."""
        self._is_wanted: bool | None = None
        """None until the person has done something that runs the game, or has stopped the search."""
        self._previewer: Previewer | None = None
        self._job: Job | None = None
        self._later = QTimer(self, singleShot=True, interval=_LOOK_AGAIN_MS)
        self._later.timeout.connect(self._go_on)
        for signal in (self._tracking.changed, self._session.preferences.changed):
            signal.connect(self.follow_slots)
        for signal in (recording.changed, previewing.began):
            signal.connect(self._give_way)
        self._session.leaving.connect(self._forget)
        self._window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowActivate:
            self.follow_slots()
        return False

    def toggle(self) -> None:
        """Stops the search, or begins it."""
        if self._state == "searching":
            self._is_wanted = False
            self._go_on()
        elif finding := next(iter(self._shown.values()), None):
            self._recording.once_agreed(finding.harness, "record", self._begin)

    def _begin(self) -> None:
        self._is_wanted = True
        self._go_on()

    def _forget(self) -> None:
        self._remembered, self._shown = {}, {}
        self._is_wanted = None
        self._go_on()

    def _give_way(self) -> None:
        if self._is_wanted is None and (self._recording.orders or self._previewing.is_busy):
            self._is_wanted = True
        self._go_on()

    def follow_slots(self) -> None:
        """Call this too when a tape may have been changed."""
        shown = {}
        for side in self._tracking.sides:
            with suppress(Refusal):
                if side and (finding := self._finding_for(side)):
                    shown[side.run.key] = finding
        if shown != self._shown:
            self._stop()
        self._shown = shown
        self._go_on()

    def _finding_for(self, side: RunData) -> _Finding | None:
        run = side.run
        harness = self._recording.recorder_of(run.game)
        if not (isinstance(run, Run) and run.passed and harness and may_preview(self._session, run.game)):
            return None
        tape = Tape.read(harness.tape_path(run.group[1]))
        if not (tape and tape.goal and is_of_tape(run, tape)):
            return None
        key = run.key, run.digest
        finding = self._remembered.pop(key, None)
        if finding is None or finding.tape != tape:
            ignored = tuple(self._session.game_setting(run.game).ignore_fields)
            finding = _Finding(harness, tape, LeewaySearch(harness, side, tape, ignored))
        self._remembered[key] = finding
        if len(self._remembered) > _MOST_REMEMBERED:
            del self._remembered[next(iter(self._remembered))]
        return finding

    @property
    def _unfinished(self) -> list[_Finding]:
        return [each for each in self._shown.values() if not each.is_done]

    @property
    def _state(self) -> LeewayState:
        if not self._unfinished:
            return "done"
        if self._is_wanted and all(self._has_agreed(each.harness) for each in self._unfinished):
            return "searching"
        return "waiting"

    def _has_agreed(self, harness: Harness) -> bool:
        project, stored = self._session.project, self._session.preferences.settings
        return bool(project and has_agreed(stored, project, harness.name, "record", harness.needed_command("record")))

    def _go_on(self) -> None:
        state = self._state
        self._tracking.show_leeways({key: each.found for key, each in self._shown.items()}, state)
        if state != "searching":
            self._stop()
        elif self._recording.orders or self._previewing.is_busy or self.must_wait():
            self._stop()
            self._later.start()
        elif self._job is None and self._window.isActiveWindow():
            self._step(min(self._unfinished, key=lambda each: each.steps))
        elif self._job is None:
            # While another window is in front, the person may be playing the game, or changing it.
            self._stop()
            self._later.start()

    def _stop(self) -> None:
        if self._job:
            self._job.cancel()
        if self._previewer:
            self._previewer.close()
        self._job = self._previewer = None

    def _step(self, finding: _Finding) -> None:
        session, game = self._session, finding.harness.name
        assert session.project
        if self._previewer is None or self._previewer.harness.name != game:
            self._stop()
            harness = self._recording.recorder_of(game) or finding.harness
            self._previewer = Previewer(session.project, harness, session.project_file.file, session.game_setting(game))
        previewer = self._previewer
        self._job = self.jobs.start(
            lambda job: finding.search.step(previewer, job.check_cancelled),
            partial(self._on_step, finding),
            partial(self._on_refused, finding),
        )

    def _on_step(self, finding: _Finding, found: RunLeeway) -> None:
        self._job = None
        finding.found, finding.is_done = found, finding.search.is_done
        finding.steps += 1
        self._go_on()

    def _on_refused(self, finding: _Finding, refusal: Refusal) -> None:
        self._job = None
        finding.found, finding.is_done = RunLeeway(why_none=f"can't be played again. {refusal}"), True
        self._go_on()
