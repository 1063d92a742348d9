"""Writing pictures to an H.264 clip, and any sound as AAC."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from pathlib import Path
from types import TracebackType
from typing import Self

import av
import numpy as np
from av.audio.stream import AudioStream
from av.video.frame import PictureType
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter
from av.video.stream import VideoStream

from runbox_desktop.core.timing.sound import SAMPLE_RATE, Samples, sample_at
from runbox_desktop.media.pixels import Pixels, Size

EncoderError = av.FFmpegError
"""For callers, which may not import PyAV."""

RECORDING_OPTIONS = {"preset": "superfast", "tune": "fastdecode", "g": "8", "x264-params": "b-adapt=0:b-pyramid=none"}
"""Quick to write, because a game or a person waits for each picture. Quick to jump in, because keyframes are close
and no picture is decoded from a B-frame."""

_BT709 = 1


class ClipWriter:
    """Encodes each picture as it is added, so memory does not grow with the clip."""

    def __init__(
        self,
        path: Path,
        rate: Fraction | int,
        options: Mapping[str, str] | None = None,
        sound: Callable[[int, int], Samples] | None = None,
    ) -> None:
        """`sound` is given a picture's index and how many samples that lasts, and returns them."""
        self.count = 0
        self._sound = sound
        self._audio: AudioStream | None = None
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
        self.add_picture(av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels), format="rgb24"))

    def add_picture(self, given: av.VideoFrame, size: Size | None = None) -> None:
        """`given` is RGB, or has a JPEG's samples. The first picture sets the clip's size, unless `size` does."""
        width, height = size or (given.width, given.height)
        stream = self._stream or self._start(width, height)
        picture = self._reformatter.reformat(
            given,
            stream.width,
            stream.height,
            format="yuv420p",
            src_colorspace=None if given.format.is_rgb else Colorspace.ITU601,
            src_color_range=None if given.format.is_rgb else ColorRange.JPEG,
            dst_colorspace=Colorspace.ITU709,
            dst_color_range=ColorRange.MPEG,
        )
        picture.pts, picture.pict_type = self.count, PictureType.NONE
        picture.time_base = 1 / self._rate
        self._container.mux(stream.encode(picture))
        if self._sound and self._audio:
            self._add_sound(self._audio, self._sound)
        self.count += 1

    def _add_sound(self, audio: AudioStream, sound: Callable[[int, int], Samples]) -> None:
        begin, end = (sample_at(index, self._rate) for index in (self.count, self.count + 1))
        if end > begin:
            samples = np.ascontiguousarray(sound(self.count, end - begin)).reshape(1, -1)
            frame = av.AudioFrame.from_ndarray(samples, format="s16", layout="stereo")
            frame.sample_rate, frame.time_base, frame.pts = SAMPLE_RATE, Fraction(1, SAMPLE_RATE), begin
            self._container.mux(audio.encode(frame))

    def close(self) -> None:
        with self._file, self._container:
            stream, self._stream = self._stream, None
            if stream:
                self._container.mux(stream.encode(None))
            if stream and self._audio:
                self._container.mux(self._audio.encode(None))

    def _start(self, width: int, height: int) -> VideoStream:
        stream = self._container.add_stream("libx264", rate=self._rate, options=self._options)
        stream.width, stream.height, stream.pix_fmt = width, height, "yuv420p"
        codec = stream.codec_context
        codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
        codec.color_range = ColorRange.MPEG
        if self._sound:
            # The two sides are coded apart, as in an export they are two runs.
            apart = {"b": "192000", "aac_ms": "0", "aac_is": "0", "aac_pns": "0"}
            self._audio = self._container.add_stream("aac", rate=SAMPLE_RATE, layout="stereo", options=apart)
        self._stream = stream
        return stream

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None) -> None:
        self.close()
