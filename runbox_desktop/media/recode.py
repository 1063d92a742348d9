"""From Movie Maker's file, which is JPEG pictures and plain sound, to a clip."""

from collections.abc import Callable
from fractions import Fraction
from itertools import islice
from pathlib import Path

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.sound import SAMPLE_RATE, Soundtrack
from runbox_desktop.media.container import opened, video_of
from runbox_desktop.media.encode import RECORDING_OPTIONS, ClipWriter
from runbox_desktop.media.pixels import Size
from runbox_desktop.media.sound import read_sound


def recode(
    movie: Path, clip: Path, rate: Fraction, count: int, size: Size, check_cancelled: Callable[[], None]
) -> None:
    """Its first `count` pictures, at this size."""
    samples = read_sound(str(movie), None, check_cancelled)
    track = Soundtrack(samples, 0, SAMPLE_RATE / rate) if samples is not None and samples.any() else None
    heard = (lambda index, length: track.of_ticks(index, 1, length)) if track else None
    even = size[0] + size[0] % 2, size[1] + size[1] % 2
    with (
        opened(movie) as file,
        video_of(file) as (container, stream),
        ClipWriter(clip, rate, RECORDING_OPTIONS, heard) as writer,
    ):
        for picture in islice(container.decode(stream), count):
            check_cancelled()
            writer.add_picture(picture, even)
    if writer.count < count:
        raise Refusal(
            f"Movie Maker wrote {writer.count} of {count} pictures, so they can't be put on their ticks. "
            "Check the free space, keep its file under 4 GB, and leave its window open while it records."
        )
