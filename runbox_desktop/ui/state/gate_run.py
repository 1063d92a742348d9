"""The gate, run from the window: how far it has come, and what it found."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.run import Run
from runbox_desktop.games.harness import Harness
from runbox_desktop.games.takes import Take
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.projects.snapshot import ProjectSnapshot
from runbox_desktop.services.recording.batch import FailedTake, Progress, RecordedBatch, record
from runbox_desktop.sources.runs.approved import approved_folders
from runbox_desktop.ui.jobs import Job, Jobs
from runbox_desktop.ui.state.notices import Notice
from runbox_desktop.ui.state.record_queue import RecordQueue
from runbox_desktop.ui.state.session import Session

if TYPE_CHECKING:
    from runbox_desktop.services.gate.gate import GateResult

_TOPIC = "gate"


class GateRun(QObject):
    changed = Signal()

    def __init__(self, session: Session, recording: RecordQueue, parent: QObject) -> None:
        super().__init__(parent)
        self.results: Sequence[GateResult] = ()
        self.remarks: Sequence[str] = ()
        self.finished_at: datetime | None = None
        self.step = ""
        self.share = 0.0
        self._session, self._recording = session, recording
        self._jobs = Jobs("gate", 1, self)
        self._job: Job | None = None
        session.leaving.connect(self.clear)

    @property
    def is_running(self) -> bool:
        return self._job is not None

    def start(self) -> None:
        """Each game's command is agreed to first."""
        project = self._session.project
        if project and not self.is_running:
            games = dict.fromkeys(game for game, _ in approved_folders(project.folder))
            harnesses = list(filter(None, map(self._recording.recorder_of, games)))
            self._agree(project, harnesses, 0)

    def clear(self) -> None:
        """Cancels it, or forgets its results."""
        if self._job:
            self._job.cancel()
        self._job = None
        self.results, self.remarks = (), ()
        self._session.notices.tell(Notice("", topic=_TOPIC))
        self.changed.emit()

    def _agree(self, project: Project, harnesses: list[Harness], agreed: int) -> None:
        if agreed < len(harnesses):
            then = partial(self._agree, project, harnesses, agreed + 1)
            self._recording.once_agreed(harnesses[agreed], "record", then)
            return

        def questions(_: Job) -> str:
            return " ".join(filter(None, (each.question_before_preparing() for each in harnesses)))

        commands = {each.name: each.command("record") for each in harnesses}
        self.clear()
        self.step, self.share = "Starting the gate", 0.0
        self._job = self._jobs.start(questions, partial(self._ask_or_check, project, commands), self._on_refused)
        self.changed.emit()

    def _ask_or_check(self, project: Project, commands: Mapping[str, list[str] | None], question: str) -> None:
        self.clear()
        if question:
            offer = ("Go On", partial(self._ask_or_check, project, commands, ""))
            self._session.notices.tell(Notice(question, topic=_TOPIC, offer=offer, stays=True))
            return
        self._job = self._jobs.start(partial(self._check, project, commands), self._on_done, self._on_refused)
        self.changed.emit()

    def _check(
        self, project: Project, commands: Mapping[str, list[str] | None], job: Job
    ) -> "tuple[list[GateResult], list[str]]":
        """This runs on another thread."""
        # NumPy takes a while to load.
        from runbox_desktop.services.gate.gate import Gate

        snapshot = ProjectSnapshot.of(project)
        groups = list(approved_folders(project.folder))

        def keep_from_follow(outcome: Run | FailedTake) -> None:
            if isinstance(outcome, Run):
                self._recording.made.add(outcome.key)

        def record_one(harness: Harness, take: Take) -> RecordedBatch:
            if harness.needed_command("record") != commands.get(harness.name):
                raise Refusal("Its command has changed since you agreed to it. Run the gate again.")
            group = harness.name, take.scenario
            place = groups.index(group) if group in groups else 0
            step = f"Checking {take.scenario}, {place + 1} of {len(groups)}"

            def show(done: int, total: int) -> None:
                self._jobs.post(self._show_step, job, step, (place + done / total) / len(groups))

            show(0, 1)
            progress = Progress(job.check_cancelled, ended=keep_from_follow, ticks=show)
            return record(project, harness, [take], snapshot.setting(harness.name), progress)

        gate = Gate(snapshot, record_one, job.check_cancelled)
        return gate.check(None), gate.remarks

    def _show_step(self, job: Job, step: str, share: float) -> None:
        """A scenario that has changed is recorded twice, and the bar does not go back for that."""
        if job is self._job:
            self.step = step
            self.share = max(share, self.share)
            self.changed.emit()

    def _on_done(self, found: "tuple[list[GateResult], list[str]]") -> None:
        self._job = None
        self.results, self.remarks = found
        self.finished_at = datetime.now(UTC)
        for result in self.results:
            if result.run:
                self._session.add_recorded(result.run)
        self.changed.emit()

    def _on_refused(self, refusal: Refusal) -> None:
        self.clear()
        self._session.notices.refuse(refusal, _TOPIC)
