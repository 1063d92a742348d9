"""The recordings that the window has started: one batch at a time, each only with the person's agreement."""

import os
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.run import Run
from runbox_desktop.media.playable import prepare
from runbox_desktop.playback.jobs import Job, Jobs
from runbox_desktop.recording.harness import Harness, Purpose
from runbox_desktop.recording.takes import Take
from runbox_desktop.services.recording import Batch, Failure, Progress, harness_of, record, usual_jobs
from runbox_desktop.services.taping import tape_scenario
from runbox_desktop.system.child import readable
from runbox_desktop.ui.state.session import Session

_OUTPUT_SECONDS = 0.1


@dataclass(eq=False)
class Order:
    takes: Sequence[Take]
    then: Callable[[Batch], object]
    job: Job | None = None
    ended: int = 0
    batch: Batch | None = None


class Recording(QObject):
    changed = Signal()
    agreement_needed = Signal(object, str, object)
    """The harness, what its command is for, and what to call once the person has agreed."""
    finished = Signal()
    cancelled = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.jobs = Jobs("recording", 1, self)
        self.made: set[str] = set()
        self.output, self.fault = "", ""
        self.orders: list[Order] = []
        self._session = session
        session.leaving.connect(self.cancel)
        session.scanned.connect(self._hand_over)

    def harness(self, game: str) -> Harness:
        if self._session.project is None:
            raise Refusal("Open a project first.")
        return harness_of(self._session.project, self._session.project_file.file, game)

    def recorder_of(self, game: str) -> Harness | None:
        """If that game can be recorded."""
        with suppress(Refusal):
            return harness if (harness := self.harness(game)).command("record") else None
        return None

    def once_agreed(self, harness: Harness, purpose: Purpose, then: Callable[[], object]) -> None:
        self.agreement_needed.emit(harness, purpose, then)

    def start(self, harness: Harness, takes: Sequence[Take], then: Callable[[Batch], object]) -> None:
        """`then` is called once the runs are listed. It is not called if the recording is refused or cancelled."""
        self.once_agreed(harness, "record", lambda: self._start(harness, Order(takes, then)))

    def cancel(self) -> None:
        for order in self.orders:
            if order.job:
                order.job.cancel()
        self.orders, self.output, self.fault = [], "", ""
        self.changed.emit()
        self.cancelled.emit()

    def _start(self, harness: Harness, order: Order) -> None:
        project, setting, heard_at = self._session.project, self._session.game_setting(harness.name), 0.0
        assert project

        def hear(output: str) -> None:
            nonlocal heard_at
            if time.monotonic() - heard_at > _OUTPUT_SECONDS:
                heard_at = time.monotonic()
                self.jobs.post(show, readable(output))

        def show(output: str) -> None:
            if order in self.orders and output != self.output:
                self.output = output
                self.changed.emit()

        def count(outcome: Run | Failure) -> None:
            if isinstance(outcome, Run):
                self.made.add(outcome.key)
                self.jobs.post(self._session.expect, outcome.key)
            order.ended += 1
            self.jobs.post(self.changed.emit)
            # So that it opens at once. What is wrong with it is said when it is loaded.
            if isinstance(outcome, Run) and outcome.clip and order.job:
                with suppress(Refusal):
                    prepare(outcome.clip.path, check_cancelled=order.job.check_cancelled)

        def work(job: Job) -> Batch:
            progress = Progress(job.check_cancelled, hear, count)
            if order.takes[0].taping:
                return tape_scenario(project, harness, order.takes[0]._replace(taping=False), setting, progress).batch
            return record(project, harness, order.takes, setting, progress, usual_jobs())

        def done(batch: Batch) -> None:
            order.batch, self.fault = batch, " ".join(batch.remarks[:1])
            if failures := batch.failures:
                more = f"{len(failures)} of {len(order.takes)} failed. " * (len(order.takes) > 1)
                self.fault, self.output = more + failures[0].message, failures[0].log
            self._hand_over()

        def refused(refusal: Refusal) -> None:
            self.cancel()
            self.fault = str(refusal)
            self.changed.emit()

        self.orders.append(order)
        self.output, self.fault = "", ""
        order.job = self.jobs.start(work, done, refused)
        self.changed.emit()

    def _hand_over(self) -> None:
        listed = self._session.catalog.runs
        while self.orders and (batch := self.orders[0].batch):
            if any(run.key not in listed and os.path.isdir(run.folder) for run in batch.runs):
                return
            runs = [found for run in batch.runs if isinstance(found := listed.get(run.key), Run)]
            self.orders.pop(0).then(batch._replace(runs=runs))
            self.finished.emit()
            self.changed.emit()
