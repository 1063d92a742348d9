"""The form of the Tune pane: change a value, and record."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QSizePolicy

from runbox_desktop.core.comparing.grid import Grid
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.extras import tape_in
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.scalars import same
from runbox_desktop.games.config.parameter import Tuning
from runbox_desktop.games.harness import Harness
from runbox_desktop.games.takes import Start, Take
from runbox_desktop.games.tape import Tape
from runbox_desktop.services.recording.batch import RecordedBatch
from runbox_desktop.ui.activities.current import Activities
from runbox_desktop.ui.common.widgets import (
    ElidedLabel,
    Panel,
    button,
    by_tab_only,
    column,
    label,
    menu_button,
    row,
    set_role,
)
from runbox_desktop.ui.sources.view import Context
from runbox_desktop.ui.state.notices import Notice
from runbox_desktop.ui.state.record_queue import RecordQueue
from runbox_desktop.ui.tune.progress import RecordingProgress
from runbox_desktop.ui.tune.sliders.control_list import TuningControls
from runbox_desktop.ui.tune.sliders.outcomes import Outcomes
from runbox_desktop.ui.tune.sliders.range_dialog import RangeDialog

SliderGroup = tuple[str, str]


class TuneForm(Panel):
    """Its controls start from the run to beat: A, or B once that has won."""

    changed = Signal()
    number_wanted = Signal()
    typing_ended = Signal()
    """The keyboard should go back to the pictures, where a digit is a verdict and not a value."""

    def __init__(self, context: Context, recording: RecordQueue, activities: Activities) -> None:
        super().__init__()
        session, slots, actions = context.session, context.slots, context.actions
        self._session, self._slots = session, slots
        self._recording, self._activities = recording, activities
        self.group: SliderGroup | None = None
        self.harness: Harness | None = None
        self.start: Start | None = None
        self.fault = ""
        self.is_refreshing = False
        """While this holds, it is the form that moves the sliders, and not the person."""
        self.settle_tape: Callable[[], bool] = lambda: True
        """Has unsaved edits of the tape saved or discarded, as a recording plays the file. False means cancel."""
        self._edited_tapes: dict[SliderGroup, Tape] = {}
        self._groups: list[SliderGroup] = []
        self._unedited: Tuning = {}
        """The values as they were last loaded or recorded. One that differs from these is an edit in hand."""
        self._followed: tuple[str | None, Tuning] | None = None
        """The key and the values of the run that the controls last started from."""
        self._built_for: object = None
        self.scenario = by_tab_only(QComboBox())
        self.scenario.setAccessibleName("Scenario")
        self.scenario.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.scenario_menu = menu_button("Edit", actions.menus["scenario"])
        self.scenario_menu.setToolTip("Play this scenario again, or rename, copy or delete it")
        self._from = ElidedLabel("dim")
        self.controls = TuningControls()
        self.outcomes = Outcomes()
        self.outcomes.typing_ended.connect(self.typing_ended)
        self.caution = label(role="warn", wrap=True)
        self.present = button("Reset", self._load_present, "corner")
        self.present.setToolTip("Reset to the game's values")
        self.everywhere = by_tab_only(QCheckBox("In every scenario"))
        self.record = button("Record", actions["record"].trigger, "primary")
        self.record.setToolTip(actions["record"].toolTip())
        others = [
            button(text, actions[name].trigger, "small") for name, text in (("sweep", "Sweep…"), ("guide", "Guide Me…"))
        ]
        for each, name in zip(others, ("sweep", "guide"), strict=True):
            each.setToolTip(actions[name].toolTip())
        self.add_number = button("Add a Number…", self.number_wanted.emit, "small")
        self.add_number.setToolTip("Choose from the game's numbers, ranked by how far they move the player")
        self.progress = RecordingProgress(recording)
        head = row(self._from, self.present)
        head.setStretchFactor(self._from, 1)
        foot = column(
            self.add_number,
            self.caution,
            self.outcomes,
            self.everywhere,
            self.record,
            row(*others),
            margins=(10, 0, 10, 0),
        )
        choice = row(self.scenario, self.scenario_menu, spacing=4)
        choice.setStretchFactor(self.scenario, 1)
        layout = column(column(choice, head, margins=(10, 8, 10, 0)), self.controls, self.progress, foot, spacing=4)
        layout.setStretchFactor(self.controls, 1)
        self.setLayout(layout)
        self.scenario.activated.connect(self._on_scenario)
        self.controls.changed.connect(self._on_edited)
        self.controls.range_wanted.connect(self._ask_for_range)
        self.controls.entered.connect(self.typing_ended)
        self.controls.clicked.connect(self.typing_ended)
        self.controls.entered.connect(actions["record"].trigger)
        # These take no focus, so a click on one would leave the keyboard in the field that was typed in last.
        for name in ("record", "sweep", "guide"):
            actions[name].triggered.connect(self._end_typing)
        for signal in (self.present.clicked, self.everywhere.clicked, self.scenario.activated, activities.choosing):
            signal.connect(self._end_typing)
        for signal in (slots.changed, session.judged, session.scanned, session.opened):
            signal.connect(self.refresh)
        session.project_file.values_changed.connect(self._show_game)

    @property
    def reference(self) -> Run | None:
        """The run to beat. It stays the same while a wall of its scenario is up."""
        a, b = self._slots.pair_without_wall
        b_has_won = a and b and self._session.verdicts.answer_for(a, b) == "b"
        run = b if a is None or b_has_won else a
        if not isinstance(run, Run) or any(each.group != run.group for each in self._slots.wall):
            return None
        return run

    @property
    def changes(self) -> Tuning:
        """The values that differ from the start. Raises Refusal if one that is typed is not a value."""
        assert self.start
        return {name: value for name, value in self.controls.read().items() if not same(value, self.start.tuning[name])}

    @property
    def take(self) -> Take | None:
        """What Record would record in the scenario that is shown."""
        if not (self.start and self.group and self.record.isEnabled()):
            return None
        return self.start.take(self.group[1], self.changes)._replace(tape=self._edited_tapes.get(self.group))

    def play_tape(self, tape: Tape | None, group: SliderGroup | None) -> None:
        """Has `take` play this tape, which is being edited, in place of the scenario's file."""
        edited = {group: tape} if tape and group else {}
        if edited != self._edited_tapes:
            self._edited_tapes = edited
            self.changed.emit()

    def _end_typing(self) -> None:
        focused = self.window().focusWidget()
        if focused and (self.controls.isAncestorOf(focused) or self.outcomes.isAncestorOf(focused)):
            self.typing_ended.emit()

    def refresh(self) -> None:
        self._show_game()
        if self.harness and not self._slots.blind:
            self._session.project_file.look_at_values(self.harness.name)

    def _show_game(self) -> None:
        if self._slots.blind:
            return
        games = (self._recording.recorder_of(name) for name in self._session.project_file.file.games)
        self._groups = [(each.name, scenario) for each in games if each for scenario in each.scenarios()]
        shown = self.reference or next(iter(self._slots.wall), None)
        if shown:
            self.group = shown.group
        elif self.group not in self._groups:
            self.group = next(iter(self._groups), None)
        self.harness = self._recording.recorder_of(self.group[0]) if self.group else None
        if self.harness and self.group and self.group not in self._groups:
            self._groups.append(self.group)
        several = len({game for game, _ in self._groups}) > 1
        names = [" / ".join(each) if several else each[1] for each in self._groups]
        if names != [self.scenario.itemText(at) for at in range(self.scenario.count())]:
            self.scenario.clear()
            self.scenario.addItems(names)
        self.start, self.fault = None, ""
        if self.harness and self.group:
            self.scenario.setCurrentIndex(self._groups.index(self.group))
            self.everywhere.setVisible(len(self.harness.scenarios()) > 1)
            self.add_number.setVisible(self.harness.can_step)
            self.is_refreshing = True
            self._follow_reference(self.harness)
            self.is_refreshing = False
        self._on_edited()

    def _follow_reference(self, harness: Harness) -> None:
        run = self.reference
        # The values outlast a change to runbox.toml, such as a new range or one more slider.
        carried = self._values_in_hand() if self._built_for == (self._session.project, harness.name) else {}
        self._built_for = self._session.project, harness.name
        fresh = self.controls.build(harness.name, harness.game.tuning, can_add=harness.can_step)
        self._from.setText(f"From “{run.label}”" if run else "From the game's values")
        try:
            self.start = start = harness.start(run, self._session.project_file.values_of(harness.name))
        except Refusal as refusal:
            self.fault = str(refusal)
            return
        before = self._followed
        self._followed = (run.key if run else None), start.tuning
        for name, control in self.controls.by_name.items():
            if fresh and name in carried:
                control.set_value(carried[name])
            if (fresh and name not in carried) or (before != self._followed and not self._is_edited(name)):
                self._unedited[name] = start.tuning[name]
                control.set_value(start.tuning[name])
            control.set_usual(start.tuning[name])

    def _values_in_hand(self) -> Tuning:
        values = {}
        for name, control in self.controls.by_name.items():
            with suppress(Refusal):
                values[name] = control.value
        return values

    def _is_edited(self, name: str) -> bool:
        with suppress(Refusal):
            return not same(self.controls.by_name[name].value, self._unedited.get(name))
        return False

    def load(self, tuning: Tuning) -> None:
        for name, control in self.controls.by_name.items():
            control.set_value(tuning[name])

    def _load_present(self) -> None:
        with suppress(Refusal):
            if self.harness:
                self.load(self.harness.present())

    def _ask_for_range(self, name: str) -> None:
        if self.harness:
            parameter = self.controls.by_name[name].parameter
            RangeDialog(self._session, self.harness.name, name, parameter, self.window()).open()

    def _on_scenario(self, at: int) -> None:
        self.group = group = self._groups[at]
        passed = [run for run in self._session.catalog.scenarios.get(group, ()) if run.passed]
        self._slots.set_pair(self._session.best_in(group) or (passed[-1] if passed else None), None)

    def _on_edited(self) -> None:
        self.controls.name_headings()
        fault = self.fault
        differing = [name for name, each in self.controls.by_name.items() if each.differs]
        try:
            self.controls.read()
        except Refusal as refusal:
            fault = fault or str(refusal)
        several = ""
        if len(differing) > 1:
            several = f"{len(differing)} values differ, so any of them may be what you feel."
        self.caution.setText(fault or several)
        self.caution.setVisible(bool(fault or several))
        set_role(self.caution, "bad" if fault else "warn")
        self.record.setEnabled(self.start is not None and not fault)
        self.changed.emit()

    def record_now(self) -> None:
        harness, start, group, reference = self.harness, self.start, self.group, self.reference
        if not (harness and start and group and self.record.isEnabled()):
            return
        values, catalog = self.controls.read(), self._session.catalog
        changes = self.changes
        others = [each for each in harness.scenarios() if each != group[1] and self.everywhere.isChecked()]
        grid = Grid(harness.name, catalog, self._session.verdicts)
        takes: list[Take] = []
        outdated = None
        for scenario in (group[1], *others):
            # A change needs something to be compared with, which had the same input.
            twin = grid.twin(reference, scenario) if reference else None
            if changes and not (isinstance(twin, Run) and tape_in(twin.unknown) == harness.tape_mark(scenario)):
                takes.append(start.take(scenario, {}))
                if scenario == group[1]:
                    outdated = reference
            takes.append(start.take(scenario, changes))
        self._recording.start(harness, takes, partial(self._land, group, reference, outdated, values))

    def _land(
        self, group: SliderGroup, reference: Run | None, outdated: Run | None, values: Tuning, batch: RecordedBatch
    ) -> None:
        """`outdated` is the reference, if this batch has recorded it anew."""
        runs = [run for run in batch.runs if run.group == group]
        if not runs:
            return
        # What has won meanwhile is the one to beat. The new run may be on screen already, and is not its own rival.
        now = self.reference
        a = now if now and now.group == group and now.key != runs[-1].key else reference
        if len(runs) > 1 and (a is None or (outdated and a.key == outdated.key)):
            a = runs[0]

        def show() -> None:
            self._slots.play_pair(a, runs[-1])
            # Until now the recorded values were edits in hand, which stay on the sliders when A changes.
            for name, value in self._values_in_hand().items():
                if same(value, values.get(name)):
                    self._unedited[name] = value

        self.show_when_free(f"“{runs[-1].label}” is recorded.", show)

    def show_when_free(self, news: str, show: Callable[[], object]) -> None:
        """Show what was recorded at once, or offer it in a notice if the person is busy."""
        if self._activities.busy:
            self._session.notices.tell(Notice(news, topic="record", offer=("Show", show), stays=True))
        else:
            show()
