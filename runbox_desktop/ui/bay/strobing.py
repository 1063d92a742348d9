"""Keeping the strobe's still up to date while that view is on."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QColor

from runbox_desktop.media.pixels import Pixels
from runbox_desktop.presentation.palette import DARK
from runbox_desktop.services.comparing.strobe_still import StrobeSide, strobe_of
from runbox_desktop.ui.bay.canvas import Canvas
from runbox_desktop.ui.bay.view_options import ViewMode
from runbox_desktop.ui.jobs import Job, Jobs
from runbox_desktop.ui.playback.synced_player import SyncedPlayer
from runbox_desktop.ui.state.tracking import Tracking


class Strobing(QObject):
    def __init__(self, player: SyncedPlayer, tracking: Tracking, canvas: Canvas) -> None:
        super().__init__(canvas)
        self.busy = False
        self._player, self._tracking, self._canvas = player, tracking, canvas
        self._jobs = Jobs("strobe", 1, self)
        self._job: Job | None = None
        self._asked: object = None
        canvas.options_changed.connect(self._refresh)
        player.moved.connect(self._refresh)
        tracking.changed.connect(self._refresh)

    def _refresh(self) -> None:
        options = self._canvas.options
        if options.view is not ViewMode.STROBE and self._asked is None:
            return
        footage = self._player.footage if options.view is ViewMode.STROBE else []
        stretches = [self._stretch(slot) for slot in range(len(footage))]
        # The camera is a part of the pictures, so a blind choice may use it.
        recorded = self._tracking.unmasked
        asked = (footage, stretches, options.every, recorded) if len(footage) == 2 else None
        if asked == self._asked:
            return
        same_runs = isinstance(self._asked, tuple) and self._asked[0] == footage
        self._asked = asked
        self.busy = asked is not None
        if self._job:
            self._job.cancel()
        if not same_runs:
            self._canvas.renderer.still = "Making the strobe…"
        if asked:
            colors = [(each.red(), each.green(), each.blue()) for each in map(QColor, (DARK.a, DARK.b))]
            sides = [StrobeSide(*each) for each in zip(footage, recorded, stretches, colors, strict=True)]
            every = options.every
            own = [[tick - each.footage.offset for tick in each.ticks] for each in sides]
            self._job = self._jobs.start(
                lambda job: strobe_of(sides, every, job.check_cancelled),
                lambda still: self._show(still, [f"ticks {first}–{last}, every {every}" for first, last in own]),
                lambda refusal: self._show(str(refusal), []),
            )

    def _stretch(self, slot: int) -> tuple[int, int]:
        """The loop range, or else the run's measured span, its first span, or all of it."""
        run, offset = self._player.runs[slot], self._player.offsets[slot]
        if self._player.transport.loop_range or run is None:
            return self._player.transport.loop_range or (0, 0)
        span = run.measurement.span or next(iter(run.measurement.spans), None)
        first, last = (span.start, run.frames if span.end is None else span.end) if span else (0, run.frames)
        return first + offset, last + offset

    def _show(self, still: Pixels | str, about: list[str]) -> None:
        self.busy = False
        self._canvas.renderer.still, self._canvas.renderer.about_still = still, about
        self._canvas.update()
