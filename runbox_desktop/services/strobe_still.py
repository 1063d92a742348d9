"""The strobe of two runs. Where tracks tell how the camera moved, each picture is laid where the camera was."""

import math
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.recorded import Recorded
from runbox_desktop.media import strobe
from runbox_desktop.media.footage import Footage
from runbox_desktop.media.pixels import Pixels, fitted
from runbox_desktop.media.stills import Stills
from runbox_desktop.services.picture_diff import common_size

_BACKGROUND_SAMPLES = 7
_MOST_EXPOSURES = 200
_LARGEST = (1920, 1080)
# As a share of the picture's height, for a point that has no box.
_USUAL_RADIUS = 0.1


class StrobeSide(NamedTuple):
    footage: Footage
    recorded: Recorded | None
    ticks: tuple[int, int]
    """The first and the last on the timeline to draw."""
    color: strobe.Color

    def shown(self, tick: int) -> int:
        return self.footage.timebase.tick_of(self.footage.picture_at(tick))

    def corner(self, tick: int) -> NDArray[np.float64]:
        """Where its picture lies in the world, in widths of a picture."""
        if not (self.recorded and self.recorded.view and self.recorded.view.camera) or self.recorded.view.projection:
            return np.zeros(2)
        origin = self.recorded.in_picture(np.zeros(2), self.shown(tick))
        if origin is None:
            raise Refusal(f"The camera has no place at tick {self.shown(tick)}. A strobe needs it at every picture.")
        return -origin / self.footage.playable.clip.size[0]

    def spots(self, tick: int, scale: float) -> list[tuple[float, float, float]]:
        recorded, at, found = self.recorded, self.shown(tick), []
        for point in recorded.points if recorded else ():
            assert recorded
            world, box = recorded.tracks.pair_at(point, at), recorded.tracks.pair_at(point, at, "wh")
            if world and recorded.view and (place := recorded.in_picture(np.array(world), at)) is not None:
                usual = _USUAL_RADIUS * self.footage.playable.clip.size[1]
                radius = max(map(abs, box)) * recorded.view.scale if box else usual
                found.append((place[0] * scale, place[1] * scale, radius * scale))
        return found


def strobe_of(sides: Sequence[StrobeSide], every: int, check_cancelled: Callable[[], None]) -> Pixels:
    """It has the shape of the clips."""
    if max(side.ticks[1] - side.ticks[0] for side in sides) > every * _MOST_EXPOSURES:
        raise Refusal(
            f"That is more than {_MOST_EXPOSURES} exposures. Set a shorter loop range, or more ticks between them."
        )
    exposed = [[*range(*side.ticks, every), side.ticks[1]] for side in sides]
    sampled = [np.linspace(*side.ticks, _BACKGROUND_SAMPLES).astype(int).tolist() for side in sides]
    corners = np.array(
        [side.corner(tick) for side, *ticks in zip(sides, exposed, sampled, strict=True) for tick in chain(*ticks)]
    )
    own = common_size(sides[0].footage, sides[1].footage)
    reach = corners.max(axis=0) - corners.min(axis=0)
    grown = 1 + max(reach[0], reach[1] * own[0] / own[1])
    whole = fitted((math.ceil(own[0] * grown), math.ceil(own[1] * grown)), _LARGEST)
    size = max(math.floor(whole[0] / grown), 2), max(math.floor(whole[1] / grown), 2)
    spare = np.subtract(whole, size)
    shift = (spare - reach * size[0]) / 2 - corners.min(axis=0) * size[0]

    def exposure(side: StrobeSide, stills: Stills, followed: bool, tick: int) -> strobe.Exposure:
        def picture() -> Pixels:
            check_cancelled()
            return stills.at(side.footage.picture_at(tick))

        left, top = np.clip(np.round(side.corner(tick) * size[0] + shift), 0, spare).astype(int).tolist()
        scale = size[0] / side.footage.playable.clip.size[0]
        return strobe.Exposure(picture, left, top, side.spots(tick, scale) if followed else None)

    with ExitStack() as stack:
        layers = []
        for side, ticks, sample_ticks in zip(sides, exposed, sampled, strict=True):
            followed = bool(reach.any() and side.recorded and side.recorded.view and side.recorded.points)
            at = partial(exposure, side, stack.enter_context(closing(Stills(side.footage.playable, size))), followed)
            behind = strobe.background(samples := list(map(at, sample_ticks)), whole)
            if not followed:
                strobe.check_fixed(samples, behind)
            layers.append((behind, list(map(at, ticks)), side.color))
        return strobe.strobe(layers)
