"""How far each thing may differ from the approved run, and which things are left out."""

from collections.abc import Collection, Mapping

from runbox_desktop.core.comparing.divergence import POSITION, TOLERANCE
from runbox_desktop.core.gate.feel import Feel
from runbox_desktop.core.runs.events import fold
from runbox_desktop.core.tracks.tracks import Track

_GENERAL = ("position", "ticks")
"""These two have a meaning of their own. A track that has such a name is given its amount as `track.position`."""
_KINDS = ("track", "measure", "field")


class Tolerances:
    def __init__(self, amounts: Mapping[str, float], ignored: Collection[str] = ()) -> None:
        """`amounts` is the game's tolerance table. `ignored` names the fields, measures and tracks to leave out."""
        self.position = amounts.get("position", TOLERANCE)
        self.ticks = amounts.get("ticks", 0)
        self.ignored = tuple(ignored)
        self._named = {name: amount for name, amount in amounts.items() if name not in _GENERAL}
        self._ignored = {fold(name) for name in ignored}

    def ignores(self, name: str) -> bool:
        return fold(name) in self._ignored

    def ignores_track(self, name: str) -> bool:
        """A point that is left out takes its axes with it."""
        point, _, axis = name.rpartition(".")
        return self.ignores(name) or (axis in POSITION and self.ignores(point))

    def of_measure(self, name: str) -> float:
        amount = self._first(f"measure.{name}", name)
        return TOLERANCE if amount is None else amount

    def of_track(self, track: Track) -> float:
        """A flag or a state has no amount to differ by, so its tolerance is in ticks."""
        amount = self.given_for_track(track.name, point_of(track))
        if amount is not None:
            return amount
        return TOLERANCE if track.kind == "number" else self.ticks

    def given_for_track(self, name: str, group: str) -> float | None:
        """The amount that the table gives the track, or else the point or the projection that it is a part of."""
        return self._first(f"track.{name}", name, f"track.{group}", group)

    def of_field(self, name: str, fields: Collection[str]) -> float:
        """`fields` are all of the event's. A name in another spelling counts, unless it is that of another field."""
        spellings = [each for each in self._named if fold(each) == fold(name) and each not in fields]
        amount = self._first(f"field.{name}", name, *spellings)
        if amount is not None:
            return amount
        return self.position if fold(name) in (*POSITION, "position") else TOLERANCE

    def unused_in(self, feel: Feel) -> set[str]:
        """The names in the table that fit nothing in this run."""
        fields = {"x", "y", *(name for event in feel.run.events for name in event.fields)}
        known = {*fields, *feel.measures, *feel.tracks.last_written}
        for track in (*feel.tracks.by_name.values(), *feel.tracks.projection):
            known.update((track.name, point_of(track)))
        known.update(stem_of(track) for track in feel.tracks.projection)
        known.update([f"{kind}.{name}" for kind in _KINDS for name in known])
        folded_fields = {fold(name) for name in fields}
        return {name for name in self._named if name not in known and fold(name) not in folded_fields}

    def _first(self, *names: str) -> float | None:
        return next((self._named[name] for name in names if name in self._named), None)


def stem_of(track: Track) -> str:
    return track.name.rpartition(".")[0]


def point_of(track: Track) -> str:
    """The point that the track is an axis of, or else its own name."""
    point, _, axis = track.name.rpartition(".")
    return point if point and track.kind == "number" and axis in POSITION else track.name
