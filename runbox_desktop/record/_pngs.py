"""Finding and reading the numbered PNG files of a run folder."""

import os
import re
from itertools import pairwise
from pathlib import Path

import numpy as np
from PIL import Image, UnidentifiedImageError

from runbox_desktop.core.errors import Refusal
from runbox_desktop.media.pixels import Pixels

# A name that starts with a dot is the system's, such as the ._ twin that macOS leaves on a shared disk.
_NUMBERED = re.compile(r"(?!\.)(.*?)([0-9]+)([^0-9]*)\.png", re.IGNORECASE)


def find(folder: Path, stride: int | None) -> list[Path]:
    """In numeric order. Numbers count pictures, or count ticks and so rise by the stride."""
    try:
        matches = [match for name in sorted(os.listdir(folder)) if (match := _NUMBERED.fullmatch(name))]
    except OSError as error:
        raise Refusal(f"{folder} can't be read: {error.strerror}. Name a run folder.") from error
    if not matches:
        raise Refusal(f"{folder} has no numbered PNG files. Save the pictures there as 0.png, 1.png and so on.")
    first = matches[0]
    if other := next((each for each in matches if each.group(1, 3) != first.group(1, 3)), None):
        raise Refusal(f"{first[0]} and {other[0]} belong to different sequences. Keep one in {folder}.")
    files = sorted((int(match[2]), match[0]) for match in matches)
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


def read(path: Path) -> Pixels:
    """As 8-bit RGB, with what is transparent laid over black."""
    if not os.path.isfile(path):
        raise Refusal(f"{path.name} is not a plain file. Capture the run again.")
    try:
        with Image.open(path, formats=["PNG"]) as image:
            if image.mode.startswith("I"):
                # Pillow's own conversion clips 16-bit grey to white instead of scaling it.
                deep = np.asarray(image)
                grey = np.where(deep == image.info.get("transparency", -1), 0, deep >> 8).astype(np.uint8)
                return np.repeat(grey[:, :, None], 3, axis=2)
            if image.has_transparency_data:
                black = Image.new("RGBA", image.size, "black")
                return np.asarray(Image.alpha_composite(black, image.convert("RGBA")).convert("RGB"))
            return np.asarray(image.convert("RGB"))
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        cause = "it is not a PNG" if isinstance(error, UnidentifiedImageError) else error
        raise Refusal(f"{path.name} can't be read ({cause}). Capture the run again.") from error
