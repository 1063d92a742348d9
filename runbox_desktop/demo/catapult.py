"""The physics of the sample catapult, whose stones are in the air together. Positions are picture pixels, y down."""

import math
import random
from dataclasses import dataclass

from runbox_desktop.demo.outcome import SampleCheck, SampleEvent, SampleResult

TICK_RATE = 50
TICKS = 130
MEASURE = {"from": "launch", "to": "impact", "abortOn": "lost", "axis": "x", "by": "stone"}

LAUNCH_TICKS = (10, 32, 54)
MUZZLE_X, MUZZLE_Y = 72.0, 240.0
GROUND_Y = 296.0
STONE_RADIUS = 6.0
TARGET = (420.0, 580.0)

_EDGE_X = 634.0
_GRAVITY = 620.0
_SPREAD = 0.04


@dataclass(frozen=True)
class CatapultTuning:
    launch_speed: float = 540
    angle: float = 38
    drag: float = 0.25

    @property
    def reach(self) -> float:
        """The range in a vacuum, which drag makes the stones fall short of."""
        across, up = self.velocity
        drop = GROUND_Y - STONE_RADIUS - MUZZLE_Y
        return across * (up + math.sqrt(up**2 + 2 * _GRAVITY * drop)) / _GRAVITY

    @property
    def velocity(self) -> tuple[float, float]:
        angle = math.radians(self.angle)
        return self.launch_speed * math.cos(angle), self.launch_speed * math.sin(angle)


@dataclass(frozen=True)
class Volley:
    flights: list[list[tuple[float, float]]]
    """Each stone's position at each tick, from its launch to its end."""
    outcome: SampleResult


def play(tuning: CatapultTuning, seed: int) -> Volley:
    chance = random.Random(seed)
    flights = [_fly(tuning, 1 + chance.uniform(-_SPREAD, _SPREAD), TICKS - tick) for tick in LAUNCH_TICKS]
    events = []
    for stone, (tick, flight) in enumerate(zip(LAUNCH_TICKS, flights, strict=True), start=1):
        events.append(SampleEvent(tick, "launch", *flight[0], stone))
        x, y = flight[-1]
        events.append(
            SampleEvent(tick + len(flight) - 1, "impact" if y == GROUND_Y - STONE_RADIUS else "lost", x, y, stone)
        )
    events.sort(key=lambda event: event.frame)
    hits = sum(event.name == "impact" and TARGET[0] <= event.x <= TARGET[1] for event in events)
    check = SampleCheck("stones land between the flags", hits == len(flights), f"{hits} of {len(flights)}")
    return Volley(flights, SampleResult(events, [check], tuning.reach, "out of stones"))


def _fly(tuning: CatapultTuning, power: float, ticks: int) -> list[tuple[float, float]]:
    across, up = tuning.velocity
    x, y, vx, vy = MUZZLE_X, MUZZLE_Y, across * power, -up * power
    rest = GROUND_Y - STONE_RADIUS
    flight = [(x, y)]
    while y < rest and x < _EDGE_X and len(flight) < ticks:
        vx -= tuning.drag * vx / TICK_RATE
        vy += (_GRAVITY - tuning.drag * vy) / TICK_RATE
        x, y = x + vx / TICK_RATE, min(y + vy / TICK_RATE, rest)
        flight.append((x, y))
    return flight
