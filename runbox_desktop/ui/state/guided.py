"""Leading the operator through a guided tuning. All that is known of it is in the verdicts, so it can be left."""

from dataclasses import replace

from PySide6.QtCore import QObject, QTimer, Signal

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.item import Item
from runbox_desktop.core.run import Run
from runbox_desktop.core.verdict import Judged, Tuned, Verdict
from runbox_desktop.playback.jobs import Job, Jobs
from runbox_desktop.recording.checkout import source_of
from runbox_desktop.recording.parameter import Tuning
from runbox_desktop.recording.takes import Start
from runbox_desktop.services.recording import Batch
from runbox_desktop.services.tuner import MOST_FAILURES, Subject, Tuner, tuned
from runbox_desktop.ui.state.notices import Notice
from runbox_desktop.ui.state.recording import Recording
from runbox_desktop.ui.state.session import Session
from runbox_desktop.ui.state.slots import Slots


class Guided(QObject):
    changed = Signal()

    def __init__(self, session: Session, slots: Slots, recording: Recording) -> None:
        super().__init__(slots)
        self.jobs = Jobs("tuning", 1, self)
        self.tuner: Tuner | None = None
        """There is one while a tuning is under way."""
        self.final = False
        self._session, self._slots, self._recording = session, slots, recording
        self._start: Verdict | None = None
        self._ended: Verdict | None = None
        self._subject: Subject | None = None
        self._offered: tuple[Run, Run] | None = None
        self._crashed: list[Tuning] = []
        self._failures = 0
        session.judged.connect(self._on_judged)
        recording.finished.connect(self._advance)
        for signal in (session.opened, slots.taken_over, recording.cancelled):
            signal.connect(self.leave)

    @property
    def waiting(self) -> bool:
        return self.tuner is not None and self._offered is None

    def tuned_for(self, a: Item, b: Item) -> Tuned | None:
        """What a choice between these two tells the tuner, if they are the pair that it asks about."""
        asked = self._offered and {run.key for run in self._offered} == {a.key, b.key}
        return tuned([a, b], final=self.final) if asked else None

    def start(self, run: Run, over: tuple[str, ...], afresh: bool) -> None:
        mark = tuned([run], over=over, afresh=afresh)
        self._session.judging.give(
            lambda judge: judge.add(kind="tuning", runs=(Judged.of(run),), tuned=mark), self._resume
        )

    def resume(self) -> None:
        if start := self._session.verdicts.open_tuning:
            self._resume(start)

    def leave(self) -> None:
        self._ended = None
        if self._start:
            self._start = self._subject = self.tuner = self._offered = None
            self.changed.emit()

    def end(self, *, afresh: bool = False) -> None:
        """With no final choice. With `afresh`, it begins again without its answers."""
        if (start := self._session.verdicts.open_tuning) and start.tuned:
            mark = replace(start.tuned, afresh=afresh, final=not afresh)
            self._session.judging.give(
                lambda judge: judge.add(kind="tuning", runs=start.runs, tuned=mark), self._resume if afresh else None
            )

    def set_final(self, final: bool) -> None:
        self.final, self._offered = final, None
        self._advance()

    def _resume(self, start: Verdict, *, final: bool = False) -> None:
        assert start.tuned
        (game, scenario, _), mark, origin = (
            start.runs[0].key.split("/"),
            start.tuned,
            self._session.listed(start.runs[0]),
        )
        try:
            harness = self._recording.harness(game)
        except Refusal as refusal:
            self._stop(refusal)
            return

        def work(_: Job) -> Subject:
            values = harness.present() | harness.parameters_in(mark.tunings[0], start.runs[0].label)
            origins = Start(values, start.runs[0].label, harness.start(origin).seed, is_a_run=True)
            (subject := Subject(harness, scenario, mark.over, origins, source_of(harness.folder))).check()
            return subject

        def begin(subject: Subject) -> None:
            self._slots.taken_over.emit()
            self._start, self._subject, self._crashed, self._failures = start, subject, [], 0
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
        if self._ended and standing and standing.id == self._ended.id:
            # Its final choice was undone.
            self._ended = None
            self._resume(standing, final=True)
        elif self._start and (standing is None or standing.id != self._start.id):
            ended = self._start if self.final else None
            self.leave()
            self._ended = ended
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
        if self.final and self._start and isinstance(origin := self._session.listed(self._start.runs[0]), Run):
            a = origin if origin.passed and tuner.is_current(origin) else a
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
        if not self._recording.orders:
            self._recording.start(tuner.subject.harness, list(map(tuner.take, tunings)), self._on_recorded)

    def _on_recorded(self, batch: Batch) -> None:
        self._crashed += [each.tuning for each in batch.failures]
        self._failures = 0 if not batch.failures and all(run.passed for run in batch.runs) else self._failures + 1
        if batch.remarks:
            self._stop(Refusal(f"The tuning can't go on. {batch.remarks[0]}"))
