"""A scenario is recorded at another commit and as the game is now, and the pair is loaded."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu

from runbox_desktop.core.runs.extras import Commit
from runbox_desktop.games.checkout import Revision, find_commit, revisions_of
from runbox_desktop.games.git import checkout_of
from runbox_desktop.games.harness import Harness
from runbox_desktop.games.takes import Take
from runbox_desktop.services.commits.plan import CommitPlan, plan_for
from runbox_desktop.services.commits.recording import CommitOrder, record_at
from runbox_desktop.services.commits.workplace import delete_abandoned
from runbox_desktop.services.recording.batch import Progress, RecordedBatch, record
from runbox_desktop.services.setup.trials import Report
from runbox_desktop.ui.dialogs.agreement import AgreementDialog, once_agreed
from runbox_desktop.ui.dialogs.commits import CommitDialog
from runbox_desktop.ui.jobs import Job, Jobs
from runbox_desktop.ui.sources.view import Context
from runbox_desktop.ui.state.notices import Notice
from runbox_desktop.ui.state.record_queue import RecordQueue
from runbox_desktop.ui.tune.sliders.form import TuneForm

_ACTION = "compare-commit"
_TODAY = "now"


class CommitActions(QObject):
    pane_wanted = Signal()

    def __init__(self, context: Context, recording: RecordQueue, form: TuneForm) -> None:
        super().__init__(context.window)
        self._session, self._slots, self._window = context.session, context.slots, context.window
        self._action = context.actions[_ACTION]
        self._recording, self._form = recording, form
        self._jobs = Jobs("commits", 1, self)
        self._job: Job | None = None
        self._has_git = False
        context.actions.bind({_ACTION: lambda: self._ask(form.group)})
        self._session.opened.connect(self._on_opened)
        self._session.leaving.connect(self._stop)
        form.changed.connect(self._refresh)
        self._refresh()

    def add_to(self, menu: QMenu, group: tuple[str, str]) -> None:
        if self._has_git and self._recording.recorder_of(group[0]):
            menu.addAction(self._action.text(), partial(self._ask, group))

    def _on_opened(self) -> None:
        project = self._session.project
        self._has_git = project is not None and checkout_of(project.folder) is not None
        self._jobs.start(lambda _: delete_abandoned())
        self._refresh()

    def _refresh(self) -> None:
        self._action.setVisible(self._has_git and self._form.harness is not None)

    def _stop(self) -> None:
        if self._job:
            self._job.cancel()

    def _ask(self, group: tuple[str, str] | None) -> None:
        harness = self._recording.recorder_of(group[0]) if group else None
        if harness is None or group is None:
            return

        def show(revisions: list[Revision]) -> None:
            dialog = CommitDialog(group[1], revisions, self._window)
            dialog.accepted.connect(lambda: self._plan(harness, group[1], dialog.chosen))
            dialog.open()

        self._stop()
        self._job = self._jobs.start(lambda _: revisions_of(harness.folder), show, self._session.notices.refuse)

    def _plan(self, harness: Harness, scenario: str, chosen: Commit | str) -> None:
        def work(_: Job) -> CommitPlan:
            return plan_for(harness, chosen if isinstance(chosen, Commit) else find_commit(harness.folder, chosen))

        self._job = self._jobs.start(work, partial(self._agree, scenario), self._session.notices.refuse)

    def _agree(self, scenario: str, plan: CommitPlan) -> None:
        """The queue asks about today's command itself."""
        begin = partial(self._record, scenario, plan)
        if plan.purpose == "record":
            begin()
            return
        game = plan.today.name
        ask = partial(AgreementDialog, game, "record", plan.command, plan.today.folder, self._window, plan.commit.name)
        once_agreed(self._session, game, plan.purpose, plan.command, self._window, begin, ask)

    def _record(self, scenario: str, plan: CommitPlan) -> None:
        project, harness = self._session.project, plan.today
        assert project
        setting = self._session.game_setting(harness.name)
        take = Take(scenario, {}, _TODAY, harness.game.seed)

        def task(progress: Progress, report: Report) -> tuple[RecordedBatch, list[str]]:
            report(f"Recording at {plan.commit.name}", None)
            there = record_at(project, plan, CommitOrder([scenario], {}), setting, progress)
            if there.failures:
                return there._replace(remarks=[]), there.remarks
            report("Recording the game as it is now", None)
            now = record(project, harness, [take], setting, progress)
            return RecordedBatch(there.runs + now.runs, now.failures, []), there.remarks + now.remarks

        self.pane_wanted.emit()
        self._recording.start_task(harness, take, task, self._show)

    def _show(self, batch: RecordedBatch, remarks: list[str]) -> None:
        self._session.notices.tell(Notice(" ".join(dict.fromkeys(remarks)), topic="commit", stays=True))
        if len(batch.runs) == 2:
            self._form.show_when_free("The pair is recorded.", partial(self._slots.play_pair, *batch.runs))
