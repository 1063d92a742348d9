"""Which lanes two runs can have, and what each says at a tick."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple, cast, get_args

import numpy as np

from runbox_desktop.core.comparing.comparison import MeasureChange
from runbox_desktop.core.tracks.run_data import RunData, Sides
from runbox_desktop.core.tracks.tracks import Track, TrackValue, is_input
from runbox_desktop.presentation.descriptions import ChangeRow, with_unit
from runbox_desktop.presentation.numbers import NEGLIGIBLE, amount

LaneKind = Literal["track", "rate", "measure", "sound"]
MOST_LANES = 24
_MOST_WEIGHED = 12
_AXES = ("x", "y", "z")
_JITTER_SHARE = 0.001


class TrackLane(NamedTuple):
    kind: LaneKind
    name: str = ""

    @property
    def stored(self) -> str:
        return f"{self.kind}:{self.name}"

    def track_of(self, side: RunData | None) -> Track | None:
        if side is None or self.kind not in ("track", "rate"):
            return None
        return side.tracks.number(self.name) if self.kind == "rate" else side.tracks.by_name.get(self.name)

    def is_in(self, side: RunData | None) -> bool:
        if side and self.kind == "measure":
            return self.name in side.measures and side.measures[self.name].rule is not None
        return bool(side and side.sound) if self.kind == "sound" else self.track_of(side) is not None

    def is_curve(self, sides: Sides) -> bool:
        return any(track and track.kind == "number" and len(track.ticks) for track in map(self.track_of, sides))

    def is_upside_down(self, sides: Sides) -> bool:
        """Where y grows downwards, a point's height is drawn as the game shows it."""
        stem = self.name.removesuffix(".y") if self.kind == "track" and self.name.endswith(".y") else None
        return any(side and stem in side.tracks.points and side.view and not side.view.y_up for side in sides)

    def units(self, sides: Sides) -> list[str]:
        """There is one unit, unless the runs disagree. A run that states none agrees with any."""
        having = [side for side in sides if side and self.is_in(side)]
        if self.kind == "measure":
            stated = [side.measures[self.name].unit for side in having]
        else:
            stated = [side.run.units.get(self.name) for side in having]
        units = list(dict.fromkeys(filter(None, stated)))
        return [_per_second(each) for each in units or [""]] if self.kind == "rate" else units

    def title(self, sides: Sides) -> str:
        name = {"sound": "sound", "rate": f"rate of {self.name}"}.get(self.kind, self.name)
        return with_unit(name, " or ".join(self.units(sides)))


def _per_second(unit: str) -> str:
    return f"{unit}²" if unit.endswith("/s") else f"{unit}/s"


class Readout(NamedTuple):
    a: str
    b: str
    difference: str = ""


def readout(lane: TrackLane, sides: Sides, tick: int) -> Readout:
    """The lane's values at a tick of the timeline."""
    if lane.kind == "sound":
        return Readout("", "")
    if lane.kind == "measure":
        values = (side.measures.get(lane.name) if side else None for side in sides)
        row = ChangeRow.of(MeasureChange(lane.name, *values).change)
        return Readout(row.a, row.b, row.difference if row.changed else "")
    a, b = (_value(lane, side, tick - side.offset) if side else None for side in sides)
    difference = 0.0
    if isinstance(a, float) and isinstance(b, float) and len(lane.units(sides)) < 2:
        difference = b - a
    return Readout(_text(a), _text(b), amount(difference, signed=True) if abs(difference) >= NEGLIGIBLE else "")


def _value(lane: TrackLane, side: RunData, tick: int) -> TrackValue | None:
    if lane.kind == "track":
        return side.value(lane.name, tick)
    track = lane.track_of(side)
    if track is None:
        return None
    row = int(track.ticks.searchsorted(tick))
    if row == 0:
        return None
    rows = slice(row - 1, row + 1)
    return Track(track.name, "number", track.ticks[rows], track.values[rows]).rate(float(side.rate)).at(tick)


