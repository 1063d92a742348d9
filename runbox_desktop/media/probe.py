"""Learning what a clip holds, from its packets and its first picture."""

import math
import os
import struct
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from io import BufferedReader
from itertools import pairwise

import av
from av.sidedata.sidedata import Type
from av.video.stream import VideoStream

from runbox_desktop.core.problems import RunWarning
from runbox_desktop.core.timing.clip_timing import ClipTiming, spread_out
from runbox_desktop.core.timing.placing import DEFAULT_RATE
from runbox_desktop.media.container import BrokenClip, check_size, opened, video_of
from runbox_desktop.media.h264 import is_whole_picture

_FULL_RANGE = 2
# By H.273 code.
_UNTAGGED = 2
_HDR_CURVES = {16: "PQ", 18: "HLG"}
_CODECS_WITH_TAGS = ("h264", "hevc", "vp9", "av1")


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
    mirrored: bool
    """Left to right, before it is turned."""
    codec: str
    pixel_format: str
    colorspace: int
    full_range: bool
    reorder_depth: int
    has_alpha: bool
    repeats: frozenset[int]
    """The pictures that the file gives as "the one before again", as Theora does."""
    repackable: bool
    """Its packets can be copied as they are: their timestamps give their order, and decoding can start at any key."""
    warnings: tuple[RunWarning, ...]
    has_sound: bool = False

    @property
    def count(self) -> int:
        return len(self.timing.stamps)


def probe(path: str | os.PathLike[str]) -> Clip:
    with opened(path) as file:
        return probe_file(file)


def probe_file(file: BufferedReader, check_cancelled: Callable[[], None] = lambda: None) -> Clip:
    with video_of(file) as (container, stream):
        codec = stream.codec_context.codec.canonical_name
        repackable = container.format.name.startswith(("mov", "matroska"))
        packet_stamps, stamps, key_stamps, repeat_stamps = [], [], [], []
        first = None
        end = 0
        for packet in container.demux(stream):
            check_cancelled()
            stamp = packet.dts if packet.pts is None else packet.pts
            if first is None and (packet.size or stamp is None):
                first = next(iter(packet.decode()), None)
            if not packet.size and (stamp is None or codec != "theora"):
                continue
            if stamp is None or packet.is_corrupt:
                raise BrokenClip("it is cut off or damaged")
            packet_stamps.append(stamp)
            if not packet.is_discard:
                stamps.append(stamp)
                end = max(end, stamp + (packet.duration or 0))
                if not packet.size:
                    repeat_stamps.append(stamp)
                elif packet.is_keyframe:
                    key_stamps.append(stamp)
                    if repackable and codec == "h264":
                        repackable = is_whole_picture(bytes(packet), stream.codec_context.extradata or b"")
        if first is None or not stamps or stream.time_base is None:
            raise BrokenClip("it holds no pictures")
        if len(packet_stamps) < stream.frames and len(packet_stamps) < len(stream.index_entries):
            raise BrokenClip(f"it is cut off after {len(packet_stamps)} of {stream.frames} pictures")
        check_size(first.width, first.height)
        stamps.sort()
        unit = Fraction(stream.time_base)
        rebased = tuple(stamp - stamps[0] for stamp in spread_out(stamps))
        rate = _rate(rebased, unit, stream)
        duration = (end - stamps[0]) * unit if end > stamps[-1] else rebased[-1] * unit + 1 / rate
        turns, mirrored = _orientation(first)
        width, height = _square_pixels(first.width, first.height, Fraction(stream.sample_aspect_ratio or 1))
        has_alpha = has_alpha_beside(stream) or any(each.is_alpha for each in first.format.components)
        return Clip(
            timing=ClipTiming(rebased, unit, rate, duration, stamps[0] * unit),
            keyframes=tuple(sorted({0, *(bisect_left(stamps, key) for key in key_stamps)})),
            packet_stamps=tuple(packet_stamps),
            first_stamp=stamps[0],
            coded_size=(first.width, first.height),
            size=(height, width) if turns % 2 else (width, height),
            quarter_turns=turns,
            mirrored=mirrored,
            codec=codec,
            pixel_format=first.format.name,
            colorspace=first.colorspace,
            full_range=first.color_range == _FULL_RANGE,
            reorder_depth=stream.codec_context.reorder_depth,
            has_alpha=has_alpha,
            repeats=frozenset(bisect_left(stamps, stamp) for stamp in repeat_stamps),
            repackable=repackable and len(set(packet_stamps)) == len(packet_stamps) and not has_alpha,
            warnings=_colour_warnings(first, codec),
            has_sound=bool(container.streams.audio),
        )


def has_alpha_beside(stream: VideoStream) -> bool:
    """WebM keeps alpha as a second video inside each packet, which FFmpeg's own decoders pass over."""
    tags = {name.lower(): value for name, value in stream.metadata.items()}
    return tags.get("alpha_mode") == "1" and stream.codec_context.codec.canonical_name in ("vp8", "vp9")


def _orientation(picture: av.VideoFrame) -> tuple[int, bool]:
    """Its quarter turns anticlockwise, and whether it is mirrored."""
    matrix = picture.side_data.get(Type.DISPLAYMATRIX)
    a, b, _, c, d = struct.unpack_from("=5i", bytes(matrix)) if matrix else (1, 0, 0, 0, 1)
    sign = -1 if a * d < b * c else 1
    return round(-math.atan2(b * sign, a * sign) / (math.pi / 2)) % 4, sign < 0


def _colour_warnings(picture: av.VideoFrame, codec: str) -> tuple[RunWarning, ...]:
    if curve := _HDR_CURVES.get(picture.color_trc):
        message = f"The clip is HDR ({curve}). It is shown without tone mapping, so its colours look washed out."
        return (RunWarning("hdr-clip", message, "HDR: colours are washed out"),)
    high_definition = picture.width >= 1280 or picture.height > 576
    if high_definition and picture.colorspace == _UNTAGGED and codec in _CODECS_WITH_TAGS:
        message = (
            "The clip has no colour tags, so its colours are a guess. It is read as BT.601, which FFmpeg writes "
            "by default. Most players take a clip of this size for BT.709."
        )
        return (RunWarning("colours-guessed", message),)
    return ()


def _square_pixels(width: int, height: int, aspect: Fraction) -> tuple[int, int]:
    """The size as shown. It is only ever stretched, so that no pixel is lost."""
    # A slight aspect is left over from resizing.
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
    return len(gaps) / (stamps[-1] * unit) if steady and stamps[-1] else stated
