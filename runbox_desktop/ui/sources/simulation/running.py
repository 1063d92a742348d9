"""Starting, cancelling and resuming batches, and recording a game. No adapter runs before its command was agreed to."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.item import Item
from runbox_desktop.services import simulating
from runbox_desktop.services.projects.agreement import agree
from runbox_desktop.services.projects.project import Project
from runbox_desktop.sources.simulation.config import AdapterCommand, Plan
from runbox_desktop.sources.simulation.episode_item import EpisodeItem
from runbox_desktop.sources.simulation.places import SIMULATIONS, batch_key
from runbox_desktop.sources.simulation.records import Batch, Episode
from runbox_desktop.ui.dialogs.agreement import once_agreed
from runbox_desktop.ui.jobs import Job, Jobs
from runbox_desktop.ui.sources.folder_jobs import FolderJobs
from runbox_desktop.ui.sources.simulation.consent import ConsentDialog, StartDialog
from runbox_desktop.ui.sources.view import Context
from runbox_desktop.ui.state.notices import Notice


class Simulations(QObject):
    def __init__(self, context: Context) -> None:
        super().__init__(context.window)
        self._session, self._opening, self._window = context.session, context.opening, context.window
        self._batches = FolderJobs(context.session, "batch", self)
        self._games = Jobs("game", 1, self)
        self._fetching: Job | None = None
        context.actions.bind({"simulate": self._ask})

    @property
    def is_fetching(self) -> bool:
        return not self._games.idle

    def works_on(self, batch: Batch) -> bool:
        return self._batches.works_on(batch.folder)

    def cancel(self, batch: Batch) -> None:
        self._batches.cancel(batch.folder)

    def resume(self, batch: Batch) -> None:
        self._once_agreed("Resume", batch, partial(self._play, batch.folder))

    def fetch(self, games: Sequence[tuple[Batch, Episode]], done: Callable[[list[Item]], object]) -> None:
        """Gives `done` the games step by step. One that has no trace is played again from its seed."""
        recorded: set[tuple[Path, int]] = set()

        def item_of(batch: Batch, episode: Episode) -> Item | None:
            trace = simulating.read_trace(batch.folder, episode.number)
            # One that ended differently is recorded again each time, as the game may have been put back since.
            if trace is None or (trace.differs and (batch.folder, episode.number) not in recorded):
                return None
            return EpisodeItem.of(batch, episode, trace)

        def read(job: Job) -> list[Item | None]:
            return [item_of(batch, episode) for batch, episode in games]

        def on_read(items: list[Item | None]) -> None:
            self._session.notices.tell(Notice("", topic="trace"))
            for (batch, episode), item in zip(games, items, strict=True):
                if item is None:
                    self._once_agreed("Record This Game", batch, partial(record, batch, episode))
                    return
            done([item for item in items if item])

        def record(batch: Batch, episode: Episode, agreed: AdapterCommand) -> None:
            def work(job: Job) -> list[Item | None]:
                simulating.record_trace(batch.folder, episode.number, job.check_cancelled, agreed=agreed)
                recorded.add((batch.folder, episode.number))
                return read(job)

            text = f"Playing game {episode.number} again from its seed…"
            self._session.notices.tell(Notice(text, topic="trace", stays=True))
            self._fetching = self._games.start(work, on_read, on_refused)

        def on_refused(refusal: Refusal) -> None:
            self._session.notices.refuse(refusal, "trace")

        self.stop_fetching()
        self._fetching = self._games.start(read, on_read, on_refused)

    def stop_fetching(self) -> None:
        if self._fetching and self.is_fetching:
            self._fetching.cancel()
            self._session.notices.tell(Notice("", topic="trace"))

    def _once_agreed(self, title: str, batch: Batch, then: Callable[[AdapterCommand], None]) -> None:
        adapter = AdapterCommand(batch.command, batch.cwd)
        once_agreed(
            self._session,
            SIMULATIONS,
            simulating.purpose_of(adapter),
            list(adapter.command),
            self._window,
            partial(then, adapter),
            ask=partial(ConsentDialog, title, adapter, self._window),
        )

    def _ask(self) -> None:
        project = self._session.project
        if project is None or project.is_ledger:
            self._session.notices.tell(Notice("Open a project folder first: batches are kept in it.", topic="batch"))
        else:
            StartDialog(project.folder, partial(self._begin, project), self._window).open()

    def _begin(self, project: Project, plan: Plan, label: str | None) -> None:
        """The start dialog has shown the plan's command, so to accept it is to agree."""
        adapter = plan.adapter_command

        def begun(folder: Path) -> None:
            self._session.notices.tell(Notice("", topic="batch"))
            self._play(folder, adapter)
            self._opening.expect(batch_key(folder.name))

        purpose = simulating.purpose_of(adapter)
        self._session.preferences.change(lambda stored: agree(stored, project, SIMULATIONS, purpose, adapter.command))
        self._session.notices.tell(Notice("Trying the adapter on one game…", topic="batch", stays=True))
        self._batches.start(None, lambda job: simulating.begin(project, plan, label, job.check_cancelled), begun)

    def _play(self, folder: Path, agreed: AdapterCommand) -> None:
        def work(job: Job) -> None:
            simulating.play(folder, job.check_cancelled, lambda _: None, agreed=agreed)

        self._batches.start(folder, work, lambda _: None)
