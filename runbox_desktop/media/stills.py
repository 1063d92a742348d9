"""Decoding single pictures without a player: for a jump, a cover, and work that reads a clip from end to end."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from fractions import Fraction
from itertools import islice

import av

from runbox_desktop.media.container import BrokenClip, opened, video_of
from runbox_desktop.media.convert import Converter
from runbox_desktop.media.decoding import pictures_of
from runbox_desktop.media.pixels import Pixels, Size, fitted
from runbox_desktop.media.playable import PICTURE_MS, Playable
from runbox_desktop.media.probe import probe_file

# A cover is worth about this much decoding: half a second of 720p.
_COVER_PIXELS = 30_000_000


class Stills:
    """The pictures of a clip, which come fastest in rising order. For one thread; close it when done."""

    def __init__(self, playable: Playable, size: Size | None = None) -> None:
        self._playable, self._size = playable, size or playable.clip.size
        self._converter = Converter(playable.clip)
        with ExitStack() as stack:
            known = playable.clip.reorder_depth if playable.clip.codec == "h264" and not playable.transcoded else None
            file = stack.enter_context(opened(playable.present()))
            self._container, self._stream = stack.enter_context(video_of(file, known))
            self._files = stack.pop_all()
        # Two clips on a thread each are done sooner than two that share all the cores.
        self._stream.codec_context.thread_count = 1
        self._interval = int(Fraction(PICTURE_MS, 1000) / (self._stream.time_base or 1))
        self._packets: Iterator[av.Packet[av.VideoStream]] = iter(())
        self._decoded: deque[av.VideoFrame] = deque()
        self._passed: int | None = None
        """No picture up to this one can come without a seek."""
        self._drained = False
        self._last: tuple[int, Pixels] | None = None

    def at(self, index: int, check_cancelled: Callable[[], None] = lambda: None) -> Pixels:
        if self._last is None or self._last[0] != index:
            self._last = next(self.back_from(index, 0, self._size, check_cancelled))
        return self._last[1]

    def back_from(
        self,
        index: int,
        more: int,
        size: Size,
        check_cancelled: Callable[[], None] = lambda: None,
        *,
        alone: bool = False,
    ) -> Iterator[tuple[int, Pixels]]:
        """This picture, and then up to so many before it that were decoded on the way, nearest first.

        With `alone` the picture comes sooner, and the next one takes a seek.
        """
        playable = self._playable
        keyframe = playable.keyframe_before(index)
        if self._passed is None or self._drained or not keyframe - 1 <= self._passed < index:
            self._container.seek((keyframe + playable.hidden) * self._interval, stream=self._stream)
            self._packets = self._container.demux(self._stream)
            self._passed = keyframe - 1
            self._decoded.clear()
        kept: dict[int, av.VideoFrame] = {}
        self._drained = False
        while index not in kept:
            check_cancelled()
            picture = self._decode_next(index - more, index if alone else None)
            at = self._index(picture.pts) if picture else index + 1
            if picture is None or at > index:
                self._passed = None
                raise BrokenClip(f"picture {index} can't be decoded")
            self._passed = max(self._passed, at)
            if at >= max(index - more, keyframe):
                kept[at] = picture
        while kept:
            at, picture = kept.popitem()
            yield at, self._converter.pixels(picture, size, playable.layout)
            check_cancelled()

    def close(self) -> None:
        self._files.close()

    def _index(self, stamp: int | None) -> int:
        return (stamp or 0) // self._interval - self._playable.hidden

    def _decode_next(self, first_wanted: int, last_wanted: int | None) -> av.VideoFrame | None:
        while not self._decoded:
            packet = next(self._packets, None)
            if packet is None:
                return None
            # A picture that is not wanted, and that no other is decoded from, need not be decoded at all.
            at = self._index(packet.pts)
            skip = packet.size > 0 and at < first_wanted and self._playable.clip.codec == "h264"
            if skip and self._passed is not None:
                self._passed = max(self._passed, at)
            self._stream.codec_context.skip_frame = "NONREF" if skip else "DEFAULT"
            try:
                self._decoded += self._stream.decode(packet)
                if packet.size and at == last_wanted:
                    # The decoder would hold the picture back until it had decoded two or three more.
                    self._drained = True
                    self._packets = iter(())
                    self._decoded += self._stream.decode(None)
            except av.FFmpegError:
                return None
        return self._decoded.popleft()


def cover(path: str, share: float, box: Size, check_cancelled: Callable[[], None]) -> Pixels:
    """A picture from about this share of the way through a run's own clip."""
    with opened(path) as file:
        clip = probe_file(file, check_cancelled)
        index = min(int(clip.count * share), clip.count - 1, _COVER_PIXELS // (clip.size[0] * clip.size[1]))
        with closing(pictures_of(file, clip, check_cancelled)) as pictures:
            return Converter(clip).pixels(next(islice(pictures, index, None)), fitted(clip.size, box))
