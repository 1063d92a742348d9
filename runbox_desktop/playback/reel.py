"""One loaded run: its clip made playable, its timebase, and the decoder that keeps its cache filled."""

import sys
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from runbox_desktop.core.errors import MissingLibrary, Refusal
from runbox_desktop.core.findings import RunWarning
from runbox_desktop.core.placing import GameSetting
from runbox_desktop.core.run import Run
from runbox_desktop.core.timebase import Timebase
from runbox_desktop.media.colours import first_picture
from runbox_desktop.media.container import BrokenClip
from runbox_desktop.media.footage import timebase_of
from runbox_desktop.media.pixels import Pixels, Size
from runbox_desktop.media.playable import Playable, prepare
from runbox_desktop.playback.cache import PictureCache
from runbox_desktop.playback.checks import Checks
from runbox_desktop.playback.imports import after_importing_arrays
from runbox_desktop.playback.jobs import Job, Jobs
from runbox_desktop.playback.turns import in_turn

if TYPE_CHECKING:
    from runbox_desktop.playback.decoder import Decoder
    from runbox_desktop.playback.scout import Scout

_RETRIES = 2
_WORTH_SCOUTING = 12


class Reel(QObject):
    changed = Signal()
    """It has become ready, or broken."""
    filled = Signal(object)

    def __init__(self, run: Run, setting: GameSetting, jobs: Jobs, checks: Checks, parent: QObject) -> None:
        super().__init__(parent)
        self.run, self.setting, self._jobs, self._checks = run, setting, jobs, checks
        self.playable: Playable | None = None
        self.cache: PictureCache | None = None
        self.fault: Refusal | None = None
        self.timebase = Timebase.of(run, None, setting)
        self._decoder: Decoder | None = None
        self._scout: Scout | None = None
        self._yielding = self._needs_sharp = False
        self._job: Job | None = None
        self._starting: Job | None = None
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
        return self._checks.changes.get(self.playable.path) if self.playable else None

    def update(self, run: Run, setting: GameSetting) -> None:
        """Take a new reading of the same run, with the same clip."""
        self.run, self.setting = run, setting
        self.timebase = timebase_of(run, self.playable.clip if self.playable else None, setting, self.changes)

    def retry(self) -> None:
        """What kept the clip from opening may have passed."""
        if self.fault:
            self.fault = None
            self._open(transcode=False)
            self.changed.emit()

    def aim(self, tick: int, direction: int, size: Size, budget: int, loop: tuple[int, int] | None) -> None:
        if self.cache:
            at = self.timebase.picture_at
            self.cache.aim(at(tick), direction, size, budget, range(at(loop[0]), at(loop[1]) + 1) if loop else None)

    def work(self, *, only_the_playhead: bool, sharp: bool) -> None:
        """While any slot lacks its picture, none should spend the processor on reading ahead.

        With `sharp`, a picture of another size does not count.
        """
        self._yielding, self._needs_sharp = only_the_playhead, sharp
        self._steer()

    def close(self) -> None:
        self._release()
        self.deleteLater()

    def _release(self) -> None:
        for job in filter(None, (self._job, self._starting)):
            job.cancel()
        if self._decoder:
            self._decoder.close()
        if self._scout:
            self._scout.close()
        self._starting = self._decoder = self._scout = self.playable = self.cache = None
        self._losses = 0

    def _open(self, *, transcode: bool) -> None:
        def work(path: str, job: Job) -> tuple[Playable, memoryview | None]:
            playable = prepare(path, transcode=transcode, breathe=job.breathe if transcode else job.check)
            return playable, first_picture(playable.clip)

        if clip := self.run.clip:
            self._job = self._jobs.start(partial(work, clip.path), lambda found: self._opened(*found), self._broken)

    def _opened(self, playable: Playable, first: memoryview | None) -> None:
        self.playable = playable
        self.cache = PictureCache(playable.clip.count, playable.keyframes)
        if first is not None:
            self.cache.stand_in(0, first)
        self._job = self._checks.start(playable, self._on_checked, self._broken)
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
        self.update(self.run, self.setting)
        self.changed.emit()

    def _start_scout(self) -> None:
        from runbox_desktop.playback.scout import Scout

        if self.playable:
            self._scout = Scout(self.playable, self)
            self._scout.arrived.connect(self._on_arrived)
            self._scout.finished.connect(self._steer)
            self._starting = None
            self._steer()

    def _start_decoder(self) -> None:
        # The first time, each of these is enough for one turn.
        for name in ("PySide6.QtMultimedia", "runbox_desktop.playback.decoder"):
            if name not in sys.modules:
                try:
                    import_module(name)
                except ImportError as error:
                    self._broken(MissingLibrary(error))
                else:
                    in_turn(self, self._start_decoder, self._starting)
                return
        from runbox_desktop.playback.decoder import Decoder

        if self.playable and self.cache:
            # A new player for each clip, so that a late picture can't be filed under the next.
            self._decoder = Decoder(self.playable, self.cache.size_for, self)
            self._decoder.arrived.connect(self._on_arrived)
            self._decoder.lost.connect(self._on_lost)
            self._steer()

    def _steer(self) -> None:
        playable, decoder, scout, cache = self.playable, self._decoder, self._scout, self.cache
        if not (playable and cache) or (scout and scout.brings(cache.at, cache.size)):
            return
        # Starting either would hold up the picture that another slot is waiting for.
        served = cache.is_sharp(cache.at) if self._needs_sharp else cache.get(cache.at) is not None
        may_start = self._starting is None and not (self._yielding and served)
        if scout is None:
            if may_start:
                self._starting = after_importing_arrays(self._jobs, self._start_scout)
            return
        if not cache.is_sharp(cache.at) and scout.usable:
            afresh = cache.at - playable.keyframe_before(cache.at)
            on_the_way = decoder.distance_to(cache.at) if decoder else None
            if afresh > _WORTH_SCOUTING and (on_the_way is None or on_the_way > max(afresh // 2, _WORTH_SCOUTING)):
                scout.fetch(cache.at, cache.size, going_back=cache.going_back)
                if decoder:
                    decoder.abandon()
                return
        scout.recall()
        if decoder is None:
            if may_start:
                self._starting = in_turn(self, self._start_decoder)
            return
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
