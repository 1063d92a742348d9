"""The one bridge from the GUI thread to slow work and back."""

import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from runbox_desktop.core.errors import Refusal

T = TypeVar("T")
_LOOK_UP_SECONDS = 0.1


class Cancelled(Exception):
    pass


class Job:
    """One piece of work on another thread. Once it is cancelled, none of its callbacks is called."""

    def __init__(self) -> None:
        self.cancellation = threading.Event()

    @property
    def cancelled(self) -> bool:
        return self.cancellation.is_set()

    def cancel(self) -> None:
        self.cancellation.set()

    def check_cancelled(self) -> None:
        """Raise `Cancelled` if the job was cancelled. The work should call this often."""
        if self.cancellation.is_set():
            raise Cancelled

    def wait_for(self, event: threading.Event) -> None:
        """A plain wait would outlast a cancellation, and hold the process at exit."""
        self.check_cancelled()
        while not event.wait(_LOOK_UP_SECONDS):
            self.check_cancelled()


class Jobs(QObject):
    """Runs work on its own threads, in order if it has one, and calls back on the GUI thread."""

    _posted = Signal(object)

    def __init__(self, name: str, threads: int = 1, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._pool = ThreadPoolExecutor(threads, name)
        self._open: set[Job] = set()
        self._closed = False
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def idle(self) -> bool:
        return not self._open

    def start(
        self,
        work: Callable[[Job], T],
        done: Callable[[T], object] | None = None,
        refused: Callable[[Refusal], object] | None = None,
    ) -> Job:
        job = Job()

        def finish(callback: Callable[[Any], object] | None, outcome: object) -> None:
            self._open.discard(job)
            if callback and not job.cancelled:
                callback(outcome)

        def run() -> None:
            callback: Callable[[Any], object] | None
            outcome: object
            try:
                job.check_cancelled()
                callback, outcome = done, work(job)
            except Cancelled:
                callback, outcome = None, None
            except Refusal as refusal:
                callback, outcome = refused, refusal
            except Exception as error:
                self.post(_report, error)
                callback, outcome = refused, Refusal(f"Something went wrong: {error!r}.")
            self.post(finish, callback, outcome)

        if not self._closed:
            self._open.add(job)
            self._pool.submit(run)
        return job

    def post(self, callback: Callable[..., object], *arguments: object) -> None:
        """From any thread: call this on the GUI thread."""
        self._posted.emit(lambda: callback(*arguments))

    def progress(self, job: Job, tell: Callable[[int], object]) -> Callable[[float], None]:
        """For the work to call often with the share that is done. `tell` hears each new percent on the GUI thread."""
        told = -1

        def report(share: float) -> None:
            nonlocal told
            job.check_cancelled()
            if int(share * 100) > told:
                told = int(share * 100)
                self.post(lambda percent: None if job.cancelled else tell(percent), told)

        return report

    def close(self, *, finish: bool = False) -> None:
        """Wait for the threads. With `finish` all work is done first, and without it cancelled."""
        self._closed = True
        if not finish:
            for job in self._open:
                job.cancel()
        self._pool.shutdown()

    def _deliver(self, call: Callable[[], object]) -> None:
        if not self._closed:
            call()


def _report(error: Exception) -> None:
    sys.excepthook(type(error), error, error.__traceback__)
