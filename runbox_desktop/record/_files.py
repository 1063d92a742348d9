"""Finding and reading the numbered PNG or JPEG files of a run folder."""

import os
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, UnidentifiedImageError

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.problems import RunWarning
from runbox_desktop.media.convert import over_black
from runbox_desktop.media.pixels import MOST_PIXELS, Pixels, why_too_large

# A name that starts with a dot is the system's, such as the ._ twin that macOS leaves on a shared disk.
_NUMBERED = re.compile(r"(?!\.)(.*?)([0-9]+)([^0-9]*)\.(png|jpe?g)", re.IGNORECASE)
# A dash after one of these, or at the start of a name, is not needed as a separator: frame_-3, take.-3, t=-3, -3.
_BEFORE_A_MINUS = "_-.,=#@~([{"


class _Name(NamedTuple):
    file: str
    prefix: str
    number: int
    """Without its sign, which ends `prefix`."""
    suffix: str


def numbered_files(folder: Path) -> list[str]:
    return list(filter(_NUMBERED.fullmatch, os.listdir(folder)))


def _names_in(folder: Path) -> list[_Name]:
    try:
        matches = [match for name in sorted(os.listdir(folder)) if (match := _NUMBERED.fullmatch(name))]
    except OSError as error:
        raise Refusal(f"{folder} can't be read: {error.strerror}. Name a run folder.") from error
    if not matches:
        raise Refusal(f"{folder} has no numbered PNG or JPEG files. Save the pictures there as 0.png, 1.png and so on.")
    # A JPEG file beside PNG files is a thumbnail or a second copy.
    matches = [match for match in matches if match[4].lower() == "png"] or matches
    return [_Name(match[0], match[1], int(match[2]), match[3]) for match in matches]


def _negative_prefix(names: list[_Name], shortest: str) -> str | None:
    """The prefix of the files whose numbers are negative, if any are. `shortest` is the shortest of all prefixes."""
    if any(name.prefix == f"{shortest}-" for name in names):
        return f"{shortest}-"
    if not shortest.endswith("-") or any(name.number == 0 for name in names):
        # There is no minus zero.
        return None
    return shortest if shortest == "-" or shortest[-2] in _BEFORE_A_MINUS else None


def _numbered(folder: Path) -> list[tuple[int, str]]:
    """Each file with its number, the lowest first."""
    names = _names_in(folder)
    first = min(names, key=lambda name: len(name.prefix))
    negative = _negative_prefix(names, first.prefix)
    for name in names:
        if name.prefix not in (first.prefix, negative) or name.suffix != first.suffix:
            one, other = sorted((first.file, name.file))
            raise Refusal(f"{one} and {other} belong to different sequences. Keep one in {folder}.")
    return sorted((-name.number if name.prefix == negative else name.number, name.file) for name in names)


def find(folder: Path, stride: int | None) -> list[Path]:
    """The files in numeric order. Numbers count pictures, or count ticks and so rise by the stride."""
    files = _numbered(folder)
    for (number, before), (following, after) in pairwise(files):
        if number == following:
            raise Refusal(f"{before} and {after} have the same number. Remove one.")
    smallest = min((following - number for (number, _), (following, _) in pairwise(files)), default=1)
    expected = smallest if smallest == stride else 1
    for (number, before), (following, after) in pairwise(files):
        if following - number != expected:
            hint = f" If the numbers are ticks, the capture stride must be {smallest}." if smallest > expected else ""
            raise Refusal(
                f"Number {number + expected} is missing between {before} and {after}, "
                f"so later pictures would show at the wrong ticks. Capture the run again.{hint}"
            )
    return [folder / name for _, name in files]


def order_warnings(files: list[Path]) -> tuple[RunWarning, ...]:
    """The name take-0045.png does not tell whether its dash is a minus sign, but the times of the files may."""
    first, last = (_NUMBERED.fullmatch(path.name) for path in (files[0], files[-1]))
    if not (first and last and last[1].endswith("-") and 0 < int(first[2]) < int(last[2])):
        return ()
    with suppress(OSError):
        times = [path.stat().st_mtime_ns for path in files]
        if times[0] > times[-1] and times == sorted(times, reverse=True):
            message = (
                f"The clip runs from {files[0].name} to {files[-1].name}, but they were saved in the opposite order. "
                "If the dash is a minus sign, the clip is backwards."
            )
            return (RunWarning("pictures-backwards", message),)
    return ()


@contextmanager
def _image(path: Path) -> Iterator[Image.Image]:
    if not os.path.isfile(path):
        raise Refusal(f"{path.name} is not a plain file. Capture the run again.")
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(path, formats=["PNG", "JPEG"])
        with image:
            if reason := why_too_large(*image.size):
                raise Refusal(f"{path.name} is {reason}. Capture it smaller.")
            yield image
    except Image.DecompressionBombError as error:
        raise Refusal(f"{path.name} is far over the limit of {MOST_PIXELS:,} pixels. Capture it smaller.") from error
    except (OSError, SyntaxError, ValueError) as error:
        cause = "it is not a PNG or a JPEG" if isinstance(error, UnidentifiedImageError) else error
        raise Refusal(f"{path.name} can't be read ({cause}). Capture the run again.") from error


def alpha_counts(files: list[Path]) -> bool:
    """Whether alpha is to be obeyed. A frame buffer may give good colours under an alpha that is 0 everywhere."""
    for path in files:
        with _image(path) as image:
            if not image.has_transparency_data or image.convert("RGBA").getchannel("A").getbbox():
                return True
    return False


def read(path: Path, *, alpha: bool) -> Pixels:
    """Read a picture as 8-bit RGB. With `alpha`, what is transparent is laid over black."""
    with _image(path) as image:
        if image.mode.startswith("I"):
            # Pillow's own conversion clips 16-bit grey to white instead of scaling it.
            deep = np.asarray(image)
            grey = np.where(deep == image.info.get("transparency", -1), 0, deep >> 8).astype(np.uint8)
            return np.repeat(grey[:, :, None], 3, axis=2)
        if image.has_transparency_data:
            rgba = np.asarray(image.convert("RGBA"))
            return over_black(rgba) if alpha else rgba[..., :3]
        return np.asarray(image.convert("RGB"))
