"""From a decoded picture to an array of upright RGB pixels of a given size."""

import mmap
import sys
from collections.abc import Sequence
from typing import cast

import av
import numpy as np
from av.video.plane import VideoPlane
from av.video.reformatter import VideoReformatter

from runbox_desktop.media.colours import Colours
from runbox_desktop.media.pixels import Layout, Pixels, Size
from runbox_desktop.media.probe import Clip

Plane = tuple[memoryview, int]
"""Samples, and the bytes from one row to the next."""

_LEAST_MAPPED = 1 << 16
_SAME_SHAPE = 0.025


def _rows(plane: VideoPlane) -> Pixels:
    return np.frombuffer(cast(memoryview, plane), np.uint8).reshape(-1, plane.line_size)[: plane.height]


def _own_pages(size: Size) -> Pixels:
    """Memory that goes back to the system with the picture.

    malloc keeps what one decoder's thread freed from the next one's, which took a 1 GiB cache to 1.7 GiB.
    """
    shape = (size[1], size[0], 3)
    length = size[0] * size[1] * 3
    if length < _LEAST_MAPPED:
        return np.empty(shape, np.uint8)
    if sys.platform == "win32":
        return np.ndarray(shape, np.uint8, mmap.mmap(-1, length))
    return np.ndarray(shape, np.uint8, mmap.mmap(-1, length, mmap.MAP_PRIVATE | getattr(mmap, "MAP_POPULATE", 0)))


def over_black(rgba: Pixels) -> Pixels:
    return ((rgba[..., :3].astype(np.uint16) * rgba[..., 3:] + 127) // 255).astype(np.uint8)


class Converter:
    """It converts one clip's pictures, for one thread at a time."""

    def __init__(self, clip: Clip) -> None:
        self._clip = clip
        self._colours, self._to_planes = Colours(clip), VideoReformatter()
        self._staged: av.VideoFrame | None = None

    def pixels(self, picture: av.VideoFrame, size: Size, layout: Layout | None = None) -> Pixels:
        if layout is Layout.YUV444_AS_RGB:
            disguised = self._to_planes.reformat(picture, format="gbrp", threads=1)
            picture = av.VideoFrame(picture.width, picture.height, "yuv444p")
            for target, plane in zip(picture.planes, disguised.planes, strict=True):
                _rows(target)[:, : target.width] = _rows(plane)[:, : target.width]
        pixels = self.as_stored(picture, self._unturned(size))
        result = _own_pages(size)
        result[:] = np.rot90(pixels[:, ::-1] if self._clip.mirrored else pixels, self._clip.quarter_turns)
        return result

    def as_stored(self, picture: av.VideoFrame, size: Size) -> Pixels:
        """The pixels before they are turned upright. A picture whose shape is not the clip's gets black bars."""
        # Qt hands wide pixels over stretched already, and PyAV as they are coded.
        usual_sizes = (self._clip.coded_size, self._unturned(self._clip.size))
        aspect = picture.width / picture.height
        wider = [aspect * down / across for across, down in usual_sizes]
        ratio = 1 if any(abs(each - 1) < _SAME_SHAPE for each in wider) else wider[0]
        width = max(round(size[0] * min(ratio, 1)), 1)
        height = max(round(size[1] / max(ratio, 1)), 1)
        rgb = self._colours.to_rgb(picture, (width, height))
        pixels = _rows(rgb.planes[0])[:, : width * 3].reshape(height, width, 3)
        if (width, height) == size:
            return pixels
        across, down = size[0] - width, size[1] - height
        return np.pad(pixels, ((down // 2, down - down // 2), (across // 2, across - across // 2), (0, 0)))

    def pixels_of_planes(self, planes: Sequence[Plane], decoded: Size, layout: Layout, size: Size) -> Pixels:
        name, depth = ("yuv420p", 1) if layout is Layout.YUV420 else ("rgba", 4)
        if self._staged is None or (self._staged.width, self._staged.height) != decoded:
            self._staged = av.VideoFrame(*decoded, name)
        picture = self._staged
        for target, (samples, stride) in zip(picture.planes, planes, strict=True):
            source = np.ndarray((target.height, target.width * depth), np.uint8, samples, 0, (stride, 1))
            _rows(target)[:, : target.width * depth] = source
        return self.pixels(picture, size, layout)

    def _unturned(self, size: Size) -> Size:
        return (size[1], size[0]) if self._clip.quarter_turns % 2 else size
