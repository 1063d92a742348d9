"""One still of a stretch of time, with the moving thing drawn again and again."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from runbox_desktop.core.errors import Refusal
from runbox_desktop.media.difference import distance
from runbox_desktop.media.pixels import Pixels, Size

_APART = 40
_FAINT = 14
# More of the picture than this in motion is not a thing in front of a background.
_MOST_MOVING = 0.12
_BACKGROUND_STRENGTH = 0.55
_ROWS_AT_ONCE = 64
_RARE = 0.0005

Color = tuple[int, int, int]


class Exposure(NamedTuple):
    """A picture, and where in the still it goes."""

    picture: Callable[[], Pixels]
    left: int = 0
    top: int = 0
    spots: Sequence[tuple[float, float, float]] | None = None
    """Where in the picture the moving things are, each with a radius, if tracks tell."""

    def window(self, pixels: Pixels) -> tuple[slice, slice]:
        return slice(self.top, self.top + pixels.shape[0]), slice(self.left, self.left + pixels.shape[1])


def background(samples: Sequence[Exposure], size: Size) -> Pixels:
    """What is at each pixel most of the time that it is in sight."""
    layers = np.full((len(samples), size[1], size[0], 3), 255, np.uint8)
    counts = np.zeros(size[::-1], np.intp)
    for layer, sample in zip(layers, samples, strict=True):
        pixels = sample.picture()
        layer[sample.window(pixels)] = pixels
        counts[sample.window(pixels)] += 1
    result: Pixels = np.zeros_like(layers[0])
    for top in range(0, len(result), _ROWS_AT_ONCE):
        rows = slice(top, top + _ROWS_AT_ONCE)
        middle = (counts[rows] // 2)[None, ..., None]
        result[rows] = np.take_along_axis(np.sort(layers[:, rows], axis=0, kind="stable"), middle, axis=0)[0]
    result[counts == 0] = 0
    return result


def _largest_distance(a: Pixels, b: Pixels) -> NDArray[np.uint8]:
    each = distance(a, b)
    largest: NDArray[np.uint8] = np.maximum(np.maximum(each[..., 0], each[..., 1]), each[..., 2])
    return largest


def _grey(pixels: Pixels) -> NDArray[np.float32]:
    return pixels.astype(np.float32) @ np.array((0.3, 0.59, 0.11), np.float32)


def check_fixed(samples: Sequence[Exposure], behind: Pixels) -> None:
    pictures = ((each, each.picture()) for each in samples)
    moving = max(
        float(np.mean(_largest_distance(pixels, behind[each.window(pixels)]) > _FAINT)) for each, pixels in pictures
    )
    if moving > _MOST_MOVING:
        raise Refusal(
            f"The background moves here: {moving:.0%} of the picture changes. A strobe needs a fixed camera, or "
            "tracks of the camera and the character. Set a loop range in which the camera stands still, or use Ghost."
        )


def _moving_things(pixels: Pixels, spots: Sequence[tuple[float, float, float]]) -> NDArray[np.bool_]:
    """The pixels that are near a spot and have a colour that is rare elsewhere, which a moving backdrop has not."""
    ys, xs = np.ogrid[: pixels.shape[0], : pixels.shape[1]]
    near = np.zeros(pixels.shape[:2], bool)
    for x, y, radius in spots:
        near |= (np.abs(xs - x) < radius) & (np.abs(ys - y) < radius)
    colors = (pixels >> 4) @ np.array((256, 16, 1))
    return np.asarray(near & (np.bincount(colors[~near], minlength=4096)[colors] < near.size * _RARE))


def strobe(sides: Sequence[tuple[Pixels, Sequence[Exposure], Color]]) -> Pixels:
    """Each side is its background, its exposures and its colour. Where sides overlap, their colours mix."""
    base = sides[0][0]
    for behind, _, _ in sides[1:]:
        base = np.where(base.any(axis=2, keepdims=True), base, behind)
    total, weight = np.zeros(base.shape, np.float32), np.zeros(base.shape[:2], np.uint8)
    for behind, exposures, color in sides:
        shade = np.zeros(base.shape[:2], np.float32)
        for exposure in exposures:
            pixels = exposure.picture()
            moving = _largest_distance(pixels, behind[exposure.window(pixels)]) > _APART
            if exposure.spots is not None:
                moving &= _moving_things(pixels, exposure.spots)
            # Some of the thing's own shading is kept, so that its pose can be seen.
            shade[exposure.window(pixels)][moving] = 0.6 + _grey(pixels[moving]) / 255 * 0.5
        lit = shade > 0
        total[lit] += shade[lit][:, None] * np.array(color, np.float32)
        weight[lit] += 1
    result = np.repeat((_grey(base) * _BACKGROUND_STRENGTH).astype(np.uint8)[..., None], 3, axis=2)
    lit = weight > 0
    result[lit] = np.minimum(total[lit] / np.sqrt(weight[lit])[:, None], 255).astype(np.uint8)
    return result