def _text(value: TrackValue | None) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return value if isinstance(value, str) else amount(value)


def lanes_on_offer(sides: Sides, differences: Mapping[str, int]) -> list[TrackLane]:
    """The tracks that differ come first, the earliest at the top."""
    present = [side for side in sides if side]
    names = [*differences, *(name for side in present for name in side.tracks.by_name)]
    lanes = [TrackLane("track", name) for name in names] + [TrackLane("sound")]
    lanes += (TrackLane("measure", name) for side in present for name in side.measures)
    return [lane for lane in dict.fromkeys(lanes) if any(map(lane.is_in, present))]


def lanes_to_show(stored: Sequence[str] | None, sides: Sides, differences: Mapping[str, int]) -> list[TrackLane]:
    """Those that were chosen for the game, or else a few that tell most."""
    if stored is None:
        return list(_most_informative(sides, differences))
    parts = (each.partition(":") for each in stored)
    lanes = (TrackLane(cast(LaneKind, kind), name) for kind, _, name in parts if kind in get_args(LaneKind))
    return [lane for lane in dict.fromkeys(lanes) if any(map(lane.is_in, sides))][:MOST_LANES]


def _most_informative(sides: Sides, differences: Mapping[str, int]) -> Iterator[TrackLane]:
    """The two curves that differ most, the busiest input, one flag or state that changes, and the sound."""
    cameras = tuple(f"{side.view.camera}." for side in sides if side and side.view)
    offered = lanes_on_offer(sides, differences)
    tracks = [next(filter(None, map(lane.track_of, sides))) for lane in offered if lane.kind == "track"]
    tracks = [track for track in tracks if not track.name.startswith(cameras)]
    inputs = sorted((each for each in tracks if is_input(each.name)), key=lambda each: -len(each.changes.ticks))
    numbers = [each for each in tracks if each.kind == "number" and not is_input(each.name)]
    moving = [each for each in numbers if not _only_jitters(each.name, sides)] or numbers
    weights = {each.name: _how_different(each.name, sides) for each in moving[:_MOST_WEIGHED]}
    most = sorted(weights, key=lambda name: -weights[name])[:2]
    # By name, so that the lanes keep their places from one pair to the next.
    most.sort(key=lambda name: (name not in differences, name))
    others = [each for each in tracks if each.kind != "number" and not is_input(each.name)]
    others = [each for each in others if each.name in differences or len(each.changes.ticks) > 1]
    yield from (TrackLane("track", name) for name in most)
    yield from (TrackLane("track", each.name) for each in (*inputs[:1], *others[:1]))
    yield from (lane for lane in offered if lane.kind == "sound")


def _only_jitters(name: str, sides: Sides) -> bool:
    """Whether an axis of a vector hardly moves, beside the others. Its lane would magnify the physics' noise."""
    stem, _, axis = name.rpartition(".")
    if axis not in _AXES:
        return False
    return _reach(name, sides) < _JITTER_SHARE * max(_reach(f"{stem}.{each}", sides) for each in _AXES)


def _reach(name: str, sides: Sides) -> float:
    tracks = (side.tracks.number(name) for side in sides if side)
    ends = [end for track in tracks if track and len(track.values) for end in (track.values.min(), track.values.max())]
    return float(np.ptp(ends)) if ends else 0


def _how_different(name: str, sides: Sides) -> float:
    """About how much of a lane's height lies between the two curves."""
    curves = [(track, side.offset) for side in sides if side and (track := side.tracks.number(name))]
    if len(curves) < 2 or not all(len(track.ticks) for track, _ in curves):
        return 0
    ticks = np.linspace(curves[0][0].ticks[0], curves[0][0].ticks[-1], 500) + curves[0][1]
    values = np.array([np.interp(ticks - offset, track.ticks, track.values) for track, offset in curves])
    return round(float(np.ptp(values, axis=0).max() / (np.ptp(values) or 1)), 1)
