"""Anti-aliased shapes on a picture. Each shape is a signed distance, worked out only inside its bounding box."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from runbox_desktop.media.pixels import Pixels

WIDTH, HEIGHT = 640, 360

Colour = tuple[int, int, int]
Point = tuple[float, float]
Field = NDArray[np.floating]
_Window = tuple[slice, slice]

XS: Field = np.arange(WIDTH, dtype=np.float32)[None, :] + 0.5
YS: Field = np.arange(HEIGHT, dtype=np.float32)[:, None] + 0.5


class Drawing:
    def __init__(self, background: Pixels | None = None) -> None:
        self.pixels: Pixels = np.zeros((HEIGHT, WIDTH, 3), np.uint8) if background is None else background.copy()

    def wash(self, colour: Colour | Field, cover: Field) -> None:
        """Blend over the whole picture, `cover` being each pixel's share of the new colour."""
        self._blend((slice(None), slice(None)), colour, cover)

    def stamp(self, left: int, top: int, cover: Field, colour: Colour) -> None:
        self._blend((slice(top, top + cover.shape[0]), slice(left, left + cover.shape[1])), colour, cover)

    def disc(self, centre: Point, radius: float, colour: Colour, alpha: float = 1) -> None:
        window, dx, dy = _around(centre, radius, radius)
        self._blend(window, colour, inside(np.hypot(dx, dy) - radius) * alpha)

    def glow(self, centre: Point, radius: float, colour: Colour, alpha: float) -> None:
        window, dx, dy = _around(centre, radius, radius)
        self._blend(window, colour, np.maximum(1 - np.hypot(dx, dy) / radius, 0) ** 2 * alpha)

    def box(self, centre: Point, half: Point, corner: float, colour: Colour, alpha: float = 1, lean: float = 0) -> None:
        """A rounded box, its top shifted right by `lean` pixels for each pixel of height."""
        window, dx, dy = _around(centre, half[0] + abs(lean) * half[1], half[1])
        self._blend(window, colour, inside(box_distance(dx + lean * dy, dy, half, corner)) * alpha)

    def line(self, start: Point, end: Point, width: float, colour: Colour, alpha: float = 1) -> None:
        hx, hy = (end[0] - start[0]) / 2, (end[1] - start[1]) / 2
        window, dx, dy = _around((start[0] + hx, start[1] + hy), abs(hx) + width, abs(hy) + width)
        along = np.clip((dx * hx + dy * hy) / max(hx * hx + hy * hy, 1e-6), -1, 1)
        self._blend(window, colour, inside(np.hypot(dx - along * hx, dy - along * hy) - width / 2) * alpha)

    def polygon(self, corners: Sequence[Point], colour: Colour, alpha: float = 1) -> None:
        """A convex polygon, its corners given clockwise."""
        xs, ys = zip(*corners, strict=True)
        cx, cy = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
        window, dx, dy = _around((cx, cy), max(xs) - cx, max(ys) - cy)
        sides = [
            ((dx + cx - a[0]) * (b[1] - a[1]) - (dy + cy - a[1]) * (b[0] - a[0])) / math.dist(a, b)
            for a, b in pairwise([*corners, corners[0]])
        ]
        self._blend(window, colour, inside(np.max(sides, axis=0)) * alpha)

    def _blend(self, window: _Window, colour: Colour | Field, cover: Field) -> None:
        under = self.pixels[window]
        under[...] = under + (np.asarray(colour, np.float32) - under) * cover[..., None] + 0.5


def inside(distance: Field) -> Field:
    """How much of each pixel a shape covers, from the distance to its edge (negative within)."""
    cover: Field = np.minimum(np.maximum(0.5 - distance, 0), 1)
    return cover


def box_distance(dx: Field, dy: Field, half: Point, corner: float) -> Field:
    qx, qy = np.abs(dx) - half[0] + corner, np.abs(dy) - half[1] + corner
    distance: Field = np.hypot(np.maximum(qx, 0), np.maximum(qy, 0)) + np.minimum(np.maximum(qx, qy), 0) - corner
    return distance


def gradient(stops: Sequence[tuple[float, Colour]]) -> Field:
    """A colour for each row, passing through each (y, colour) stop."""
    rows, colours = zip(*stops, strict=True)
    channels = [np.interp(YS, rows, channel) for channel in zip(*colours, strict=True)]
    return np.stack(channels, axis=-1).astype(np.float32)


def _around(centre: Point, half_width: float, half_height: float) -> tuple[_Window, Field, Field]:
    x, y = centre
    columns = slice(max(int(x - half_width - 1), 0), max(int(x + half_width + 2), 0))
    rows = slice(max(int(y - half_height - 1), 0), max(int(y + half_height + 2), 0))
    return (rows, columns), XS[:, columns] - x, YS[rows] - y
