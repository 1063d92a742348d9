"""Finding and reading the numbered PNG or JPEG files of a run folder."""

import os
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

import numpy as np
from PIL import Image, UnidentifiedImageError

from runbox_desktop.core.errors import Refusal
from runbox_desktop.media.convert import over_black
from runbox_desktop.media.pixels import MOST_PIXELS, Pixels, why_too_large

# A name that starts with a dot is the system's, such as the ._ twin that macOS leaves on a shared disk.
_NUMBERED = re.compile(r"(?!\.)(.*?)([0-9]+)([^0-9]*)\.(png|jpe?g)", re.IGNORECASE)


def numbered_files(folder: Path) -> list[str]:
    return list(filter(_NUMBERED.fullmatch, os.listdir(folder)))


def _numbered(folder: Path) -> list[tuple[int, str]]:
    try:
        matches = [match for name in sorted(os.listdir(folder)) if (match := _NUMBERED.fullmatch(name))]
    except OSError as error:
        raise Refusal(f"{folder} can't be read: {error.strerror}. Name a run folder.") from error
    if not matches:
        raise Refusal(f"{folder} has no numbered PNG or JPEG files. Save the pictures there as 0.png, 1.png and so on.")
    # A JPEG file beside PNG files is a preview or a second copy.
    matches = [match for match in matches if match[4].lower() == "png"] or matches
    shortest = min((match[1] for match in matches), key=len)
    # A dash is a minus sign if some numbers lack it, or if nothing or a separator comes before it: frame_-3, -3, f--3.
    mixed = any(match[1] == f"{shortest}-" for match in matches)
    is_sign = mixed or (shortest.endswith("-") and shortest[-2:-1] in ("", "_", "-"))
    prefix = shortest if mixed or not is_sign else shortest[:-1]
    first = next(match for match in matches if match[1] == shortest)
    allowed = {(prefix, first[3]), (f"{prefix}-" if is_sign else prefix, first[3])}
    if other := next((each for each in matches if each.group(1, 3) not in allowed), None):
        first, other = sorted((first, other), key=lambda each: each[0])
        raise Refusal(f"{first[0]} and {other[0]} belong to different sequences. Keep one in {folder}.")
    if is_sign and not mixed and any(int(match[2]) == 0 for match in matches):
        # There is no minus zero, so it is a separator after all.
        prefix = shortest
    return sorted((int(match[2]) * (1 if match[1] == prefix else -1), match[0]) for match in matches)


def find(folder: Path, stride: int | None) -> list[Path]:
    """In numeric order. Numbers count pictures, or count ticks and so rise by the stride."""
    files = _numbered(folder)
    steps = [(b - a, a, before, after) for (a, before), (b, after) in pairwise(files)]
    smallest = min((step for step, *_ in steps), default=1)
    expected = smallest if smallest == stride else 1
    for step, number, before, after in sorted(steps, key=lambda each: each[0] > 0):
        if step == 0:
            raise Refusal(f"{before} and {after} have the same number. Remove one.")
        if step != expected:
            hint = f" If the numbers are ticks, the capture stride must be {smallest}." if smallest > expected else ""
            raise Refusal(
                f"Number {number + expected} is missing between {before} and {after}, "
                f"so later pictures would show at the wrong ticks. Capture the run again.{hint}"
            )
    return [folder / name for _, name in files]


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
    """Not if it is 0 everywhere: a frame buffer may give good colours so."""
    for path in files:
        with _image(path) as image:
            if not image.has_transparency_data or image.convert("RGBA").getchannel("A").getbbox():
                return True
    return False


def read(path: Path, *, alpha: bool) -> Pixels:
    """As 8-bit RGB. With `alpha`, what is transparent is laid over black."""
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
