"""Leading the operator through a guided tuning. All that is known of it is in the verdicts, so it can be left."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer, Signal

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.verdicts.verdict import Judged, TuningVerdict
from runbox_desktop.games.checkout import source_of
from runbox_desktop.games.config.parameter import Tuning
from runbox_desktop.games.takes import Start, Take
from runbox_desktop.services.previews.fitting import Fitter, Lock
from runbox_desktop.services.previews.previewer import CheckCancelled
from runbox_desktop.services.recording.batch import RecordedBatch
from runbox_desktop.services.tuning.tuner import MOST_FAILURES, Subject, Tuner, tuned
from runbox_desktop.ui.activities.activity import Activity, Meaning
from runbox_desktop.ui.activities.current import Activities
from runbox_desktop.ui.jobs import Job, Jobs
from runbox_desktop.ui.state.fitting import with_fitter
from runbox_desktop.ui.state.notices import Notice
from runbox_desktop.ui.state.record_queue import RecordQueue
from runbox_desktop.ui.state.retiming import may_preview
from runbox_desktop.ui.state.session import Session
from runbox_desktop.ui.state.slots import Slots


class Guided(Activity):
    changed = Signal()

    def __init__(self, session: Session, slots: Slots, activities: Activities, recording: RecordQueue) -> None:
        super().__init__(slots)
        self.jobs = Jobs("tuning", 1, self)
        self.tuner: Tuner | None = None
        """There is one while a tuning is under way."""
        self.final = False
        self.is_by_hand: Callable[[], bool] = lambda: False
        """While the person plays each pair, its runs are recorded without pictures, which nobody would wait for."""
        self._session, self._activities, self._recording = session, activities, recording
        self._start: TuningVerdict | None = None
        self._just_finished: TuningVerdict | None = None
        """The start of the tuning that goes on if its final choice is undone."""
        self._subject: Subject | None = None
        self._offered: tuple[Run, Run] | None = None
        self._crashed: list[Tuning] = []
        self._failures = 0
        self._fitting: Job | None = None
        session.leaving.connect(self._stop_fitting)
        session.judged.connect(self._on_judged)
        recording.finished.connect(self._advance)
        for signal in (session.opened, slots.taken_over, recording.cancelled):
            signal.connect(self.leave)

    @property
    def waiting(self) -> bool:
        """The next pair is still being recorded."""
        return self.tuner is not None and self._offered is None

    def meaning(self, a: Item, b: Item) -> Meaning:
        """A choice informs the tuner only if it is between the runs that the tuner offered."""
        occasion, then = super().meaning(a, b)
        if self._offered and {run.key for run in self._offered} == {a.key, b.key}:
            occasion = occasion._replace(tuned=tuned([a, b], final=self.final))
        return Meaning(occasion, then)

    def start(
        self, run: Run, over: tuple[str, ...], afresh: bool, kept: Sequence[str] = (), by: Sequence[str] = ()
    ) -> None:
        """The `kept` measures stay at this run's values, by moving the numbers `by`, or else the strongest."""
        if not kept:
            self._store_start(run, over, afresh, None)
            return
        harness = self._recording.harness(run.game)

        def find_lock(fitter: Fitter, check_cancelled: CheckCancelled) -> Lock:
            take = harness.start(run).take(run.group[1], {})
            return fitter.lock(take, kept, over, [name for name in by if name not in over], check_cancelled)

        def begin() -> None:
            work = with_fitter(self._session, harness, find_lock)
            self._fitting = self.jobs.start(work, partial(self._store_start, run, over, afresh), self._stop)

        self._recording.once_agreed(harness, "record", begin)

    def _stop_fitting(self) -> None:
        if self._fitting:
            self._fitting.cancel()
        self._fitting = None

    def _store_start(self, run: Run, over: tuple[str, ...], afresh: bool, lock: Lock | None) -> None:
        self._fitting = None
        mark = tuned([run], over=over, afresh=afresh)
        if lock:
            mark = replace(mark, keep=dict(lock.measures), keep_by=lock.by)
        self._session.judging.give(
            lambda judge: judge.add(kind="tuning", runs=(Judged.of(run),), tuned=mark), self._resume
        )

    def resume(self) -> None:
        if start := self._session.verdicts.open_tuning:
            self._resume(start)

    def leave(self) -> None:
        """Stop asking. The answers are kept, and the tuning can be resumed."""
        self._just_finished = None
        self._stop_fitting()
        self._activities.end(self)

    def clean_up(self) -> None:
        self._stop_fitting()
        self._start = self._subject = self.tuner = self._offered = None
        self.changed.emit()

    def end(self, *, afresh: bool = False) -> None:
        """End the tuning for good, with no final choice. With `afresh`, it begins again without its answers."""
        if (start := self._session.verdicts.open_tuning) and start.tuned:
            mark = replace(start.tuned, afresh=afresh, final=not afresh)
            self._session.judging.give(
                lambda judge: judge.add(kind="tuning", runs=start.runs, tuned=mark), self._resume if afresh else None
            )

    def set_final(self, final: bool) -> None:
        self.final = final
        self._offered = None
        self._advance()

    def _resume(self, start: TuningVerdict, *, final: bool = False) -> None:
        assert start.tuned
        game, scenario, _ = start.runs[0].key.split("/")
        mark = start.tuned
        origin = self._session.listed(start.runs[0])
        try:
            harness = self._recording.harness(game)
        except Refusal as refusal:
            self._stop(refusal)
            return

        lock = Lock(mark.keep, mark.keep_by or ()) if mark.keep else None
        measurer = self._session.project_file.measurer
        retimes = may_preview(self._session, game)

        def work(_: Job) -> Subject:
            values = harness.present() | harness.parameters_in(mark.tunings[0], start.runs[0].label)
            origins = Start(values, start.runs[0].label, harness.start(origin).seed, is_a_run=True)
            subject = Subject(harness, scenario, mark.over, origins, source_of(harness.folder), lock, measurer, retimes)
            subject.check()
            return subject

        def begin(subject: Subject) -> None:
            self._activities.begin(self)
            self._start = start
            self._just_finished = None
            self._subject = subject
            self._crashed = []
            self._failures = 0
            self.set_final(final)

        self._recording.once_agreed(harness, "record", lambda: self.jobs.start(work, begin, self._stop))

    def _stop(self, refusal: Refusal) -> None:
        self.leave()
        self._session.notices.refuse(refusal, "tuning")

    def _fresh_tuner(self) -> Tuner:
        assert self._subject
        return Tuner(self._subject, self._session.catalog, self._session.verdicts, self._crashed)

    def _on_judged(self) -> None:
        standing = self._session.verdicts.open_tuning
        if self._just_finished and standing and standing.id == self._just_finished.id:
            # Its final choice was undone.
            self._just_finished = None
            self._resume(standing, final=True)
        elif self._start and (standing is None or standing.id != self._start.id):
            finished = self._start if self.final else None
            self.leave()
            self._just_finished = finished
        elif self.tuner and self._fresh_tuner().choices != self.tuner.choices:
            self.set_final(False)
        self.changed.emit()

    def _advance(self) -> None:
        if self._subject is None:
            return
        try:
            tuner = self._fresh_tuner()
            if self._offered is None:
                self.tuner = tuner
                self._offer(tuner)
            elif not self.final:
                self._prepare(tuner, *self._offered)
        except Refusal as refusal:
            self._stop(refusal)
        self.changed.emit()

    def _offer(self, tuner: Tuner) -> None:
        wanted = tuner.final_pair() if self.final else tuner.pair(ahead=True)
        if wanted is None:
            self._session.notices.tell(Notice("Your choices favour the run that you started from.", topic="tuning"))
            self.end()
            return
        a, b = map(tuner.run_with, wanted)
        if self.final and self._start:
            origin = self._session.listed(self._start.runs[0])
            if isinstance(origin, Run) and origin.passed and tuner.is_current(origin):
                a = origin
        if a and b:
            self._offered = a, b
            self._slots.offer(a, b, blind=False)
            QTimer.singleShot(0, self, self._advance)
            return
        if shown := a or tuner.favourite:
            self._slots.offer(shown, None, blind=False)
        self._record(tuner, [each for each, run in zip(wanted, (a, b), strict=True) if run is None])

    def _prepare(self, tuner: Tuner, a: Run, b: Run) -> None:
        """The next challenger is recorded while the person watches this pair."""
        if coming := tuner.challenger_after(dict(a.tuning), dict(b.tuning)):
            if run := tuner.run_with(coming):
                self._slots.player.expect([run])
            else:
                self._record(tuner, [coming])

    def _record(self, tuner: Tuner, tunings: list[Tuning]) -> None:
        if self._failures >= MOST_FAILURES:
            raise Refusal(f"The tuning has stopped, as {MOST_FAILURES} recordings in a row failed. Narrow the ranges.")
        if self._recording.orders or self._fitting:
            return
        harness = tuner.subject.harness

        def record(found: tuple[list[Take], list[Tuning]]) -> None:
            takes, not_kept = found
            self._fitting = None
            self._crashed += not_kept
            if self.is_by_hand():
                takes = [each._replace(pictures=False) for each in takes]
            if takes:
                self._recording.start(harness, takes, partial(self._on_recorded, tuner, tunings))
            else:
                self._failures += 1
                self._advance()

        if tuner.subject.lock:
            work = with_fitter(self._session, harness, partial(tuner.kept_takes, tunings))
            self._fitting = self.jobs.start(work, record, self._stop)
        else:
            record(([tuner.take(each) for each in tunings], []))

    def _on_recorded(self, tuner: Tuner, asked: list[Tuning], batch: RecordedBatch) -> None:
        if tuner.subject is not self._subject:
            # The tuning was left meanwhile.
            return
        self._crashed += [each.tuning for each in batch.failures]
        if batch.failures or not all(run.passed for run in batch.runs):
            self._failures += 1
        else:
            self._failures = 0
        try:
            tuner.check_recorded(asked, batch.runs, batch.remarks)
        except Refusal as refusal:
            self._stop(refusal)
