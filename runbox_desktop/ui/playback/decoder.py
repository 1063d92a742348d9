"""One QMediaPlayer, used only to decode. It never keeps time: it is swept through pictures as fast as it can go."""

import threading
from collections import deque
from collections.abc import Callable
from typing import cast

from PySide6.QtCore import QObject, Qt, QTimer, QUrl, Signal
from PySide6.QtMultimedia import QMediaPlayer, QVideoFrame, QVideoFrameFormat, QVideoSink

from runbox_desktop.media.convert import Converter
from runbox_desktop.media.pixels import Layout, Pixels, Size
from runbox_desktop.media.playable import PICTURE_MS, Playable
from runbox_desktop.ui.playback.backend import hush_ffmpeg
from runbox_desktop.ui.playback.priority import lower_decoder_threads

_FORMATS = {
    Layout.YUV420: QVideoFrameFormat.PixelFormat.Format_YUV420P,
    Layout.RGB: QVideoFrameFormat.PixelFormat.Format_RGBA8888,
    Layout.YUV444_AS_RGB: QVideoFrameFormat.PixelFormat.Format_RGBA8888,
}
_SWEEP_RATE = 1000
# A seek costs about as much as decoding this many pictures.
_SEEK_COST = 8
_PATIENCE_MS = 10_000
_PATIENCE_MS_A_PICTURE = 100


