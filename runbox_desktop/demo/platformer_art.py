"""Pictures of the sample platformer."""

import math
from functools import cache

import numpy as np

from runbox_desktop.demo import scenery
from runbox_desktop.demo.canvas import HEIGHT, XS, YS, Drawing, Point
from runbox_desktop.demo.counter import draw_counter
from runbox_desktop.demo.platformer import FLAG_X, LEDGES, SPIKES_Y, PlatformerRun, floor_under
from runbox_desktop.media.pixels import Pixels

_BODY = (255, 208, 92)
_SHADE = (238, 150, 62)
_INK = (40, 24, 56)
_SCARF = (244, 76, 92)
_TRAIL = (255, 240, 214)


def picture(run: PlatformerRun, tick: int) -> Pixels:
    canvas = scene(run, tick)
    draw_counter(canvas, tick)
    return canvas.pixels


def scene(run: PlatformerRun, tick: int, trail_from: int = 0) -> Drawing:
    canvas = Drawing(_level())
    for past in run.states[trail_from - trail_from % 3 : tick : 3]:
        if not past.grounded and past.died_at is None:
            canvas.disc((past.x, past.y), 1.9, _TRAIL, 0.85)
    if run.states[tick].died_at is None:
        _draw_hero(canvas, run, tick)
    for event in run.outcome.events:
        age = tick - event.frame
        if event.name == "jump":
            scenery.draw_dust(canvas, event.x, event.y, age / 14, 12)
        elif event.name in ("land", "respawn"):
            scenery.draw_dust(canvas, event.x, event.y, age / 22, 22)
        elif event.name == "death":
            _draw_burst(canvas, (event.x, event.y - 10), age / 30)
    return canvas


@cache
def _level() -> Pixels:
    canvas = scenery.dusk()
    canvas.wash((14, 10, 32), np.clip((YS - 280) / 90, 0, 1) * np.ones_like(XS))
    left, right = LEDGES[0].right, LEDGES[1].left
    canvas.glow(((left + right) / 2, HEIGHT + 8), 95, (255, 72, 92), 0.6)
    for index, x in enumerate(range(int(left) + 6, int(right), 14)):
        tip = (x, SPIKES_Y - 4 + index % 2 * 5)
        canvas.polygon([(x - 8, HEIGHT + 2), tip, (x + 8, HEIGHT + 2)], (128, 100, 146))
        canvas.polygon([(x, HEIGHT + 2), tip, (x + 8, HEIGHT + 2)], (214, 176, 196))
    scenery.draw_flag(canvas, FLAG_X + 12, LEDGES[-1].top, 54, _SCARF)
    for ledge in reversed(LEDGES):
        scenery.draw_ground(canvas, ledge.left, ledge.right, ledge.top, (78, 60, 102), (66, 164, 140))
    return canvas.pixels


def _draw_hero(canvas: Drawing, run: PlatformerRun, tick: int) -> None:
    hero = run.states[tick]
    stretch = _stretch(run, tick)
    half_width, half_height = 12 / stretch, 12.5 * stretch
    lean = hero.vx / 1700
    stride = math.sin(hero.x / 7) * min(abs(hero.vx) / 200, 1) if hero.grounded else 0.7
    middle = hero.y - 3 - half_height

    def on_body(across: float, down: float) -> Point:
        return hero.x + across * half_width - lean * down * half_height, middle + down * half_height

    floor = floor_under(hero.x)
    nearness = 1 - (floor - hero.y) / 150
    if nearness > 0 and floor_under(hero.x - 20) == floor == floor_under(hero.x + 20):
        canvas.box((hero.x, floor + 2), (4 + 9 * nearness, 2), 2, _INK, 0.4 * nearness)

    knot = on_body(-0.8, 0.3)
    for link in range(1, 5):
        flutter = math.sin(tick * 0.55 - link * 1.2) * hero.vx / 130
        end = (knot[0] - 1 - hero.vx / 55, knot[1] + 2 - hero.vx / 100 - hero.vy / 170 + flutter)
        canvas.line(knot, end, 5.4 - link * 0.6, _SCARF)
        knot = end
    for side in (-1, 1):
        canvas.box((hero.x + side * (4 + 3.5 * stride), hero.y - 2.5), (4, 2.5), 2.5, _INK)
    canvas.box(on_body(0, 0), (half_width + 1.3, half_height + 1.3), 10, _INK, lean=lean)
    canvas.box(on_body(0, 0), (half_width, half_height), 8.7, _SHADE, lean=lean)
    canvas.box(on_body(0.08, -0.1), (half_width * 0.92, half_height * 0.9), 8, _BODY, lean=lean)
    canvas.line(on_body(-0.88, 0.3), on_body(0.88, 0.36), 4, _SCARF)
    gaze = hero.vy / 4000
    for across in (0.02, 0.58):
        canvas.box(on_body(across, -0.3 + gaze), (1.8, 3.2 * stretch), 1.8, _INK)
        canvas.disc(on_body(across + 0.04, -0.4 + gaze), 0.8, (255, 255, 255))


def _stretch(run: PlatformerRun, tick: int) -> float:
    hero = run.states[tick]
    if not hero.grounded:
        return 1 + min(abs(hero.vy) / 2200, 0.28)
    ages = [tick - event.frame for event in run.outcome.events if event.name == "land" and event.frame <= tick]
    return 1 - 0.32 * math.exp(-min(ages) / 5) * math.cos(min(ages) / 3) if ages else 1


def _draw_burst(canvas: Drawing, centre: Point, age: float) -> None:
    if not 0 <= age < 1:
        return
    canvas.glow(centre, 60, (255, 214, 170), 0.9 * (1 - age) ** 2)
    reach = 8 + 48 * (1 - (1 - age) ** 3)
    for shard in range(10):
        angle = math.tau * shard / 10
        where = (centre[0] + reach * math.cos(angle), centre[1] + reach * math.sin(angle))
        canvas.disc(where, 5.5 * (1 - age), _SCARF if shard % 2 else _BODY)
