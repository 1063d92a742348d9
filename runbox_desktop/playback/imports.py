"""NumPy takes long enough to import to be felt, so the first pictures go without it and a worker imports it."""

from collections.abc import Callable
from importlib import import_module

from PySide6.QtCore import QTimer

from runbox_desktop.playback.jobs import Job, Jobs

_imported = False


def after_importing_arrays(jobs: Jobs, then: Callable[[], object]) -> Job:
    """`then` is called from the event loop, unless the job is cancelled."""

    def work(_: Job) -> None:
        global _imported
        import_module("runbox_desktop.services.seeing")
        _imported = True

    if not _imported:
        return jobs.start(work, lambda _: then())
    # Not as a job, which might wait behind a long one.
    job = Job()
    QTimer.singleShot(0, jobs, lambda: None if job.cancelled else then())
    return job
