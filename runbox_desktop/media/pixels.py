"""What a picture is."""

from enum import Enum

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
"""A picture as rows × columns × (red, green, blue)."""
Size = tuple[int, int]
MOST_PIXELS = 8192 * 4320


class Layout(Enum):
    """How the player hands a picture over."""

    YUV420 = "yuv420p"
    RGB = "rgba"
    YUV444_AS_RGB = "yuv444p"
    """Y, U and V in the places of green, blue and red."""


def why_too_large(width: int, height: int) -> str | None:
    if width * height <= MOST_PIXELS:
        return None
    return f"{width} × {height}, over the limit of {MOST_PIXELS:,} pixels (8192 × 4320)"


def size_of(pixels: Pixels) -> Size:
    height, width, _ = pixels.shape
    return width, height


def fitted(size: Size, box: Size, most: float = 1) -> Size:
    """The largest size of the same shape that fits the box, and is at most so many times what it was."""
    scale = min(box[0] / size[0], box[1] / size[1], most)
    return max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)
