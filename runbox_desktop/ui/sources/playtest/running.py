"""Starting, cancelling, resuming and replaying playtests. No game runs before its command was agreed to."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.runs.run import Run
from runbox_desktop.services import playtesting
from runbox_desktop.services.exploring.findings import RecordedFinding, keep_finding, record_finding, usual_name
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.recording.batch import harness_of
from runbox_desktop.services.setup.scenarios import check_free_name
from runbox_desktop.sources.playtest.config import PlaytestConfig, playable_games
from runbox_desktop.sources.playtest.files import PLAYTESTS, Finding, Playtest
from runbox_desktop.sources.playtest.items import PlaytestItem, PlaythroughItem
from runbox_desktop.sources.playtest.model.server import is_local, what_is_sent
from runbox_desktop.sources.playtest.runner import PlaytestOrder
from runbox_desktop.ui.dialogs.agreement import once_agreed
from runbox_desktop.ui.dialogs.manual import show_manual
from runbox_desktop.ui.dialogs.scenarios import ScenarioNameDialog
from runbox_desktop.ui.jobs import Job
from runbox_desktop.ui.sources.folder_jobs import FolderJobs
from runbox_desktop.ui.sources.playtest.start_dialog import PlaytestDialog
from runbox_desktop.ui.sources.view import Context
from runbox_desktop.ui.state.notices import Notice

T = TypeVar("T")
_TOPIC = "playtest"


class Playtests:
    def __init__(self, context: Context) -> None:
        self._session, self._opening, self._window = context.session, context.opening, context.window
        self._slots = context.slots
        self._jobs = FolderJobs(context.session, _TOPIC, context.window)
        self.changed = self._jobs.changed
        context.actions.bind({"playtest": self._ask})

    def works_on(self, item: Item) -> bool:
        return self._jobs.works_on(Path(item.folder))

    def cancel(self, item: Item) -> None:
        self._jobs.cancel(Path(item.folder))

    def resume(self, item: PlaytestItem) -> None:
        model = item.playtest.model
        resume = partial(self._play, item.playtest.game, Path(item.folder))
        if model and not is_local(model.url):
            self._session.notices.tell(Notice(what_is_sent(model), topic=_TOPIC, offer=("Send", resume), stays=True))
        else:
            resume()

    def verify(self, item: PlaytestItem) -> None:
        folder = Path(item.folder)

        def work(project: Project, config: PlaytestConfig, job: Job) -> list[Finding]:
            return playtesting.verify(project, folder, config, job.check_cancelled, lambda _: None)

        def done(findings: list[Finding]) -> None:
            counts = Counter(str(each.verified).replace("-", " ") for each in findings)
            tally = ", ".join(f"{count} {state}" for state, count in counts.items()) or "nothing to verify"
            self._session.notices.tell(Notice(f"On this build: {tally}.", topic=_TOPIC))

        self._start(item.playtest.game, folder, work, done)

    def play_again(self, item: PlaythroughItem, done: Callable[[str], object]) -> None:
        def work(project: Project, config: PlaytestConfig, job: Job) -> str:
            return playtesting.play_again(project, item, config, job.check_cancelled)

        self._start(item.played, Path(item.folder), work, done)

    def records(self, item: PlaytestItem, finding: Finding) -> bool:
        return self._jobs.works_on(Path(item.folder, finding.id))

    def show_clip(self, item: PlaytestItem, finding: Finding) -> None:
        """Records the finding on today's build, and opens that run at its tick."""
        folder, game = Path(item.folder), item.playtest.game
        setting = self._session.game_setting(game)

        def work(project: Project, config: PlaytestConfig, job: Job) -> RecordedFinding:
            return record_finding(project, folder, finding, config, setting, job.check_cancelled)

        def done(shown: RecordedFinding) -> None:
            self._session.add_recorded(shown.run)
            text = f"{finding.title}." if shown.is_there else f"This build no longer shows: {finding.title}."
            keep = "Keep as Scenario…", partial(self.keep, item, finding)
            self._session.notices.tell(Notice(" ".join([text, *shown.remarks]), topic=_TOPIC, offer=keep, stays=True))
            # A blind choice or a question may have begun meanwhile, and the run is in the list all the same.
            loaded = self._slots.foremost
            if isinstance(loaded, PlaytestItem):
                self._opening.expect(shown.run.key, shown.tick)

        self._start(game, folder / finding.id, work, done)

    def keep(self, item: PlaytestItem, finding: Finding) -> None:
        project, game = self._session.project, item.playtest.game
        if project is None:
            return
        try:
            harness = harness_of(project, self._session.project_file.file, game)
        except Refusal as refusal:
            self._session.notices.refuse(refusal, _TOPIC)
            return
        about = "Its tape becomes a scenario. Record and approve that after the fix, and the gate guards it."
        dialog = ScenarioNameDialog("Keep", finding.kind, about, partial(check_free_name, harness), self._window)
        dialog.field.setText(usual_name(finding))
        dialog.field.selectAll()
        dialog.accepted.connect(lambda: self._keep(item, finding, dialog.name))
        dialog.open()

    def _keep(self, item: PlaytestItem, finding: Finding, name: str) -> None:
        def work(project: Project, config: PlaytestConfig, job: Job) -> Path:
            return keep_finding(project, Path(item.folder), finding, config, name, job.check_cancelled)

        def done(_tape: Path) -> None:
            self._session.project_file.look(afresh=True)
            self._session.notices.tell(Notice(f"The finding is kept as the scenario {name}.", topic=_TOPIC))

        self._start(item.playtest.game, None, work, done)

    def _ask(self) -> None:
        file = self._session.project_file.file
        if not playable_games(file):
            text = "No game here says how it is played. Add a [games.NAME.playtest] table to runbox.toml."
            self._session.notices.tell(
                Notice(text, topic=_TOPIC, offer=("Manual", partial(show_manual, self._window, "playtests.md")))
            )
            return
        loaded = self._slots.b
        dialog = PlaytestDialog(file, self._window, loaded if isinstance(loaded, Run) else None)
        dialog.accepted.connect(lambda: self._begin(*dialog.chosen, dialog.origin) if dialog.chosen else None)
        dialog.open()

    def _begin(self, game: str, order: PlaytestOrder, origin: Run | None) -> None:
        file = self._session.project_file.file

        def work(project: Project, config: PlaytestConfig, job: Job) -> Path:
            if config.driver is None:
                self._session.notices.tell(Notice(f"Trying {game} out, before the search begins…", topic=_TOPIC))
            start = harness_of(project, file, game).start(origin) if origin else None
            return playtesting.begin(project, game, config, order._replace(start=start), job.check_cancelled)

        def begun(folder: Path) -> None:
            self._session.notices.tell(Notice("", topic=_TOPIC))
            self._opening.expect(f"{PLAYTESTS}/{game}/{folder.name}")
            self._play(game, folder)

        self._start(game, None, work, begun)

    def _play(self, game: str, folder: Path) -> None:
        def done(playtest: Playtest) -> None:
            for remark in playtest.remarks:
                self._session.notices.tell(Notice(remark, error=True, topic=_TOPIC))

        self._start(
            game,
            folder,
            lambda project, config, job: playtesting.play(project, folder, config, job.check_cancelled, lambda _: None),
            done,
        )

    def _start(
        self,
        game: str,
        folder: Path | None,
        work: Callable[[Project, PlaytestConfig, Job], T],
        done: Callable[[T], object],
    ) -> None:
        """The work is given the very config whose command was agreed to."""
        project = self._session.project
        if project is None:
            return
        try:
            config = PlaytestConfig.of(self._session.project_file.file, game)
        except Refusal as refusal:
            self._session.notices.refuse(refusal, _TOPIC)
            return
        start = partial(self._jobs.start, folder, partial(work, project, config), done)
        once_agreed(self._session, game, config.purpose, config.started, self._window, start)
