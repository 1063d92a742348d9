"""Decoding pictures without a player, for covers and for work that reads a clip from end to end."""

from collections.abc import Generator
from contextlib import closing

from runbox_desktop.media.convert import Converter, Size, fitted
from runbox_desktop.media.encode import Pixels
from runbox_desktop.media.probe import BrokenClip, Clip, opened, probe, video_of

# A cover is worth about this much decoding: half a second of 720p.
_COVER_PIXELS = 30_000_000


class Stills:
    """The pictures of a clip, asked for in rising order. Close it, or use `closing`."""

    def __init__(self, path: str, clip: Clip, size: Size | None = None) -> None:
        self._path, self._clip, self._size = path, clip, size or clip.size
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
        clip, converter = self._clip, Converter(self._clip)
        with opened(self._path) as file, video_of(file) as (container, stream):
            stream.thread_type = "AUTO"
            for picture in container.decode(stream):
                if picture.pts == clip.first_stamp + clip.timing.stamps[self._wanted]:
                    yield converter.pixels(picture, self._size)
        raise BrokenClip(f"picture {self._wanted} can't be decoded")


def cover(path: str, share: float, box: Size) -> Pixels:
    """A picture from about this share of the way through the clip."""
    clip = probe(path)
    index = min(int(clip.count * share), clip.count - 1, _COVER_PIXELS // (clip.size[0] * clip.size[1]))
    with closing(Stills(path, clip, fitted(clip.size, box))) as stills:
        return stills.at(index)
