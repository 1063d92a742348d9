"""The commands that record: one run, a sweep, a guided tuning, and the same pair in another scenario."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.grid import Grid
from runbox_desktop.core.item import Item
from runbox_desktop.core.run import Run
from runbox_desktop.core.text import count_of
from runbox_desktop.recording.harness import Harness, Purpose
from runbox_desktop.recording.takes import Start
from runbox_desktop.services.recording import Batch
from runbox_desktop.ui.dialogs.agreement import once_agreed
from runbox_desktop.ui.sources.view import Context
from runbox_desktop.ui.state.guided import Guided
from runbox_desktop.ui.state.notices import Notice
from runbox_desktop.ui.state.picking import Picking
from runbox_desktop.ui.state.recording import Recording
from runbox_desktop.ui.state.session import Session
from runbox_desktop.ui.state.slots import WALL_SIZES
from runbox_desktop.ui.tune.dialogs import GuideDialog, SweepDialog
from runbox_desktop.ui.tune.form import TuneForm


def scenarios_of(game: str, session: Session, recording: Recording) -> list[str]:
    """Those that can be recorded, and then any others that have runs."""
    harness = recording.recorder_of(game)
    listed = sorted(scenario for name, scenario in session.catalog.scenarios if name == game)
    return list(dict.fromkeys([*(harness.scenarios() if harness else ()), *listed]))


class RecordActions(QObject):
    pane_wanted = Signal()

    def __init__(
        self, context: Context, recording: Recording, guided: Guided, picking: Picking, form: TuneForm
    ) -> None:
        super().__init__(context.window)
        self._session, self._slots, self._window = context.session, context.slots, context.window
        self._actions = context.actions
        self._recording, self._guided, self._picking, self._form = recording, guided, picking, form
        context.actions.bind(
            {
                "tune": self.pane_wanted.emit,
                "record": self._record,
                "sweep": self._ask_for_sweep,
                "guide": self._ask_for_guide,
                "next-scenario": self._next_scenario,
            }
        )
        recording.agreement_needed.connect(self._ask_to_agree)

    def tune_from(self, run: Item) -> None:
        self._slots.set_pair(run, None)
        if self._form.start:
            self._form.load(self._form.start.tuning)
        self.pane_wanted.emit()

    def _ask_to_agree(self, harness: Harness, purpose: Purpose, agreed: Callable[[], None]) -> None:
        once_agreed(self._session, harness.name, purpose, harness.needed_command(purpose), self._window, agreed)

    def _record(self) -> None:
        self.pane_wanted.emit()
        harness, group = self._form.harness, self._form.group
        if harness and group and harness.game.engine and not harness.tape_path(harness.scenarios()[0]).exists():
            self._actions["tape"].trigger()
        elif self._guided.tuner is None:
            self._form.record_now()

    def _ready(self) -> tuple[Harness, tuple[str, str], Start] | None:
        form = self._form
        self.pane_wanted.emit()
        return (
            (form.harness, form.group, form.start)
            if form.harness and form.group and form.start and form.record.isEnabled()
            else None
        )

    def _ask_for_sweep(self) -> None:
        if not (ready := self._ready()):
            return
        harness, group, start = ready
        dialog = SweepDialog(harness, group[1], start, self._form.controls.read(), self._window)

        def show(pick: bool, batch: Batch) -> None:
            runs: list[Item] = [run for run in batch.runs if run.group == group and (run.passed or not pick)]
            if pick and len(runs) > 1:
                self._picking.start(runs, blind=False)
            elif len(runs) in WALL_SIZES:
                self._slots.show_wall(runs)
            elif runs:
                self._slots.play_pair(runs[0] if len(runs) > 1 else None, runs[-1])

        def offer(pick: bool, batch: Batch) -> None:
            failed = sum(not run.passed for run in batch.runs)
            text = f"The sweep is recorded: {count_of(len(batch.runs), 'run')}." + f" {failed} did not pass." * bool(
                failed
            )
            self._form.show_when_free(text, partial(show, pick, batch))

        dialog.accepted.connect(
            lambda: self._recording.start(harness, dialog.takes, partial(offer, dialog.pick.isChecked()))
        )
        dialog.open()

    def _ask_for_guide(self) -> None:
        if not (ready := self._ready()):
            return
        (harness, group, start), origin = ready, self._form.reference
        dialog = GuideDialog(harness, start, bool(self._session.verdicts.tuned(group)), self._window)

        def begin() -> None:
            over, afresh = dialog.over, dialog.afresh.isChecked()

            def from_first(batch: Batch) -> None:
                for run in batch.runs:
                    self._guided.start(run, over, afresh)

            if origin and origin.passed and harness.tuning_in(origin).keys() == start.tuning.keys():
                self._guided.start(origin, over, afresh)
            else:
                self._recording.start(harness, [start.take(group[1], {})], from_first)

        dialog.accepted.connect(begin)
        dialog.open()

    def _next_scenario(self) -> None:
        session, pair = self._session, [run for run in self._slots.pair if isinstance(run, Run) and run.tuning]
        if not pair:
            return self._tell("Load runs that state their tuning first.")
        (game, here), harness = pair[0].group, self._recording.recorder_of(pair[0].game)
        names, grid = scenarios_of(game, session, self._recording), Grid(game, session.catalog, session.verdicts)
        at = names.index(here) if here in names else -1

        def show(scenario: str, _: object = None) -> None:
            found = Grid(game, session.catalog, session.verdicts)
            *a, b = (found.twin(run, scenario) for run in pair)
            if b and all(a):
                self._slots.play_pair(a[0] if a else None, b)

        for scenario in (each for each in names[at + 1 :] + names[: max(at, 0)]):
            if not (missing := [run for run in pair if grid.twin(run, scenario) is None]):
                return show(scenario)
            if harness and scenario in harness.scenarios():
                self.pane_wanted.emit()
                try:
                    takes = [harness.start(run).take(scenario, {}) for run in missing]
                except Refusal as refusal:
                    return self._tell(str(refusal))
                return self._recording.start(harness, takes, partial(show, scenario))
        return self._tell("No other scenario has runs with these tunings.")

    def _tell(self, text: str) -> None:
        self._session.notices.tell(Notice(text, topic="record"))
