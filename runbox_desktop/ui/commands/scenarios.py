"""Playing a scenario again, and renaming, copying and deleting it."""

import os
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu

from runbox_desktop.games.harness import Harness
from runbox_desktop.services.setup import scenarios
from runbox_desktop.services.setup.scenarios import EARLIER_SCENARIOS, check_free_name
from runbox_desktop.ui.dialogs.scenarios import ScenarioNameDialog, ScenarioQuestion
from runbox_desktop.ui.sources.view import Context
from runbox_desktop.ui.state.notices import Notice
from runbox_desktop.ui.state.record_queue import RecordQueue
from runbox_desktop.ui.tune.setup.first_pair import SetupActions
from runbox_desktop.ui.tune.setup.play_page import saves_box
from runbox_desktop.ui.tune.sliders.form import TuneForm

_DELETE = "scenario-delete"


class ScenarioActions(QObject):
    """The Game menu acts on the scenario of the Tune tab, and a row's menu on its own."""

    def __init__(
        self, context: Context, recording: RecordQueue, form: TuneForm, setup: SetupActions, is_busy: Callable[[], bool]
    ) -> None:
        """`is_busy` tells whether something other than the queue is playing the tapes."""
        super().__init__(context.window)
        self._session, self._slots, self._actions = context.session, context.slots, context.actions
        self._window = context.window
        self._recording, self._form, self._setup = recording, form, setup
        self._is_busy = is_busy
        self._once_read: Callable[[], object] | None = None
        self._handlers: dict[str, Callable[[Harness, str], None]] = {
            "scenario-again": self._play_again,
            "scenario-rename": self._rename,
            "scenario-copy": self._copy,
            _DELETE: self._delete,
        }
        self._actions.bind({name: partial(self._act_on_form, name) for name in self._handlers})
        self._actions.menus["scenario"].aboutToShow.connect(self._refresh)
        self._session.project_file.changed.connect(self._on_file_read)
        self._session.leaving.connect(self._forget)

    def add_to(self, menu: QMenu, group: tuple[str, str]) -> None:
        for name in self._possible(group):
            menu.addAction(self._actions[name].text(), partial(self._act, name, group))

    def _possible(self, group: tuple[str, str] | None) -> list[str]:
        """A scenario without a tape is the harness's own, and can only be taken off the list."""
        harness = self._recording.recorder_of(group[0]) if group else None
        if harness is None or group is None:
            return []
        if os.path.isfile(harness.tape_path(group[1])):
            return list(self._handlers)
        return [_DELETE] if group[1] in harness.game.scenarios else []

    def _refresh(self) -> None:
        possible = self._possible(self._form.group)
        for name in self._handlers:
            self._actions.enable(name in possible, name)

    def _act_on_form(self, name: str) -> None:
        if self._form.group:
            self._act(name, self._form.group)

    def _act(self, name: str, group: tuple[str, str]) -> None:
        if self._recording.orders or self._is_busy():
            self._tell("A scenario can't be changed while the game is being recorded or tuned. Finish that first.")
        elif name in self._possible(group) and self._form.settle_tape():
            self._handlers[name](self._recording.harness(group[0]), group[1])

    def _play_again(self, harness: Harness, scenario: str) -> None:
        saves = saves_box()
        dialog = ScenarioQuestion(
            "Play",
            f"The game opens, and what you play becomes “{scenario}”, in place of its tape, goal and saves.",
            f"Its runs and verdicts stay. A copy of the present tape goes to {EARLIER_SCENARIOS}.",
            self._window,
            saves,
        )
        saves.setVisible(harness.can_step)

        def play() -> None:
            tape = partial(self._setup.play_again, harness, scenario, real_saves=saves.isChecked())
            self._session.project_file.change(lambda _: scenarios.keep_earlier_tape(harness, scenario), tape)

        dialog.accepted.connect(play)
        dialog.open()

    def _rename(self, harness: Harness, old: str) -> None:
        about = f"Its tape, saves and approval get the new name. Earlier runs stay under “{old}”, with their verdicts."
        dialog = ScenarioNameDialog("Rename", old, about, lambda new: check_free_name(harness, new, old), self._window)

        def rename() -> None:
            new = dialog.name
            change = partial(scenarios.rename_scenario, harness, old, new)
            self._change(change, (harness.name, new), f"“{old}” is now “{new}”.")

        dialog.accepted.connect(rename)
        dialog.open()

    def _copy(self, harness: Harness, old: str) -> None:
        about = "The copy has the same tape and saves, and no runs yet."
        dialog = ScenarioNameDialog("Copy", old, about, partial(check_free_name, harness), self._window)

        def copy() -> None:
            new = dialog.name
            change = partial(scenarios.copy_scenario, harness, old, new)
            self._change(change, (harness.name, new), f"“{new}” is a copy of “{old}”. Record it in the Tune tab.")

        dialog.accepted.connect(copy)
        dialog.open()

    def _delete(self, harness: Harness, scenario: str) -> None:
        dialog = ScenarioQuestion(
            "Delete",
            f"Delete “{scenario}”? It is then no longer recorded, and the gate no longer checks it.",
            f"Its runs, verdicts and kept copies stay. Its tape, saves and approval are moved to {EARLIER_SCENARIOS}.",
            self._window,
        )
        change = partial(scenarios.delete_scenario, harness, scenario)
        dialog.accepted.connect(lambda: self._change(change, None, f"“{scenario}” is deleted."))
        dialog.open()

    def _change(self, change: Callable[[], object], then_show: tuple[str, str] | None, news: str) -> None:
        """The bay is emptied, as the Tune tab follows it, and as an approved copy in it may be about to move."""
        project = self._session.project

        def show() -> None:
            self._form.group = then_show
            self._form.refresh()
            self._tell(news)

        def changed() -> None:
            if project is self._session.project:
                self._once_read = show
                self._session.project_file.look(afresh=True)

        self._slots.set_pair(None, None)
        self._session.project_file.change(lambda _: change(), changed)

    def _on_file_read(self) -> None:
        then = self._once_read
        self._forget()
        if then:
            then()

    def _forget(self) -> None:
        self._once_read = None

    def _tell(self, text: str) -> None:
        self._session.notices.tell(Notice(text, topic="scenario"))
