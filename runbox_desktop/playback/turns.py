"""Work for the GUI thread that can wait a moment. One piece runs at a time, with keys and pictures between."""

from collections import deque
from collections.abc import Callable

from PySide6.QtCore import QCoreApplication, QObject, Qt, QTimer
from shiboken6 import isValid

from runbox_desktop.courtesy import right_of_way
from runbox_desktop.playback.jobs import Job

_GAP_MS = 2

_waiting: deque[tuple[QObject, Job, Callable[[], object]]] = deque()


def in_turn(owner: QObject, work: Callable[[], object], job: Job | None = None) -> Job:
    """It is dropped if the job is cancelled or its owner deleted."""
    job = job or Job()
    _waiting.append((owner, job, work))
    if len(_waiting) == 1:
        _wait()
    return job


def _wait() -> None:
    timer = QTimer(QCoreApplication.instance(), singleShot=True, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(timer.deleteLater)
    timer.timeout.connect(_take_turn)
    timer.start(_GAP_MS)


def _take_turn() -> None:
    owner, job, work = _waiting[0]
    try:
        if isValid(owner) and not job.cancelled:
            with right_of_way():
                work()
    finally:
        _waiting.popleft()
        if _waiting:
            _wait()
