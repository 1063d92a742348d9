"""The slots and their one clock. It shows a tick only when every slot has its picture for that tick."""

import math
import time
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from runbox_desktop.core.placing import GameSetting
from runbox_desktop.core.run import Run
from runbox_desktop.core.timebase import Timebase
from runbox_desktop.core.transport import Transport
from runbox_desktop.courtesy import right_of_way
from runbox_desktop.media import copies
from runbox_desktop.media.footage import Footage
from runbox_desktop.media.pixels import Paintable, Size
from runbox_desktop.playback.budget import plan
from runbox_desktop.playback.checks import Checks
from runbox_desktop.playback.heap import trim_heap
from runbox_desktop.playback.jobs import Jobs
from runbox_desktop.playback.reel import Reel

A, B = 0, 1
_SHORTEST_WAIT_MS = 4
_TRIM_AFTER_MS = 1000
_SLOWEST_PAINT_RATE = 120


class Shot(NamedTuple):
    """What one slot shows."""

    run: Run
    timebase: Timebase
    tick: int
    """The run's own tick."""
    picture: int | None
    pixels: Paintable | None
    size: Size | None
    """The clip's own, which the pixels may be smaller than."""
    fault: str | None

    @property
    def waiting(self) -> bool:
        return self.run.clip is not None and self.pixels is None and self.fault is None


class Showing(NamedTuple):
    """All slots at one tick. It is only ever replaced whole."""

    tick: int
    shots: tuple[Shot | None, ...]


def _now() -> Fraction:
    return Fraction(time.perf_counter_ns(), 10**9)


