"""A clip that is encoded under a temporary name, and takes its own only when it is whole."""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

from runbox_desktop.core.runs.result_reader import CLIP_NAMES
from runbox_desktop.core.timing.sound import SAMPLE_RATE, Samples, Soundtrack
from runbox_desktop.media.encode import RECORDING_OPTIONS, ClipWriter, EncoderError
from runbox_desktop.record._error import RecordError
from runbox_desktop.system.files import replacing

CLIP_NAME = CLIP_NAMES[0]


def clip_rate(tick_rate: float | Fraction, stride: int) -> Fraction:
    # FFmpeg holds a rate in two 32-bit numbers, which the exact value of a float such as 59.94 overflows.
    return Fraction(tick_rate).limit_denominator(1001) / stride


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turns a failure to write this path into a RecordError."""
    try:
        yield
    except (OSError, EncoderError, OverflowError) as error:
        cause = getattr(error, "strerror", None) or error
        fix = "Check the folder and its free space" if isinstance(error, OSError) else "Check the size and the rate"
        raise RecordError(f"{path} can't be written: {cause}. {fix}.") from error


@contextmanager
def whole_clip(folder: Path, rate: Fraction, sound: Samples | None = None) -> Iterator[ClipWriter]:
    path = folder / CLIP_NAME
    # Here a picture stands for a tick.
    track = None if sound is None else Soundtrack(sound, 0, SAMPLE_RATE / rate)
    heard = (lambda index, length: track.of_ticks(index, 1, length)) if track else None
    with writing(path), replacing(path) as scratch, ClipWriter(scratch, rate, RECORDING_OPTIONS, heard) as clip:
        yield clip
