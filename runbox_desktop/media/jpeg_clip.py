"""A clip made of JPEG pictures, which are encoded on a thread of their own while the game draws the next."""

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import av

from runbox_desktop.core.errors import Refusal
from runbox_desktop.media.encode import RECORDING_OPTIONS, ClipWriter
from runbox_desktop.media.pixels import Size

_MOST_WAITING = 60


class JpegClip:
    def __init__(self, path: Path, rate: int) -> None:
        self._path = path
        self._writer = ClipWriter(path, rate, RECORDING_OPTIONS)
        self._decoder = av.CodecContext.create("mjpeg", "r")
        self._encoder = ThreadPoolExecutor(1, "encode")
        self._waiting: deque[Future[None]] = deque()

    def add(self, jpeg: bytes, size: Size) -> None:
        """The sides of `size` are even."""
        self._waiting.append(self._encoder.submit(self._encode, jpeg, size))
        self._wait_until(_MOST_WAITING)

    def finish(self) -> None:
        self._wait_until(0)
        self._writer.close()

    def close(self) -> None:
        self._encoder.shutdown(cancel_futures=True)
        with suppress(OSError, ValueError, av.FFmpegError):
            self._writer.close()

    def _encode(self, jpeg: bytes, size: Size) -> None:
        (picture,) = self._decoder.decode(av.Packet(jpeg))
        self._writer.add_picture(picture, size)

    def _wait_until(self, most_waiting: int) -> None:
        try:
            while len(self._waiting) > most_waiting:
                self._waiting.popleft().result()
        except (OSError, ValueError, av.FFmpegError) as error:
            raise Refusal(f"{self._path} can't be written: {error}. Check the free space.") from error
