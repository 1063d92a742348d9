"""How two pictures differ."""

import numpy as np

from runbox_desktop.media.pixels import Pixels, Size

_NOISE = 30
_LONE_NOISE = 100
_FEWEST = 3


def distance(a: Pixels, b: Pixels) -> Pixels:
    result: Pixels = np.maximum(a, b)
    result -= np.minimum(a, b)
    return result


def amplified(a: Pixels, b: Pixels, part: tuple[slice, slice], gain: int, shrink: int) -> Pixels:
    """|A − B| × gain. Shrinking keeps the largest of each block, as an average would wash one pixel out."""
    result = distance(a[part], b[part])
    if shrink > 1:
        result = _largest_of_each(shrink, result, axis=0)
        result = _largest_of_each(shrink, result, axis=1)
    if gain > 1:
        result = np.minimum(result.astype(np.uint16) * gain, 255).astype(np.uint8)
    return np.ascontiguousarray(result)


def _largest_of_each(count: int, pixels: Pixels, axis: int) -> Pixels:
    """Every `count` rows, or columns, become one that has their largest values."""
    lines = pixels.swapaxes(0, axis)
    largest = lines[::count].copy(order="K")
    for start in range(1, count):
        others = lines[start::count]
        np.maximum(largest[: len(others)], others, out=largest[: len(others)])
    return largest.swapaxes(0, axis)


def compared_size(size: Size) -> Size:
    """Pictures are compared at half size, where a codec's errors average out and a thing that moved does not."""
    return (size[0] + 1) // 2, (size[1] + 1) // 2


def changed_pixels(a: Pixels, b: Pixels) -> int:
    """How many pixels differ by more than a codec would make them.

    A codec's errors ring, up at one pixel and down at the next. So a pixel counts when its square of four
    differs on average, or when it differs by very much on its own.
    """
    rows = np.flatnonzero(distance(a, b).reshape(len(a), -1).max(axis=1) > _NOISE)
    if not len(rows):
        return 0
    band = slice(max(rows[0] - 1, 0), rows[-1] + 2)
    apart = a[band].astype(np.int16) - b[band]
    beyond = np.abs(apart) > _LONE_NOISE
    pairs = apart[1:] + apart[:-1]
    least = 1 if beyond.any() else _FEWEST
    beyond[1:, 1:] |= np.abs(pairs[:, 1:] + pairs[:, :-1]) > 4 * _NOISE
    count = int(np.count_nonzero(beyond[..., 0] | beyond[..., 1] | beyond[..., 2]))
    return count if count >= least else 0
