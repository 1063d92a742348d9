"""Reading a run's sound, from its clip or from a file beside it."""

import os
from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import chain

import av
import numpy as np

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.problems import RunWarning
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.runs.run import stated_capture
from runbox_desktop.core.timing.placing import GameSetting
from runbox_desktop.core.timing.sound import SAMPLE_RATE, Samples, Soundtrack, soundtrack_of
from runbox_desktop.core.timing.timebase import Timebase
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
            samples = _samples(container.decode(stream), stream.codec_context.channels, lead, name, check_cancelled)
    except (OSError, ValueError, av.FFmpegError) as error:
        cause = "it is cut off, damaged, or not sound" if isinstance(error, ValueError | EOFError) else error.strerror
        raise Refusal(f"The sound of {name} can't be read: {cause}.") from error
    return np.broadcast_to(samples, (len(samples), 2)) if len(samples) else None


def _samples(
    frames: Iterable[av.AudioFrame],
    channels: int,
    lead: Fraction | None,
    name: str,
    check_cancelled: Callable[[], None],
) -> Samples:
    """With `lead`, timestamps count: what comes before that time is left out, and a gap is filled with silence."""
    # FFmpeg would make each side of a mono sound quieter than the original, so it stays mono here.
    sides = 1 if channels == 1 else 2
    resampler = av.AudioResampler("s16", "mono" if sides == 1 else "stereo", SAMPLE_RATE)
    sample_bytes = 2 * sides
    data = bytearray()
    length = too_early = 0
    # None makes the resampler give what it still holds.
    for frame in chain(frames, [None]):
        check_cancelled()
        if frame is not None and frame.time is not None and lead is not None:
            gap = round((frame.time - float(lead)) * SAMPLE_RATE) + too_early - length
            _check_length(name, (length + gap) / SAMPLE_RATE)
            if not length and not too_early and gap < 0:
                too_early = -gap
            elif gap > (_LEAST_GAP if length else 0):
                data += bytes(gap * sample_bytes)
        for piece in resampler.resample(frame):
            data += piece.to_ndarray().tobytes()
        length = len(data) // sample_bytes
        _check_length(name, length / SAMPLE_RATE)
    return np.frombuffer(data, np.int16).reshape(-1, sides)[too_early:]


def _check_length(name: str, seconds: float) -> None:
    if seconds > MOST_MINUTES * 60:
        raise Refusal(f"The sound of {name} is longer than the limit of {MOST_MINUTES} minutes.")


def samples_of(run: Item, clip: Clip | None, check_cancelled: Callable[[], None]) -> Samples | RunWarning | None:
    """A file beside the clip comes before the clip's own stream."""
    try:
        if run.sound:
            return read_sound(run.sound.path, None, check_cancelled)
        if run.clip and clip and clip.has_sound:
            return read_sound(run.clip.path, clip.timing.lead, check_cancelled)
        return None
    except Refusal as refusal:
        return RunWarning("sound-unreadable", str(refusal))


def placed(
    samples: Samples | RunWarning | None, run: Item, clip: Clip | None, timebase: Timebase, setting: GameSetting
) -> Soundtrack | RunWarning | None:
    """Lay what `samples_of` gave on the run's ticks."""
    if samples is None or isinstance(samples, RunWarning):
        return samples
    start = stated_capture(run)[1]
    if start is None:
        start = setting.capture_start if isinstance(setting.capture_start, int) else 0
    return soundtrack_of(samples, timebase, clip.timing if clip else None, start)
