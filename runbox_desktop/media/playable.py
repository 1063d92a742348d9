"""A copy of a clip that Qt decodes exactly.

The player never opens a run's own file, which Windows would lock. It gets a copy in the cache whose pictures are
stamped at one fixed interval, so that a timestamp names a picture whatever the clip's rate. Most clips are only
repacked. Those that Qt can't decode are transcoded without loss.
"""

import errno
import hashlib
import os
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from fractions import Fraction
from io import BufferedReader
from pathlib import Path
from typing import BinaryIO

import av
from av.bitstream import BitStreamFilterContext

from runbox_desktop.core.errors import Refusal
from runbox_desktop.media.colours import Colours
from runbox_desktop.media.container import BrokenClip, opened, video_of
from runbox_desktop.media.damage import check_whole
from runbox_desktop.media.decoding import pictures_of
from runbox_desktop.media.pixels import Layout
from runbox_desktop.media.probe import Clip, probe_file
from runbox_desktop.system.files import file_stamp, replacing
from runbox_desktop.system.folders import user_folder

PICTURE_MS = 40
_UNIT = Fraction(PICTURE_MS, 1000)
_RECIPE = b"2"
_TRANSCODED_KEYFRAMES = 12
_CHECKED_AT_ONCE = 30_000_000
_YUV420 = ("yuv420p", "yuvj420p")
_YUV444 = ("yuv444p", "yuvj444p")


@dataclass(frozen=True, slots=True)
class Playable:
    clip: Clip
    path: Path
    layout: Layout
    keyframes: tuple[int, ...]
    hidden: int
    """Pictures before picture 0, which an edit list hides and later pictures are decoded from."""
    transcoded: bool
    source: str

    def keyframe_before(self, index: int) -> int:
        return self.keyframes[bisect_right(self.keyframes, index) - 1]

    def present(self) -> Path:
        """`path`, made again if the cache was cleared."""
        if self.path.exists():
            return self.path
        if not os.path.exists(self.source) or prepare(self.source, transcode=self.transcoded).path != self.path:
            raise BrokenClip("it has changed or is gone, and so is its copy in the cache", "Load the run again.")
        return self.path

    @property
    def checked(self) -> bool:
        """Whether every picture was decoded for the copy. A large clip is checked later, so that it opens at once."""
        return self.transcoded or self.clip.count * self.clip.size[0] * self.clip.size[1] <= _CHECKED_AT_ONCE


def cache_folder() -> Path:
    return user_folder("cache") / "clips"


def prepare(path: str, *, transcode: bool = False, check_cancelled: Callable[[], None] = lambda: None) -> Playable:
    """Find or make a clip's copy in the cache. `check_cancelled` is called often, and may raise to give up."""
    before = file_stamp(Path(path))
    with opened(path) as file:
        # Named by content, so that an overwritten clip can never be served from an old copy.
        digest = hashlib.file_digest(file, lambda: hashlib.sha256(_RECIPE)).hexdigest()[:32]
        clip = probe_file(file, check_cancelled)
        layout = None if transcode else _layout_as_it_is(clip)
        if layout:
            hidden = sum(stamp < clip.first_stamp for stamp in clip.packet_stamps)
            playable = Playable(clip, cache_folder() / f"{digest}.mp4", layout, clip.keyframes, hidden, False, path)
        else:
            fits_yuv420 = clip.pixel_format in _YUV420 and _has_even_sides(clip) and not clip.has_alpha
            layout = Layout.YUV420 if fits_yuv420 else Layout.RGB
            keyframes = tuple(range(0, clip.count, _TRANSCODED_KEYFRAMES))
            playable = Playable(clip, cache_folder() / f"{digest}-proxy.mp4", layout, keyframes, 0, True, path)
        with suppress(OSError):
            os.utime(playable.path)
            return playable
        try:
            try:
                _copy(file, before, playable, check_cancelled)
            except FileNotFoundError:
                # The cache was cleared meanwhile.
                _copy(file, before, playable, check_cancelled)
        except OSError as error:
            if error.errno == errno.EIO or error.filename == path or not os.path.exists(path):
                raise
            if not os.path.exists(playable.path):
                cause = f"The clip can't be copied to {cache_folder()}: {error.strerror or error}."
                raise Refusal(f"{cause} Free some space there, and load the run again.") from error
        return playable


