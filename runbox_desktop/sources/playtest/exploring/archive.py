"""The places that a search has seen, each with one way to it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from runbox_desktop.games.tape import Tape
from runbox_desktop.sources.playtest.exploring.outings import OutingReport
from runbox_desktop.sources.playtest.exploring.places import Spot, States
from runbox_desktop.sources.playtest.exploring.traps import SMALL_PLACE_SQUARES

MOST_PLACES = 50_000
_MOST_PLACES_IN_A_SPOT = 12
"""A state that keeps changing, such as a clock's text, would otherwise fill the archive."""
_WEIGHT_OF_THE_DOOMED = 0.0005


class Way(NamedTuple):
    scenario: str
    tape: Tape
    """It is shared by the ways that one outing found."""
    ticks: int
    """After so many of the tape's, the player is at the place."""
    is_doomed: bool

    @property
    def cost(self) -> tuple[bool, int]:
        return self.is_doomed, self.ticks


@dataclass
class SpotRecord:
    ways: dict[States, Way] = field(default_factory=dict)
    visits: int = 0
    """How many outings came by."""
    returns: int = 0
    was_left: bool = False
    stuck: int = 0
    """How many outings ended stuck here by chance."""
    tries: int = 0
    """How many were sent here to get out, and ended stuck."""

    @property
    def best_way(self) -> Way:
        return min(self.ways.values(), key=lambda each: each.cost)

    @property
    def promise(self) -> float:
        """A spot that few have come by is likely to lie at the edge of what is known."""
        weight = _WEIGHT_OF_THE_DOOMED if self.best_way.is_doomed else 1
        return weight / (self.visits + self.returns) ** 2


class Archive:
    def __init__(self) -> None:
        self.spots: dict[Spot, SpotRecord] = {}
        self.homes: set[Spot] = set()
        self.place_count = 0

    def add(self, report: OutingReport, longest_way: int) -> int:
        """Returns how many of its places are new."""
        before = self.place_count
        for (spot, states), arrival in report.arrivals.items():
            if arrival.ticks - report.tape.first_tick <= longest_way:
                self.offer(spot, states, Way(report.outing.scenario, report.tape, *arrival))
        for spot in {spot for spot, _ in report.arrivals} & self.spots.keys():
            self.spots[spot].visits += 1
        for spot in report.left & self.spots.keys():
            self.spots[spot].was_left = True
        return self.place_count - before

    def offer(self, spot: Spot, states: States, way: Way) -> None:
        ways = self.spots[spot].ways if spot in self.spots else {}
        if states in ways:
            ways[states] = min(ways[states], way, key=lambda each: each.cost)
        elif self.place_count < MOST_PLACES and len(ways) < _MOST_PLACES_IN_A_SPOT:
            self.spots.setdefault(spot, SpotRecord()).ways[states] = way
            self.place_count += 1

    def safe_visits(self, spot: Spot) -> int:
        record = self.spots.get(spot)
        return record.visits if record and not record.best_way.is_doomed else 0

    def choose(self, weight_of: Callable[[Spot, SpotRecord], float], random: Random) -> tuple[Spot, Way]:
        """A spot by its weight, and then any of its ways that is not doomed."""
        weights = [weight_of(spot, record) for spot, record in self.spots.items()]
        (spot,) = random.choices(list(self.spots), weights)
        record = self.spots[spot]
        ways = [each for each in record.ways.values() if each.is_doomed == record.best_way.is_doomed]
        return spot, random.choice(ways)

    def suspects(self) -> list[Spot]:
        """The spots that may be dead ends, those that were tried most first.

        A game that is played in one small place has none: some spot that could be left must lie well outside.
        """
        stuck = [spot for spot, record in self.spots.items() if record.stuck and not record.was_left]
        found = [spot for spot in stuck if any(self._lies_outside(other, spot) for other in self.spots)]
        return sorted(found, key=lambda spot: (-self.spots[spot].tries, -self.spots[spot].stuck))

    def _lies_outside(self, other: Spot, spot: Spot) -> bool:
        return (
            self.spots[other].was_left
            and other._replace(progress=spot.progress).squares_from(spot) > SMALL_PLACE_SQUARES
        )
