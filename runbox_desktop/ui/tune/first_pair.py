"""From a project that can't be recorded to its first pair: the set-up, and a scenario that is played once."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from runbox_desktop.core.errors import Refusal
from runbox_desktop.recording.godot.harness import GodotHarness
from runbox_desktop.recording.godot.offers import Offer
from runbox_desktop.recording.godot.project import PROJECT_NAME, GodotProject
from runbox_desktop.recording.harness import Harness
from runbox_desktop.services import setting_up
from runbox_desktop.services.project import Project
from runbox_desktop.services.recording import Batch
from runbox_desktop.ui.sources.view import Context
from runbox_desktop.ui.state.notices import Notice
from runbox_desktop.ui.state.recording import Recording
from runbox_desktop.ui.tune.dialogs import ChangeDialog
from runbox_desktop.ui.tune.form import TuneForm
from runbox_desktop.ui.tune.godot_setup import GodotSetupDialog, ScenarioDialog
from runbox_desktop.ui.tune.setup import SetupDialog

_NUDGE = 1.2


class SetupActions(QObject):
    pane_wanted = Signal()

    def __init__(self, context: Context, recording: Recording, form: TuneForm) -> None:
        super().__init__(context.window)
        self._session, self._slots, self._window = context.session, context.slots, context.window
        self._recording, self._form = recording, form
        self._offered: Project | None = None
        self._awaited: str | None = None
        """A game that is being written into runbox.toml."""
        context.actions.bind({"set-up": self._set_up, "tape": lambda: self._ask_for_scenario(form.harness)})
        context.session.project_file.changed.connect(self._on_file_read)

    def _on_file_read(self) -> None:
        session, project = self._session, self._session.project
        if self._awaited and (harness := self._recording.recorder_of(self._awaited)):
            self._awaited = None
            self.pane_wanted.emit()
            if not harness.tape_path(harness.scenarios()[0]).exists():
                self._ask_for_scenario(harness)
        elif project and project is not self._offered and not session.project_file.file.games:
            self._offered = project
            if (project.folder / PROJECT_NAME).is_file():
                text = "This is a Godot game. Set it up, play it once, and you have a first pair."
                session.notices.tell(Notice(text, topic="set-up", offer=("Set Up…", self._set_up), stays=True))

    def _set_up(self) -> None:
        session, project = self._session, self._session.project
        if project is None or project.is_ledger:
            return
        session.notices.tell(Notice("", topic="set-up"))
        harness, name = self._form.harness, self._form.group and self._form.group[0]
        try:
            godot = (
                harness.project if isinstance(harness, GodotHarness) else setting_up.godot_project_in(project.folder)
            )
            godot.check()
        except Refusal:
            SetupDialog(session, project, name, self._window).open()
            return
        if not (name and isinstance(harness, GodotHarness)):
            name = setting_up.new_game_name(project.folder, session.project_file.file)
        dialog = GodotSetupDialog(session, godot, self._window)
        dialog.accepted.connect(lambda: self._show_change(project.folder, name, godot, dialog.chosen))
        dialog.open()

    def _show_change(self, folder: Path, name: str, godot: GodotProject, chosen: list[Offer]) -> None:
        try:
            edits = setting_up.joined(setting_up.godot_edits(folder, name, godot, chosen), setting_up.ignoring(folder))
        except Refusal as refusal:
            self._session.notices.refuse(refusal, "set-up")
            return

        def make() -> None:
            self._awaited = name
            project_file.change(lambda _: edits.make(), lambda: project_file.look(afresh=True))

        project_file, dialog = self._session.project_file, ChangeDialog("Set Up This Godot Game", edits, self._window)
        dialog.accepted.connect(make)
        dialog.open()

    def _ask_for_scenario(self, harness: Harness | None) -> None:
        if harness is None:
            return self._set_up()
        dialog = ScenarioDialog(harness, self._window)

        def play() -> None:
            self.pane_wanted.emit()
            take = harness.start().take(dialog.name.text().strip(), {})
            self._recording.start(harness, [take._replace(taping=True)], partial(self._show_replay, harness))

        dialog.accepted.connect(play)
        return dialog.open()

    def _show_replay(self, harness: Harness, batch: Batch) -> None:
        """A game's first run gets a second with one value changed, so that there is something to judge."""
        self._session.project_file.look(afresh=True)
        if not batch.runs:
            return
        first, start = batch.runs[0], harness.start(batch.runs[0])
        self._form.show_when_free(f"“{first.group[1]}” is recorded.", partial(self._slots.play_pair, None, first))
        names = [name for name, each in harness.game.tuning.items() if each.range and start.tuning[name]]
        if (
            names
            and not batch.remarks
            and sum(run.game == first.game for run in self._session.catalog.runs.values()) == 1
        ):
            name = next((each for each in names if "jump" in each.lower()), names[0])
            parameter = harness.game.tuning[name]
            value = parameter.at(parameter.share_of(float(start.tuning[name]) * _NUDGE))

            def show(second: Batch) -> None:
                for run in second.runs:
                    self._form.show_when_free("The pair is recorded.", partial(self._slots.play_pair, first, run))

            self._recording.start(harness, [start.take(first.group[1], {name: value})], show)