def _copy(file: BufferedReader, before: object, playable: Playable, check_cancelled: Callable[[], None]) -> None:
    playable.path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(playable.path, named_by_content=True) as scratch, scratch.open("wb") as copy:
        if playable.transcoded:
            _transcode(file, copy, playable, check_cancelled)
        else:
            _repack(file, copy, playable, check_cancelled)
            if playable.checked:
                check_whole(playable.source, check_cancelled)
        if file_stamp(Path(playable.source)) not in (before, None):
            raise BrokenClip("it changed while it was read")


def _has_even_sides(clip: Clip) -> bool:
    return not any(side % 2 for side in clip.coded_size)


def _layout_as_it_is(clip: Clip) -> Layout | None:
    if not clip.repackable:
        return None
    if clip.codec == "h264":
        layouts = {**dict.fromkeys(_YUV420, Layout.YUV420), **dict.fromkeys(_YUV444, Layout.YUV444_AS_RGB)}
        return {**layouts, "gbrp": Layout.RGB}.get(clip.pixel_format)
    if clip.codec in ("hevc", "vp9") and clip.pixel_format == "yuv420p" and not clip.full_range:
        return Layout.YUV420
    return None


def _repack(file: BufferedReader, copy: BinaryIO, playable: Playable, check_cancelled: Callable[[], None]) -> None:
    ordered = sorted(playable.clip.packet_stamps)
    places = [bisect_left(ordered, stamp) for stamp in playable.clip.packet_stamps]
    delay = max(index - place for index, place in enumerate(places))
    with video_of(file) as (container, stream), av.open(copy, "w", format="mp4") as output:
        target = output.add_stream_from_template(stream)
        target.time_base = _UNIT
        # Qt would halve the colour resolution of 4:4:4 and misread full range. Told that the picture is
        # RGB, or of limited range, it hands over the decoded samples untouched, and the converter knows better.
        retag = None
        if playable.layout is Layout.YUV444_AS_RGB:
            retag = BitStreamFilterContext(
                "h264_metadata=matrix_coefficients=0:video_full_range_flag=1", stream, target
            )
        elif playable.layout is Layout.YUV420 and playable.clip.full_range:
            retag = BitStreamFilterContext("h264_metadata=video_full_range_flag=0", stream, target)
        packets = (packet for packet in container.demux(stream) if packet.size)
        for index, (place, source) in enumerate(zip(places, packets, strict=False)):
            check_cancelled()
            retagged = retag.filter(source) if retag else [source]
            for packet in retagged:
                packet.stream = target
                packet.time_base, packet.pts, packet.dts, packet.duration = _UNIT, place, index - delay, 1
                output.mux(packet)


def _transcode(file: BufferedReader, copy: BinaryIO, playable: Playable, check_cancelled: Callable[[], None]) -> None:
    clip = playable.clip
    rgb = playable.layout is Layout.RGB
    options = {"qp": "0", "preset": "ultrafast", "g": str(_TRANSCODED_KEYFRAMES), "sc_threshold": "0"}
    colours = Colours(clip)
    with (
        closing(pictures_of(file, clip, check_cancelled, threads=0)) as pictures,
        av.open(copy, "w", format="mp4") as output,
    ):
        target = output.add_stream("libx264rgb" if rgb else "libx264", 1 / _UNIT, options)
        target.pix_fmt = "rgb24" if rgb else "yuv420p"
        target.width, target.height = clip.coded_size
        for count, decoded in enumerate(pictures):
            picture = colours.to_rgb(decoded) if rgb else colours.to_yuv420(decoded)
            picture.pts, picture.time_base, picture.pict_type = count, _UNIT, 0
            output.mux(target.encode(picture))
        output.mux(target.encode(None))
