"""The physics of the sample platformer. Positions are picture pixels at the feet, y down; speeds are per second."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

from runbox_desktop.demo.outcome import SampleCheck, SampleEvent, SampleResult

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


class Controls(NamedTuple):
    """What is done on one tick."""

    direction: int
    presses_jump: bool
    holds_jump: bool


class SampleTape(NamedTuple):
    """The ticks during which each button is down."""

    run: tuple[range, ...]
    jump: tuple[range, ...]
    ticks: int = TICKS
    back: tuple[range, ...] = ()

    def buttons(self, tick: int) -> dict[str, bool]:
        return {"right": any(tick in ticks for ticks in self.run), "jump": any(tick in ticks for ticks in self.jump)}

    def controls(self, tick: int) -> Controls:
        presses_jump = any(tick == held.start for held in self.jump)
        buttons = self.buttons(tick)
        goes_back = any(tick in ticks for ticks in self.back)
        return Controls(buttons["right"] - goes_back, presses_jump, buttons["jump"])


TAPES = {
    "pit-jump": SampleTape((range(4, 166),), (range(54, 112), range(133, 141))),
    "small-hops": SampleTape((range(4, 48),), (range(10, 14), range(62, 70), range(116, 170))),
}
"""The sample project's tapes are written from these. They are also played where a project has none."""

_ACCELERATION = 1500.0
_HANG_SPEED = 50.0
_HANG_GRAVITY = 0.5
_RELEASED_GRAVITY = 2.2
_RESPAWN_TICKS = 48
_SEAM = (540.0, 570.0)
"""The planted fault, for a playtest to find: a hero who lands here while moving left falls through the ground."""
_SINKING_SPEED = 150.0


@dataclass(frozen=True)
class PlatformerTuning:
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
    is_in_the_rock: bool = False

    @property
    def box(self) -> dict[str, float]:
        """Its middle, speed and size, as they are tracked."""
        numbers = {"x": self.x, "y": self.y - 14, "vx": self.vx, "vy": self.vy, "w": 28, "h": 32}
        return {name: round(number, 2) for name, number in numbers.items()}

    @property
    def state(self) -> str:
        if self.grounded:
            return "run" if self.vx else "idle"
        if self.died_at is not None:
            return "dead"
        return "rise" if self.vy < 0 else "fall"


@dataclass(frozen=True)
class PlatformerRun:
    states: list[Hero]
    """The hero at the end of each tick."""
    outcome: SampleResult


def floor_under(x: float) -> float:
    return min((ledge.top for ledge in LEDGES if _overlaps(ledge, x)), default=math.inf)


def play(tuning: PlatformerTuning, scenario: str = "pit-jump", tape: SampleTape | None = None) -> PlatformerRun:
    tape = tape or TAPES[scenario]
    states = [Hero()]
    events: list[SampleEvent] = []
    for tick in range(1, tape.ticks):
        before = states[-1]
        hero, name = step(before, tick, tuning, tape.controls(tick))
        states.append(hero)
        if name:
            # A jump is placed where the feet left the ground, not one tick into the air.
            where = before if name == "jump" else hero
            events.append(SampleEvent(tick, name, where.x, where.y))
    deaths = [event for event in events if event.name == "death"]
    if scenario != "pit-jump":
        return PlatformerRun(
            states, SampleResult(events, [SampleCheck("stays alive", not deaths, "")], None, "input tape ran out")
        )
    short = FLAG_X - states[-1].x
    arrived = abs(short) < 40
    checks = [
        SampleCheck("clears the pit", not deaths, f"died at tick {deaths[0].frame}" if deaths else "no deaths"),
        SampleCheck("ends at the flag", arrived, f"stopped {abs(short):.0f} px from it"),
    ]
    reason = "reached the flag" if arrived else "input tape ran out"
    return PlatformerRun(states, SampleResult(events, checks, tuning.reach, reason))


def step(hero: Hero, tick: int, tuning: PlatformerTuning, controls: Controls) -> tuple[Hero, str | None]:
    """Plays one tick, and names what happened on it."""
    if hero.died_at is not None:
        return (Hero(), "respawn") if tick - hero.died_at >= _RESPAWN_TICKS else (hero, None)

    if hero.is_in_the_rock:
        return replace(hero, y=hero.y + _SINKING_SPEED / TICK_RATE, vx=0.0, vy=_SINKING_SPEED), None

    wanted = float(tuning.run_speed * controls.direction)
    most = _ACCELERATION / TICK_RATE
    vx = hero.vx + max(-most, min(most, wanted - hero.vx))
    x = max(hero.x + vx / TICK_RATE, HALF_WIDTH)
    for ledge in LEDGES:
        if hero.y > ledge.top and _overlaps(ledge, x):
            x = ledge.right + HALF_WIDTH if hero.x > ledge.right else ledge.left - HALF_WIDTH
            vx = 0.0

    jumps = hero.grounded and controls.presses_jump
    vy = -tuning.jump_speed if jumps else hero.vy + _gravity(hero.vy, controls.holds_jump, tuning) / TICK_RATE
    moved = Hero(x, hero.y + vy / TICK_RATE, vx, vy, grounded=False)

    floor = floor_under(x)
    if moved.y >= floor and not hero.grounded and vx < 0 and _SEAM[0] < x < _SEAM[1]:
        return replace(moved, is_in_the_rock=True), None
    if moved.y >= floor:
        return replace(moved, y=floor, vy=0.0, grounded=True), None if hero.grounded else "land"
    if moved.y >= SPIKES_Y:
        return Hero(x, SPIKES_Y, grounded=False, died_at=tick), "death"
    if jumps:
        return moved, "jump"
    return moved, "apex" if hero.vy < 0 <= vy else None


def _gravity(vy: float, held: bool, tuning: PlatformerTuning) -> float:
    if held and abs(vy) < _HANG_SPEED:
        return tuning.gravity * _HANG_GRAVITY
    if vy >= 0:
        return tuning.gravity * tuning.fall_multiplier
    return tuning.gravity * (1 if held else _RELEASED_GRAVITY)


def _overlaps(ledge: Ledge, x: float) -> bool:
    return ledge.left - HALF_WIDTH < x < ledge.right + HALF_WIDTH
