"""Retiming a preview that has missed its goal, once the sliders lie still."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.takes import Take
from runbox_desktop.services.previews.previewer import Previewer
from runbox_desktop.services.timing.timings import WINDOW_BUDGET, Retiming, Timings
from runbox_desktop.ui.jobs import Job, Jobs


class PreviewRetiming(QObject):
    """It has a thread of its own, so that a preview which the person wants never waits for it to stop."""

    progressed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.jobs = Jobs("preview retiming", 1, self)
        self.tried = 0
        self._job: Job | None = None

    @property
    def is_running(self) -> bool:
        return self._job is not None

    def start(self, previewer: Previewer, take: Take, then: Callable[[Retiming | Refusal], object]) -> None:
        def work(job: Job) -> Retiming:
            timings = Timings(previewer.harness, take)
            return timings.retime(
                previewer, job.check_cancelled, WINDOW_BUDGET, played=lambda: self.jobs.post(self._count, job)
            )

        def end(outcome: Retiming | Refusal) -> None:
            self._job = None
            then(outcome)

        self.stop()
        self.tried = 0
        self._job = self.jobs.start(work, end, end)
        self.progressed.emit()

    def stop(self) -> None:
        if self._job:
            self._job.cancel()
        self._job = None

    def _count(self, job: Job) -> None:
        if job is self._job:
            self.tried += 1
            self.progressed.emit()
