"""A box hops a gap. Records one run, without a display, and prints its key; or with --play, lets you play."""

import argparse
import json
import math
import os
import sys
from dataclasses import dataclass
from pathlib import Path

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

import pygame

from runbox_desktop.record import ByHand, Recorder, RecordError, tuning

TICK_RATE, TICKS = 60, 150
JUMP_TICKS = {"gap": 30, "late": 33}
WIDTH, HEIGHT, GROUND, SIDE = 480, 270, 230, 16
GAP_LEFT, GAP_RIGHT = 125, 155
RUN_SPEED = 150
TUNING_FILE = Path(__file__).with_name("tuning.json")


@dataclass
class Hero:
    values: dict[str, float]
    """They are read on every tick, so that a slider can change them while you play."""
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
            self.airborne = True
            self.fall_speed = -self.values["jump_speed"]
            return "jump"
        rising = self.fall_speed < 0
        self.fall_speed += self.values["gravity"] / TICK_RATE
        self.y = min(self.y + self.fall_speed / TICK_RATE, GROUND)
        if self.y < GROUND:
            return "apex" if rising and self.fall_speed >= 0 else None
        self.airborne = False
        self.alive = self.x >= GAP_RIGHT
        return "land" if self.alive else "death"


def draw(screen: pygame.Surface, hero: Hero) -> None:
    screen.fill((24, 30, 52))
    screen.fill((70, 110, 90), (0, GROUND, GAP_LEFT, HEIGHT))
    screen.fill((70, 110, 90), (GAP_RIGHT, GROUND, WIDTH, HEIGHT))
    box = (round(hero.x) - SIDE // 2, round(hero.y) - SIDE, SIDE, SIDE)
    pygame.draw.rect(screen, (255, 200, 60) if hero.alive else (220, 60, 60), box)


def record(root: Path, label: str | None, values: dict[str, float]) -> str:
    hero = Hero(values)
    screen = pygame.Surface((WIDTH, HEIGHT))
    claims = {"reach": RUN_SPEED * 2 * values["jump_speed"] / values["gravity"]}
    with Recorder("hop", "gap", root=root, tick_rate=TICK_RATE, label=label, tuning=values, claims=claims) as run:
        while run.tick < TICKS:
            if happened := hero.step(jump=run.tick == JUMP_TICKS[run.scenario]):
                run.event(happened, x=hero.x, y=hero.y)
            run.track(hero=(hero.x, hero.y - SIDE / 2), on_floor=not hero.airborne)
            draw(screen, hero)
            run.picture(screen)
            run.advance()
        run.check("cleared_the_gap", hero.alive and not hero.airborne)
    return run.key


def play(values: dict[str, float]) -> None:
    """Space jumps."""
    screen = pygame.display.set_mode((WIDTH, HEIGHT), pygame.SCALED)
    clock = pygame.Clock()
    pygame.font.init()
    font = pygame.font.Font(None, 18)
    hero = Hero(values)
    hand = ByHand(values)
    while True:
        label = hand.update()
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                return
            if event.type == pygame.KEYDOWN:
                hand.press(pygame.key.name(event.key))
        if hero.x > WIDTH or not hero.alive:
            hero = Hero(values)
        hero.step(jump=pygame.key.get_pressed()[pygame.K_SPACE])
        draw(screen, hero)
        for row, line in enumerate(label.splitlines()):
            screen.blit(font.render(line, True, "white"), (8, 8 + 16 * row))
        pygame.display.flip()
        clock.tick(TICK_RATE)


def main() -> None:
    stored = json.loads(TUNING_FILE.read_bytes()) if TUNING_FILE.exists() else {}
    values = tuning(**{"gravity": 1200, "jump_speed": 420, **stored})
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--root", type=Path, default=Path(), help="the project folder")
    parser.add_argument("--label")
    parser.add_argument("--gravity", type=float, default=values["gravity"], help="pixels a second squared")
    parser.add_argument("--play", action="store_true")
    arguments = parser.parse_args()
    if not 0 < arguments.gravity < math.inf:
        parser.error("--gravity must be above 0")
    values["gravity"] = arguments.gravity
    try:
        if arguments.play:
            play(values)
        else:
            print(record(arguments.root, arguments.label, values))
    except RecordError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