class Decoder(QObject):
    """`size_for` is asked, on the player's thread, at what size a picture is wanted, if at all."""

    arrived = Signal(object)
    """The wanted pictures that the sweep has passed, each with its index. There may be none."""
    lost = Signal()
    """The player failed, or passed over a picture that it was asked for."""

    _decoded = Signal()
    _misread = Signal()

    def __init__(self, playable: Playable, size_for: Callable[[int], Size | None], parent: QObject) -> None:
        super().__init__(parent)
        self._playable, self._size_for = playable, size_for
        self._converter = Converter(playable.clip)
        self._converting = threading.Lock()
        # Shared with the player's thread, under the gate.
        self._gate = threading.Condition()
        self._sweep = 0
        """A sweep is the decoding that follows one seek. This is the number of the present one."""
        self._first = self._last = -1
        self._begun = False
        self._next: int | None = None
        """The picture that the sweep will bring next, as the GUI thread has heard."""
        self.loaded = self._closed = False
        self._waiting: tuple[int, int] | None = None

        self._inbox: deque[tuple[int, int, Pixels | None]] = deque()
        self._signalled = False

        self._stall = QTimer(self, singleShot=True)
        self._stall.timeout.connect(self._report_loss)
        self._decoded.connect(self._on_decoded, Qt.ConnectionType.QueuedConnection)
        self._misread.connect(self._report_loss, Qt.ConnectionType.QueuedConnection)
        self._player, self._sink = QMediaPlayer(self), QVideoSink(self)
        hush_ffmpeg()
        self._sink.videoFrameChanged.connect(self._on_frame, Qt.ConnectionType.DirectConnection)
        self._player.setVideoSink(self._sink)
        self._player.mediaStatusChanged.connect(self._on_status)
        self._player.errorOccurred.connect(self._misread)
        self._player.setPlaybackRate(_SWEEP_RATE)
        self._player.setSource(QUrl.fromLocalFile(str(playable.path)))

    def distance_to(self, index: int) -> int | None:
        """How many pictures the sweep has yet to pass to get there, or None when that takes a seek."""
        if self._next is None or not self._playable.keyframe_before(index) - _SEEK_COST <= self._next <= index:
            return None
        return index - self._next

    def request(self, first: int, last: int) -> None:
        """Bring these pictures next, in place of whatever was asked before."""
        if not self.loaded:
            self._waiting = first, last
            return
        keyframe = self._playable.keyframe_before(first)
        on_the_way = self.distance_to(first) is not None
        with self._gate:
            if not on_the_way:
                self._sweep += 1
                self._first = first
                self._begun = False
            self._last = last
            self._gate.notify_all()
        if not on_the_way:
            self._next = first
            # Mid-picture, because a seek to a picture's very start shows the one before.
            self._player.setPosition((first + self._playable.hidden) * PICTURE_MS + PICTURE_MS // 2)
        self._stall.start(_PATIENCE_MS + _PATIENCE_MS_A_PICTURE * (first - keyframe))
        if not self._player.isPlaying():
            self._player.play()

    def abandon(self) -> None:
        """Rest, and stop a seek that is still decoding its way from a keyframe."""
        with self._gate:
            seeking = not self._begun and self._next is not None
        keyframe = self._playable.keyframe_before(self._next or 0)
        if seeking and self._next != keyframe:
            self.request(keyframe, keyframe)
        self.rest()

    def rest(self) -> None:
        self._waiting = None
        self._stall.stop()
        with self._gate:
            self._last = -1
        if self._player.isPlaying():
            self._player.pause()

    def close(self) -> None:
        with self._gate:
            self._closed = True
            self._gate.notify_all()
        self._stall.stop()
        # This waits for the player's threads, and lets go of the file.
        self._player.setSource(QUrl())
        self.deleteLater()

    def _on_frame(self, frame: QVideoFrame) -> None:
        """On the player's thread. The player has no back-pressure of its own, so it is held here."""
        if not frame.isValid():
            return
        index = round(frame.startTime() / (PICTURE_MS * 1000)) - self._playable.hidden
        with self._gate:
            # Pictures of the sweep before may still come. They are right, but say nothing of this one.
            self._begun = self._begun or index == self._first
            sweep = self._sweep if self._begun else -1
            self._gate.wait_for(lambda: self._closed or sweep != self._sweep or index <= self._last)
            if self._closed or not 0 <= index < self._playable.clip.count:
                return
        if index == self._first:
            lower_decoder_threads()
        size = self._size_for(index)
        pixels = self._convert(frame, size) if size else None
        if size and pixels is None:
            self._misread.emit()
        else:
            self._inbox.append((sweep, index, pixels))
            # One signal for all that are waiting, as small pictures come by the thousand a second.
            if not self._signalled:
                self._signalled = True
                self._decoded.emit()

    def _convert(self, frame: QVideoFrame, size: Size) -> Pixels | None:
        layout = self._playable.layout
        if frame.pixelFormat() != _FORMATS[layout] or not frame.map(QVideoFrame.MapMode.ReadOnly):
            return None
        try:
            planes = [(cast(memoryview, frame.bits(at)), frame.bytesPerLine(at)) for at in range(frame.planeCount())]
            with self._converting:
                return self._converter.pixels_of_planes(planes, (frame.width(), frame.height()), layout, size)
        finally:
            frame.unmap()

    def _on_decoded(self) -> None:
        self._signalled = False
        skipped = False
        pictures = []
        for _ in range(len(self._inbox)):
            sweep, index, pixels = self._inbox.popleft()
            if sweep == self._sweep and self._next is not None:
                if index > self._next:
                    skipped = True
                self._next = index + 1
            if pixels is not None:
                pictures.append((index, pixels))
        if not self._closed:
            self.arrived.emit(pictures)
        if skipped:
            self._report_loss()

    def _on_status(self, status: QMediaPlayer.MediaStatus) -> None:
        if self._closed:
            return
        if status == QMediaPlayer.MediaStatus.LoadedMedia and not self.loaded:
            self.loaded = True
            if self._waiting:
                self.request(*self._waiting)
        elif status == QMediaPlayer.MediaStatus.EndOfMedia:
            unfinished = self._next is not None and self._next <= self._last
            self._next = None
            if unfinished:
                # The player has not finished ending, and would undo a new request that was made now.
                self._misread.emit()

    def _report_loss(self) -> None:
        if not self._closed:
            self._next = None
            self.lost.emit()
