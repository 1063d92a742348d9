"""Taking a run's tuning out of the window: to the clipboard, into the game's files, or into the running game."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.item import Item
from runbox_desktop.core.run import Run
from runbox_desktop.core.text import some_of
from runbox_desktop.playback.jobs import Job, Jobs
from runbox_desktop.recording.edits import Edits
from runbox_desktop.recording.harness import Harness
from runbox_desktop.recording.tuning_text import tuning_text
from runbox_desktop.services import launching
from runbox_desktop.ui.sources.view import Context
from runbox_desktop.ui.state.notices import Notice
from runbox_desktop.ui.state.recording import Recording
from runbox_desktop.ui.tune.dialogs import ChangeDialog

_FORMS = {"json": "As JSON", "toml": "As TOML", "flags": "As Flags for runbox record"}


class TuningActions(QObject):
    def __init__(self, context: Context, recording: Recording) -> None:
        super().__init__(context.window)
        self.jobs = Jobs("tunings", 1, self)
        self._session, self._slots, self._actions = context.session, context.slots, context.actions
        self._recording, self._window = recording, context.window
        self._refuse = partial(context.session.notices.refuse, topic="tuning")
        for slot, side in enumerate("ab"):
            acts = {"copy-tuning": self.copy, "apply": self.apply, "play-tuning": self.play}
            context.actions.bind({f"{name}-{side}": partial(self._on_slot, act, slot) for name, act in acts.items()})
        for signal in (context.slots.changed, context.session.project_file.changed):
            signal.connect(self._refresh)
        self._refresh()

    def offers(self, run: Item) -> list[tuple[str, Callable[[], object]]]:
        return [(text, partial(act, run)) for text, act, possible in self._acts(run).values() if possible]

    def add_to(self, menu: QMenu, run: Item) -> None:
        for text, act in self.offers(run)[1:]:
            menu.addAction(text, act)
        if run.tuning:
            forms = menu.addMenu("Copy Tuning")
            for form, text in _FORMS.items():
                forms.addAction(text, partial(self.copy, run, form))

    def copy(self, run: Item, form: str = "json") -> None:
        QGuiApplication.clipboard().setText(tuning_text(run.tuning, form))
        self._tell(f"Copied the tuning of “{run.label}”.")

    def apply(self, run: Item) -> None:
        def show(edits: Edits) -> None:
            dialog, project_file = ChangeDialog(f"Apply “{run.label}”", edits, self._window), self._session.project_file
            names = some_of([each.path.name for each in edits.edits])

            def made() -> None:
                project_file.look(afresh=True)
                self._tell(f"Applied “{run.label}” to {names}.")

            dialog.accepted.connect(lambda: project_file.change(lambda _: edits.make(), made))
            dialog.open()

        if harness := self._harness(run):
            self.jobs.start(lambda _: harness.edits_for(run), show, self._refuse)

    def play(self, run: Item) -> bool:
        """Returns whether runbox.toml says how."""
        harness = self._harness(run)
        if harness is None or not harness.command("play"):
            return False

        def start(job: Job) -> int:
            harness.prepare(job.check_cancelled)
            return launching.start_game(run.game, harness.launch(harness.start(run).take(run.group[1], {}), None))

        def agreed() -> None:
            self._tell(f"Starting “{run.game}” with the tuning of “{run.label}”…")
            self.jobs.start(start, refused=self._refuse)

        self._recording.once_agreed(harness, "play", agreed)
        return True

    def _harness(self, run: Item) -> Harness | None:
        with suppress(Refusal):
            return self._recording.harness(run.game) if isinstance(run, Run) else None
        return None

    def _acts(self, run: Item | None) -> dict[str, tuple[str, Callable[[Item], object], bool]]:
        harness = self._harness(run) if run else None
        return {
            "copy-tuning": ("Copy Tuning", self.copy, bool(run and run.tuning)),
            "apply": ("Apply Tuning…", self.apply, bool(run and run.tuning and harness and harness.game.tuning)),
            "play-tuning": ("Play with This Tuning", self.play, bool(harness and harness.command("play"))),
        }

    def _on_slot(self, act: Callable[[Item], object], slot: int) -> None:
        if run := self._slots.pair[slot]:
            act(run)

    def _tell(self, text: str) -> None:
        self._session.notices.tell(Notice(text, topic="tuning"))

    def _refresh(self) -> None:
        for side, run in zip("ab", self._slots.pair, strict=True):
            for name, (_, _, possible) in self._acts(run).items():
                self._actions.enable(possible, f"{name}-{side}")
