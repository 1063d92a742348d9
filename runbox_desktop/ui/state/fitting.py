"""Fitting that a command waits for, such as a sweep or a guided tuning that keeps a measure."""

from collections.abc import Callable
from contextlib import closing
from typing import TypeVar

from runbox_desktop.games.harness import Harness
from runbox_desktop.services.previews.fitting import Fitter
from runbox_desktop.services.previews.previewer import CheckCancelled, Previewer
from runbox_desktop.services.recording.batch import harness_of
from runbox_desktop.ui.jobs import Job
from runbox_desktop.ui.state.session import Session

T = TypeVar("T")


def with_fitter(session: Session, harness: Harness, work: Callable[[Fitter, CheckCancelled], T]) -> Callable[[Job], T]:
    """Makes a job's work of this. The fitter is its own, and is closed afterwards."""
    project, file, setting = session.project, session.project_file.file, session.game_setting(harness.name)
    assert project

    def run(job: Job) -> T:
        with closing(Previewer(project, harness_of(project, file, harness.name), file, setting)) as previewer:
            return work(Fitter(previewer), job.check_cancelled)

    return run
