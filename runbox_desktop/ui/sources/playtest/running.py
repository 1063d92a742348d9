"""Starting, cancelling, resuming and replaying playtests. No game runs before its command was agreed to."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.item import Item
from runbox_desktop.playback.jobs import Job, Jobs
from runbox_desktop.services import playtesting
from runbox_desktop.services.project import Project
from runbox_desktop.sources.playtest.config import PlaytestConfig, playable_games
from runbox_desktop.sources.playtest.files import PLAYTESTS, Playtest
from runbox_desktop.sources.playtest.items import PlaytestItem, PlaythroughItem
from runbox_desktop.sources.playtest.model_server import is_local, what_is_sent
from runbox_desktop.sources.playtest.runner import Order
from runbox_desktop.ui.dialogs.agreement import once_agreed
from runbox_desktop.ui.dialogs.manual import show_manual
from runbox_desktop.ui.sources.playtest.start_dialog import PlaytestDialog
from runbox_desktop.ui.sources.view import Context
from runbox_desktop.ui.state.notices import Notice

T = TypeVar("T")
_MOST_AT_ONCE = 3
_TOPIC = "playtest"


class Playtests(QObject):
    changed = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__(context.window)
        self._session, self._opening, self._window = context.session, context.opening, context.window
        self._jobs = Jobs("playtest", _MOST_AT_ONCE, self)
        self._working: dict[str, Job] = {}
        context.actions.bind({"playtest": self._ask})

    def works_on(self, item: Item) -> bool:
        """One that the command line plays is cancelled there."""
        return item.folder in self._working

    def cancel(self, item: Item) -> None:
        if job := self._working.pop(item.folder, None):
            job.cancel()
            self.changed.emit()

    def resume(self, item: PlaytestItem) -> None:
        model, resume = item.playtest.model, partial(self._play, item.playtest.game, Path(item.folder))
        if model and not is_local(model.url):
            self._session.notices.tell(Notice(what_is_sent(model), topic=_TOPIC, offer=("Send", resume), stays=True))
        else:
            resume()

    def verify(self, item: PlaytestItem) -> None:
        def work(project: Project, config: PlaytestConfig, job: Job) -> str:
            found = playtesting.verify(project, Path(item.folder), config, job.check_cancelled, lambda _: None)
            counts = Counter(str(each.verified).replace("-", " ") for each in found)
            return (
                f"On this build: "
                f"{', '.join(f'{count} {state}' for state, count in counts.items()) or 'nothing to verify'}."
            )

        self._start(
            item.playtest.game, item.folder, work, lambda text: self._session.notices.tell(Notice(text, topic=_TOPIC))
        )

    def play_again(self, item: PlaythroughItem, done: Callable[[str], object]) -> None:
        self._start(
            item.played,
            item.folder,
            lambda project, config, job: playtesting.play_again(project, item, config, job.check_cancelled),
            done,
        )

    def _ask(self) -> None:
        file = self._session.project_file.file
        if not playable_games(file):
            text = "No game here says how it is played. Add a [games.NAME.playtest] table to runbox.toml."
            self._session.notices.tell(
                Notice(text, topic=_TOPIC, offer=("Manual", partial(show_manual, self._window, "playtests.md")))
            )
            return
        dialog = PlaytestDialog(file, self._window)
        dialog.accepted.connect(lambda: self._begin(*dialog.chosen) if dialog.chosen else None)
        dialog.open()

    def _begin(self, game: str, order: Order) -> None:
        def begun(folder: Path) -> None:
            self._opening.expect(f"{PLAYTESTS}/{game}/{folder.name}")
            self._play(game, folder)

        self._start(
            game,
            "",
            lambda project, config, job: playtesting.begin(project, game, config, order, job.check_cancelled),
            begun,
        )

    def _play(self, game: str, folder: Path) -> None:
        def done(playtest: Playtest) -> None:
            for remark in playtest.remarks:
                self._session.notices.tell(Notice(remark, error=True, topic=_TOPIC))

        self._start(
            game,
            str(folder),
            lambda project, config, job: playtesting.play(project, folder, config, job.check_cancelled, lambda _: None),
            done,
        )

    def _start(
        self, game: str, folder: str, work: Callable[[Project, PlaytestConfig, Job], T], done: Callable[[T], object]
    ) -> None:
        project, refuse = self._session.project, partial(self._session.notices.refuse, topic=_TOPIC)

        def end(then: Callable[[Any], object], outcome: object) -> None:
            self._working.pop(folder, None)
            self.changed.emit()
            if project is self._session.project:
                then(outcome)

        def start() -> None:
            if project and folder not in self._working:
                self._working[folder] = self._jobs.start(
                    partial(work, project, config), partial(end, done), partial(end, refuse)
                )
                self.changed.emit()

        try:
            config = PlaytestConfig.of(self._session.project_file.file, game)
        except Refusal as refusal:
            refuse(refusal)
        else:
            once_agreed(self._session, game, "playtest", config.started, self._window, start)
