"""Keeping the strobe's still up to date while that view is on."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QColor

from runbox_desktop.core.palette import DARK
from runbox_desktop.media.pixels import Pixels
from runbox_desktop.playback.bay import Bay
from runbox_desktop.playback.jobs import Job, Jobs
from runbox_desktop.ui.bay.canvas import Canvas
from runbox_desktop.ui.bay.look import View


class Strobing(QObject):
    def __init__(self, bay: Bay, canvas: Canvas) -> None:
        super().__init__(canvas)
        self.busy = False
        self._bay, self._canvas = bay, canvas
        self._jobs = Jobs("strobe", 1, self)
        self._job: Job | None = None
        self._asked: object = None
        canvas.look_changed.connect(self._refresh)
        bay.moved.connect(self._refresh)

    def _refresh(self) -> None:
        look = self._canvas.look
        if look.view is not View.STROBE and self._asked is None:
            return
        footage = self._bay.footage if look.view is View.STROBE else []
        stretches = [self._stretch(slot) for slot in range(len(footage))]
        asked = (footage, stretches, look.every) if len(footage) == 2 else None
        if asked == self._asked:
            return
        same_runs = isinstance(self._asked, tuple) and self._asked[0] == footage
        self._asked, self.busy = asked, asked is not None
        if self._job:
            self._job.cancel()
        if not same_runs:
            self._canvas.stage.still = "Making the strobe…"
        if asked:
            from runbox_desktop.services.seeing import strobe_of

            colors = [(each.red(), each.green(), each.blue()) for each in map(QColor, (DARK.a, DARK.b))]
            sides, every = list(zip(footage, stretches, colors, strict=True)), look.every
            own = [(first - each.offset, last - each.offset) for each, (first, last), _ in sides]
            self._job = self._jobs.start(
                lambda job: strobe_of(sides, every, job.breathe),
                lambda still: self._show(still, [f"ticks {first}–{last}, every {every}" for first, last in own]),
                lambda refusal: self._show(str(refusal), []),
            )

    def _stretch(self, slot: int) -> tuple[int, int]:
        """The loop range, or else the run's measured span, its first span, or all of it."""
        run, offset = self._bay.runs[slot], self._bay.offsets[slot]
        if self._bay.transport.loop_range or run is None:
            return self._bay.transport.loop_range or (0, 0)
        span = run.measurement.span or next(iter(run.measurement.spans), None)
        first, last = (span.start, run.frames if span.end is None else span.end) if span else (0, run.frames)
        return first + offset, last + offset

    def _show(self, still: Pixels | str, about: list[str]) -> None:
        self.busy = False
        self._canvas.stage.still, self._canvas.stage.about_still = still, about
        self._canvas.update()
