"""Keeping the strobe's still up to date while that view is on."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QColor

from runbox_desktop.media.pixels import Pixels
from runbox_desktop.playback.jobs import Job, Jobs
from runbox_desktop.playback.synced_player import SyncedPlayer
from runbox_desktop.presentation.palette import DARK
from runbox_desktop.services.picture_diff import strobe_of
from runbox_desktop.ui.bay.canvas import Canvas
from runbox_desktop.ui.bay.view_options import View


class Strobing(QObject):
    def __init__(self, player: SyncedPlayer, canvas: Canvas) -> None:
        super().__init__(canvas)
        self.busy = False
        self._player, self._canvas = player, canvas
        self._jobs = Jobs("strobe", 1, self)
        self._job: Job | None = None
        self._asked: object = None
        canvas.options_changed.connect(self._refresh)
        player.moved.connect(self._refresh)

    def _refresh(self) -> None:
        options = self._canvas.options
        if options.view is not View.STROBE and self._asked is None:
            return
        footage = self._player.footage if options.view is View.STROBE else []
        stretches = [self._stretch(slot) for slot in range(len(footage))]
        asked = (footage, stretches, options.every) if len(footage) == 2 else None
        if asked == self._asked:
            return
        same_runs = isinstance(self._asked, tuple) and self._asked[0] == footage
        self._asked, self.busy = asked, asked is not None
        if self._job:
            self._job.cancel()
        if not same_runs:
            self._canvas.renderer.still = "Making the strobe…"
        if asked:
            colors = [(each.red(), each.green(), each.blue()) for each in map(QColor, (DARK.a, DARK.b))]
            sides, every = list(zip(footage, stretches, colors, strict=True)), options.every
            own = [(first - each.offset, last - each.offset) for each, (first, last), _ in sides]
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
