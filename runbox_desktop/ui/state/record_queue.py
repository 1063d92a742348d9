"""The recordings that the window has started: one batch at a time, each only with the person's agreement."""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QWidget

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.timing.placing import GameSetting
from runbox_desktop.games.harness import Harness, Purpose
from runbox_desktop.games.takes import Take
from runbox_desktop.media.playable import prepare
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.recording.batch import FailedTake, Progress, RecordedBatch, harness_of, record, usual_jobs
from runbox_desktop.services.setup.trials import Report
from runbox_desktop.system.child import readable
from runbox_desktop.ui.jobs import Job, Jobs
from runbox_desktop.ui.state.retiming import may_preview, retimed_takes
from runbox_desktop.ui.state.session import Session

_OUTPUT_SECONDS = 0.1
T = TypeVar("T")


class _Question(Refusal):
    """The game is not prepared until the person has said yes to this."""


@dataclass(eq=False)
class RecordOrder:
    takes: Sequence[Take]
    then: Callable[[RecordedBatch], object]
    task: Callable[[Progress, Report], RecordedBatch] | None = None
    """What is done in place of recording the takes."""
    job: Job | None = None
    ended: int = 0
    batch: RecordedBatch | None = None
    step: str = ""
    """What a task is doing, or how far retiming has come."""
    retimes: bool = False
    shares: dict[int, float] = field(default_factory=dict)
    """How far each take that is being played has come, by its thread; or a task's step, under 0."""
    ticks: tuple[int, int] | None = None
    """The ticks that are played, and all ticks, of the take that reported last."""