class Bay(QObject):
    loaded = Signal()
    """A slot has another run, or knows more of its run."""
    shown = Signal()
    moved = Signal()
    """The transport changed."""
    filled = Signal()

    def __init__(self, setting_for: Callable[[str], GameSetting], parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.transport = Transport()
        self.reels: list[Reel | None] = [None, None]
        self.offsets = [0, 0]
        """The tick on the timeline at which each slot's own tick 0 lies."""
        self.showing = Showing(0, (None, None))
        self._setting_for = setting_for
        self._memory_budget, self._disk_budget = 1 << 30, 4 << 30
        self._box: Size | None = (640, 360)
        self._plan: list[tuple[Reel, int, Size, int]] = []
        self._behind = False
        self._jobs = Jobs("clips", 2, self)
        self.checks = Checks(self)
        self._freed = QTimer(self, singleShot=True, interval=_TRIM_AFTER_MS)
        self._freed.timeout.connect(lambda: self._jobs.start(lambda _: trim_heap()))
        self._clock = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._clock.timeout.connect(self._on_clock)

    @property
    def runs(self) -> list[Run | None]:
        return [reel.run if reel else None for reel in self.reels]

    @property
    def footage(self) -> list[Footage]:
        """Of every slot, or of none while any has no clip to play."""
        slots = zip(self.reels, self.offsets, strict=True)
        ready = [Footage(reel.playable, reel.timebase, offset) for reel, offset in slots if reel and reel.playable]
        return ready if len(ready) == len(self.reels) else []

    @property
    def settled(self) -> bool:
        """What is shown is the playhead's tick, with every picture that there is."""
        return not self._behind and not any(shot and shot.waiting for shot in self.showing.shots)

    @property
    def cached_bytes(self) -> int:
        return sum(reel.cache.used for reel in self.reels if reel and reel.cache)

    @property
    def full(self) -> bool:
        return self.settled and not any(reel and reel.cache and reel.cache.next_sweep() for reel in self.reels)

    def cached_ticks(self) -> list[tuple[int, int]]:
        """The first and last tick of each stretch that every slot has its pictures for."""
        first, last = self.transport.first, self.transport.last
        common = [(first, last)] if self._plan else []
        for reel, offset, _, _ in self._plan:
            tick_of, count = reel.timebase.tick_of, len(reel.timebase.ticks)
            own = [
                (
                    tick_of(each.start) + offset if each.start else first,
                    tick_of(each.stop) + offset - 1 if each.stop < count else last,
                )
                for each in (reel.cache.stretches() if reel.cache else ())
            ]
            overlaps = ((max(a[0], b[0]), min(a[1], b[1])) for a in common for b in own)
            common = [(low, high) for low, high in overlaps if low <= high]
        return common

    def load(self, runs: Sequence[Run | None], offsets: Sequence[int] = ()) -> None:
        """Fill the slots. A run that is loaded already keeps its pictures, whichever slot it moves to."""
        spare = [reel for reel in self.reels if reel]
        self.reels = [self._reel_for(run, spare) if run else None for run in runs]
        for reel in spare:
            reel.close()
            self._freed.start()
        self.offsets = list(offsets) or [0] * len(runs)
        self._refit()

    def retry(self) -> None:
        for reel in filter(None, self.reels):
            reel.retry()

    def set_budgets(self, memory: int, disk: int) -> None:
        self._memory_budget, self._disk_budget = memory, disk
        self.trim_copies(disk)
        self._replan()

    def trim_copies(self, limit: int, done: Callable[[None], object] | None = None) -> None:
        in_use = {reel.playable.path for reel in self.reels if reel and reel.playable}
        # A copy that has been made and not yet handed to its reel would look unused.
        if not any(reel and reel.opening for reel in self.reels):
            self._jobs.start(lambda _: copies.trim(limit, in_use), done)

    def set_box(self, box: Size | None) -> None:
        """The room that a picture has on screen, in device pixels. None asks for the original pixels."""
        if box != self._box:
            self._box = box
            self._replan()

    def seek(self, tick: int) -> None:
        self.transport.seek(tick, _now())
        self._moved()

    def go(self, tick: int) -> None:
        """Pause at this tick."""
        self.transport.playing = False
        self.seek(tick)

    def step(self, count: int) -> None:
        self.transport.step(count)
        self._moved()

    def play(self, direction: int = 1) -> None:
        self.transport.play(_now(), direction)
        self._moved()

    def pause(self) -> None:
        # Pause on what the operator sees, and not on a tick that is still being decoded.
        if self.transport.playing:
            self.transport.playing, self.transport.tick = False, self.showing.tick
            self._moved()

    def set_speed(self, speed: Fraction) -> None:
        self.transport.speed = speed
        self.transport.hold(_now())
        self._moved()

    def set_loop(self, looping: bool, ticks: tuple[int, int] | None) -> None:
        self.transport.looping, self.transport.loop_range = looping, None
        if ticks:
            self.transport.set_loop_range(*ticks)
        self._moved()

    def close(self) -> None:
        self._clock.stop()
        self.load([None, None])
        self._jobs.close()
        self.checks.jobs.close()

    def _reel_for(self, run: Run, spare: list[Reel]) -> Reel:
        setting = self._setting_for(run.game)
        for reel in spare:
            if reel.run.key == run.key and reel.run.clip == run.clip:
                spare.remove(reel)
                reel.update(run, setting)
                return reel
        reel = Reel(run, setting, self._jobs, self.checks, self)
        reel.changed.connect(self._on_reel_changed)
        reel.filled.connect(self._on_filled)
        return reel

    def _on_reel_changed(self) -> None:
        self.trim_copies(self._disk_budget)
        self._refit()

    def _refit(self) -> None:
        self.transport.fit([(reel.timebase, at) for reel, at in zip(self.reels, self.offsets, strict=True) if reel])
        # At once, so that no picture stays up under another run's name.
        self.showing = self._showing_at(self.transport.clamp(self.showing.tick))
        self.loaded.emit()
        self._replan()
        self.shown.emit()

    def _replan(self) -> None:
        slots = zip(self.reels, self.offsets, strict=True)
        ready = [(reel, offset, reel.playable.clip) for reel, offset in slots if reel and reel.playable]
        shares = plan([(clip, reel.timebase.stride) for reel, _, clip in ready], self._box, self._memory_budget)
        self._plan = [(reel, offset, *share) for (reel, offset, _), share in zip(ready, shares, strict=True)]
        self._moved()
        self.filled.emit()

    def _moved(self) -> None:
        transport = self.transport
        low, high = transport.bounds
        for reel, offset, size, budget in self._plan:
            loop = (low - offset, high - offset) if transport.looping else None
            reel.aim(transport.tick - offset, transport.direction, size, budget, loop)
        self._present()
        self._set_to_work()
        self.moved.emit()

    def _set_to_work(self) -> None:
        for reel, *_ in self._plan:
            reel.work(only_the_playhead=not (self.settled or self.transport.playing), sharp=self._box is None)
        self._free_checks()

    def _free_checks(self) -> None:
        if not self.checks.jobs.idle:
            # A long clip's cache is never full while it plays, and a doubt must not wait for a pause.
            free = self.full or (self.transport.playing and self.settled)
            (self.checks.free.set if free else self.checks.free.clear)()

    def _ready(self) -> bool:
        for reel, offset, _, _ in self._plan:
            index = reel.timebase.picture_at(self.transport.tick - offset)
            if reel.cache and (reel.cache.get(index) is None or not (self._box or reel.cache.is_sharp(index))):
                return False
        return True

    def _present(self) -> None:
        was_behind, self._behind = self._behind, not self._ready()
        if not self._behind:
            if was_behind:
                self.transport.hold(_now())
            new, old = self._showing_at(self.transport.tick), self.showing
            pairs = zip(new.shots, old.shots, strict=True)
            if new.tick != old.tick or any(a and b and a.pixels is not b.pixels for a, b in pairs):
                self.showing = new
                self.shown.emit()
        if self.transport.playing and not self._behind:
            fast = self.transport.rate * self.transport.speed > _SLOWEST_PAINT_RATE
            self._clock.start(max(math.ceil(self.transport.wait(_now()) * 1000), _SHORTEST_WAIT_MS * fast))
        else:
            self._clock.stop()

    def _showing_at(self, tick: int) -> Showing:
        slots = zip(self.reels, self.offsets, strict=True)
        return Showing(tick, tuple(self._shot(reel, tick - offset) if reel else None for reel, offset in slots))

    def _shot(self, reel: Reel, tick: int) -> Shot:
        if reel.cache is None or reel.playable is None:
            return Shot(reel.run, reel.timebase, tick, None, None, None, str(reel.fault) if reel.fault else None)
        index = reel.timebase.picture_at(tick)
        return Shot(reel.run, reel.timebase, tick, index, reel.cache.get(index), reel.playable.clip.size, None)

    def _on_filled(self, indexes: set[int]) -> None:
        if self._behind or any(shot and shot.picture in indexes for shot in self.showing.shots):
            was_behind = self._behind
            self._present()
            if was_behind and not self._behind:
                self._set_to_work()
                self.moved.emit()
        self._free_checks()
        self.filled.emit()

    def _on_clock(self) -> None:
        with right_of_way():
            self.transport.advance(_now())
            self._moved()
