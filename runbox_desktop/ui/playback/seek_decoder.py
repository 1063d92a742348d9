"""Fetching the one picture that a jump needs.

The player decodes every picture from the keyframe on. This leaves out those that nothing depends on, and so
gets two clips there in about the time that a player takes for one.
"""

from PySide6.QtCore import QObject, Signal

from runbox_desktop.core.errors import Refusal
from runbox_desktop.media.pixels import Size
from runbox_desktop.media.playable import Playable
from runbox_desktop.media.stills import Stills
from runbox_desktop.ui.jobs import Job, Jobs
from runbox_desktop.ui.playback.priority import lower_this_thread

# Enough to step back through while the player goes round by the keyframe, within a few dozen MiB undecoded.
_MOST_BEFORE = 30
_MOST_PIXELS_HELD = 50_000_000


class SeekDecoder(QObject):
    arrived = Signal(object)
    finished = Signal()

    def __init__(self, playable: Playable, parent: QObject) -> None:
        super().__init__(parent)
        self.usable = True
        self._playable = playable
        self._before = min(_MOST_BEFORE, _MOST_PIXELS_HELD // (playable.clip.size[0] * playable.clip.size[1]))
        self._jobs = Jobs("seek", 1, self)
        self._job: Job | None = None
        self._fetching: tuple[range, Size] | None = None
        self._stills: Stills | None = None

    def brings(self, index: int, size: Size) -> bool:
        return self._fetching is not None and self._fetching[1] == size and index in self._fetching[0]

    def fetch(self, index: int, size: Size, *, going_back: bool) -> None:
        before = self._before if going_back else 0

        def work(job: Job) -> None:
            lower_this_thread()
            self._stills = self._stills or Stills(self._playable)
            for at, pixels in self._stills.back_from(index, before, size, job.check_cancelled, alone=not before):
                self._jobs.post(self.arrived.emit, [(at, pixels)])

        self.cancel()
        self._fetching = range(index - before, index + 1), size
        self._job = self._jobs.start(work, self._finish, self._finish)

    def cancel(self) -> None:
        self._fetching = None
        if self._job:
            self._job.cancel()

    def close(self) -> None:
        self._jobs.close()
        if self._stills:
            self._stills.close()
        self._stills = None
        self.deleteLater()

    def _finish(self, refusal: Refusal | None) -> None:
        # What this can't decode is left to the player, which has its own ways to recover.
        self._fetching = None
        self.usable = refusal is None
        self.finished.emit()
