"""Taking a run's tuning out of the window: to the clipboard, into the game's files, or to be played."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.text import some_of
from runbox_desktop.games.edits import Edits
from runbox_desktop.games.harness import Harness
from runbox_desktop.games.tuning_text import tuning_text
from runbox_desktop.ui.common.widgets import menu_text
from runbox_desktop.ui.jobs import Jobs
from runbox_desktop.ui.sources.view import Context
from runbox_desktop.ui.state.notices import Notice
from runbox_desktop.ui.state.record_queue import RecordQueue
from runbox_desktop.ui.tune.taking_out.apply_dialog import ApplyDialog, ApplyPlan, plan_to_apply

_FORMS = {"json": "As JSON", "toml": "As TOML", "flags": "As Flags for runbox record"}
_LONGEST_NAME = 60


class TuningActions(QObject):
    def __init__(self, context: Context, recording: RecordQueue, play: Callable[[Item], object]) -> None:
        super().__init__(context.window)
        self.jobs = Jobs("tunings", 1, self)
        self._session, self._slots, self._actions = context.session, context.slots, context.actions
        self._recording, self._window = recording, context.window
        self.play = play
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
        harness = self._harness(run)
        if harness is None:
            return

        def show(plan: ApplyPlan) -> None:
            dialog = ApplyDialog(harness, run, plan, self.jobs, self._window)
            dialog.accepted.connect(lambda: self._make(run, dialog.edits, dialog.left_out))
            dialog.open()

        self.jobs.start(lambda _: plan_to_apply(harness, run), show, self._refuse)

    def _make(self, run: Item, edits: Edits, left_out: list[str]) -> None:
        project_file = self._session.project_file
        text = f"Applied “{run.label}” to {some_of([each.path.name for each in edits.edits])}"
        if left_out:
            text += f", without {some_of(left_out)}"

        def made() -> None:
            project_file.look(afresh=True)
            self._tell(f"{text}.")

        project_file.change(lambda _: edits.make(), made)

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
            whose = _whose(side.upper(), run)
            self._actions[f"copy-tuning-{side}"].setText(whose)
            self._actions[f"apply-{side}"].setText(f"{whose}…")


def _whose(slot_name: str, run: Item | None) -> str:
    """A slot's item in a menu. There is no run during a blind choice."""
    if run is None:
        return f"{slot_name}'s"
    name = run.label if len(run.label) <= _LONGEST_NAME else f"{run.label[:_LONGEST_NAME]}…"
    return menu_text(f"{slot_name}'s: “{name}”")
