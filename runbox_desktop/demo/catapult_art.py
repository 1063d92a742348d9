"""Pictures of the sample catapult."""

import math
from functools import cache

from runbox_desktop.demo import scenery
from runbox_desktop.demo.canvas import WIDTH, Drawing
from runbox_desktop.demo.catapult import GROUND_Y, LAUNCH_TICKS, MUZZLE_X, MUZZLE_Y, STONE_RADIUS, TARGET, Volley
from runbox_desktop.demo.counter import draw_counter
from runbox_desktop.media.pixels import Pixels

_WOOD = (168, 112, 66)
_DARK_WOOD = (96, 60, 44)
_PIVOT = (MUZZLE_X + 26, GROUND_Y - 16)


def picture(volley: Volley, tick: int) -> Pixels:
    canvas = Drawing(_field())
    _draw_arm(canvas, tick)
    for launch, flight in zip(LAUNCH_TICKS, volley.flights, strict=True):
        if tick < launch:
            continue
        flown = flight[: tick - launch + 1]
        for index in range(2, len(flown), 2):
            fade = 1 - (tick - launch - index) / 20
            if fade > 0:
                canvas.disc(flown[index], 1 + 1.5 * fade, (255, 255, 255), fade)
        x, y = flown[-1]
        canvas.disc((x, y), STONE_RADIUS, (52, 54, 72))
        canvas.disc((x - 1, y - 1.2), STONE_RADIUS - 2.2, (112, 116, 136))
    for event in volley.outcome.events:
        if event.name == "impact":
            scenery.draw_dust(canvas, event.x, GROUND_Y, (tick - event.frame) / 20, 26)
    draw_counter(canvas, tick)
    return canvas.pixels


@cache
def _field() -> Pixels:
    canvas = scenery.morning()
    for x in TARGET:
        scenery.draw_flag(canvas, x, GROUND_Y, 40, (236, 84, 72))
    scenery.draw_ground(canvas, -20, WIDTH + 20, GROUND_Y, (140, 108, 86), (116, 176, 84))
    x, y = _PIVOT
    for foot in (-14, 20):
        canvas.line((x + foot, y + 4), (x - 6, y - 20), 4, _DARK_WOOD)
    canvas.line((x - 46, y + 4), (x + 26, y + 4), 7, _WOOD)
    for wheel in (x - 34, x + 16):
        for radius, colour in ((9, _DARK_WOOD), (6, _WOOD), (2, _DARK_WOOD)):
            canvas.disc((wheel, GROUND_Y - 9), radius, colour)
    return canvas.pixels


def _draw_arm(canvas: Drawing, tick: int) -> None:
    # The arm snaps up in 4 ticks and is wound back in 14.
    raised = max(
        max(1 - (launch - tick) / 4 if tick <= launch else 1 - (tick - launch) / 14, 0) for launch in LAUNCH_TICKS
    )
    back, up = _PIVOT[0] - MUZZLE_X, _PIVOT[1] - MUZZLE_Y
    length, angle = math.hypot(back, up), math.atan2(up, back) * (0.2 + 0.8 * raised)
    cup = (_PIVOT[0] - length * math.cos(angle), _PIVOT[1] - length * math.sin(angle))
    canvas.line(_PIVOT, cup, 4.5, _WOOD)
    canvas.disc(cup, 6.5, _DARK_WOOD)
    canvas.disc(_PIVOT, 3, _DARK_WOOD)
