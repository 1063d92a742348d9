"""Small copies of a clip and of a sound, for version control. Each picture keeps its size and its time."""

from collections.abc import Callable
from contextlib import closing
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from runbox_desktop.core.timing.sound import SAMPLE_RATE, Samples
from runbox_desktop.media.colours import Colours
from runbox_desktop.media.container import opened
from runbox_desktop.media.decoding import pictures_of
from runbox_desktop.media.encode import ClipWriter
from runbox_desktop.media.probe import Clip, probe

_VIDEO_OPTIONS = {"crf": "34", "preset": "veryfast", "g": "120"}
_SOUND_BITS_A_SECOND = 32_000


def write_small_clip(source: Path, clip: Clip, target: Path, check_cancelled: Callable[[], None]) -> bool:
    """The copy has no sound. Returns whether it can stand in for the clip: if not, it may not have been written."""
    is_plain = clip.size == clip.coded_size and not (clip.quarter_turns or clip.mirrored)
    is_hdr = any(each.code == "hdr-clip" for each in clip.warnings)
    if is_hdr or not is_plain or not clip.timing.even or clip.timing.lead:
        return False
    colours = Colours(clip)
    with (
        opened(source) as file,
        closing(pictures_of(file, clip, check_cancelled)) as pictures,
        ClipWriter(target, clip.timing.rate, _VIDEO_OPTIONS) as writer,
    ):
        for picture in pictures:
            writer.add(np.asarray(colours.to_rgb(picture).to_ndarray(), np.uint8))
    copy = probe(target)
    is_timed_alike = copy.count == clip.count and copy.timing.rate == clip.timing.rate and not copy.timing.lead
    return is_timed_alike and copy.size == clip.size


def write_small_sound(samples: Samples, target: Path) -> None:
    """Writes Opus in an Ogg file."""
    with target.open("wb") as file, av.open(file, "w", format="ogg") as container:
        stream = container.add_stream("libopus", rate=SAMPLE_RATE, layout="stereo")
        stream.bit_rate = _SOUND_BITS_A_SECOND
        for first in range(0, len(samples), SAMPLE_RATE):
            second = np.ascontiguousarray(samples[first : first + SAMPLE_RATE]).reshape(1, -1)
            frame = av.AudioFrame.from_ndarray(second, format="s16", layout="stereo")
            frame.sample_rate = SAMPLE_RATE
            frame.time_base = Fraction(1, SAMPLE_RATE)
            frame.pts = first
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
