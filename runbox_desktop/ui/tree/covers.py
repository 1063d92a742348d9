"""Cover pictures, made in the background for the rows that are on screen."""

from collections import OrderedDict
from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QPixmap

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.item import Item, RunFile
from runbox_desktop.media.container import BusyClip
from runbox_desktop.media.pixels import Pixels
from runbox_desktop.media.stills import cover
from runbox_desktop.ui.common.images import as_image
from runbox_desktop.ui.jobs import Jobs
from runbox_desktop.ui.playback.clip_player import BUSY_RETRY_MS

_BOX = (128, 72)
_MOST_KEPT = 600
_MOST_WAITING = 40


class Covers(QObject):
    arrived = Signal()

    def __init__(self, may_work: Callable[[], bool], parent: QObject) -> None:
        """`may_work` is false while the bay needs the processor."""
        super().__init__(parent)
        self._may_work = may_work
        self._jobs = Jobs("covers", 1, self)
        self._made: OrderedDict[RunFile, QPixmap | None] = OrderedDict()
        self._waiting: OrderedDict[RunFile, float] = OrderedDict()
        self._busy = False

    def is_broken(self, run: Item) -> bool:
        return run.clip is not None and run.clip in self._made and self._made[run.clip] is None

    def retry(self) -> None:
        self._made = OrderedDict((clip, cover) for clip, cover in self._made.items() if cover is not None)
        self.arrived.emit()

    def of(self, run: Item) -> QPixmap | None:
        if run.clip is None:
            return None
        if run.clip in self._made:
            self._made.move_to_end(run.clip)
            return self._made[run.clip]
        # The middle of the measured span is where runs of one scenario differ most.
        span = run.measurement.span
        self._waiting[run.clip] = (span.start + span.end) / 2 / max(run.frames, 1) if span and span.end else 0.5
        while len(self._waiting) > _MOST_WAITING:
            self._waiting.popitem(last=False)
        self.work()
        return None

    def work(self) -> None:
        if self._waiting and not self._busy and self._may_work():
            clip, share = self._waiting.popitem(last=False)
            self._busy = True
            self._jobs.start(
                lambda job: cover(clip.path, share, _BOX, job.check_cancelled),
                lambda pixels: self._keep(clip, pixels),
                lambda fault: self._failed(clip, fault),
            )

    def _failed(self, clip: RunFile, fault: Refusal) -> None:
        if isinstance(fault, BusyClip):
            QTimer.singleShot(BUSY_RETRY_MS, self, lambda: self._forget(clip))
        self._keep(clip, None)

    def _forget(self, clip: RunFile) -> None:
        self._made.pop(clip, None)
        self.arrived.emit()

    def _keep(self, clip: RunFile, pixels: Pixels | None) -> None:
        self._made[clip] = None if pixels is None else QPixmap.fromImage(as_image(pixels).copy())
        self._waiting.pop(clip, None)
        while len(self._made) > _MOST_KEPT:
            self._made.popitem(last=False)
        self._busy = False
        self.arrived.emit()
        self.work()
