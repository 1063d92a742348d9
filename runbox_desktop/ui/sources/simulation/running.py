"""Starting, cancelling and resuming batches, and recording a game. No adapter runs before its command was shown."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.item import Item
from runbox_desktop.playback.jobs import Job, Jobs
from runbox_desktop.sources.simulation import runner, traces
from runbox_desktop.sources.simulation.config import Plan
from runbox_desktop.sources.simulation.episode_item import EpisodeItem
from runbox_desktop.sources.simulation.records import Batch, Episode, Trace
from runbox_desktop.ui.actions.registry import Actions
from runbox_desktop.ui.sources.simulation.consent import ConsentDialog, StartDialog
from runbox_desktop.ui.state.notices import Notice
from runbox_desktop.ui.state.session import Session

_MOST_AT_ONCE = 4


class Running(QObject):
    started = Signal(str)
    """The name of a batch's folder."""

    def __init__(self, session: Session, actions: Actions, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._window = session, window
        self._batches, self._games = Jobs("batch", _MOST_AT_ONCE, self), Jobs("game", 1, self)
        self._playing: dict[Path, Job] = {}
        self._recording: Job | None = None
        self._allowed: set[tuple[tuple[str, ...], str]] = set()
        actions.bind({"simulate": self._ask})

    def plays(self, batch: Batch) -> bool:
        """A batch that the command line is playing is cancelled there."""
        return batch.folder in self._playing

    def cancel(self, batch: Batch) -> None:
        if job := self._playing.pop(batch.folder, None):
            job.cancel()

    def resume(self, batch: Batch) -> None:
        self._with_consent("Resume", batch, partial(self._play, batch.folder))

    def fetch(self, games: Sequence[tuple[Batch, Episode]], done: Callable[[list[Item]], object]) -> None:
        """The games step by step. One that has no trace is played again from its seed."""

        recorded: set[Path] = set()

        def trace_of(batch: Batch, episode: Episode) -> Trace | None:
            trace = traces.read_trace(batch.folder, episode.number)
            # One that ended differently is recorded again each time, as the game may have been put back since.
            return None if trace and trace.differs and batch.folder not in recorded else trace

        def read(job: Job) -> list[Item | None]:
            found = ((batch, episode, trace_of(batch, episode)) for batch, episode in games)
            return [EpisodeItem.of(batch, episode, trace) if trace else None for batch, episode, trace in found]

        def take(runs: list[Item | None]) -> None:
            self._session.notices.tell(Notice("", topic="trace"))
            if missing := next((game for game, run in zip(games, runs, strict=True) if run is None), None):
                self._with_consent("Record This Game", missing[0], partial(record, *missing))
            else:
                done(list(filter(None, runs)))

        def record(batch: Batch, episode: Episode) -> None:
            def work(job: Job) -> list[Item | None]:
                traces.record_trace(batch.folder, episode.number, job.cancellation)
                recorded.add(batch.folder)
                return read(job)

            self._session.notices.tell(
                Notice(f"Playing game {episode.number} again from its seed…", topic="trace", stays=True)
            )
            self._recording = self._games.start(work, take, refused)

        def refused(refusal: Refusal) -> None:
            self._session.notices.refuse(refusal, "trace")

        self.stop_fetching()
        self._recording = self._games.start(read, take, refused)

    def stop_fetching(self) -> None:
        if self._recording and not self._games.idle:
            self._recording.cancel()
            self._session.notices.tell(Notice("", topic="trace"))

    def _with_consent(self, title: str, batch: Batch, act: Callable[[], None]) -> None:
        """The command is from a file in the project, which anyone may have written."""

        def allow() -> None:
            self._allowed.add((batch.command, batch.cwd))
            act()

        if (batch.command, batch.cwd) in self._allowed:
            act()
        else:
            dialog = ConsentDialog(title, batch, self._window)
            dialog.accepted.connect(allow)
            dialog.open()

    def _ask(self) -> None:
        project = self._session.project
        if project is None or project.is_ledger:
            self._session.notices.tell(Notice("Open a project folder first: batches are kept in it.", topic="batch"))
        else:
            StartDialog(project.folder, partial(self._start, project.folder), self._window).open()

    def _start(self, folder: Path, plan: Plan, name: str | None) -> None:
        def begun(batch: Path) -> None:
            self._session.notices.tell(Notice("", topic="batch"))
            self._play(batch)
            self.started.emit(batch.name)

        self._allowed.add((tuple(plan.command), str(plan.bridge.cwd)))
        self._session.notices.tell(Notice("Trying the adapter on one game…", topic="batch", stays=True))
        self._batches.start(
            lambda job: runner.start(plan, folder, name, job.cancellation),
            begun,
            lambda refusal: self._session.notices.refuse(refusal, "batch"),
        )

    def _play(self, folder: Path) -> None:
        def refused(refusal: Refusal) -> None:
            self._playing.pop(folder, None)
            self._session.notices.refuse(refusal, "batch")

        if folder not in self._playing:
            self._playing[folder] = self._batches.start(
                lambda job: runner.play(folder, job.cancellation, lambda _: None),
                lambda _: self._playing.pop(folder, None),
                refused,
            )
