"""The number that each of many runs is shown by, for the list and the wall."""

from PySide6.QtCore import QObject, Signal

from runbox_desktop.core.comparing.leading import Leading
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.tracks.named_measures import MeasureValue
from runbox_desktop.ui.jobs import Job, Jobs
from runbox_desktop.ui.state.session import Session

_NOT_YET = MeasureValue(None, None, "it is being worked out")


class Leads(QObject):
    """A run's tracks are read on another thread, and only once the run is asked about."""

    changed = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.jobs = Jobs("leading measures", 1, self)
        self._project_file = session.project_file
        self._known: dict[str, Leading] = {}
        self._project_file.changed.connect(self._forget)
        session.opened.connect(self._forget)

    def of(self, run: Item) -> Leading:
        name = self._project_file.file.leads.get(run.game)
        if name is None or not isinstance(run, Run):
            return Leading.of(run, {})
        known = self._known.get(run.key)
        if known is None or (known.run.digest, known.run.tracks) != (run.digest, run.tracks):
            known = self._known[run.key] = Leading(run, name, _NOT_YET)
            self._work_out(known)
        return known

    def _work_out(self, awaited: Leading) -> None:
        measurer, run = self._project_file.measurer, awaited.run

        def work(job: Job) -> Leading:
            return Leading.of(run, measurer.of(run, job.check_cancelled))

        def take(found: Leading) -> None:
            if self._known.get(run.key) is awaited:
                self._known[run.key] = found
                self.changed.emit()

        self.jobs.start(work, take)

    def _forget(self) -> None:
        self._known = {}
        self.changed.emit()
