"""Leaving out the start of a clip."""

from collections.abc import Callable
from contextlib import closing
from fractions import Fraction
from itertools import islice
from pathlib import Path

from runbox_desktop.core.timing.sound import Samples
from runbox_desktop.media.container import opened
from runbox_desktop.media.convert import Converter
from runbox_desktop.media.decoding import pictures_of
from runbox_desktop.media.encode import RECORDING_OPTIONS, ClipWriter
from runbox_desktop.media.probe import Clip


def write_rest(
    source: str,
    clip: Clip,
    first_picture: int,
    target: Path,
    rate: Fraction,
    sound: Callable[[int, int], Samples] | None,
    check_cancelled: Callable[[], None],
) -> None:
    """Encodes the pictures from this one on. `sound` is as `ClipWriter` takes it."""
    converter = Converter(clip)
    with (
        opened(source) as file,
        closing(pictures_of(file, clip, check_cancelled)) as pictures,
        ClipWriter(target, rate, RECORDING_OPTIONS, sound) as writer,
    ):
        for picture in islice(pictures, first_picture, None):
            writer.add(converter.pixels(picture, clip.size))
