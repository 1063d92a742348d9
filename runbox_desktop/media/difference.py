"""How two pictures differ."""

import numpy as np

from runbox_desktop.media.encode import Pixels


def distance(a: Pixels, b: Pixels) -> Pixels:
    result: Pixels = np.maximum(a, b)
    result -= np.minimum(a, b)
    return result


def amplified(a: Pixels, b: Pixels, gain: int, shrink: int) -> Pixels:
    """|A − B| × gain. Shrinking keeps the largest of each block, as an average would wash one pixel out."""
    result = distance(a, b)
    for axis in (0, 1) if shrink > 1 else ():
        lines = result.swapaxes(0, axis)
        largest = lines[::shrink].copy(order="K")
        for start in range(1, shrink):
            others = lines[start::shrink]
            np.maximum(largest[: len(others)], others, out=largest[: len(others)])
        result = largest.swapaxes(0, axis)
    if gain > 1:
        result = np.minimum(result.astype(np.uint16) * gain, 255).astype(np.uint8)
    return np.ascontiguousarray(result)
