"""Opening a clip's file and finding its video."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader

import av
from av.container import InputContainer
from av.stream import Disposition
from av.video.stream import VideoStream

from runbox_desktop.core.errors import Refusal
from runbox_desktop.media.pixels import MOST_PIXELS, why_too_large
from runbox_desktop.system.sharing import is_busy, open_shared

# No other is opened: a playlist named clip.mp4 would have FFmpeg open other files and addresses.
FORMATS = "mov,matroska,avi,ogg,flv,mpegts,mpeg,asf,nut,ivf,yuv4mpegpipe"
# FFmpeg counts the padding that a decoder adds to each side.
DECODER_LIMITS = {"max_pixels": str(MOST_PIXELS * 21 // 20)}


class BrokenClip(Refusal):
    def __init__(self, cause: str, fix: str = "If it is still being written, it will appear when it is whole.") -> None:
        self.cause = f"The clip can't be played: {cause}."
        super().__init__(f"{self.cause} {fix}")


class BusyClip(BrokenClip):
    def __init__(self) -> None:
        super().__init__("another program has it open", "It will appear when that program lets go of it.")


@contextmanager
def opened(path: str | os.PathLike[str]) -> Iterator[BufferedReader]:
    try:
        with open_shared(path) as file:
            yield file
    except OSError as error:
        raise (BusyClip() if is_busy(error) else BrokenClip(str(error.strerror or error).lower())) from error


@contextmanager
def video_of(file: BufferedReader, reorder_depth: int | None = None) -> Iterator[tuple[InputContainer, VideoStream]]:
    """Open a file's video. If `reorder_depth` is given, FFmpeg need not decode pictures to learn it."""
    file.seek(0)
    options = {"format_whitelist": FORMATS, **DECODER_LIMITS}
    if reorder_depth is not None:
        options |= {"skip_frame": "all", "probesize": "32"}
    try:
        with av.open(file, "r", options=options, metadata_errors="ignore") as container:
            # A cover in the file's tags is listed as a video, and may come first.
            videos = (each for each in container.streams.video if not each.disposition & Disposition.attached_pic)
            stream = next(videos, None)
            if stream is None or stream.codec_context is None:
                raise BrokenClip("it holds no video that can be decoded")
            check_size(stream.width, stream.height)
            stream.codec_context.options = dict(DECODER_LIMITS)
            if reorder_depth is not None:
                stream.codec_context.reorder_depth = reorder_depth
            yield container, stream
    except (av.InvalidDataError, av.EOFError, av.ArgumentError) as error:
        raise BrokenClip("it is cut off, damaged, or not a video") from error
    except av.FFmpegError as error:
        raise BrokenClip(str(error.strerror).lower()) from error


def check_size(width: int, height: int) -> None:
    if reason := why_too_large(width, height):
        raise BrokenClip(f"it is {reason}", "Record it smaller.")
