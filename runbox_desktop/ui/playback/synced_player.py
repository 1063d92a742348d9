"""The slots and their one clock. It shows a tick only when every slot has its picture for that tick."""

import math
import time
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.timing.placing import GameSetting
from runbox_desktop.core.timing.transport import Transport
from runbox_desktop.media import copies
from runbox_desktop.media.footage import Footage
from runbox_desktop.media.pixels import Size
from runbox_desktop.ui.jobs import Jobs
from runbox_desktop.ui.playback.budget import plan
from runbox_desktop.ui.playback.clip_player import ClipPlayer
from runbox_desktop.ui.playback.heap import trim_heap
from runbox_desktop.ui.playback.preparation import Preparation
from runbox_desktop.ui.playback.showing import Shot, Showing

A, B = 0, 1
_SHORTEST_WAIT_MS = 4
_TRIM_AFTER_MS = 1000
_STAND_BY_MS = 300
_SLOWEST_PAINT_RATE = 120


def _now() -> Fraction:
    return Fraction(time.perf_counter_ns(), 10**9)


class SyncedPlayer(QObject):
    loaded = Signal()
    """A slot has another run, or knows more of its run."""
    shown = Signal()
    moved = Signal()
    """The transport changed."""
    filled = Signal()

    def __init__(self, setting_for: Callable[[str], GameSetting], parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.transport = Transport()
        self.clips: list[ClipPlayer | None] = [None, None]
        self.offsets = [0, 0]
        """The tick on the timeline at which each slot's own tick 0 lies."""
        self.showing = Showing(0, (None, None))
        self._setting_for = setting_for
        self._memory_budget = 1 << 30
        self._box: Size | None = (640, 360)
        self._plan: list[tuple[ClipPlayer, int, Size, int]] = []
        self._behind = False
        self._played_to: int | None = None
        """The tick that the clock has last moved on to, unless it went backwards or round a loop to get there."""
        self._coming: list[Item] = []
        self._standing_by: list[ClipPlayer] = []
        self._stand_by = QTimer(self, singleShot=True, interval=_STAND_BY_MS)
        self._stand_by.timeout.connect(self._open_coming)
        self._jobs = Jobs("clips", 2, self)
        self.preparation = Preparation(self)
        self._freed = QTimer(self, singleShot=True, interval=_TRIM_AFTER_MS)
        self._freed.timeout.connect(lambda: self._jobs.start(lambda _: trim_heap()))
        self._clock = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._clock.timeout.connect(self._on_clock)

    @property
    def runs(self) -> list[Item | None]:
        return [clip_player.run if clip_player else None for clip_player in self.clips]

    @property
    def footage(self) -> list[Footage]:
        """Every slot's footage. It is empty while any slot has no clip to play."""
        slots = zip(self.clips, self.offsets, strict=True)
        ready = [
            Footage(clip_player.playable, clip_player.timebase, offset)
            for clip_player, offset in slots
            if clip_player and clip_player.playable
        ]
        return ready if len(ready) == len(self.clips) else []

    @property
    def settled(self) -> bool:
        """What is shown is the playhead's tick, with every picture that there is."""
        return not self._behind and not any(shot and shot.waiting for shot in self.showing.shots)

    @property
    def _is_late(self) -> bool:
        """Play has caught up with the decoders. A wait after a jump is not lateness, and skips nothing."""
        return self._behind and self.transport.playing and self.transport.tick == self._played_to

    @property
    def cached_bytes(self) -> int:
        return sum(clip_player.cache.used for clip_player in self.clips if clip_player and clip_player.cache)

    @property
    def full(self) -> bool:
        """It is settled, and every cache holds all that it wants."""
        return self.settled and not any(
            clip_player and clip_player.cache and clip_player.cache.next_sweep() for clip_player in self.clips
        )

    def cached_ticks(self) -> list[tuple[int, int]]:
        """The first and last tick of each stretch that every slot has its pictures for."""
        first, last = self.transport.first, self.transport.last
        common = [(first, last)] if self._plan else []
        for clip_player, offset, _, _ in self._plan:
            tick_of, count = clip_player.timebase.tick_of, len(clip_player.timebase.ticks)
            own = [
                (
                    tick_of(each.start) + offset if each.start else first,
                    tick_of(each.stop) + offset - 1 if each.stop < count else last,
                )
                for each in (clip_player.cache.stretches() if clip_player.cache else ())
            ]
            overlaps = ((max(a[0], b[0]), min(a[1], b[1])) for a in common for b in own)
            common = [(low, high) for low, high in overlaps if low <= high]
        return common

    def load(self, runs: Sequence[Item | None], offsets: Sequence[int] = ()) -> None:
        """Fill the slots. A run that is loaded already keeps its pictures, whichever slot it moves to."""
        spare = [clip_player for clip_player in (*self.clips, *self._standing_by) if clip_player]
        self._coming, self._standing_by = [], []
        self.clips = [self._clip_for(run, spare) if run else None for run in runs]
        for clip_player in spare:
            clip_player.close()
            self._freed.start()
        self.offsets = list(offsets) or [0] * len(runs)
        self._refit()

    def expect(self, runs: Sequence[Item]) -> None:
        """These are likely to be loaded next, so their clips are opened once the present ones are under way."""
        self._coming = list(runs)
        self._stand_by.start()

    def _open_coming(self) -> None:
        open_now = {each.run.key for each in (*self.clips, *self._standing_by) if each}
        self._standing_by += (self._clip_for(run, []) for run in self._coming if run.key not in open_now)

    def retry(self) -> None:
        for clip_player in filter(None, self.clips):
            clip_player.retry()

    def set_budgets(self, memory: int, disk: int) -> None:
        self._memory_budget, self.preparation.disk_budget = memory, disk
        self.trim_copies(disk)
        self._replan()

    def trim_copies(self, limit: int, done: Callable[[bool], object] | None = None) -> None:
        open_now = [each for each in (*self.clips, *self._standing_by) if each]
        in_use = self.preparation.in_use = frozenset(each.playable.path for each in open_now if each.playable)
        # A copy that has been made and not yet handed to its player would look unused.
        if not any(each.opening for each in open_now):
            self._jobs.start(lambda _: copies.trim(limit, in_use), done)

    def set_box(self, box: Size | None) -> None:
        """The room that a picture has on screen, in device pixels. None asks for the original pixels."""
        if box != self._box:
            self._box = box
            self._replan()

    def seek(self, tick: int) -> None:
        self._played_to = None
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
            self.transport.playing = False
            self.transport.tick = self.showing.tick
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
        self.preparation.close()

    def _clip_for(self, run: Item, spare: list[ClipPlayer]) -> ClipPlayer:
        setting = self._setting_for(run.game)
        for clip_player in spare:
            if clip_player.run.key == run.key and clip_player.run.clip == run.clip:
                spare.remove(clip_player)
                clip_player.update(run, setting)
                return clip_player
        clip_player = ClipPlayer(run, setting, self._jobs, self.preparation, self)
        clip_player.changed.connect(partial(self._on_clip_changed, clip_player))
        clip_player.filled.connect(self._on_filled)
        return clip_player

    def _on_clip_changed(self, clip_player: ClipPlayer) -> None:
        self.trim_copies(self.preparation.disk_budget)
        if clip_player not in self._standing_by:
            self._refit()
        elif self._plan:
            # With no budget, it holds only its first few pictures.
            clip_player.aim(self.transport.bounds[0], 1, self._plan[0][2], 0, None)
            clip_player.work(only_the_playhead=False)

    def _refit(self) -> None:
        self.transport.fit(
            [
                (clip_player.timebase, at)
                for clip_player, at in zip(self.clips, self.offsets, strict=True)
                if clip_player
            ]
        )
        # At once, so that no picture stays up under another run's name.
        self.showing = self._showing_at(self.transport.clamp(self.showing.tick))
        self.loaded.emit()
        self._replan()
        self.shown.emit()

    def _replan(self) -> None:
        slots = zip(self.clips, self.offsets, strict=True)
        ready = [
            (clip_player, offset, clip_player.playable.clip)
            for clip_player, offset in slots
            if clip_player and clip_player.playable
        ]
        shares = plan(
            [(clip, clip_player.timebase.stride) for clip_player, _, clip in ready], self._box, self._memory_budget
        )
        self._plan = [
            (clip_player, offset, *share) for (clip_player, offset, _), share in zip(ready, shares, strict=True)
        ]
        self._moved()
        self.filled.emit()

    def _moved(self) -> None:
        transport = self.transport
        low, high = transport.bounds
        for clip_player, offset, size, budget in self._plan:
            loop = (low - offset, high - offset) if transport.looping else None
            clip_player.aim(transport.tick - offset, transport.direction, size, budget, loop)
        self._present()
        self._set_to_work()
        self.moved.emit()

    def _set_to_work(self) -> None:
        for clip_player, *_ in self._plan:
            clip_player.work(only_the_playhead=not (self.settled or self.transport.playing), is_late=self._is_late)
        self._pace_preparation()

    def _pace_preparation(self) -> None:
        """Lets the work in the background go on, or holds it while pictures are wanted."""
        if not self.preparation.idle:
            # A long clip's cache is never full while it plays, and a doubt must not wait for a pause.
            self.preparation.playing = self.transport.playing
            free = self.full or (self.transport.playing and self.settled)
            if free:
                self.preparation.free.set()
            else:
                self.preparation.free.clear()

    def _ready(self) -> bool:
        for clip_player, offset, _, _ in self._plan:
            index = clip_player.timebase.picture_at(self.transport.tick - offset)
            if clip_player.cache and (
                clip_player.cache.get(index) is None or not (self._box or clip_player.cache.is_sharp(index))
            ):
                return False
        return True

    def _present(self) -> None:
        was_behind, was_late = self._behind, self._is_late
        self._behind = not self._ready()
        if was_late and not self._behind:
            self.transport.skip_ahead(_now())
        elif was_behind and not self._behind:
            self.transport.hold(_now())
        new = self._with_proxies() if self._behind else self._showing_at(self.transport.tick)
        if new:
            pairs = zip(new.shots, self.showing.shots, strict=True)
            if new.tick != self.showing.tick or any(a and b and a.pixels is not b.pixels for a, b in pairs):
                self.showing = new
                self.shown.emit()
        if any(each and each.opening for each in self.clips):
            # Or play would be under way before one side has a picture.
            self._clock.stop()
            self.transport.hold(_now())
        elif self.transport.playing and not self._behind:
            wait_ms = math.ceil(self.transport.wait(_now()) * 1000)
            too_fast_to_paint = self.transport.rate * self.transport.speed > _SLOWEST_PAINT_RATE
            self._clock.start(max(wait_ms, _SHORTEST_WAIT_MS if too_fast_to_paint else 0))
        else:
            self._clock.stop()

    def _with_proxies(self) -> Showing | None:
        """The playhead's tick with proxies for the pictures that are missing, or None if that can't be shown.

        Proxies are never used in play, where a feel is judged, nor where the original pixels are asked for.
        """
        if self.transport.playing or self._box is None:
            return None
        showing, shots = self._showing_at(self.transport.tick), []
        for clip_player, shot in zip(self.clips, showing.shots, strict=True):
            if clip_player and shot and shot.picture is not None and shot.pixels is None:
                shot = shot._replace(pixels=clip_player.proxy(shot.picture), is_proxy=True)
                if shot.pixels is None:
                    return None
            shots.append(shot)
        return showing._replace(shots=tuple(shots))

    def _showing_at(self, tick: int) -> Showing:
        slots = zip(self.clips, self.offsets, strict=True)
        return Showing(
            tick,
            tuple(self._shot(clip_player, tick - offset) if clip_player else None for clip_player, offset in slots),
        )

    def _shot(self, clip_player: ClipPlayer, tick: int) -> Shot:
        if clip_player.cache is None or clip_player.playable is None:
            return Shot(
                clip_player.run,
                clip_player.timebase,
                tick,
                None,
                None,
                None,
                str(clip_player.fault) if clip_player.fault else None,
            )
        index = clip_player.timebase.picture_at(tick)
        return Shot(
            clip_player.run,
            clip_player.timebase,
            tick,
            index,
            clip_player.cache.get(index),
            clip_player.playable.clip.size,
            None,
        )

    def _on_filled(self, indexes: set[int]) -> None:
        if self._behind or any(shot and shot.picture in indexes for shot in self.showing.shots):
            was_behind = self._behind
            self._present()
            if was_behind and not self._behind:
                self._set_to_work()
                self.moved.emit()
        self._pace_preparation()
        self.filled.emit()

    def _on_clock(self) -> None:
        before = self.transport.tick
        self.transport.advance(_now())
        self._played_to = self.transport.tick if self.transport.direction > 0 and self.transport.tick > before else None
        self._moved()
