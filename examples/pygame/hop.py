"""A box hops a gap. Records one run of hop/gap, without a display, and prints its key."""

import argparse
import math
import os
import sys
from dataclasses import dataclass
from pathlib import Path

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

import pygame

from runbox_desktop.record import Recorder, RecordError

TICK_RATE, TICKS, JUMP_TICK = 60, 150, 30
WIDTH, HEIGHT, GROUND, SIDE = 480, 270, 230, 16
GAP_LEFT, GAP_RIGHT = 125, 155
RUN_SPEED, JUMP_SPEED = 150, 420


@dataclass
class Hero:
    gravity: float
    x: float = 40
    y: float = GROUND
    fall_speed: float = 0
    airborne: bool = False
    alive: bool = True

    def step(self, jump: bool) -> str | None:
        """Play one tick, and name what happened on it."""
        if not self.alive:
            return None
        self.x += RUN_SPEED / TICK_RATE
        if not self.airborne:
            if not jump:
                return None
            self.airborne, self.fall_speed = True, -JUMP_SPEED
            return "jump"
        rising = self.fall_speed < 0
        self.fall_speed += self.gravity / TICK_RATE
        self.y = min(self.y + self.fall_speed / TICK_RATE, GROUND)
        if self.y < GROUND:
            return "apex" if rising and self.fall_speed >= 0 else None
        self.airborne, self.alive = False, self.x >= GAP_RIGHT
        return "land" if self.alive else "death"


def draw(screen: pygame.Surface, hero: Hero) -> None:
    screen.fill((24, 30, 52))
    screen.fill((70, 110, 90), (0, GROUND, GAP_LEFT, HEIGHT))
    screen.fill((70, 110, 90), (GAP_RIGHT, GROUND, WIDTH, HEIGHT))
    box = (round(hero.x) - SIDE // 2, round(hero.y) - SIDE, SIDE, SIDE)
    pygame.draw.rect(screen, (255, 200, 60) if hero.alive else (220, 60, 60), box)


def record(root: Path, label: str | None, gravity: float) -> str:
    hero, screen = Hero(gravity), pygame.Surface((WIDTH, HEIGHT))
    tuning = {"gravity": gravity, "jump_speed": JUMP_SPEED, "run_speed": RUN_SPEED}
    claims = {"reach": RUN_SPEED * 2 * JUMP_SPEED / gravity}
    with Recorder("hop", "gap", root=root, tick_rate=TICK_RATE, label=label, tuning=tuning, claims=claims) as run:
        while run.tick < TICKS:
            if happened := hero.step(jump=run.tick == JUMP_TICK):
                run.event(happened, x=hero.x, y=hero.y)
            draw(screen, hero)
            run.picture(screen)
            run.advance()
        run.check("cleared_the_gap", hero.alive and not hero.airborne)
    return run.key


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--root", type=Path, default=Path(), help="the project folder")
    parser.add_argument("--label")
    parser.add_argument("--gravity", type=float, default=1200, help="pixels a second squared; 450 to 3000 pass")
    arguments = parser.parse_args()
    if not 0 < arguments.gravity < math.inf:
        parser.error("--gravity must be above 0")
    try:
        print(record(arguments.root, arguments.label, arguments.gravity))
    except RecordError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
