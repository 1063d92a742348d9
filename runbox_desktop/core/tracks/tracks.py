"""What a game was doing on every tick: numbers, flags and states."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from runbox_desktop.core.comparing.divergence import TOLERANCE
from runbox_desktop.core.problems import RunWarning
from runbox_desktop.core.runs.events import fold

TrackKind = Literal["number", "flag", "state"]
TrackValue = float | bool | str
Ticks = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Track:
    """A flag or a state holds until its next value. A number is known only on its own ticks."""

    name: str
    kind: TrackKind
    ticks: Ticks
    """The ticks that have a value, rising."""
    values: NDArray[Any]
    """Floats, bools, or for a state indexes into `states`."""
    states: Sequence[str] = ()

    def at(self, tick: int) -> TrackValue | None:
        row = int(self.ticks.searchsorted(tick, "right")) - 1
        if row < 0 or (self.kind == "number" and self.ticks[row] != tick):
            return None
        return self.value(row)

    def value(self, row: int) -> TrackValue:
        value: float | bool = self.values[row].item()
        return self.states[int(value)] if self.kind == "state" else value

    def rows(self, first: float, last: float) -> slice:
        """The rows from tick `first` to tick `last`, with both included."""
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
        """The ticks at which a number that had this sign has it no longer."""
        has = self.values * sign > 0
        ticks: Ticks = self.ticks[1:][has[:-1] & ~has[1:]]
        return ticks

    def becomes(self, value: TrackValue, first_tick: int) -> Ticks:
        """The ticks at which it changes to this value.

        The value that a run begins with is no change, but a state's first value is one if it comes later.
        """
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
    last_written: Mapping[str, int] = field(default_factory=dict)
    """For each column of the file, the last tick whose cell is not empty, or -1. A vector is listed by its axes."""
    row_ticks: Ticks = field(default_factory=lambda: np.zeros(0, np.int64))
    """The ticks that the file has a row for, rising."""

    def checked_against(self, frames: int) -> "Tracks":
        """These tracks, with a warning if their rows go on past a run of this length."""
        # Harnesses differ over whether the first tick and the last are counted.
        if self.last <= frames + 1:
            return self
        message = f"The tracks have rows for ticks {self.first} to {self.last}, but the run has only {frames} ticks."
        return replace(self, warnings=(*self.warnings, RunWarning("tracks-past-end", message)))

    def with_projection(self, stem: str) -> "Tracks":
        """Set the twelve tracks of a camera's matrix apart, so that they are neither listed nor compared."""
        found = [track for at in range(12) if (track := self.number(f"{stem}.{at}"))]
        others = {name: track for name, track in self.by_name.items() if track not in found}
        return replace(self, by_name=others, projection=found) if len(found) == 12 else self

    @property
    def size(self) -> int:
        """About how many bytes it takes."""
        return sum(2 * track.values.nbytes for track in self.by_name.values())

    def number(self, name: str) -> Track | None:
        track = self.by_name.get(name)
        return track if track and track.kind == "number" else None

    @cached_property
    def points(self) -> list[str]:
        stems = (name.removesuffix(".x") for name in self.by_name if name.endswith(".x"))
        return [stem for stem in stems if self.number(f"{stem}.x") and self.number(f"{stem}.y")]

    @cached_property
    def inputs(self) -> list[Track]:
        return [track for name, track in self.by_name.items() if is_input(name) and track.kind != "state"]

    def pair_at(self, stem: str, tick: int, axes: str = "xy") -> tuple[float, float] | None:
        """A point's place, or with "wh" its box's size."""
        tracks = [self.number(f"{stem}.{axis}") for axis in axes]
        one, other = (track.at(tick) if track else None for track in tracks)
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
    shared_rows = _common(a.row_ticks, b.row_ticks + offset)[0]
    found = {}
    for name, in_a in a.by_name.items():
        in_b = b.by_name.get(name)
        if in_b is None or fold(name) in left_out or fold(_point_of(in_a)) in left_out:
            continue
        in_b = replace(in_b, ticks=in_b.ticks + offset)
        if in_a.kind == in_b.kind == "number":
            tick = _first_different_number(in_a, in_b, shared_rows)
        elif "number" in (in_a.kind, in_b.kind):
            # A column that one run left empty reads as a number.
            tick = _first_with_a_value(in_a, in_b, first, last)
        else:
            tick = _first_different_state(in_a, in_b, first, last)
        if tick is not None:
            found[name] = tick
    return dict(sorted(found.items(), key=lambda each: each[1]))


def _point_of(track: Track) -> str:
    """The name of the point that a track is an axis of, or else the track's own name."""
    point, _, axis = track.name.rpartition(".")
    return point if point and axis in ("x", "y", "z") else track.name


def _first_different_number(a: Track, b: Track, shared_rows: Ticks) -> int | None:
    """On a tick that both runs have a row for, a number also differs from NaN and from an empty cell."""
    ticks, in_a, in_b = _common(a.ticks, b.ticks)
    # A little over the tolerance, because 100.001 − 100 is so in binary.
    apart = ticks[np.abs(a.values[in_a] - b.values[in_b]) > TOLERANCE + 1e-9]
    if not np.array_equal(a.ticks, b.ticks):
        in_one_run = np.setxor1d(a.ticks, b.ticks, assume_unique=True)
        apart = np.concatenate((apart, np.intersect1d(in_one_run, shared_rows, assume_unique=True)))
    return int(apart.min()) if len(apart) else None


def _first_with_a_value(a: Track, b: Track, first: int, last: int) -> int | None:
    begun = min((int(track.ticks[0]) for track in (a, b) if len(track.ticks)), default=None)
    return None if begun is None or begun > last else max(begun, first)


def _first_different_state(a: Track, b: Track, first: int, last: int) -> int | None:
    """Each of the two is a flag or a state."""
    ticks = np.union1d(np.concatenate((a.changes.ticks, [first])), b.changes.ticks)
    ticks = ticks[(first <= ticks) & (ticks <= last)]
    values = dict.fromkeys((*_possible_values(a), *_possible_values(b)))
    codes = {value: code for code, value in enumerate(values)}
    apart = _held_at(ticks, a, codes) != _held_at(ticks, b, codes)
    return int(ticks[apart.argmax()]) if apart.any() else None


def _possible_values(track: Track) -> Sequence[TrackValue]:
    return track.states if track.kind == "state" else (False, True)


def _held_at(ticks: Ticks, track: Track, codes: Mapping[TrackValue, int]) -> NDArray[np.int64]:
    """The code of the value that a flag or a state holds at each tick, which is -1 before its first value."""
    own_codes = np.array([codes[value] for value in _possible_values(track)])
    held = np.concatenate(([-1], own_codes[track.changes.values.astype(np.intp)]))
    return held[track.changes.ticks.searchsorted(ticks, "right")]


class TrackDivergence(NamedTuple):
    tick: int
    tracks: list[str]

    @classmethod
    def among(cls, differences: Mapping[str, int]) -> "TrackDivergence | None":
        first = min(differences.values(), default=None)
        return None if first is None else cls(first, [name for name, tick in differences.items() if tick == first])