class RecordQueue(QObject):
    changed = Signal()
    agreement_needed = Signal(object, str, object)
    """The harness, what its command is for, and what to call once the person has agreed."""
    finished = Signal()
    cancelled = Signal()

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.jobs = Jobs("recording", 1, self)
        self.made: set[str] = set()
        self.output, self.fault = "", ""
        self.orders: list[RecordOrder] = []
        self.go_on: Callable[[], object] | None = None
        """While `fault` is a question, what the person's yes does."""
        self._session = session
        self._may_prepare: set[Path] = set()
        self._output_heard_at = 0.0
        self._window = parent
        self._was_active = False
        """Our window had the keyboard before the game's opened."""
        session.leaving.connect(self.cancel)
        session.scanned.connect(self._hand_over)

    def harness(self, game: str) -> Harness:
        if self._session.project is None:
            raise Refusal("Open a project first.")
        return harness_of(self._session.project, self._session.project_file.file, game)

    def recorder_of(self, game: str) -> Harness | None:
        """The game's harness, if the game can be recorded."""
        with suppress(Refusal):
            harness = self.harness(game)
            return harness if harness.command("record") else None
        return None

    def once_agreed(self, harness: Harness, purpose: Purpose, then: Callable[[], object]) -> None:
        self.agreement_needed.emit(harness, purpose, then)

    def start(self, harness: Harness, takes: Sequence[Take], then: Callable[[RecordedBatch], object]) -> None:
        """`then` is called once the runs are listed. It is not called if the recording is refused or cancelled."""
        self.once_agreed(harness, "record", lambda: self._start(harness, RecordOrder(takes, then)))

    def start_task(
        self,
        harness: Harness,
        take: Take,
        task: Callable[[Progress, Report], tuple[RecordedBatch, T]],
        then: Callable[[RecordedBatch, T], object],
    ) -> None:
        """For work of several steps, such as taping. `then` is called as it is for `start`."""
        found: list[T] = []

        def work(progress: Progress, report: Report) -> RecordedBatch:
            batch, result = task(progress, report)
            found.append(result)
            return batch

        order = RecordOrder([take], lambda batch: then(batch, found[0]), work)
        self.once_agreed(harness, "record", lambda: self._start(harness, order))

    def cancel(self) -> None:
        for order in self.orders:
            if order.job:
                order.job.cancel()
        self.orders, self.output, self.fault = [], "", ""
        self.go_on = None
        self.changed.emit()
        self.cancelled.emit()

    def _start(self, harness: Harness, order: RecordOrder) -> None:
        project = self._session.project
        assert project
        work = partial(self._work, project, harness, self._session.game_setting(harness.name), order)
        order.retimes = may_preview(self._session, harness.name)
        self.orders.append(order)
        self.output, self.fault = "", ""
        self.go_on = None
        order.job = self.jobs.start(work, partial(self._on_done, order), partial(self._on_refused, harness, order))
        self.changed.emit()

    def _work(
        self, project: Project, harness: Harness, setting: GameSetting, order: RecordOrder, job: Job
    ) -> RecordedBatch:
        """This and the `_hear` methods run on other threads, and post what the window is to show."""
        if harness.folder not in self._may_prepare and (question := harness.question_before_preparing()):
            raise _Question(question)
        self.jobs.post(self._note_active_window)
        progress = Progress(
            job.check_cancelled,
            partial(self._hear_output, order),
            partial(self._hear_outcome, project, order, job),
            partial(self._hear_ticks, order),
        )
        if order.task:
            return order.task(progress, partial(self.jobs.post, self._show_step, order))
        if not order.retimes:
            return record(project, harness, order.takes, setting, progress, usual_jobs())

        def say(step: str) -> None:
            self.jobs.post(self._show_step, order, step, None)

        takes, remarks = retimed_takes(project, harness, setting, order.takes, progress, say)
        batch = record(project, harness, takes, setting, progress, usual_jobs())
        return batch._replace(remarks=remarks + batch.remarks)

    def _hear_output(self, order: RecordOrder, output: str) -> None:
        if time.monotonic() - self._output_heard_at > _OUTPUT_SECONDS:
            self._output_heard_at = time.monotonic()
            self.jobs.post(self._show_output, order, readable(output))

    def _hear_ticks(self, order: RecordOrder, done: int, total: int) -> None:
        self.jobs.post(self._show_ticks, order, 0 if order.task else threading.get_ident(), done, total)

    def _hear_outcome(self, project: Project, order: RecordOrder, job: Job, outcome: Run | FailedTake) -> None:
        if isinstance(outcome, Run):
            self.made.add(outcome.key)
            self.jobs.post(self._add_run, project, outcome)
        self.jobs.post(self._end_take, order, threading.get_ident())
        # So that it opens at once. What is wrong with it is said when it is loaded.
        if isinstance(outcome, Run) and outcome.clip:
            with suppress(Refusal):
                prepare(outcome.clip.path, check_cancelled=job.check_cancelled)

    def _show_output(self, order: RecordOrder, output: str) -> None:
        if order in self.orders and output != self.output:
            self.output = output
            self.changed.emit()

    def _add_run(self, project: Project, run: Run) -> None:
        if project is self._session.project:
            self._session.add_recorded(run)

    def _on_done(self, order: RecordOrder, batch: RecordedBatch) -> None:
        order.batch = batch
        self.fault = batch.remarks[0] if batch.remarks else ""
        if failures := batch.failures:
            self.fault = failures[0].message
            if len(order.takes) > 1:
                self.fault = f"{len(failures)} of {len(order.takes)} failed. {self.fault}"
            self.output = failures[0].log
        self._hand_over()

    def _on_refused(self, harness: Harness, order: RecordOrder, refusal: Refusal) -> None:
        self.cancel()
        if isinstance(refusal, _Question):
            self.go_on = partial(self._start_after_all, harness, order)
        self.fault = str(refusal)
        self.changed.emit()

    def _start_after_all(self, harness: Harness, order: RecordOrder) -> None:
        self._may_prepare.add(harness.folder)
        self._start(harness, order)

    def _show_ticks(self, order: RecordOrder, key: int, done: int, total: int) -> None:
        share = done / total
        order.ticks = done, total
        is_first_progress = share <= order.shares.get(key, 1)
        if is_first_progress:
            self._take_keyboard_back()
        order.shares[key] = share
        self.changed.emit()

    def _show_step(self, order: RecordOrder, step: str, share: float | None) -> None:
        order.step, order.ticks = step, None
        order.shares = {} if share is None else {0: share}
        self._note_active_window()
        self.changed.emit()

    def _end_take(self, order: RecordOrder, thread: int) -> None:
        order.ended += 1
        order.ticks = None
        order.shares.pop(thread, None)
        self._note_active_window()
        self.changed.emit()

    def _note_active_window(self) -> None:
        self._was_active = QApplication.activeWindow() is not None

    def _take_keyboard_back(self) -> None:
        """A filmed replay's window may be given the keyboard as it opens."""
        if self._was_active and QApplication.activeWindow() is None:
            self._window.activateWindow()

    def _hand_over(self) -> None:
        """Give each finished batch to whoever ordered it. Only a project's first scan is waited for."""
        if not self._session.is_scanned:
            return
        while self.orders and (batch := self.orders[0].batch):
            listed = (self._session.catalog.runs.get(run.key) for run in batch.runs)
            runs = [run for run in listed if isinstance(run, Run)]
            self.orders.pop(0).then(batch._replace(runs=runs))
            self.finished.emit()
            self.changed.emit()
