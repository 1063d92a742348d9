"""The strip above the lanes. It is there while a tape is edited, or a goal is proposed."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QAbstractButton, QInputDialog, QMenu, QSpinBox, QWidget

from runbox_desktop.core.tracks.goal_box import box_in, proposed_goal, with_box
from runbox_desktop.games.tape import MOST_TICKS, Tape
from runbox_desktop.games.tape_editing import ending_at, starting_at, with_goal
from runbox_desktop.presentation.goal_shapes import goal_words
from runbox_desktop.ui.actions.registry import Actions
from runbox_desktop.ui.common.widgets import ElidedLabel, Panel, button, label, menu_button, menu_text, row, tip
from runbox_desktop.ui.state.tape_editor import TapeEditor


class EditBar(Panel):
    typing_ended = Signal()

    def __init__(self, editor: TapeEditor, actions: Actions) -> None:
        super().__init__()
        self._editor, self._actions = editor, actions
        self.title = label(role="warn")
        self.goal = ElidedLabel("dim")
        self.first, self.end = self._field("From", starting_at), self._field("To", ending_at)
        self.inputs, self.goals = QMenu(self), QMenu(self)
        self.inputs.aboutToShow.connect(self._fill_inputs)
        self.goals.aboutToShow.connect(self._fill_goals)
        self.undo, self.save = self._button("Undo", "undo-edit"), self._button("Save", "save-tape")
        self.done = button("Done", actions["edit-tape"].trigger)
        self.keep, self.decline = self._button("Keep the Goal", "save-tape"), button("No Goal", self._decline)
        menus = menu_button("Add Input", self.inputs), menu_button("Goal", self.goals)
        self._for_editing: list[QWidget] = [self.first, self.end, *menus, self.undo, self.save, self.done]
        for each in (*menus, self.undo, self.save, self.done, self.keep, self.decline):
            each.setProperty("role", "corner")
        parts = (self.title, self.first, self.end, *menus, self.goal, self.undo, self.save, self.done)
        layout = row(*parts, self.keep, self.decline, margins=(10, 3, 10, 3), spacing=4)
        layout.setStretchFactor(self.goal, 1)
        self.setLayout(layout)
        self.setMinimumWidth(1)
        editor.changed.connect(self._refresh)
        self.hide()

    def _button(self, text: str, name: str) -> QAbstractButton:
        action = self._actions[name]
        result = button(text, action.trigger)
        result.setEnabled(action.isEnabled())
        action.enabledChanged.connect(result.setEnabled)
        return result

    def _field(self, name: str, rule: Callable[[Tape, int], Tape]) -> QSpinBox:
        """These reach the ticks that the loaded runs, and so the lanes, don't have."""
        field = QSpinBox(prefix=f"{name.lower()} ", maximum=MOST_TICKS)
        field.setKeyboardTracking(False)
        field.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        field.setStyleSheet("padding: 1px 4px")
        field.setFixedWidth(field.fontMetrics().horizontalAdvance(f"{name} 00000") + 12)
        field.setAccessibleName(name)

        def change(tick: int) -> None:
            if self._editor.tape:
                self._editor.change(rule(self._editor.tape, tick))

        field.valueChanged.connect(change)
        self._editor.finishing.connect(field.interpretText)
        field.editingFinished.connect(lambda: self.typing_ended.emit() if field.hasFocus() else None)
        return field

    def _refresh(self) -> None:
        editor = self._editor
        tape, goal, is_editing = editor.tape, editor.goal, editor.is_editing
        self.setVisible(is_editing or editor.proposal is not None)
        if not (tape and editor.file):
            return
        for each in self._for_editing:
            each.setVisible(is_editing)
        self.keep.setVisible(not is_editing)
        self.decline.setVisible(not is_editing)
        self.title.setText("Editing" if is_editing else "Is this the scenario's goal?")
        self.goal.setText(goal_words(goal) if goal else "none")
        self.goal.setToolTip(tip(self.goal.text()))
        for field, tick in ((self.first, tape.first_tick), (self.end, tape.ticks)):
            if field.value() != tick:
                field.blockSignals(True)
                field.setValue(tick)
                field.blockSignals(False)

    def _fill_inputs(self) -> None:
        editor, menu = self._editor, self.inputs
        menu.clear()
        if editor.harness and editor.tape:
            for name in editor.harness.input_names():
                if name not in editor.tape.shown and name not in editor.added_inputs:
                    menu.addAction(menu_text(name), partial(editor.add_input, name))
        menu.addAction("Another…", self._ask_for_input)

    def _ask_for_input(self) -> None:
        dialog = QInputDialog(self)
        dialog.setWindowTitle("Add an Input")
        dialog.setLabelText("An action of the game, or a key or a button such as key:Shift, mouse:left or pad:a")
        dialog.textValueSelected.connect(lambda name: self._editor.add_input(name.strip()) if name.strip() else None)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _fill_goals(self) -> None:
        editor, menu = self._editor, self.goals
        menu.clear()
        tape, side = editor.tape, editor.side
        if not (tape and side):
            return
        goal = tape.goal
        proposed = proposed_goal(side.tracks, next(iter(side.points), None))
        if goal and proposed:
            proposed = with_box(goal, box_in(proposed))
        text = menu_text(f"End Where “{side.run.label}” Ends")
        menu.addAction(text, partial(editor.change, with_goal(tape, proposed))).setEnabled(proposed is not None)
        if goal and box_in(goal):
            menu.addAction("Remove the Box", partial(editor.change, with_goal(tape, with_box(goal, None))))
        if goal:
            menu.addAction("Remove the Whole Goal", partial(editor.change, with_goal(tape, None)))

    def _decline(self) -> None:
        if self._editor.file:
            self._editor.propose(self._editor.file.path, None)
