"""The commands of the tape editor: beginning and ending, saving, undo, Play On from Here and Start Here."""

from functools import partial

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QMessageBox

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.text import some_of
from runbox_desktop.core.tracks.goal import Goal
from runbox_desktop.core.tracks.goal_box import ends_in_the_air, proposed_goal
from runbox_desktop.games.harness import Harness
from runbox_desktop.games.tape import Tape
from runbox_desktop.games.tape_editing import with_goal
from runbox_desktop.services.editing.open_tape import ChangedOutside, OpenTape
from runbox_desktop.services.editing.playing_on import play_on
from runbox_desktop.services.editing.starting_here import start_here
from runbox_desktop.services.recording.batch import Progress, RecordedBatch
from runbox_desktop.services.setup.scenarios import check_free_name
from runbox_desktop.services.setup.trials import Report
from runbox_desktop.ui.common.keyboard import with_native_keys
from runbox_desktop.ui.common.theme import TITLE
from runbox_desktop.ui.dialogs.scenarios import ScenarioNameDialog
from runbox_desktop.ui.sources.view import Context
from runbox_desktop.ui.state.notices import Notice
from runbox_desktop.ui.state.record_queue import RecordQueue
from runbox_desktop.ui.state.tape_editor import TapeEditor
from runbox_desktop.ui.tune.pane import TunePane

_TOPIC = "tape"
_Role = QMessageBox.ButtonRole


