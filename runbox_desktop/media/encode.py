"""Writing pictures to an H.264 clip."""

from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path
from types import TracebackType
from typing import Self

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter
from av.video.stream import VideoStream

from runbox_desktop.media.pixels import Pixels

EncoderError = av.FFmpegError
"""For callers, which may not import PyAV."""

_BT709 = 1


class ClipWriter:
    """Encodes each picture as it is added, so memory does not grow with the clip."""

    def __init__(self, path: Path, rate: Fraction | int, options: Mapping[str, str] | None = None) -> None:
        self.count = 0
        self._rate = Fraction(rate)
        self._options = {"crf": "16", "preset": "veryfast", "g": "30", **(options or {})}
        self._file = path.open("wb")
        self._container = av.open(self._file, "w", format="mp4")
        self._stream: VideoStream | None = None
        self._reformatter = VideoReformatter()

    def add(self, pixels: Pixels) -> None:
        height, width = pixels.shape[:2]
        if height % 2 or width % 2:
            # 4:2:0, the only H.264 that every player takes, needs even sides.
            pixels = np.pad(pixels, ((0, height % 2), (0, width % 2), (0, 0)), mode="edge")
        stream = self._stream or self._start(pixels.shape[1], pixels.shape[0])
        picture = self._reformatter.reformat(
            av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels), format="rgb24"),
            format="yuv420p",
            dst_colorspace=Colorspace.ITU709,
            dst_color_range=ColorRange.MPEG,
        )
        picture.pts = self.count
        picture.time_base = 1 / self._rate
        self._container.mux(stream.encode(picture))
        self.count += 1

    def close(self) -> None:
        with self._file, self._container:
            stream, self._stream = self._stream, None
            if stream:
                self._container.mux(stream.encode(None))

    def _start(self, width: int, height: int) -> VideoStream:
        stream = self._container.add_stream("libx264", rate=self._rate, options=self._options)
        stream.width, stream.height, stream.pix_fmt = width, height, "yuv420p"
        codec = stream.codec_context
        codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
        codec.color_range = ColorRange.MPEG
        self._stream = stream
        return stream

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None) -> None:
        self.close()
