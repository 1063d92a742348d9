"""One loaded run: its clip made playable, its timebase, and the decoder that keeps its cache filled."""

from PySide6.QtCore import QObject, QTimer, Signal

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.problems import RunWarning
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.timing.placing import GameSetting
from runbox_desktop.core.timing.timebase import Timebase
from runbox_desktop.media.container import BrokenClip, BusyClip
from runbox_desktop.media.footage import timebase_of
from runbox_desktop.media.pixels import Pixels, Size
from runbox_desktop.media.playable import Playable, prepare
from runbox_desktop.media.proxies import proxy_of
from runbox_desktop.ui.jobs import Job, Jobs
from runbox_desktop.ui.playback.cache import PictureCache
from runbox_desktop.ui.playback.decoder import Decoder
from runbox_desktop.ui.playback.preparation import Preparation
from runbox_desktop.ui.playback.seek_decoder import SeekDecoder

BUSY_RETRY_MS = 1000
_RETRIES = 2
_WORTH_SEEKING = 12


class ClipPlayer(QObject):
    changed = Signal()
    """It has become ready, or broken."""
    filled = Signal(object)

    def __init__(self, run: Item, setting: GameSetting, jobs: Jobs, preparation: Preparation, parent: QObject) -> None:
        super().__init__(parent)
        self.run, self.setting, self._jobs, self._preparation = run, setting, jobs, preparation
        self.playable: Playable | None = None
        self.cache: PictureCache | None = None
        self.fault: Refusal | None = None
        self.timebase = Timebase.of(run, None, setting)
        self._decoder: Decoder | None = None
        self._seek_decoder: SeekDecoder | None = None
        self._proxy: tuple[int, Pixels | None] = 0, None
        self._yielding = False
        self._running: list[Job] = []
        self._losses = 0
        self._open(transcode=False)

    @property
    def opening(self) -> bool:
        return self.run.clip is not None and self.playable is None and self.fault is None

    @property
    def warnings(self) -> tuple[RunWarning, ...]:
        if isinstance(self.fault, BrokenClip):
            return (RunWarning("clip-unreadable", self.fault.cause),)
        return self.timebase.warnings

    @property
    def changes(self) -> bytes | None:
        return self._preparation.changes.get(self.playable.path) if self.playable else None

    def update(self, run: Item, setting: GameSetting) -> None:
        """Take a new reading of the same run, with the same clip."""
        self.run, self.setting = run, setting
        self.timebase = timebase_of(run, self.playable.clip if self.playable else None, setting, self.changes)

    def proxy(self, index: int) -> Pixels | None:
        if self._proxy[0] != index or self._proxy[1] is None:
            self._proxy = index, proxy_of(self.playable, index) if self.playable else None
        return self._proxy[1]

    def retry(self) -> None:
        """Opens a clip again that could not be opened, as the cause may have passed."""
        if self.fault:
            self.fault = None
            self._open(transcode=False)
            self.changed.emit()

    def aim(self, tick: int, direction: int, size: Size, budget: int, loop: tuple[int, int] | None) -> None:
        if self.cache:
            at = self.timebase.picture_at
            self.cache.aim(at(tick), direction, size, budget, range(at(loop[0]), at(loop[1]) + 1) if loop else None)

    def work(self, *, only_the_playhead: bool, is_late: bool = False) -> None:
        """While any slot lacks its picture, none should spend the processor on reading ahead."""
        self._yielding = only_the_playhead
        if self.cache:
            self.cache.is_late = is_late and not self.cache.is_sharp(self.cache.at)
        self._steer()

    def close(self) -> None:
        self._release()
        self.deleteLater()

    def _release(self) -> None:
        for job in self._running:
            job.cancel()
        if self._decoder:
            self._decoder.close()
        if self._seek_decoder:
            self._seek_decoder.close()
        self._decoder = self._seek_decoder = self.playable = self.cache = None
        self._proxy = 0, None
        self._losses = 0

    def _open(self, *, transcode: bool) -> None:
        if clip := self.run.clip:

            def work(job: Job) -> Playable:
                return prepare(clip.path, transcode=transcode, check_cancelled=job.check_cancelled)

            self._running = [self._jobs.start(work, self._opened, self._broken)]

    def _opened(self, playable: Playable) -> None:
        self.playable = playable
        self.cache = PictureCache(playable.clip.count, playable.keyframes)
        self._seek_decoder = SeekDecoder(playable, self)
        self._seek_decoder.arrived.connect(self._on_arrived)
        self._seek_decoder.finished.connect(self._steer)
        # A new player for each clip, so that a late picture can't be filed under the next.
        self._decoder = Decoder(playable, self.cache.size_for, self)
        self._decoder.arrived.connect(self._on_arrived)
        self._decoder.lost.connect(self._on_lost)
        self._running = self._preparation.start(playable, self._on_checked, self._broken)
        self.update(self.run, self.setting)
        self.changed.emit()

    def _on_checked(self) -> None:
        before = self.timebase
        self.update(self.run, self.setting)
        if self.timebase != before:
            self.changed.emit()

    def _broken(self, fault: Refusal) -> None:
        self._release()
        self.fault = fault
        if isinstance(fault, BusyClip):
            QTimer.singleShot(BUSY_RETRY_MS, self, self.retry)
        self.update(self.run, self.setting)
        self.changed.emit()

    def _steer(self) -> None:
        """Tells the two decoders what the cache wants next."""
        playable, decoder, seeker, cache = self.playable, self._decoder, self._seek_decoder, self.cache
        if not (playable and cache and decoder and seeker) or seeker.brings(cache.at, cache.size):
            return
        if not cache.is_sharp(cache.at) and seeker.usable:
            from_keyframe = cache.at - playable.keyframe_before(cache.at)
            on_the_way = decoder.distance_to(cache.at)
            # The player is slow to load, and to begin a seek.
            if on_the_way is None or on_the_way > max(from_keyframe // 2, _WORTH_SEEKING):
                seeker.fetch(cache.at, cache.size, going_back=cache.going_back)
                decoder.abandon()
                return
        seeker.cancel()
        sweep = cache.next_sweep()
        if sweep and not (self._yielding and cache.is_sharp(cache.at)):
            decoder.request(*sweep)
        else:
            decoder.rest()
        if not sweep:
            self._losses = 0

    def _on_arrived(self, pictures: list[tuple[int, Pixels]]) -> None:
        if self.cache and pictures:
            for index, pixels in pictures:
                self.cache.put(index, pixels)
            if self.cache.is_sharp(self.cache.at):
                self.cache.is_late = False
            self.filled.emit({index for index, _ in pictures})
        self._steer()

    def _on_lost(self) -> None:
        self._losses += 1
        cleared = self.playable is not None and not self.playable.path.exists()
        if self._losses <= _RETRIES and self._decoder and self._decoder.loaded:
            self._steer()
        elif self.playable and (cleared or not self.playable.transcoded):
            # A copy that was deleted is no fault of the clip's, and is made again as it was.
            transcode = self.playable.transcoded or not cleared
            self._release()
            self._open(transcode=transcode)
            self.changed.emit()
        else:
            self._broken(BrokenClip("Qt's player could not decode it"))
