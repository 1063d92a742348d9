"""Learning what a clip holds, from its packets and its first picture."""

import os
from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from io import BufferedReader
from itertools import pairwise

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.timebase import DEFAULT_RATE, ClipTiming

_MATROSKA = b"\x1a\x45\xdf\xa3"
_FULL_RANGE = 2


class BrokenClip(Refusal):
    def __init__(self, cause: str) -> None:
        self.cause = f"The clip can't be played: {cause}."
        super().__init__(f"{self.cause} If it is still being written, it will appear when it is whole.")


@dataclass(frozen=True, slots=True)
class Clip:
    timing: ClipTiming
    keyframes: tuple[int, ...]
    """The pictures that decoding can start at."""
    packet_stamps: tuple[int, ...]
    """Timestamps in file order, with those of pictures that an edit list hides."""
    first_stamp: int
    coded_size: tuple[int, int]
    size: tuple[int, int]
    """As shown: after non-square pixels and rotation."""
    quarter_turns: int
    """Anticlockwise."""
    codec: str
    pixel_format: str
    colorspace: int
    full_range: bool
    reorder_depth: int
    first: av.VideoFrame | None = field(compare=False)
    """Picture 0, if it came whole."""

    @property
    def count(self) -> int:
        return len(self.timing.stamps)


@contextmanager
def opened(path: str | os.PathLike[str]) -> Iterator[BufferedReader]:
    try:
        with open(path, "rb") as file:
            yield file
    except OSError as error:
        raise BrokenClip(str(error.strerror or error).lower()) from error


@contextmanager
def video_of(file: BufferedReader, known: Clip | None = None) -> Iterator[tuple[InputContainer, VideoStream]]:
    """FFmpeg decodes some pictures on opening, to learn what `known` has from a probe already."""
    file.seek(0)
    # The format is never guessed: a playlist named clip.mp4 would have FFmpeg open other files and addresses.
    kind = "matroska" if file.read(4) == _MATROSKA else "mp4"
    file.seek(0)
    options = {"skip_frame": "all", "probesize": "32"} if known else {}
    try:
        with av.open(file, "r", kind, options, metadata_errors="ignore") as container:
            if not container.streams.video or container.streams.video[0].codec_context is None:
                raise BrokenClip("it holds no video that can be decoded")
            stream = container.streams.video[0]
            if known:
                stream.codec_context.reorder_depth = known.reorder_depth
            yield container, stream
    except (av.InvalidDataError, av.EOFError) as error:
        raise BrokenClip("it is cut off, damaged, or not MP4 or WebM") from error
    except av.FFmpegError as error:
        raise BrokenClip(str(error.strerror).lower()) from error


def probe(path: str | os.PathLike[str]) -> Clip:
    with opened(path) as file:
        return probe_file(file)


def probe_file(file: BufferedReader, breathe: Callable[[], None] = lambda: None) -> Clip:
    with video_of(file) as (container, stream):
        packets, stamps, keys, first, end = [], [], [], None, 0
        for packet in container.demux(stream):
            breathe()
            if first is None:
                first = next(iter(packet.decode()), None)
            if not packet.size:
                continue
            if packet.pts is None or packet.is_corrupt:
                raise BrokenClip("it is cut off or damaged")
            packets.append(packet.pts)
            if not packet.is_discard:
                stamps.append(packet.pts)
                end = max(end, packet.pts + (packet.duration or 0))
                if packet.is_keyframe:
                    keys.append(packet.pts)
        if first is None or not stamps or stream.time_base is None:
            raise BrokenClip("it holds no pictures")
        if len(packets) < stream.frames and len(packets) < len(stream.index_entries):
            raise BrokenClip(f"it is cut off after {len(packets)} of {stream.frames} pictures")
        if len(set(packets)) < len(packets):
            raise BrokenClip("two pictures have the same timestamp")
        stamps.sort()
        unit = Fraction(stream.time_base)
        rebased = tuple(stamp - stamps[0] for stamp in stamps)
        rate = _rate(rebased, unit, stream)
        duration = (end - stamps[0]) * unit if end > stamps[-1] else rebased[-1] * unit + 1 / rate
        turns = round(first.rotation / 90) % 4
        width, height = _square_pixels(first.width, first.height, Fraction(stream.sample_aspect_ratio or 1))
        return Clip(
            timing=ClipTiming(rebased, unit, rate, duration),
            keyframes=tuple(sorted({0, *(bisect_left(stamps, key) for key in keys)})),
            packet_stamps=tuple(packets),
            first_stamp=stamps[0],
            coded_size=(first.width, first.height),
            size=(height, width) if turns % 2 else (width, height),
            quarter_turns=turns,
            codec=stream.codec_context.codec.canonical_name,
            pixel_format=first.format.name,
            colorspace=first.colorspace,
            full_range=first.color_range == _FULL_RANGE,
            reorder_depth=stream.codec_context.reorder_depth,
            first=first if first.pts == stamps[0] and not first.is_corrupt else None,
        )


def _square_pixels(width: int, height: int, aspect: Fraction) -> tuple[int, int]:
    """Only ever stretches, so that no pixel is lost. A slight aspect is left over from resizing, and is ignored."""
    if abs(aspect - 1) < Fraction(1, 50) or not Fraction(1, 8) <= aspect <= 8:
        return width, height
    return (round(width * aspect), height) if aspect > 1 else (width, round(height / aspect))


def _rate(stamps: tuple[int, ...], unit: Fraction, stream: VideoStream) -> Fraction:
    """The stated rate where the timestamps bear it out, as they are rounded and it is not."""
    stated = Fraction(stream.guessed_rate or stream.average_rate or DEFAULT_RATE)
    gaps = [later - earlier for earlier, later in pairwise(stamps)]
    if not gaps or abs(len(gaps) / stated - stamps[-1] * unit) <= unit:
        return stated
    steady = max(gaps) - min(gaps) <= (1 if min(gaps) > 2 else 0)
    return len(gaps) / (stamps[-1] * unit) if steady else stated
