"""The strobe of two runs. Where tracks tell how the camera moved, each picture is laid where the camera was."""

import math
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.tracks.run_data import RunData
from runbox_desktop.media import strobe
from runbox_desktop.media.footage import Footage
from runbox_desktop.media.pixels import Pixels, Size, fitted
from runbox_desktop.media.stills import Stills
from runbox_desktop.services.comparing.picture_diff import common_size

_BACKGROUND_SAMPLES = 7
_MOST_EXPOSURES = 200
_LARGEST = (1920, 1080)
# As a share of the picture's height, for a point that has no box.
_USUAL_RADIUS = 0.1


class StrobeSide(NamedTuple):
    footage: Footage
    recorded: RunData | None
    ticks: tuple[int, int]
    """The first and the last on the timeline to draw."""
    color: strobe.Color

    def shown(self, tick: int) -> int:
        """The run's own tick of the picture that is shown at this tick of the timeline."""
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
        """The x, y and radius of each tracked point, in a picture of this scale."""
        recorded = self.recorded
        if recorded is None or recorded.view is None:
            return []
        shown = self.shown(tick)
        usual_radius = _USUAL_RADIUS * self.footage.playable.clip.size[1]
        found = []
        for point in recorded.points:
            world = recorded.tracks.pair_at(point, shown)
            place = recorded.in_picture(np.array(world), shown) if world else None
            if place is None:
                continue
            box = recorded.tracks.pair_at(point, shown, "wh")
            radius = max(map(abs, box)) * recorded.view.scale if box else usual_radius
            found.append((place[0] * scale, place[1] * scale, radius * scale))
        return found


class _Canvas(NamedTuple):
    """The strobe's whole image, on which each picture is laid where its camera was."""

    size: Size
    picture_size: Size
    origin: NDArray[np.float64]
    """Where the world's origin lies on it."""
    camera_moves: bool

    @classmethod
    def around(cls, corners: NDArray[np.float64], clip_size: Size) -> "_Canvas":
        """One of the clips' shape that holds a picture at each of these corners."""
        width, height = clip_size
        travel = corners.max(axis=0) - corners.min(axis=0)
        grown = 1 + max(travel[0], travel[1] * width / height)
        size = fitted((math.ceil(width * grown), math.ceil(height * grown)), _LARGEST)
        picture_size = max(math.floor(size[0] / grown), 2), max(math.floor(size[1] / grown), 2)
        margin = (np.subtract(size, picture_size) - travel * picture_size[0]) / 2
        return cls(size, picture_size, margin - corners.min(axis=0) * picture_size[0], bool(travel.any()))

    def place_of(self, corner: NDArray[np.float64]) -> tuple[int, int]:
        pixel = np.round(corner * self.picture_size[0] + self.origin)
        left, top = np.clip(pixel, 0, np.subtract(self.size, self.picture_size))
        return int(left), int(top)


def strobe_of(sides: Sequence[StrobeSide], every: int, check_cancelled: Callable[[], None]) -> Pixels:
    """Draws each side's picture of every so many ticks. The image has the shape of the clips."""
    if max(side.ticks[1] - side.ticks[0] for side in sides) > every * _MOST_EXPOSURES:
        raise Refusal(
            f"That is more than {_MOST_EXPOSURES} exposures. Set a shorter loop range, or more ticks between them."
        )
    corners = [side.corner(tick) for side in sides for tick in _exposed_ticks(side, every) + _background_ticks(side)]
    canvas = _Canvas.around(np.array(corners), common_size(sides[0].footage, sides[1].footage))

    def exposure(side: StrobeSide, stills: Stills, has_spots: bool, tick: int) -> strobe.Exposure:
        def picture() -> Pixels:
            check_cancelled()
            return stills.at(side.footage.picture_at(tick))

        left, top = canvas.place_of(side.corner(tick))
        scale = canvas.picture_size[0] / side.footage.playable.clip.size[0]
        return strobe.Exposure(picture, left, top, side.spots(tick, scale) if has_spots else None)

    with ExitStack() as stack:
        layers = []
        for side in sides:
            has_spots = bool(canvas.camera_moves and side.recorded and side.recorded.view and side.recorded.points)
            stills = stack.enter_context(closing(Stills(side.footage.playable, canvas.picture_size)))
            samples = [exposure(side, stills, has_spots, tick) for tick in _background_ticks(side)]
            background = strobe.background(samples, canvas.size)
            if not has_spots:
                strobe.check_fixed(samples, background)
            exposures = [exposure(side, stills, has_spots, tick) for tick in _exposed_ticks(side, every)]
            layers.append((background, exposures, side.color))
        return strobe.strobe(layers)


def _exposed_ticks(side: StrobeSide, every: int) -> list[int]:
    first, last = side.ticks
    return [*range(first, last, every), last]


def _background_ticks(side: StrobeSide) -> list[int]:
    return [int(tick) for tick in np.linspace(*side.ticks, _BACKGROUND_SAMPLES)]
