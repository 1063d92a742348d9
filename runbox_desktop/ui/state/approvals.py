"""The project's approved runs, and which other runs have their tuning and another result."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, Signal

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.catalog import Catalog
from runbox_desktop.core.runs.item import NOTHING, Item
from runbox_desktop.core.runs.run import Run
from runbox_desktop.services.comparing.measuring import Measurer
from runbox_desktop.services.gate.approving import changes_since, should_match
from runbox_desktop.services.projects.project import Project
from runbox_desktop.sources.runs.approved import Approved, approved_folders, approved_stamp, read_approved
from runbox_desktop.ui.jobs import Job, Jobs
from runbox_desktop.ui.state.notices import Notice, Notices

if TYPE_CHECKING:
    from runbox_desktop.core.gate.feel import FeelChange


class _Compared(NamedTuple):
    run: Run
    changes: "Sequence[FeelChange]"


class _Known(NamedTuple):
    stamp: object = None
    """It changes when the approved runs or the tolerances do."""
    approved: Mapping[tuple[str, str], Approved] = MappingProxyType({})
    compared: Mapping[str, _Compared] = NOTHING
    catalog: Catalog | None = None


class Approvals(QObject):
    changed = Signal()

    def __init__(self, notices: Notices, parent: QObject) -> None:
        super().__init__(parent)
        self.jobs = Jobs("approvals", 1, self)
        self._notices = notices
        self._job: Job | None = None
        self.open(None)

    def open(self, project: Project | None) -> None:
        if self._job:
            self._job.cancel()
        self._project = project
        self._known = _Known()
        self._job = None
        self._notices.tell(Notice("", topic="approved"))

    @property
    def has_any(self) -> bool:
        return bool(self._known.approved)

    def of(self, run: Item) -> Approved | None:
        """The approved run of this run's scenario."""
        return self._known.approved.get(run.group) if isinstance(run, Run) else None

    def is_approved(self, run: Item) -> bool:
        approved = self.of(run)
        return approved is not None and (approved.run.origin, approved.run.digest) == (run.origin, run.digest)

    def changes_in(self, run: Item) -> "Sequence[FeelChange]":
        compared = self._known.compared.get(run.key)
        return compared.changes if compared and compared.run is run else ()

    def look(self, catalog: Catalog, measurer: Measurer) -> None:
        """Reads the approved runs and compares the catalog's with them, unless that is under way."""
        project = self._project
        if project and not project.is_ledger and self._job is None:
            read = partial(self._read, project, catalog, measurer, self._known)
            self._job = self.jobs.start(read, self._take, self._refused)

    def _read(self, project: Project, catalog: Catalog, measurer: Measurer, known: _Known, job: Job) -> _Known:
        stamp = (approved_stamp(project.folder), measurer.file)
        if stamp != known.stamp:
            known = _Known(stamp, self._read_approved_runs(project))
        if known.catalog is catalog or not known.approved:
            return known
        compared = {}
        for group, approved in known.approved.items():
            for run in catalog.scenarios.get(group, ()):
                earlier = known.compared.get(run.key)
                if earlier and earlier.run is run:
                    compared[run.key] = earlier
                elif isinstance(run, Run) and should_match(approved, run):
                    job.check_cancelled()
                    # A fault in runbox.toml is among the project's problems.
                    with suppress(Refusal):
                        compared[run.key] = _Compared(run, changes_since(approved, run, measurer, job.check_cancelled))
        return known._replace(compared=compared, catalog=catalog)

    def _read_approved_runs(self, project: Project) -> dict[tuple[str, str], Approved]:
        found, faults = {}, []
        for group, folder in approved_folders(project.folder).items():
            try:
                found[group] = read_approved(folder)
            except Refusal as refusal:
                faults.append(str(refusal))
        self._notices.tell(Notice(faults[0] if faults else "", error=True, topic="approved"))
        return found

    def _take(self, known: _Known) -> None:
        before = self._known
        self._known = known
        self._job = None
        if known is not before and (known.approved or before.approved):
            self.changed.emit()

    def _refused(self, _: Refusal) -> None:
        self._job = None
