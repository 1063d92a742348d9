"""From Movie Maker's file, which is JPEG pictures and plain sound, to a clip. It is read while it is still written."""

import os
import struct
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.timing.sound import SAMPLE_RATE, Samples, sample_at
from runbox_desktop.media.encode import RECORDING_OPTIONS, ClipWriter
from runbox_desktop.media.pixels import Size
from runbox_desktop.media.sound import read_sound
from runbox_desktop.system.sharing import open_shared

_CHUNK_HEAD = struct.Struct("<4sI")
_PICTURE = b"00db"
_MOST_HEAD_BYTES = 4096


class MovieRecoder:
    """FFmpeg's reader of AVI would wait at the end of a growing file, so its pictures are found here."""

    def __init__(self, movie: Path, clip: Path, rate: Fraction, skipped: int) -> None:
        """The first `skipped` pictures are left out."""
        self._movie, self._clip, self._rate, self._skipped = movie, clip, rate, skipped
        self._silent = clip.with_name("silent.part")
        self._writer = ClipWriter(self._silent, rate, RECORDING_OPTIONS)
        self._decoder = av.CodecContext.create("mjpeg", "r")
        self._position = 0
        self._pictures_read = 0

    def catch_up(self, count: int, size: Size, check_cancelled: Callable[[], None]) -> None:
        """Encodes the pictures that are whole by now, at this size, until the clip has `count`."""
        even = size[0] + size[0] % 2, size[1] + size[1] % 2
        while self._writer.count < count and (jpeg := self._next_picture()):
            check_cancelled()
            self._pictures_read += 1
            if self._pictures_read > self._skipped:
                for picture in self._decoder.decode(av.Packet(jpeg)):
                    self._writer.add_picture(picture, even)

    def finish(self, count: int, size: Size, check_cancelled: Callable[[], None]) -> None:
        """Call this once Movie Maker has closed its file. With no pictures there is no clip."""
        self.catch_up(count, size, check_cancelled)
        self._writer.close()
        if self._writer.count < count:
            raise Refusal(
                f"Movie Maker wrote {self._writer.count} of {count} pictures, so they can't be put on their ticks. "
                "Check the free space, keep its file under 4 GB, and leave its window open while it records."
            )
        samples = read_sound(str(self._movie), None, check_cancelled) if count else None
        if samples is not None:
            first, end = (sample_at(index, self._rate) for index in (self._skipped, self._skipped + count))
            samples = samples[first:end]
        if samples is not None and samples.any():
            _add_sound(self._silent, samples, self._clip)
        elif count:
            os.rename(self._silent, self._clip)

    def close(self) -> None:
        with suppress(OSError, ValueError, av.FFmpegError):
            self._writer.close()
        self._silent.unlink(missing_ok=True)

    def _next_picture(self) -> bytes | None:
        with suppress(FileNotFoundError), open_shared(self._movie) as file:
            if not self._position:
                # The sizes in the file's head are only filled in at its end.
                start = file.read(_MOST_HEAD_BYTES).find(b"movi")
                if start < 0:
                    return None
                self._position = start + 4
            file.seek(self._position)
            while len(head := file.read(_CHUNK_HEAD.size)) == _CHUNK_HEAD.size:
                kind, size = _CHUNK_HEAD.unpack(head)
                data = file.read(size + size % 2)
                if len(data) < size + size % 2:
                    return None
                self._position = file.tell()
                if kind == _PICTURE:
                    return data[:size]
        return None


def _add_sound(silent: Path, samples: Samples, clip: Path) -> None:
    """The pictures are copied as they are."""
    with (
        silent.open("rb") as source_file,
        av.open(source_file, "r", format="mp4") as source,
        clip.open("wb") as target_file,
        av.open(target_file, "w", format="mp4") as target,
    ):
        video = target.add_stream_from_template(source.streams.video[0])
        audio = target.add_stream("aac", rate=SAMPLE_RATE, layout="stereo", options={"b": "192000"})
        frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples).reshape(1, -1), format="s16", layout="stereo")
        frame.sample_rate, frame.time_base, frame.pts = SAMPLE_RATE, Fraction(1, SAMPLE_RATE), 0
        target.mux([*audio.encode(frame), *audio.encode(None)])
        for packet in source.demux(source.streams.video[0]):
            if packet.dts is not None:
                packet.stream = video
                target.mux(packet)
