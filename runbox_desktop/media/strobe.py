"""One still of a stretch of time, with the moving thing drawn again and again."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from runbox_desktop.core.errors import Refusal
from runbox_desktop.media.difference import distance
from runbox_desktop.media.pixels import Pixels

_APART = 40
_FAINT = 14
# More of the picture than this in motion is not a thing in front of a background.
_MOST_MOVING = 0.12
_BACKGROUND_STRENGTH = 0.55
_ROWS_AT_ONCE = 64

Color = tuple[int, int, int]


def background(pictures: Sequence[Pixels]) -> Pixels:
    """What is at each pixel most of the time."""
    result = np.empty_like(pictures[0])
    for top in range(0, len(result), _ROWS_AT_ONCE):
        band = np.stack([each[top : top + _ROWS_AT_ONCE] for each in pictures])
        band.sort(axis=0, kind="stable")
        result[top : top + _ROWS_AT_ONCE] = band[len(band) // 2]
    return result


def _apart(a: Pixels, b: Pixels) -> NDArray[np.uint8]:
    each = distance(a, b)
    largest: NDArray[np.uint8] = np.maximum(np.maximum(each[..., 0], each[..., 1]), each[..., 2])
    return largest


def _grey(pixels: Pixels) -> NDArray[np.float32]:
    return pixels.astype(np.float32) @ np.array((0.3, 0.59, 0.11), np.float32)


def check_fixed(pictures: Sequence[Pixels], behind: Pixels) -> None:
    moving = max(np.count_nonzero(_apart(each, behind) > _FAINT) / behind[..., 0].size for each in pictures)
    if moving > _MOST_MOVING:
        raise Refusal(
            f"The background moves here: {moving:.0%} of the picture changes. A strobe needs a fixed camera. "
            "Set a loop range in which the camera stands still, or use Ghost."
        )


def strobe(sides: Sequence[tuple[Pixels, Sequence[Callable[[], Pixels]], Color]]) -> Pixels:
    """Each side is its background, its exposures and its colour. Where sides overlap, their colours mix."""
    base = sides[0][0]
    total, weight = np.zeros(base.shape, np.float32), np.zeros(base.shape[:2], np.uint8)
    for behind, exposures, color in sides:
        shade = np.zeros(base.shape[:2], np.float32)
        for exposure in exposures:
            pixels = exposure()
            moving = _apart(pixels, behind) > _APART
            # Some of the thing's own shading is kept, so that its pose can be seen.
            shade[moving] = 0.6 + _grey(pixels[moving]) / 255 * 0.5
        lit = shade > 0
        total[lit] += shade[lit][:, None] * np.array(color, np.float32)
        weight += lit
    result = np.repeat((_grey(base) * _BACKGROUND_STRENGTH).astype(np.uint8)[..., None], 3, axis=2)
    lit = weight > 0
    result[lit] = np.minimum(total[lit] / np.sqrt(weight[lit])[:, None], 255).astype(np.uint8)
    return result
