"""Deciding which preview or fit is played next, as the sliders move."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.extras import first_tick_in, moves_in
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.text import some_of
from runbox_desktop.games.takes import Take
from runbox_desktop.services.previews.fitting import Fitted, Fitter
from runbox_desktop.services.previews.previewer import Preview, Previewer
from runbox_desktop.services.timing.timings import Retiming, has_missed
from runbox_desktop.ui.jobs import Job, Jobs
from runbox_desktop.ui.sources.view import Context
from runbox_desktop.ui.state.record_queue import RecordQueue
from runbox_desktop.ui.tune.previews.display import PreviewDisplay, PreviewRemark, remark_on_fit, remark_on_retiming
from runbox_desktop.ui.tune.previews.plotting import Plotting
from runbox_desktop.ui.tune.previews.retiming import PreviewRetiming
from runbox_desktop.ui.tune.previews.switch import PreviewSwitch
from runbox_desktop.ui.tune.previews.wishes import Wish, Wishes
from runbox_desktop.ui.tune.sliders.form import TuneForm

_LEAST_PATIENCE_SECONDS = 1.5
_COUNT_MS = 300
_REST_MS = 400
"""How long the sliders must lie still before a miss is retimed, and the plots are filled in."""


class Previewing(QObject):
    """One preview is played at a time. When it ends, the next is of the values as they are by then."""

    began = Signal()
    """A preview has begun, which other uses of the game should give way to."""

    def __init__(self, context: Context, recording: RecordQueue, form: TuneForm) -> None:
        super().__init__(form)
        self.jobs = Jobs("previews", 1, self)
        self.plotting = Plotting(form.controls, self)
        self.retiming = PreviewRetiming(self)
        self.switch = PreviewSwitch(context, recording, form, lambda: self.is_busy)
        self.wishes = Wishes(form)
        self.preview: Preview | None = None
        """The newest, which may be of earlier values."""
        self._display = PreviewDisplay(context, form, self.switch, self.wishes, self.plotting)
        self._session, self._tracking = context.session, context.tracking
        self._recording, self._form = recording, form
        self._is_retiming_due = False
        self._subject: object = None
        self._fitter: Fitter | None = None
        self._job: Job | None = None
        self._asked: object = None
        """The take and the wish of the job that is running, or else of the one that ended last."""
        self._remark = PreviewRemark()
        self._patience = _LEAST_PATIENCE_SECONDS
        self._soon = self._timer(0, self._refresh)
        self._rest = self._timer(_REST_MS, self._on_rest)
        self._overdue = self._timer(0, self._drop_overdue)
        self._count = self._timer(_COUNT_MS, self._show)
        self._played_before = 0
        self._connect()

    def _timer(self, milliseconds: int, then: Callable[[], None]) -> QTimer:
        timer = QTimer(self, singleShot=True, interval=milliseconds)
        timer.timeout.connect(then)
        return timer

    def _connect(self) -> None:
        form = self._form
        for signal in (form.changed, self._recording.changed, self.switch.changed, self._tracking.changed):
            signal.connect(self._refresh_soon)
        for signal in (form.outcomes.chosen, form.controls.view_changed):
            signal.connect(self._refresh_soon)
        self.wishes.changed.connect(self.switch.wake)
        self.wishes.typed.connect(self._forget_what_was_asked)
        self.switch.came_back.connect(self._play_again)
        self._recording.finished.connect(self._play_again)
        self._session.leaving.connect(partial(self._change_subject, None))
        self.retiming.progressed.connect(self._show)

    @property
    def is_settled(self) -> bool:
        """What is shown is of the values as they are."""
        return self._job is None and not self._soon.isActive()

    @property
    def is_busy(self) -> bool:
        """The game is being played for a preview, its retiming or a plot."""
        return not (self.jobs.idle and self.retiming.jobs.idle and self.plotting.jobs.idle)

    def when_kept(self, then: Callable[[], object]) -> None:
        """Calls this once the sliders have been moved to give the typed and the locked measures."""
        harness = self._form.harness
        if not (self.wishes.open and harness and self.switch.is_in_use and self._form.take):
            then()
            return

        def wait() -> None:
            self.wishes.once_given = then
            self._refresh_soon()

        self._recording.once_agreed(harness, "record", wait)

    def _refresh_soon(self) -> None:
        self._soon.start()

    def _play_again(self) -> None:
        """The values are the same, but the game or its tape may have changed."""
        if not self._job:
            self._asked = None
        self._refresh_soon()

    def _forget_what_was_asked(self) -> None:
        self._asked = None

    def _refresh(self) -> None:
        form = self._form
        harness = form.harness
        measures = self._session.project_file.file.measures
        subject = (form.group, harness.game, measures.get(harness.name)) if harness else None
        if subject != self._subject:
            self._change_subject(subject)
        take = form.take
        # A recording gets the whole processor, unless a person is waiting for a fit.
        if take and self.switch.can_play and (self.wishes.open or not self._recording.orders):
            self._follow(take)
        else:
            self._pause()
        self._show()

    def _change_subject(self, subject: object) -> None:
        self._stop()
        self._let_go()
        self._subject = subject
        self.preview = self._asked = None
        self.wishes.forget()
        self._remark = PreviewRemark()
        self.plotting.forget()

    def _stop(self) -> None:
        self.plotting.stop()
        self.retiming.stop()
        self._rest.stop()
        self._overdue.stop()
        self.wishes.once_given = None
        if self._job:
            self._job.cancel()
            self._job = self._asked = None

    def _pause(self) -> None:
        self._stop()
        if not self.switch.is_in_use:
            self._let_go()

    def _let_go(self) -> None:
        """Ends the processes that wait."""
        if self._fitter:
            self._fitter.previewer.close()
        self._fitter = None

    def _follow(self, take: Take) -> None:
        if self._asked == (take, self.wishes.open):
            if not self._job:
                self._rest.start()
            return
        self.plotting.stop()
        self.retiming.stop()
        self._rest.stop()
        if self._job is None:
            self._start(take, self.wishes.open)
        elif not self._overdue.isActive():
            self._overdue.start(round(self._patience * 1000))

    def _drop_overdue(self) -> None:
        """The game may hang at values that are no longer wanted. Or it is slow, so the next one gets longer."""
        if self._job:
            self._job.cancel()
            self._job = self._asked = None
            self._patience *= 2
            self._refresh()

    def _needed_fitter(self) -> Fitter:
        project, harness = self._session.project, self._form.harness
        assert project
        assert harness
        if self._fitter is None:
            setting = self._session.game_setting(harness.name)
            own = self._recording.harness(harness.name)
            self._fitter = Fitter(Previewer(project, own, self._session.project_file.file, setting))
        return self._fitter

    def _start(self, take: Take, wish: Wish | None) -> None:
        fitter = self._needed_fitter()
        wanted = self.wishes.locks | dict(wish.typed) if wish else {}
        movers = [name for name in self._form.outcomes.movers if wish and name != wish.held]

        def work(job: Job) -> Fitted:
            if wish:
                return fitter.fit(take, wanted, movers, job.check_cancelled, fewest=True, thorough=bool(wish.typed))
            return Fitted(fitter.previewer.play(take, job.check_cancelled), {}, {})

        self._asked = take, wish
        self._played_before = fitter.previewer.played
        self._job = self.jobs.start(work, partial(self._on_done, take, wish, time.monotonic()), self._on_refused)
        self.began.emit()

    def _on_done(self, take: Take, wish: Wish | None, began: float, fitted: Fitted) -> None:
        self._job = None
        self._overdue.stop()
        self._patience = max(_LEAST_PATIENCE_SECONDS, 2 * (time.monotonic() - began))
        preview, before = fitted.preview, self.preview
        if preview.data and isinstance(preview.data.run, Run) and (reference := self._form.reference):
            # The tape's start may have been moved since the loaded runs were recorded.
            offset = first_tick_in(preview.data.run.unknown) - first_tick_in(reference.unknown)
            preview = preview._replace(data=replace(preview.data, offset=offset))
        self.preview = preview
        self._remark = remark_on_fit(fitted)
        # A tape that is being edited is played just as the person has it.
        self._is_retiming_due = fitted.reached and has_missed(preview) and take.tape is None
        is_wanted = (take, wish) == (self._form.take, self.wishes.open)
        if before and before.tuning == preview.tuning and before.values != preview.values and not _is_retimed(before):
            # The game has changed.
            self.plotting.forget()
        # The same values are played again on coming back, which must not move a lock.
        if wish or not (before and before.tuning == preview.tuning):
            self.wishes.follow(wish, fitted)
        if wish and is_wanted:
            self._asked = self._form.take, None
            self.wishes.close(is_reached=fitted.reached)
        self._refresh()

    def _on_refused(self, refusal: Refusal) -> None:
        self._job = self.preview = None
        self.wishes.give_up()
        self._asked = self._form.take, None
        self._remark = PreviewRemark(str(refusal), "warn")
        self._show()

    def _on_rest(self) -> None:
        take = self._form.take
        if not (self._is_retiming_due and take and self.preview and self.switch.can_play):
            self._fill_plots()
        elif not self.retiming.is_running:
            self.retiming.start(self._needed_fitter().previewer, take, self._on_retimed)
            self.began.emit()

    def _on_retimed(self, outcome: Retiming | Refusal) -> None:
        self._is_retiming_due = False
        if isinstance(outcome, Refusal):
            self._remark = PreviewRemark(str(outcome), "warn")
        elif outcome.nearest:
            data, missed = outcome.preview.data, self.preview and self.preview.data
            if data and missed:
                self.preview = outcome.preview._replace(data=replace(data, offset=missed.offset))
            self._remark = remark_on_retiming(outcome)
        self._refresh()

    def _fill_plots(self) -> None:
        take = self._form.take
        # While another window is in front, the person may be playing the game, which needs the processor.
        if take and self.preview and self.switch.can_play and self._form.isActiveWindow():
            self.plotting.fill(self._needed_fitter().previewer, take)
        else:
            self.plotting.stop()

    def _show(self) -> None:
        wish, progress = self.wishes.open, ""
        if self._job and wish and self._fitter:
            doing = "Looking for the values" if wish.typed else f"Keeping {some_of(list(self.wishes.locks))}"
            progress = f"{doing}… {self._fitter.previewer.played - self._played_before} tried"
            self._count.start()
        elif self.retiming.is_running:
            progress = f"It misses its goal. Looking for another timing… {self.retiming.tried} tried"
        self._display.show(self.preview, self._remark, progress, is_next_coming=self._job is not None)


def _is_retimed(preview: Preview) -> bool:
    return bool(preview.data and isinstance(preview.data.run, Run) and moves_in(preview.data.run.unknown))
