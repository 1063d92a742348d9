"""Reading a run's sound, from its clip or from a file beside it."""

import os
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction

import av
import numpy as np

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.findings import RunWarning
from runbox_desktop.core.item import Item
from runbox_desktop.core.placing import GameSetting
from runbox_desktop.core.run import stated_capture
from runbox_desktop.core.sound import SAMPLE_RATE, Samples, Soundtrack, soundtrack_of
from runbox_desktop.core.timebase import Timebase
from runbox_desktop.media.container import FORMATS
from runbox_desktop.media.probe import Clip
from runbox_desktop.system.sharing import open_shared, patiently

MOST_MINUTES = 30
# Timestamps are rounded, so only a gap of more samples than this is one.
_LEAST_GAP = SAMPLE_RATE // 50


def read_sound(path: str, lead: Fraction | None, check_cancelled: Callable[[], None] = lambda: None) -> Samples | None:
    """None if the file has no sound. `lead` is the time of a clip's first picture, which becomes the first sample."""
    name = os.path.basename(path)
    try:
        with (
            patiently(lambda: open_shared(path)) as file,
            av.open(file, "r", options={"format_whitelist": f"{FORMATS},wav"}, metadata_errors="ignore") as container,
        ):
            if not container.streams.audio:
                return None
            stream = container.streams.audio[0]
            if stream.codec_context is None:
                raise Refusal(f"The sound of {name} is of a kind that can't be decoded.")
            _check_length(name, float((stream.duration or 0) * (stream.time_base or 0)))
            # FFmpeg would make each side of a mono sound quieter than the original.
            layout = "mono" if stream.codec_context.channels == 1 else "stereo"
            resampler, data, length = av.AudioResampler("s16", layout, SAMPLE_RATE), bytearray(), 0
            width, early = 2 * (1 + (layout == "stereo")), 0
            for frame in _to_the_end(container.decode(stream)):
                check_cancelled()
                if frame is not None and frame.time is not None and lead is not None:
                    gap = round((frame.time - float(lead)) * SAMPLE_RATE) + early - length
                    _check_length(name, (length + gap) / SAMPLE_RATE)
                    if not length and not early and gap < 0:
                        early = -gap
                    elif gap > (_LEAST_GAP if length else 0):
                        data += bytes(gap * width)
                for piece in resampler.resample(frame):
                    data += piece.to_ndarray().tobytes()
                length = len(data) // width
                _check_length(name, length / SAMPLE_RATE)
    except (OSError, ValueError, av.FFmpegError) as error:
        cause = "it is cut off, damaged, or not sound" if isinstance(error, ValueError | EOFError) else error.strerror
        raise Refusal(f"The sound of {name} can't be read: {cause}.") from error
    samples = np.frombuffer(data, np.int16).reshape(-1, width // 2)[early:]
    return np.broadcast_to(samples, (len(samples), 2)) if len(samples) else None


def _to_the_end(frames: Iterable[av.AudioFrame]) -> Iterator[av.AudioFrame | None]:
    """None makes the resampler give what it still holds."""
    yield from frames
    yield None


def _check_length(name: str, seconds: float) -> None:
    if seconds > MOST_MINUTES * 60:
        raise Refusal(f"The sound of {name} is longer than the limit of {MOST_MINUTES} minutes.")


def samples_of(run: Item, clip: Clip | None, check_cancelled: Callable[[], None]) -> Samples | RunWarning | None:
    """A file beside the clip comes before the clip's own stream."""
    try:
        if run.sound:
            return read_sound(run.sound.path, None, check_cancelled)
        return (
            read_sound(run.clip.path, clip.timing.lead, check_cancelled)
            if run.clip and clip and clip.has_sound
            else None
        )
    except Refusal as refusal:
        return RunWarning("sound-unreadable", str(refusal))


def placed(
    samples: Samples | RunWarning | None, run: Item, clip: Clip | None, timebase: Timebase, setting: GameSetting
) -> Soundtrack | RunWarning | None:
    if samples is None or isinstance(samples, RunWarning):
        return samples
    start = stated_capture(run)[1]
    if start is None:
        start = setting.capture_start if isinstance(setting.capture_start, int) else 0
    return soundtrack_of(samples, timebase, clip.timing if clip else None, start)
