"""Sound that follows the playhead. It is written a little ahead, and begun again whenever the pictures leave it."""

import math
import time
from collections import deque
from collections.abc import Callable
from typing import Literal, Protocol

from PySide6.QtCore import QIODevice, QObject, Signal
from PySide6.QtMultimedia import QAudioFormat, QAudioSink, QMediaDevices
from shiboken6 import isValid

from runbox_desktop.core.timing.sound import SAMPLE_RATE, sample_at
from runbox_desktop.core.tracks.run_data import Sides, heard
from runbox_desktop.ui.playback.synced_player import A, B, SyncedPlayer

Hearing = Literal["a", "b", "turn", "off"]
_LEAD_SECONDS = 0.15
_MOST_APART_SECONDS = 0.08
_BUFFER_BYTES = SAMPLE_RATE * 4 * 2


class Output(Protocol):
    def write(self, data: bytes) -> None: ...

    def close(self) -> None:
        """What was written and not yet heard is dropped."""


class _Device:
    def __init__(self, sink: QAudioSink, stream: QIODevice) -> None:
        self._sink, self._stream = sink, stream

    def write(self, data: bytes) -> None:
        # The stream is gone once its device is unplugged.
        if isValid(self._stream):
            self._stream.write(data)

    def close(self) -> None:
        self._sink.reset()
        self._sink.deleteLater()


def open_device(parent: QObject) -> Output | None:
    device = QMediaDevices.defaultAudioOutput()
    if device.isNull():
        return None
    form = QAudioFormat()
    form.setSampleRate(SAMPLE_RATE)
    form.setChannelCount(2)
    form.setSampleFormat(QAudioFormat.SampleFormat.Int16)
    sink = QAudioSink(device, form, parent)
    sink.setBufferSize(_BUFFER_BYTES)
    if stream := sink.start():
        return _Device(sink, stream)
    sink.deleteLater()
    return None


class Speaker(QObject):
    changed = Signal()

    def __init__(self, player: SyncedPlayer, parent: QObject) -> None:
        super().__init__(parent)
        self.open_output: Callable[[QObject], Output | None] = open_device
        self.hearing: Hearing = "b"
        self.turn = A
        """Whose turn it is, when each is heard in turn."""
        self.has_device = True
        """As far as is known. It is looked for again at each play."""
        self._player = player
        self._sides: Sides = (None, None)
        self._output: Output | None = None
        self._queued: deque[tuple[int, int]] = deque()
        """The ticks that are written and not yet past, each with whose turn it is."""
        self._due = 0.0
        """When the first of those is heard."""
        self._tried = False
        player.moved.connect(self._follow)

    @property
    def has_sound(self) -> bool:
        return len(self._sides) == 2 and any(side and side.sound for side in self._sides)

    def set_sides(self, sides: Sides) -> None:
        if list(sides) != list(self._sides):
            self._sides = sides
            self._begin_again()

    def hear(self, hearing: Hearing) -> None:
        self.hearing, self.turn = hearing, A
        self._begin_again()

    def _begin_again(self) -> None:
        self._stop()
        self._follow()
        self.changed.emit()

    def _stop(self) -> None:
        if self._output:
            self._output.close()
        self._output = None
        self._queued.clear()

    def _follow(self) -> None:
        transport, tick, turn = self._player.transport, self._player.showing.tick, self.turn
        if not (transport.playing and transport.speed == transport.direction == 1):
            if self._output and tick == transport.bounds[1]:
                self.turn = 1 - self.turn
            self._stop()
            self._tried = False
        elif self.hearing != "off" and self.has_sound and tick == transport.tick:
            self._catch_up(tick)
            self._write_ahead(tick)
        if turn != self.turn:
            self.changed.emit()

    def _catch_up(self, tick: int) -> None:
        while self._queued and self._queued[0][0] != tick:
            self.turn = self._queued.popleft()[1]
            self._due += 1 / self._player.transport.rate
        if self._queued:
            self.turn = self._queued[0][1]
        if not self._queued or abs(time.perf_counter() - self._due) > _MOST_APART_SECONDS:
            self._stop()

    def _write_ahead(self, tick: int) -> None:
        transport = self._player.transport
        if self._output is None and (self.has_device or not self._tried):
            had = self.has_device
            self._output = self.open_output(self)
            self._tried = True
            self._due = time.perf_counter()
            self.has_device = self._output is not None
            if had != self.has_device:
                self.changed.emit()
        low, high = transport.bounds
        rate = transport.rate
        while self._output and len(self._queued) <= math.ceil(_LEAD_SECONDS * rate):
            at, turn = (self._queued[-1][0] + 1, self._queued[-1][1]) if self._queued else (tick, self.turn)
            if at > high and not transport.looping:
                return
            if at > high:
                at, turn = low, 1 - turn
            slot = {"a": A, "b": B}.get(self.hearing, turn)
            side = self._sides[slot] or self._sides[1 - slot]
            self._output.write(heard([side], at, sample_at(at + 1, rate) - sample_at(at, rate)).tobytes())
            self._queued.append((at, turn))
