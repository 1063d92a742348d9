"""What a run recorded beside its pictures, as it lies on the timeline."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from runbox_desktop.core.problems import RunWarning
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.timing.sound import Samples, Soundtrack
from runbox_desktop.core.tracks.named_measures import Measures
from runbox_desktop.core.tracks.track_format import View
from runbox_desktop.core.tracks.tracks import NO_TRACKS, Path, Tracks, TrackValue, first_differences


@dataclass(frozen=True, eq=False)
class RunData:
    run: Item
    rate: Fraction
    """Ticks a second."""
    tracks: Tracks = NO_TRACKS
    measures: Measures = field(default_factory=dict)
    sound: Soundtrack | None = None
    view: View | None = None
    warnings: tuple[RunWarning, ...] = ()
    offset: int = 0
    """The tick on the timeline at which its own tick 0 lies."""

    @property
    def end(self) -> int:
        """The tick at which its last flag or state stops holding."""
        return max(self.run.frames, self.tracks.last + 1)

    @property
    def points(self) -> list[str]:
        """The points that can be drawn on a picture. The camera is not one."""
        camera = self.view.camera if self.view else "camera"
        named = self.view.points if self.view else None
        return [point for point in self.tracks.points if point != camera and (named is None or point in named)]

    def path(self, point: str, first: float, last: float) -> Path:
        """A point's path, with as many axes as `in_picture` can use."""
        has_depth = self.tracks.projection and self.tracks.number(f"{point}.z")
        return self.tracks.path(point, first, last, "xyz" if has_depth else "xy")

    def reaches(self, tick: int) -> bool:
        return min(self.tracks.first, 0) <= tick <= max(self.run.frames, self.tracks.last)

    def value(self, name: str, tick: int) -> TrackValue | None:
        track = self.tracks.by_name.get(name)
        return track.at(tick) if track and self.reaches(tick) else None

    def in_picture(self, places: NDArray[np.float64], tick: int) -> NDArray[np.float64] | None:
        """Where places in the world are in its picture of this tick. None if its view or its camera is not known."""
        if (view := self.view) is None:
            return None
        if view.projection:
            return self._projected(places, tick)
        camera = self.tracks.pair_at(view.camera, tick) if view.camera else (0, 0)
        if camera is None:
            return None
        scale = (view.scale, -view.scale if view.y_up else view.scale)
        return np.asarray((places[..., :2] - camera) * scale + view.offset)

    def _projected(self, places: NDArray[np.float64], tick: int) -> NDArray[np.float64] | None:
        """What is behind the camera is NaN."""
        numbers = [track.at(tick) for track in self.tracks.projection]
        if not numbers or None in numbers:
            return None
        matrix = np.array(numbers, float).reshape(3, 4)
        seen = places @ matrix[:, : places.shape[-1]].T + matrix[:, 3]
        return np.asarray(seen[..., :2] / np.where(seen[..., 2:] > 1e-3, seen[..., 2:], np.nan))


Sides = Sequence[RunData | None]
"""What is in each slot."""


def differences_of(sides: Sides, ignored: Sequence[str]) -> Mapping[str, int]:
    """For each track that differs in a pair, the first tick on the timeline where it does."""
    if len(sides) != 2:
        return {}
    a, b = sides
    if a is None or b is None:
        return {}
    found = first_differences(a.tracks, b.tracks, b.offset - a.offset, ignored)
    return {name: tick + a.offset for name, tick in found.items()}


def heard(sides: Sides, first: int, length: int) -> Samples:
    """The sound of the tick `first`. One run is on both channels. Of two, the first is left and the second right."""
    sounds = [side.sound.of_ticks(first - side.offset, 1, length) if side and side.sound else None for side in sides]
    silence = np.zeros((length, 2), np.int16)
    if len(sounds) == 1:
        return silence if sounds[0] is None else sounds[0]
    return np.column_stack([(silence if each is None else each).mean(axis=1) for each in sounds]).astype(np.int16)
