"""The project's approved runs, and which other runs have their tuning and another result."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, Signal

from runbox_desktop.core.catalog import Catalog
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.item import NOTHING, Item
from runbox_desktop.core.run import Run
from runbox_desktop.playback.jobs import Job, Jobs
from runbox_desktop.services.approving import changes_since, should_match
from runbox_desktop.services.measuring import Measurer
from runbox_desktop.services.project import Project
from runbox_desktop.sources.recordings.approved import Approved, approved_folders, approved_stamp, read_approved
from runbox_desktop.ui.state.notices import Notice, Notices

if TYPE_CHECKING:
    from runbox_desktop.core.feel import FeelChange


class _Known(NamedTuple):
    stamp: object = None
    """Of the approved runs and the tolerances."""
    approved: Mapping[tuple[str, str], Approved] = MappingProxyType({})
    changes: "Mapping[str, tuple[Run, Sequence[FeelChange]]]" = NOTHING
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
        self._project, self._known, self._job = project, _Known(), None
        self._notices.tell(Notice("", topic="approved"))

    def of(self, run: Item) -> Approved | None:
        """Of its scenario."""
        return self._known.approved.get(run.group) if isinstance(run, Run) else None

    def is_approved(self, run: Item) -> bool:
        approved = self.of(run)
        return approved is not None and (approved.run.origin, approved.run.digest) == (run.origin, run.digest)

    def changes_in(self, run: Item) -> "Sequence[FeelChange]":
        known, changes = self._known.changes.get(run.key, (None, ()))
        return changes if known is run else ()

    def look(self, catalog: Catalog, measurer: Measurer) -> None:
        project, before = self._project, self._known
        if project and not project.is_ledger and self._job is None:
            self._job = self.jobs.start(
                partial(self._read, project, catalog, measurer, before), self._take, self._refused
            )

    def _read(self, project: Project, catalog: Catalog, measurer: Measurer, known: _Known, job: Job) -> _Known:
        if (stamp := (approved_stamp(project.folder), measurer.file)) != known.stamp:
            found, faults = {}, []
            for group, folder in approved_folders(project.folder).items():
                try:
                    found[group] = read_approved(folder)
                except Refusal as refusal:
                    faults.append(str(refusal))
            self._notices.tell(Notice(faults[0] if faults else "", error=True, topic="approved"))
            known = _Known(stamp, found)
        if known.catalog is catalog or not known.approved:
            return known
        changes = {}
        for group, approved in known.approved.items():
            for run in catalog.scenarios.get(group, ()):
                if (earlier := known.changes.get(run.key)) and earlier[0] is run:
                    changes[run.key] = earlier
                elif isinstance(run, Run) and should_match(approved, run):
                    job.check_cancelled()
                    # A fault in runbox.toml is among the project's problems.
                    with suppress(Refusal):
                        changes[run.key] = run, changes_since(approved, run, measurer, job.check_cancelled)
        return known._replace(changes=changes, catalog=catalog)

    def _take(self, known: _Known) -> None:
        before, self._known, self._job = self._known, known, None
        if known is not before and (known.approved or before.approved):
            self.changed.emit()

    def _refused(self, _: Refusal) -> None:
        self._job = None
