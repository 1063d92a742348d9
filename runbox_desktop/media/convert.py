"""From decoded samples to upright RGB pixels of a given size, in the clip's own colours."""

import mmap
import sys
from collections.abc import Sequence
from enum import Enum
from typing import cast

import av
import numpy as np
from av.video.plane import VideoPlane
from av.video.reformatter import ColorRange, Colorspace, Interpolation, VideoReformatter

from runbox_desktop.media.encode import Pixels
from runbox_desktop.media.probe import Clip

Size = tuple[int, int]
Plane = tuple[memoryview, int]
"""Samples, and the bytes from one row to the next."""

# By H.273 code. An untagged clip is BT.601, which is what FFmpeg makes of PNG files unless it is told otherwise.
_MATRICES: dict[int, int] = {1: Colorspace.ITU709, 4: Colorspace.FCC, 7: Colorspace.SMPTE240M, 9: 9, 10: 9}
_LEAST_MAPPED = 1 << 16


class Layout(Enum):
    """How the player hands a picture over."""

    YUV420 = "yuv420p"
    RGB = "rgba"
    YUV444_AS_RGB = "yuv444p"
    """Y, U and V in the places of green, blue and red."""


def _rows(plane: VideoPlane) -> Pixels:
    return np.frombuffer(cast(memoryview, plane), np.uint8).reshape(-1, plane.line_size)[: plane.height]


def _own_pages(size: Size) -> Pixels:
    """Memory that goes back to the system with the picture.

    malloc keeps what one decoder's thread freed from the next one's, which took a 1 GiB cache to 1.7 GiB.
    """
    shape, length = (size[1], size[0], 3), size[0] * size[1] * 3
    if length < _LEAST_MAPPED:
        return np.empty(shape, np.uint8)
    if sys.platform == "win32":
        return np.ndarray(shape, np.uint8, mmap.mmap(-1, length))
    return np.ndarray(shape, np.uint8, mmap.mmap(-1, length, mmap.MAP_PRIVATE | getattr(mmap, "MAP_POPULATE", 0)))


class Converter:
    """For one thread at a time."""

    def __init__(self, clip: Clip) -> None:
        self._clip = clip
        self._to_rgb, self._to_planes, self._to_packed = (VideoReformatter() for _ in range(3))
        self._staged: av.VideoFrame | None = None

    def to_rgb(self, picture: av.VideoFrame, size: Size | None = None) -> av.VideoFrame:
        width, height = size or (picture.width, picture.height)
        scaled = (width, height) != (picture.width, picture.height)
        # swscale scales to planes with SIMD and to packed RGB without, so two steps take half the time of one.
        rgb = self._to_rgb.reformat(
            picture,
            width,
            height,
            "gbrp" if scaled else "rgb24",
            src_colorspace=_MATRICES.get(self._clip.colorspace, Colorspace.ITU601),
            src_color_range=ColorRange.JPEG if self._clip.full_range else ColorRange.MPEG,
            dst_color_range=ColorRange.JPEG,
            interpolation=Interpolation.BILINEAR if width > picture.width else Interpolation.AREA,
            threads=1,
        )
        return self._to_packed.reformat(rgb, format="rgb24", threads=1) if scaled else rgb

    def pixels(self, picture: av.VideoFrame, size: Size, layout: Layout | None = None) -> Pixels:
        if layout is Layout.YUV444_AS_RGB:
            disguised = self._to_planes.reformat(picture, format="gbrp", threads=1)
            picture = av.VideoFrame(picture.width, picture.height, "yuv444p")
            for target, plane in zip(picture.planes, disguised.planes, strict=True):
                _rows(target)[:, : target.width] = _rows(plane)[:, : target.width]
        rgb = self.to_rgb(picture, self._unturned(size))
        pixels = _rows(rgb.planes[0])[:, : rgb.width * 3].reshape(rgb.height, rgb.width, 3)
        result = _own_pages(size)
        result[:] = np.rot90(pixels, self._clip.quarter_turns)
        return result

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


def fitted(size: Size, box: Size, most: float = 1) -> Size:
    """The largest size of the same shape that fits the box, and is at most so many times what it was."""
    scale = min(box[0] / size[0], box[1] / size[1], most)
    return max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)
