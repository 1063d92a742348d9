"""The commands that record: one run, a sweep, a guided tuning, and the same pair in another scenario."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from runbox_desktop.core.comparing.grid import Grid
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.text import count_of, some_of
from runbox_desktop.games.harness import Harness, Purpose
from runbox_desktop.games.takes import Start, Take
from runbox_desktop.services.previews.sweeping import Sweep, kept_takes
from runbox_desktop.services.recording.batch import FailedTake, RecordedBatch
from runbox_desktop.ui.activities.guided import Guided
from runbox_desktop.ui.activities.picking import Picking
from runbox_desktop.ui.dialogs.agreement import once_agreed
from runbox_desktop.ui.jobs import Job, Jobs
from runbox_desktop.ui.sources.view import Context
from runbox_desktop.ui.state.fitting import with_fitter
from runbox_desktop.ui.state.notices import Notice
from runbox_desktop.ui.state.record_queue import RecordQueue
from runbox_desktop.ui.state.session import Session
from runbox_desktop.ui.state.slots import WALL_SIZES
from runbox_desktop.ui.tune.dialogs import GuideDialog, SweepDialog
from runbox_desktop.ui.tune.pane import TunePane


def scenarios_of(game: str, session: Session, recording: RecordQueue) -> list[str]:
    """The game's scenarios: first those that can be recorded, and then any others that have runs."""
    harness = recording.recorder_of(game)
    listed = sorted(scenario for name, scenario in session.catalog.scenarios if name == game)
    return list(dict.fromkeys([*(harness.scenarios() if harness else ()), *listed]))


class RecordActions(QObject):
    pane_wanted = Signal()

    def __init__(
        self, context: Context, recording: RecordQueue, guided: Guided, picking: Picking, pane: TunePane
    ) -> None:
        super().__init__(context.window)
        self._session, self._slots, self._window = context.session, context.slots, context.window
        self._actions = context.actions
        self._recording, self._guided, self._picking, self._form = recording, guided, picking, pane.form
        self._previewing = pane.previewing
        self.jobs = Jobs("sweep fits", 1, self)
        self._fitting: Job | None = None
        context.session.leaving.connect(self._stop_fitting)
        context.actions.bind(
            {
                "tune": self.pane_wanted.emit,
                "record": self._record,
                "sweep": partial(self._previewing.when_kept, self._ask_for_sweep),
                "guide": partial(self._previewing.when_kept, self._ask_for_guide),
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
        elif self._guided.tuner is None and self._form.settle_tape():
            self._previewing.when_kept(self._form.record_now)

    def _ready(self) -> tuple[Harness, tuple[str, str], Start] | None:
        form = self._form
        self.pane_wanted.emit()
        if form.harness and form.group and form.start and form.record.isEnabled() and form.settle_tape():
            return form.harness, form.group, form.start
        return None

    def _ask_for_sweep(self) -> None:
        if not (ready := self._ready()):
            return
        harness, group, start = ready
        kept = list(self._previewing.wishes.locks)
        dialog = SweepDialog(harness, group[1], start, self._form.controls.read(), kept, self._window)

        def show(pick: bool, batch: RecordedBatch) -> None:
            runs: list[Item] = [run for run in batch.runs if run.group == group and (run.passed or not pick)]
            if pick and len(runs) > 1:
                self._picking.start(runs, blind=False)
            elif len(runs) in WALL_SIZES:
                self._slots.show_wall(runs)
            elif runs:
                self._slots.play_pair(runs[0] if len(runs) > 1 else None, runs[-1])

        def offer(pick: bool, batch: RecordedBatch) -> None:
            failed = sum(not run.passed for run in batch.runs)
            text = f"The sweep is recorded: {count_of(len(batch.runs), 'run')}."
            if failed:
                text += f" {failed} did not pass."
            self._form.show_when_free(text, partial(show, pick, batch))

        def begin() -> None:
            then = partial(offer, dialog.pick.isChecked())
            if kept:
                self._recording.once_agreed(
                    harness, "record", partial(self._fit_sweep, harness, dialog.sweep, kept, then)
                )
            else:
                self._recording.start(harness, dialog.takes, then)

        dialog.accepted.connect(begin)
        dialog.open()

    def _fit_sweep(
        self, harness: Harness, sweep: Sweep, kept: list[str], then: Callable[[RecordedBatch], object]
    ) -> None:
        """Finds for each run the values that keep the locked measures, and then records those that do."""
        by = [name for name in self._form.outcomes.ticked if name not in sweep.points[0]]

        def record(found: tuple[list[Take], list[FailedTake]]) -> None:
            takes, failures = found
            left_out = f"{count_of(len(failures), 'run')} of the sweep can't keep {some_of(kept)}."
            self._tell(f"{left_out} {failures[0].message}" if failures else "")
            if takes:
                self._recording.start(harness, takes, then)

        self._stop_fitting()
        text = f"Finding the values that keep {some_of(kept)}…"
        self._session.notices.tell(Notice(text, topic="record", offer=("Cancel", self._stop_fitting), stays=True))
        work = with_fitter(self._session, harness, lambda fitter, check: kept_takes(fitter, sweep, kept, by, check))
        self._fitting = self.jobs.start(work, record, lambda refusal: self._session.notices.refuse(refusal, "record"))

    def _stop_fitting(self) -> None:
        if self._fitting:
            self._fitting.cancel()
            self._fitting = None
            self._tell("")

    def _ask_for_guide(self) -> None:
        if not (ready := self._ready()):
            return
        harness, group, start = ready
        origin = self._form.reference
        kept, by = list(self._previewing.wishes.locks), self._form.outcomes.ticked
        # A lock holds what the sliders give, so the tuning must start from their values.
        changes = self._form.changes if kept else {}
        first = start.take(group[1], changes)
        dialog = GuideDialog(harness, first.label, bool(self._session.verdicts.tuned(group)), kept, self._window)

        def begin() -> None:
            over, afresh = dialog.over, dialog.afresh.isChecked()

            def from_first(batch: RecordedBatch) -> None:
                for run in batch.runs:
                    self._guided.start(run, over, afresh, kept, by)

            if origin and origin.passed and not changes and harness.tuning_in(origin).keys() == start.tuning.keys():
                self._guided.start(origin, over, afresh, kept, by)
            else:
                self._recording.start(harness, [first], from_first)

        dialog.accepted.connect(begin)
        dialog.open()

    def _next_scenario(self) -> None:
        session = self._session
        pair = [run for run in self._slots.pair if isinstance(run, Run) and run.tuning]
        if not pair:
            return self._tell("Load runs that state their tuning first.")
        game, here = pair[0].group
        harness = self._recording.recorder_of(game)
        names = scenarios_of(game, session, self._recording)
        grid = Grid(game, session.catalog, session.verdicts)
        at = names.index(here) if here in names else -1

        def show(scenario: str, _: object = None) -> None:
            found = Grid(game, session.catalog, session.verdicts)
            *a, b = (found.twin(run, scenario) for run in pair)
            if b and all(a):
                self._slots.play_pair(a[0] if a else None, b)

        for scenario in names[at + 1 :] + names[: max(at, 0)]:
            missing = [run for run in pair if grid.twin(run, scenario) is None]
            if not missing:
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
