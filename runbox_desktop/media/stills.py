"""Decoding pictures without a player, for covers and for work that reads a clip from end to end."""

from bisect import bisect_right
from collections.abc import Generator
from fractions import Fraction

from runbox_desktop.media.convert import Converter, Size, fitted
from runbox_desktop.media.encode import Pixels
from runbox_desktop.media.playable import PICTURE_MS, Playable
from runbox_desktop.media.probe import BrokenClip, opened, probe_file, video_of

# A cover is worth about this much decoding: half a second of 720p.
_COVER_PIXELS = 30_000_000


class Stills:
    """The pictures of a clip, which come fastest in rising order. Close it, or use `closing`."""

    def __init__(self, playable: Playable, size: Size | None = None) -> None:
        self._playable, self._size = playable, size or playable.clip.size
        self._wanted = 0
        self._last: tuple[int, Pixels] | None = None
        self._pictures = self._decode()

    def at(self, index: int) -> Pixels:
        if self._last is None or self._last[0] != index:
            self._wanted = index
            self._last = index, next(self._pictures)
        return self._last[1]

    def close(self) -> None:
        self._pictures.close()

    def _decode(self) -> Generator[Pixels, None, None]:
        playable, converter = self._playable, Converter(self._playable.clip)
        with opened(playable.path) as file, video_of(file) as (container, stream):
            stream.codec_context.thread_count = 1
            interval = int(Fraction(PICTURE_MS, 1000) / (stream.time_base or 1))
            pictures, at = container.decode(stream), -1
            while True:
                keyframe = playable.keyframes[bisect_right(playable.keyframes, self._wanted) - 1]
                if self._wanted <= at or keyframe > at + 1:
                    container.seek((keyframe + playable.hidden) * interval, stream=stream)
                    pictures = container.decode(stream)
                stamp = (self._wanted + playable.hidden) * interval
                picture = next((each for each in pictures if each.pts == stamp), None)
                if picture is None:
                    raise BrokenClip(f"picture {self._wanted} can't be decoded")
                at = self._wanted
                yield converter.pixels(picture, self._size, playable.layout)


def cover(path: str, share: float, box: Size) -> Pixels:
    """A picture from about this share of the way through a run's own clip."""
    with opened(path) as file:
        clip = probe_file(file)
        index = min(int(clip.count * share), clip.count - 1, _COVER_PIXELS // (clip.size[0] * clip.size[1]))
        with video_of(file) as (container, stream):
            stream.codec_context.thread_count = 1
            for picture in container.decode(stream):
                if (picture.pts or 0) >= clip.first_stamp + clip.timing.stamps[index]:
                    return Converter(clip).pixels(picture, fitted(clip.size, box))
    raise BrokenClip(f"picture {index} can't be decoded")
