"""NumPy takes long enough to import to be felt, so the first pictures go without it and a worker imports it."""

from collections.abc import Callable
from importlib import import_module

from runbox_desktop.playback.jobs import Job, Jobs
from runbox_desktop.playback.turns import in_turn

_imported = False


def after_importing_arrays(jobs: Jobs, then: Callable[[], object]) -> Job:
    """`then` gets a turn on the GUI thread, unless the job is cancelled."""

    def work(_: Job) -> None:
        global _imported
        import_module("runbox_desktop.services.seeing")
        _imported = True

    if _imported:
        return in_turn(jobs, then)
    # Begun in a turn, so that pictures that are waiting to be painted go first.
    job: Job = in_turn(jobs, lambda: jobs.start(work, lambda _: in_turn(jobs, then, job)))
    return job
