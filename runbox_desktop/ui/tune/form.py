"""The form of the Tune pane: change a value, and record."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QSizePolicy

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.grid import Grid
from runbox_desktop.core.run import Run
from runbox_desktop.core.scalars import same
from runbox_desktop.recording.harness import Harness
from runbox_desktop.recording.parameter import Tuning
from runbox_desktop.recording.takes import Start, Take
from runbox_desktop.services.recording import Batch
from runbox_desktop.ui.common.widgets import ElidedLabel, Panel, button, by_tab_only, column, label, row, set_role
from runbox_desktop.ui.sources.view import Context
from runbox_desktop.ui.state.notices import Notice
from runbox_desktop.ui.state.recording import Recording
from runbox_desktop.ui.tune.controls import Controls
from runbox_desktop.ui.tune.progress import RecordingProgress

Group = tuple[str, str]


class TuneForm(Panel):
    """It is about the run to beat: A, or B once that has won."""

    changed = Signal()
    entered = Signal()

    def __init__(self, context: Context, recording: Recording, occupied: Callable[[], bool]) -> None:
        super().__init__()
        session, slots, actions = context.session, context.slots, context.actions
        self._session, self._slots = session, slots
        self._recording, self._occupied = recording, occupied
        self.group: Group | None = None
        self.harness: Harness | None = None
        self.start: Start | None = None
        self.fault = ""
        self._groups: list[Group] = []
        self._settled: Tuning = {}
        """The values as they were last loaded or recorded. One that differs from these is an edit in hand."""
        self._reference: object = None
        self.scenario = by_tab_only(QComboBox())
        self.scenario.setAccessibleName("Scenario")
        self.scenario.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._from, self.controls, self.caution = ElidedLabel("dim"), Controls(), label(role="warn", wrap=True)
        self.present = button("Game's", self._load_present, "corner")
        self.present.setToolTip("Take the values that the game has now")
        self.everywhere = by_tab_only(QCheckBox("In every scenario"))
        self.record = button("Record", actions["record"].trigger, "primary")
        self.record.setToolTip(actions["record"].toolTip())
        others = [
            button(text, actions[name].trigger, "small") for name, text in (("sweep", "Sweep…"), ("guide", "Guide Me…"))
        ]
        for each, name in zip(others, ("sweep", "guide"), strict=True):
            each.setToolTip(actions[name].toolTip())
        self.progress = RecordingProgress(recording)
        head = row(self._from, self.present)
        head.setStretchFactor(self._from, 1)
        foot = column(self.caution, self.everywhere, self.record, row(*others), margins=(10, 0, 10, 0))
        self.setLayout(
            column(column(self.scenario, head, margins=(10, 8, 10, 0)), self.controls, self.progress, foot, spacing=4)
        )
        self.scenario.activated.connect(self._on_scenario)
        self.controls.changed.connect(self._on_edited)
        self.controls.entered.connect(self.entered)
        self.controls.entered.connect(actions["record"].trigger)
        for signal in (slots.changed, session.judged, session.scanned, session.opened):
            signal.connect(self.refresh)

    @property
    def reference(self) -> Run | None:
        a, b = self._slots.pair
        run = b if a is None or (b and self._session.verdicts.answer_for(a, b) == "b") else a
        return run if isinstance(run, Run) else None

    def refresh(self) -> None:
        if self._slots.blind:
            return
        games = (self._recording.recorder_of(name) for name in self._session.project_file.file.games)
        self._groups = [(each.name, scenario) for each in games if each for scenario in each.scenarios()]
        shown = self.reference or next(iter(self._slots.wall), None)
        self.group = (
            shown.group if shown else self.group if self.group in self._groups else next(iter(self._groups), None)
        )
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
            self._follow_reference(self.harness)
        self._on_edited()

    def _follow_reference(self, harness: Harness) -> None:
        run, fresh = self.reference, self.controls.build(harness.name, harness.game.tuning)
        self._from.setText(f"From “{run.label}”" if run else "From the game's values")
        try:
            self.start = start = harness.start(run)
        except Refusal as refusal:
            self.fault = str(refusal)
            return
        before, self._reference = self._reference, (run and run.key, start.tuning)
        for name, control in self.controls.by_name.items():
            if fresh or (before != self._reference and not self._is_edited(name)):
                self._settled[name] = start.tuning[name]
                control.set_value(start.tuning[name])
            control.set_usual(start.tuning[name])

    def _is_edited(self, name: str) -> bool:
        with suppress(Refusal):
            return not same(self.controls.by_name[name].value, self._settled.get(name))
        return False

    def load(self, tuning: Tuning) -> None:
        for name, control in self.controls.by_name.items():
            control.set_value(tuning[name])

    def _load_present(self) -> None:
        with suppress(Refusal):
            if self.harness:
                self.load(self.harness.present())

    def _on_scenario(self, at: int) -> None:
        self.group = group = self._groups[at]
        passed = [run for run in self._session.catalog.scenarios.get(group, ()) if run.passed]
        self._slots.set_pair(self._session.best_in(group) or (passed[-1] if passed else None), None)

    def _on_edited(self) -> None:
        fault, differing = self.fault, [name for name, each in self.controls.by_name.items() if each.differs]
        try:
            self.controls.read()
        except Refusal as refusal:
            fault = fault or str(refusal)
        several = f"{len(differing)} values differ, so any of them may be what you feel." * (len(differing) > 1)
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
        changes = {name: value for name, value in values.items() if not same(value, start.tuning[name])}
        others = [each for each in harness.scenarios() if each != group[1] and self.everywhere.isChecked()]
        grid = Grid(harness.name, catalog, self._session.verdicts)
        takes: list[Take] = []
        for scenario in (group[1], *others):
            # A change needs something to be compared with.
            takes += [start.take(scenario, {})] * bool(changes and not (reference and grid.twin(reference, scenario)))
            takes.append(start.take(scenario, changes))
        self._settled = values
        self._recording.start(harness, takes, partial(self._land, group, reference))

    def _land(self, group: Group, reference: Run | None, batch: Batch) -> None:
        if not (runs := [run for run in batch.runs if run.group == group]):
            return
        # What has won meanwhile is the one to beat.
        now = self.reference
        a = now if now and now.group == group else reference or (runs[0] if len(runs) > 1 else None)
        self.show_when_free(f"“{runs[-1].label}” is recorded.", partial(self._slots.play_pair, a, runs[-1]))

    def show_when_free(self, news: str, show: Callable[[], object]) -> None:
        """Never under the operator's hands."""
        if self._occupied() or self._slots.blind:
            self._session.notices.tell(Notice(news, topic="record", offer=("Show", show), stays=True))
        else:
            show()
