"""Finding the pictures that a capture took twice."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from av.video.reformatter import VideoReformatter

from runbox_desktop.media.damage import sound_pictures
from runbox_desktop.media.difference import compared_size, distance

# An encoder goes on refining a picture that is given to it again, by about this much.
_REFINING = 12


def repeats_in(path: str | Path, breathe: Callable[[], None] = lambda: None) -> list[bool]:
    """Whether each picture is the one before again. It checks for damage too."""
    repeats, reformatter, before, size = [], VideoReformatter(), None, None
    for picture in sound_pictures(path, breathe):
        size = size or compared_size((picture.width, picture.height))
        small = reformatter.reformat(picture, *size, "yuv444p", interpolation="AREA", threads=1)
        now = np.asarray(small.to_ndarray(), np.uint8)
        repeats.append(before is not None and bool(distance(now, before).max() <= _REFINING))
        before = now
    return repeats
