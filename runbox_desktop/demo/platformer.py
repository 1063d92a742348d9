"""The physics of the sample platformer. Positions are picture pixels at the feet, y down; speeds are per second."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

from runbox_desktop.demo.outcome import Check, Event, Outcome

TICK_RATE = 60
TICKS = 180

START_X = 40.0
FLAG_X = 596.0
GROUND_Y = 276.0
SPIKES_Y = 338.0
HALF_WIDTH = 11.0


@dataclass(frozen=True)
class Ledge:
    left: float
    right: float
    top: float


LEDGES = (Ledge(-40, 208, GROUND_Y), Ledge(332, 680, GROUND_Y), Ledge(504, 680, 244))


class Tape(NamedTuple):
    """The ticks during which each button is down."""

    run: range
    jump: tuple[range, ...]

    def buttons(self, tick: int) -> dict[str, bool]:
        return {"right": tick in self.run, "jump": any(tick in ticks for ticks in self.jump)}


TAPES = {
    "pit-jump": Tape(range(4, 166), (range(54, 112), range(133, 141))),
    "small-hops": Tape(range(4, 48), (range(10, 14), range(62, 70), range(116, 170))),
}

_ACCELERATION = 1500.0
_HANG_SPEED = 50.0
_HANG_GRAVITY = 0.5
_RELEASED_GRAVITY = 2.2
_RESPAWN_TICKS = 48


@dataclass(frozen=True)
class Tuning:
    run_speed: float = 200
    jump_speed: float = 500
    gravity: float = 1400
    fall_multiplier: float = 1.0

    @property
    def reach(self) -> float:
        """The textbook length of a level jump. It leaves out the hang at the apex, so the game drifts from it."""
        rise = self.jump_speed / self.gravity
        return self.run_speed * (rise + rise / math.sqrt(self.fall_multiplier))


@dataclass(frozen=True)
class Hero:
    x: float = START_X
    y: float = GROUND_Y
    vx: float = 0.0
    vy: float = 0.0
    grounded: bool = True
    died_at: int | None = None


@dataclass(frozen=True)
class Playthrough:
    states: list[Hero]
    """The hero at the end of each tick."""
    outcome: Outcome


def floor_under(x: float) -> float:
    return min((ledge.top for ledge in LEDGES if _overlaps(ledge, x)), default=math.inf)


def play(tuning: Tuning, scenario: str = "pit-jump") -> Playthrough:
    states, tape = [Hero()], TAPES[scenario]
    events: list[Event] = []
    for tick in range(1, TICKS):
        before = states[-1]
        hero, name = _step(before, tick, tuning, tape)
        states.append(hero)
        if name:
            # A jump is placed where the feet left the ground, not one tick into the air.
            where = before if name == "jump" else hero
            events.append(Event(tick, name, where.x, where.y))
    deaths = [event for event in events if event.name == "death"]
    if scenario != "pit-jump":
        return Playthrough(states, Outcome(events, [Check("stays alive", not deaths, "")], None, "input tape ran out"))
    short = FLAG_X - states[-1].x
    arrived = abs(short) < 40
    checks = [
        Check("clears the pit", not deaths, f"died at tick {deaths[0].frame}" if deaths else "no deaths"),
        Check("ends at the flag", arrived, f"stopped {abs(short):.0f} px from it"),
    ]
    reason = "reached the flag" if arrived else "input tape ran out"
    return Playthrough(states, Outcome(events, checks, tuning.reach, reason))


def _step(hero: Hero, tick: int, tuning: Tuning, tape: Tape) -> tuple[Hero, str | None]:
    if hero.died_at is not None:
        return (Hero(), "respawn") if tick - hero.died_at >= _RESPAWN_TICKS else (hero, None)

    wanted = tuning.run_speed if tick in tape.run else 0.0
    most = _ACCELERATION / TICK_RATE
    vx = hero.vx + max(-most, min(most, wanted - hero.vx))
    x = hero.x + vx / TICK_RATE
    for ledge in LEDGES:
        if hero.y > ledge.top and _overlaps(ledge, x):
            x, vx = ledge.left - HALF_WIDTH, 0.0

    jumps = hero.grounded and any(tick == held.start for held in tape.jump)
    vy = -tuning.jump_speed if jumps else hero.vy + _gravity(hero.vy, tape.buttons(tick)["jump"], tuning) / TICK_RATE
    moved = Hero(x, hero.y + vy / TICK_RATE, vx, vy, grounded=False)

    if moved.y >= (floor := floor_under(x)):
        return replace(moved, y=floor, vy=0.0, grounded=True), None if hero.grounded else "land"
    if moved.y >= SPIKES_Y:
        return Hero(x, SPIKES_Y, grounded=False, died_at=tick), "death"
    if jumps:
        return moved, "jump"
    return moved, "apex" if hero.vy < 0 <= vy else None


def _gravity(vy: float, held: bool, tuning: Tuning) -> float:
    if held and abs(vy) < _HANG_SPEED:
        return tuning.gravity * _HANG_GRAVITY
    if vy >= 0:
        return tuning.gravity * tuning.fall_multiplier
    return tuning.gravity * (1 if held else _RELEASED_GRAVITY)


def _overlaps(ledge: Ledge, x: float) -> bool:
    return ledge.left - HALF_WIDTH < x < ledge.right + HALF_WIDTH
