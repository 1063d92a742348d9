"""Several tracks as one vector: `hero` has all of its axes, and `hero.xz` has two."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from runbox_desktop.core.tracks.tracks import Track, Tracks


def axes_of(name: str, tracks: Tracks) -> list[Track]:
    """A number is a vector with one axis. The list is empty if the name is that of no number and no vector."""
    if track := tracks.number(name):
        return [track]
    if name in tracks.points:
        return [track for axis in "xyz" if (track := tracks.number(f"{name}.{axis}"))]
    stem, _, axes = name.rpartition(".")
    found = [track for axis in axes if (track := tracks.number(f"{stem}.{axis}"))]
    return found if axes in ("xy", "xz", "yz", "xyz") and len(found) == len(axes) else []


def size_of(name: str, axes: Sequence[Track]) -> Track:
    """The vector's length, on the ticks where all of its axes are known."""
    ticks = reduce(np.intersect1d, (axis.ticks for axis in axes))
    parts = [axis.values[axis.ticks.searchsorted(ticks)] for axis in axes]
    return Track(name, "number", ticks, np.abs(reduce(np.hypot, parts)))