class TapeActions(QObject):
    pane_wanted = Signal()

    def __init__(self, context: Context, editor: TapeEditor, recording: RecordQueue, pane: TunePane) -> None:
        super().__init__(context.window)
        self._session, self._slots, self._window = context.session, context.slots, context.window
        self._actions, self._tracking = context.actions, context.tracking
        self._editor, self._recording, self._form, self._previewing = editor, recording, pane.form, pane.previewing
        self._undo_keys = {name: context.actions[name].shortcuts() for name in ("undo", "redo")}
        self._has_undo_keys = False
        self._waiting: list[str] = []
        """The scenarios that have unsaved edits, and are not in the bay."""
        self._outdated: list[str] = []
        """The keys of the loaded runs, while a notice offers to record them again."""
        self._just_taped: str | None = None
        self._proposal: Goal | None = None
        context.actions.bind(
            {
                "edit-tape": self._toggle,
                "save-tape": self._save_shown,
                "undo-edit": self._undo,
                "redo-edit": editor.redo,
                "delete-press": editor.delete_selected,
                "play-on": self._play_on,
                "start-here": self._ask_where_to_start,
            }
        )
        pane.form.settle_tape = partial(self.may_leave, offers_to_record=False)
        editor.changed.connect(self._refresh)
        context.session.judged.connect(self._on_judged)
        self._refresh()

    def propose_goal(self, run: Run) -> None:
        """For the replay of what has just been taped. The goal is proposed once the run is in the bay."""
        self._just_taped = run.key
        self._refresh()

    def may_leave(self, *, offers_to_record: bool = True) -> bool:
        """Asks about every tape that has unsaved edits."""
        self._editor.finishing.emit()
        return all(self._settle(file, offers_to_record=offers_to_record) for file in self._editor.unsaved)

    def _refresh(self) -> None:
        editor, actions = self._editor, self._actions
        file, is_editing = editor.file, editor.is_editing
        can_play_on = bool(file and editor.harness and editor.harness.can_hand_over)
        actions.enable(bool(file or editor.fault), "edit-tape")
        actions["edit-tape"].setChecked(is_editing)
        actions.enable(bool(file and (file.is_changed or editor.proposal)), "save-tape")
        actions.enable(bool(file and is_editing and file.undone), "redo-edit")
        actions.enable(is_editing and editor.selected is not None, "delete-press")
        actions.enable(file is not None, "start-here")
        actions.enable(can_play_on, "play-on")
        actions["play-on"].setVisible(can_play_on)
        was_dragged = editor.proposal and self._proposal and editor.proposal != self._proposal
        self._proposal = editor.proposal
        if is_editing or was_dragged:
            self._hold_undo_keys(True)
        actions.enable(bool(file and file.earlier) if is_editing else self._has_undo_keys, "undo-edit")
        self._form.play_tape(editor.tape if is_editing else None, editor.side.run.group if editor.side else None)
        if self._outdated and self._outdated != [run.key for run in self._loaded_runs()]:
            self._outdated = []
            self._session.notices.tell(Notice("", topic=_TOPIC))
        self._tell_of_waiting_edits()
        self._propose_if_loaded()

    def _hold_undo_keys(self, holds: bool) -> None:
        """They stay with the editor until the next verdict, so that one Ctrl+Z too many never takes a verdict back."""
        if holds == self._has_undo_keys:
            return
        self._has_undo_keys = holds
        for name, keys in self._undo_keys.items():
            self._actions[name].setShortcuts([] if holds else keys)
            self._actions[f"{name}-edit"].setShortcuts(keys if holds else [])

    def _on_judged(self) -> None:
        if self._has_undo_keys and not self._editor.is_editing:
            self._hold_undo_keys(False)
            self._refresh()

    def _undo(self) -> None:
        if self._editor.is_editing:
            self._editor.undo()
            return
        text = "No tape is being edited, so nothing was undone. To take a verdict back, click Undo beside it."
        self._session.notices.tell(Notice(text, topic=_TOPIC, anonymous=True))

    def _tell_of_waiting_edits(self) -> None:
        waiting = [each.path.stem for each in self._editor.unsaved if each is not self._editor.file]
        if waiting != self._waiting:
            self._waiting = waiting
            text = f"Your edits to {some_of(waiting)} are not saved yet." if waiting else ""
            offer = ("Save or Discard…", self.may_leave)
            self._session.notices.tell(Notice(text, topic="unsaved tape", offer=offer, stays=True))

    def _propose_if_loaded(self) -> None:
        file = self._editor.file
        side = next((each for each in self._tracking.sides if each and each.run.key == self._just_taped), None)
        if file and side:
            self._just_taped = None
            if not ends_in_the_air(side.tracks):
                self._editor.propose(file.path, proposed_goal(side.tracks, next(iter(side.points), None)))

    def _toggle(self) -> None:
        editor = self._editor
        if editor.file is None:
            self._session.notices.refuse(Refusal(editor.fault), _TOPIC)
        elif not editor.is_editing:
            self._begin()
        elif self._settle(editor.file):
            editor.end(editor.file)
        self._refresh()

    def _begin(self) -> None:
        self._editor.begin()
        self._previewing.switch.wake()
        self.pane_wanted.emit()

    def _settle(self, file: OpenTape, *, offers_to_record: bool = True) -> bool:
        """Asks what is to become of unsaved edits. Returns whether there are none any more."""
        self._editor.finishing.emit()
        if not file.is_changed:
            return True
        text = f"Save your edits to the tape of “{file.path.stem}”?"
        box = QMessageBox(QMessageBox.Icon.Question, TITLE, text, parent=self._window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        save, discard = box.addButton("Save", _Role.AcceptRole), box.addButton("Discard", _Role.DestructiveRole)
        box.addButton("Cancel", _Role.RejectRole)
        box.setDefaultButton(save)
        box.exec()
        clicked = box.clickedButton()
        box.deleteLater()
        if clicked is discard:
            # A notice may still offer to save these edits over the file.
            self._session.notices.tell(Notice("", topic=_TOPIC))
            self._editor.end(file)
            self._refresh()
            return True
        return clicked is save and self._save(file, offers_to_record=offers_to_record)

    def _save_shown(self) -> None:
        self._editor.finishing.emit()
        file, proposal = self._editor.file, self._editor.proposal
        if file is None:
            return
        if proposal is None:
            self._save(file)
            return
        self._editor.change_file(file, with_goal(file.tape, proposal))
        self._editor.propose(file.path, None)
        if self._save(file):
            self._editor.end(file)

    def _save(self, file: OpenTape, *, over_theirs: bool = False, offers_to_record: bool = True) -> bool:
        notices, editor = self._session.notices, self._editor
        plays_the_same = file.tape.mark == file.saved.mark
        try:
            file.save(over_theirs=over_theirs)
        except ChangedOutside as refusal:
            offer = ("Save Mine over It", partial(self._save, file, over_theirs=True))
            notices.tell(Notice(str(refusal), error=True, topic=_TOPIC, offer=offer))
            return False
        except Refusal as refusal:
            notices.refuse(refusal, _TOPIC)
            return False
        if plays_the_same:
            notices.tell(Notice("The goal is saved. It holds for the runs that you record from now on.", topic=_TOPIC))
        elif offers_to_record and file is editor.file and editor.harness:
            again = ("Record Again", partial(self._record, editor.harness, file.path.stem, self._loaded_runs()))
            text = "The tape is saved. The pictures are still of the old one."
            notices.tell(Notice(text, topic=_TOPIC, offer=again, stays=True))
            self._outdated = [run.key for run in self._loaded_runs()]
        else:
            notices.tell(Notice("The tape is saved.", topic=_TOPIC))
        editor.changed.emit()
        return True

    def _loaded_runs(self) -> list[Run]:
        return [run for run in self._slots.pair if isinstance(run, Run)]

    def _record(self, harness: Harness, scenario: str, runs: list[Run]) -> None:
        """Records the tunings of these runs, and shows the new runs in their place."""

        def show(batch: RecordedBatch) -> None:
            if batch.runs:
                a = batch.runs[0] if len(batch.runs) > 1 else None
                self._form.show_when_free(
                    f"“{scenario}” is recorded.", partial(self._slots.play_pair, a, batch.runs[-1])
                )

        try:
            takes = [harness.start(run).take(scenario, {}) for run in runs]
        except Refusal as refusal:
            self._session.notices.refuse(refusal, _TOPIC)
            return
        self.pane_wanted.emit()
        self._recording.start(harness, takes, show)

    def _ask_where_to_start(self) -> None:
        file, harness, runs = self._editor.file, self._editor.harness, self._loaded_runs()
        if not (file and harness):
            return
        tick = min(self._editor.playhead, file.tape.ticks - 1)
        old = file.path.stem
        about = f"The new scenario has the same tape and saves, and its runs begin at tick {tick} of that tape."
        dialog = ScenarioNameDialog("Start Here", old, about, partial(check_free_name, harness), self._window)
        dialog.setWindowTitle("Start Here")
        dialog.field.setText(f"{old}-from-{tick}")
        dialog.field.selectAll()

        def make() -> None:
            name = dialog.name
            then = partial(self._record, harness, name, runs)
            self._session.project_file.change(lambda _: start_here(harness, file, tick, name), then)

        dialog.accepted.connect(make)
        dialog.open()

    def _play_on(self) -> None:
        project, file, harness = self._session.project, self._editor.file, self._editor.harness
        take = self._form.take
        if not (project and file and harness and take):
            return
        self._begin()
        tape = file.tape
        tick = min(self._editor.playhead, tape.ticks)

        def task(progress: Progress, report: Report) -> tuple[RecordedBatch, Tape]:
            return RecordedBatch([], [], []), play_on(project, harness, take, tape, tick, progress, report)

        def then(_: RecordedBatch, played: Tape) -> None:
            self._editor.change_file(file, played)
            text = f"Your play is in the lanes from tick {tick} on. Save keeps it, and Ctrl+Z takes it back."
            self._session.notices.tell(Notice(with_native_keys(text), topic=_TOPIC))

        self._recording.start_task(harness, take, task, then)
