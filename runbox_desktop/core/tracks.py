"""What a game was doing on every tick: numbers, flags and states."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from runbox_desktop.core.divergence import TOLERANCE
from runbox_desktop.core.events import fold
from runbox_desktop.core.findings import RunWarning

Kind = Literal["number", "flag", "state"]
Value = float | bool | str
Ticks = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Track:
    """A flag or a state holds until its next value. A number is known only on its own ticks."""

    name: str
    kind: Kind
    ticks: Ticks
    """Those that have a value, rising."""
    values: NDArray[Any]
    """Floats, bools, or for a state indexes into `states`."""
    states: Sequence[str] = ()

    def at(self, tick: int) -> Value | None:
        row = int(self.ticks.searchsorted(tick, "right")) - 1
        if row < 0 or (self.kind == "number" and self.ticks[row] != tick):
            return None
        return self.value(row)

    def value(self, row: int) -> Value:
        value: float | bool = self.values[row].item()
        return self.states[int(value)] if self.kind == "state" else value

    def rows(self, first: float, last: float) -> slice:
        """Those at these ticks or between them."""
        low, high = self.ticks.searchsorted((int(np.ceil(first)), int(np.floor(last)) + 1))
        return slice(int(low), int(high))

    @cached_property
    def changes(self) -> "Track":
        """Its first row, and each that differs from the one before."""
        differs = np.ones(len(self.values), bool)
        differs[1:] = self.values[1:] != self.values[:-1]
        return Track(self.name, self.kind, self.ticks[differs], self.values[differs], self.states)

    def rate(self, ticks_to_a_unit: float) -> "Track":
        """How fast a number changed since its row before."""
        return Track(self.name, "number", self.ticks[1:], np.diff(self.values) / np.diff(self.ticks) * ticks_to_a_unit)

    def crossings(self, sign: int) -> Ticks:
        """Where a number that had this sign has it no longer."""
        has = self.values * sign > 0
        ticks: Ticks = self.ticks[1:][has[:-1] & ~has[1:]]
        return ticks

    def becomes(self, value: Value, first_tick: int) -> Ticks:
        """How a run begins is no change. A state that has had no value so far does become its first."""
        changes = self.changes
        if self.kind == "state":
            code = self.states.index(value) if value in self.states else -1
            return np.asarray(changes.ticks[(changes.values == code) & (changes.ticks > first_tick)])
        return np.asarray(changes.ticks[1:][changes.values[1:] == value])


class Path(NamedTuple):
    """A point, on the ticks where both of its numbers are known."""

    ticks: Ticks
    places: NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Tracks:
    by_name: Mapping[str, Track] = field(default_factory=dict)
    first: int = 0
    last: int = 0
    """The ticks of the first row and of the last."""
    warnings: tuple[RunWarning, ...] = ()
    projection: Sequence[Track] = ()

    def with_projection(self, stem: str) -> "Tracks":
        """Its twelve tracks are set apart, so that they are neither listed nor compared."""
        found = [track for at in range(12) if (track := self.number(f"{stem}.{at}"))]
        others = {name: track for name, track in self.by_name.items() if track not in found}
        return replace(self, by_name=others, projection=found) if len(found) == 12 else self

    @property
    def size(self) -> int:
        """About how many bytes it takes."""
        return sum(2 * track.values.nbytes for track in self.by_name.values())

    def number(self, name: str) -> Track | None:
        return track if (track := self.by_name.get(name)) and track.kind == "number" else None

    @cached_property
    def points(self) -> list[str]:
        stems = (name.removesuffix(".x") for name in self.by_name if name.endswith(".x"))
        return [stem for stem in stems if self.number(f"{stem}.x") and self.number(f"{stem}.y")]

    @cached_property
    def inputs(self) -> list[Track]:
        return [track for name, track in self.by_name.items() if is_input(name) and track.kind != "state"]

    def pair_at(self, stem: str, tick: int, axes: str = "xy") -> tuple[float, float] | None:
        """A point's place, or with "wh" its box's size."""
        one, other = (track.at(tick) if (track := self.number(f"{stem}.{axis}")) else None for axis in axes)
        return None if one is None or other is None else (float(one), float(other))

    def path(self, point: str, first: float, last: float, axes: str = "xy") -> Path:
        found = [track for axis in axes if (track := self.number(f"{point}.{axis}"))]
        if len(found) < len(axes):
            return Path(np.zeros(0, np.int64), np.zeros((0, len(axes))))
        rows = found[0].rows(first, last)
        ticks, places = found[0].ticks[rows], found[0].values[rows, None]
        for track in found[1:]:
            rows = track.rows(first, last)
            ticks, so_far, own = _common(ticks, track.ticks[rows])
            places = np.column_stack((places[so_far], track.values[rows][own]))
        return Path(ticks, places)


NO_TRACKS = Tracks()


def is_input(name: str) -> bool:
    return name.lower().startswith("input.")


def _common(a: Ticks, b: Ticks) -> tuple[Ticks, slice | NDArray[np.intp], slice | NDArray[np.intp]]:
    """The ticks that both have, and their rows in each."""
    if np.array_equal(a, b):
        return a, slice(None), slice(None)
    return np.intersect1d(a, b, assume_unique=True, return_indices=True)


def first_differences(a: Tracks, b: Tracks, offset: int = 0, ignored: Collection[str] = ()) -> dict[str, int]:
    """For each track that both runs have and that differs, the first tick of A where it does. The earliest come first.

    `offset` is the tick of A at which B's tick 0 lies. Only ticks that both runs reach are compared.
    """
    left_out = set(map(fold, ignored))
    first, last = max(a.first, b.first + offset), min(a.last, b.last + offset)
    found = {
        name: tick
        for name, track in a.by_name.items()
        if name in b.by_name
        and fold(name) not in left_out
        and (tick := _first_difference(track, b.by_name[name], offset, first, last)) is not None
    }
    return dict(sorted(found.items(), key=lambda each: each[1]))


def _first_difference(a: Track, b: Track, offset: int, first: int, last: int) -> int | None:
    if a.kind == b.kind == "number":
        ticks, in_a, in_b = _common(a.ticks, b.ticks + offset)
        # A little over the tolerance, because 100.001 − 100 is so in binary.
        apart = np.abs(a.values[in_a] - b.values[in_b]) > TOLERANCE + 1e-9
        return int(ticks[apart.argmax()]) if apart.any() else None
    if "number" in (a.kind, b.kind):
        # A column that one run left empty reads as a number.
        begun = [int(each[0]) for each in (a.ticks, b.ticks + offset) if len(each)]
        return max(min(begun), first) if begun and min(begun) <= last else None
    ticks = np.union1d(np.concatenate((a.changes.ticks, [first])), b.changes.ticks + offset)
    ticks = ticks[(first <= ticks) & (ticks <= last)]
    codes: dict[Value, int] = {}

    def held(track: Track, own: Ticks) -> NDArray[np.int64]:
        names: Sequence[Value] = track.states if track.kind == "state" else (False, True)
        shared = np.array([codes.setdefault(name, len(codes)) for name in names])
        values = np.concatenate(([-1], shared[track.changes.values.astype(np.intp)]))
        return values[track.changes.ticks.searchsorted(own, "right")]

    apart = held(a, ticks) != held(b, ticks - offset)
    return int(ticks[apart.argmax()]) if apart.any() else None


class TrackDivergence(NamedTuple):
    tick: int
    tracks: list[str]

    @classmethod
    def among(cls, differences: Mapping[str, int]) -> "TrackDivergence | None":
        first = min(differences.values(), default=None)
        return None if first is None else cls(first, [name for name, tick in differences.items() if tick == first])
