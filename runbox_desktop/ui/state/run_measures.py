"""The named measures of many runs, worked out on another thread while a table shows them."""

import time
from collections.abc import Mapping, Sequence

from PySide6.QtCore import QObject, Signal

from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.tracks.named_measures import Measures
from runbox_desktop.ui.jobs import Job, Jobs
from runbox_desktop.ui.state.session import Session

_REPORT_SECONDS = 0.5


class RunMeasures(QObject):
    changed = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.jobs = Jobs("measures", 1, self)
        self._session = session
        self._job: Job | None = None
        self._asked: object = None
        self._known: Mapping[str, tuple[Item, Measures]] = {}
        self._file: object = None

    def of(self, run: Item) -> Measures:
        """The run's measures, which are empty until they have been worked out."""
        known, measures = self._known.get(run.key, (None, {}))
        return measures if known is run else {}

    def want(self, runs: Sequence[Item]) -> None:
        """Begin to work out the measures of these runs, starting with the last."""
        measurer = self._session.project_file.measurer
        asked = list(map(id, runs)), measurer.file
        if asked == self._asked:
            return
        if self._job:
            self._job.cancel()
        if self._file is not measurer.file:
            self._known = {}
        self._asked, self._file = asked, measurer.file

        def work(job: Job) -> Mapping[str, tuple[Item, Measures]]:
            found, reported = {}, time.monotonic()
            for run in reversed(runs):
                job.check_cancelled()
                found[run.key] = run, measurer.of(run, job.check_cancelled)
                if time.monotonic() - reported > _REPORT_SECONDS:
                    self.jobs.post(lambda part: None if job.cancelled else self._take(part), dict(found))
                    reported = time.monotonic()
            return found

        self._job = self.jobs.start(work, self._take)

    def _take(self, found: Mapping[str, tuple[Item, Measures]]) -> None:
        before, self._known = self._known, found
        if any(measures for known in (before, found) for _, measures in known.values()):
            self.changed.emit()
