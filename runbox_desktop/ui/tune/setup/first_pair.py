"""From a project that can't be recorded to its first pair: the set-up, and a scenario that is played once."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from runbox_desktop.core.runs.run import Run
from runbox_desktop.games.config.parameter import Tuning
from runbox_desktop.games.engine import Removal
from runbox_desktop.games.harness import Harness
from runbox_desktop.games.table import engine_of
from runbox_desktop.services.projects.agreement import agree
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.recording.batch import Progress, RecordedBatch
from runbox_desktop.services.setup import discovering, setting_up
from runbox_desktop.services.setup.taping import Taped, free_scenario_name, tape_scenario
from runbox_desktop.services.setup.trials import Report
from runbox_desktop.ui.sources.view import Context
from runbox_desktop.ui.state.notices import Notice
from runbox_desktop.ui.state.record_queue import RecordQueue
from runbox_desktop.ui.tune.dialogs import ChangeDialog
from runbox_desktop.ui.tune.pane import TunePane
from runbox_desktop.ui.tune.setup.command_dialog import SetupDialog
from runbox_desktop.ui.tune.setup.scenario_dialog import ScenarioDialog

_NUDGE = 1.2
_TOPIC = "set-up"


class SetupActions(QObject):
    pane_wanted = Signal()
    taped = Signal(object)
    """The run that replays what the person has just played."""

    def __init__(self, context: Context, recording: RecordQueue, pane: TunePane) -> None:
        super().__init__(context.window)
        self._session, self._slots, self._window = context.session, context.slots, context.window
        self._recording, self._pane, self._form = recording, pane, pane.form
        self._searched_for_add_on: Project | None = None
        self._once_read: Callable[[], object] | None = None
        """What to do when runbox.toml, which has just been written, has been read."""
        context.actions.bind({"set-up": self._set_up, "tape": self._ask_for_scenario})
        pane.play_page.play_wanted.connect(self._play)
        context.session.project_file.changed.connect(self._on_file_read)
        context.session.leaving.connect(self._forget)
        pane.form.changed.connect(self._offer_to_play)
        recording.cancelled.connect(partial(context.session.project_file.look, afresh=True))

    def _forget(self) -> None:
        self._once_read = None

    def _on_file_read(self) -> None:
        then, self._once_read = self._once_read, None
        if then:
            then()
        self._offer_to_play()
        project = self._session.project
        if project and project is not self._searched_for_add_on:
            self._searched_for_add_on = project
            jobs = self._session.project_file.jobs
            jobs.start(lambda _: setting_up.add_on_removals(project.folder), partial(self._offer_removal, project))

    def _after_reading_the_file(self, then: Callable[[], object]) -> None:
        self._once_read = then
        self._session.project_file.look(afresh=True)

    def _offer_to_play(self) -> None:
        """The page stays while its play is being worked on, although there is a tape by then."""
        if not (self._recording.orders and self._pane.play_page.engine):
            self._pane.play_page.offer(self._engine_to_set_up())

    def _engine_to_set_up(self) -> str | None:
        project, harness = self._session.project, self._form.harness
        if project is None or project.is_ledger or not self._session.project_file.is_read:
            return None
        if harness is None:
            return engine_of(project.folder)
        has_tape = any(harness.tape_path(each).exists() for each in harness.scenarios())
        return None if has_tape else harness.game.engine

    def _set_up(self) -> None:
        project, harness, group = self._session.project, self._form.harness, self._form.group
        if project is None or project.is_ledger:
            return
        if self._pane.play_page.engine:
            self.pane_wanted.emit()
        elif harness and harness.game.engine:
            self.pane_wanted.emit()
            self._pane.show_numbers()
        else:
            SetupDialog(self._session, project, group[0] if group else None, self._window).open()

    def _play(self) -> None:
        session, page, harness = self._session, self._pane.play_page, self._form.harness
        project, engine = session.project, page.engine
        if harness:
            self._tape(harness, free_scenario_name(harness), real_saves=page.saves.isChecked(), discover=True)
            return
        if project is None or engine is None:
            return
        name = setting_up.new_game_name(project.folder, session.project_file.file, engine)

        def write(folder: Path) -> None:
            setting_up.edits_to_play(folder, name, engine).make()

        def play() -> None:
            new = self._recording.recorder_of(name)
            if new and not self._recording.orders:
                # The command is our own and no stranger's, and the click on Play asked for it.
                command = new.needed_command("record")
                session.preferences.change(lambda stored: agree(stored, project, name, "record", command))
                self._tape(new, free_scenario_name(new), real_saves=page.saves.isChecked(), discover=True)

        session.project_file.change(write, partial(self._after_reading_the_file, play))

    def _ask_for_scenario(self) -> None:
        harness = self._form.harness
        if harness is None or self._pane.play_page.engine:
            self._set_up()
            return
        dialog = ScenarioDialog(harness, self._window)
        dialog.accepted.connect(
            lambda: self._tape(harness, dialog.name.text().strip(), real_saves=dialog.saves.isChecked(), discover=False)
        )
        dialog.open()

    def play_again(self, harness: Harness, scenario: str, *, real_saves: bool) -> None:
        self._tape(harness, scenario, real_saves=real_saves, discover=False)

    def _tape(self, harness: Harness, scenario: str, *, real_saves: bool, discover: bool) -> None:
        project, setting = self._session.project, self._session.game_setting(harness.name)
        assert project
        take = harness.start().take(scenario, {})._replace(real_saves=real_saves)

        def task(progress: Progress, report: Report) -> tuple[RecordedBatch, Taped]:
            taped = tape_scenario(project, harness, take, setting, progress, report, discover=discover)
            return taped.batch._replace(remarks=[]), taped

        def then(batch: RecordedBatch, taped: Taped) -> None:
            has_found_nothing = discover and taped.discovery is None
            offer = ("Play Again…", self._ask_for_scenario) if has_found_nothing else None
            text = " ".join(discovering.remarks_beside_the_list(taped.batch.remarks))
            self._session.notices.tell(Notice(text, topic=_TOPIC, offer=offer, stays=True))
            self._after_reading_the_file(partial(self._show_replay, harness.name, batch.runs, taped))

        self.pane_wanted.emit()
        self._recording.start_task(harness, take, task, then)

    def _show_replay(self, game: str, runs: list[Run], taped: Taped) -> None:
        """A game's first run gets a second with one value changed, so that there is something to judge."""
        harness = self._recording.recorder_of(game)
        self._pane.play_page.offer(self._engine_to_set_up())
        if not (harness and runs):
            return
        first, scenario = runs[0], runs[0].group[1]
        self._form.show_when_free(f"“{scenario}” is recorded.", partial(self._slots.play_pair, None, first))
        self.taped.emit(first)
        change: Tuning = {}
        if taped.discovery:
            self._pane.numbers.open(harness, scenario, taped.discovery)
            change |= discovering.first_change(harness, taped.discovery)
        elif not taped.batch.remarks and sum(run.game == game for run in self._session.catalog.runs.values()) == 1:
            change = _guessed_change(harness, first)

        def show(second: RecordedBatch) -> None:
            for run in second.runs:
                self._form.show_when_free("The pair is recorded.", partial(self._slots.play_pair, first, run))

        if change:
            self._recording.start(harness, [harness.start(first).take(scenario, change)], show)

    def _offer_removal(self, project: Project, removals: list[Removal]) -> None:
        removal = next((each for each in removals if each.files or each.edits.edits), None)
        if removal and project is self._session.project:
            text = "This game has the add-on of an earlier Runbox Desktop, which it no longer needs."
            offer = ("Remove…", partial(self._show_removal, removal))
            self._session.notices.tell(Notice(text, topic="add-on", offer=offer, stays=True, anonymous=True))

    def _show_removal(self, removal: Removal) -> None:
        remarks = []
        if removal.files:
            names = ", ".join(each.name for each in removal.files)
            remarks.append(f"These files are deleted from {removal.files[0].parent}: {names}.")
        remarks.append("If the editor has the project open, let it reload.")
        dialog = ChangeDialog("Remove the Add-On", removal.edits._replace(remarks=remarks), self._window)
        dialog.ok.setText("Remove")
        dialog.ok.setEnabled(True)
        dialog.accepted.connect(lambda: self._session.project_file.change(lambda _: setting_up.remove_add_on(removal)))
        dialog.open()


def _guessed_change(harness: Harness, first: Run) -> Tuning:
    """For a game whose numbers have not been ranked."""
    tuning = harness.start(first).tuning
    names = [name for name, each in harness.game.tuning.items() if each.range and tuning[name]]
    if not names:
        return {}
    name = next((each for each in names if "jump" in each.lower()), names[0])
    parameter = harness.game.tuning[name]
    return {name: parameter.at(parameter.share_of(float(tuning[name]) * _NUDGE))}
