"""The still parts of both sample games: skies, hills and ground."""

import math
import random

import numpy as np

from runbox_desktop.demo.canvas import HEIGHT, WIDTH, XS, YS, Colour, Drawing, Field, box_distance, gradient, inside


def dusk() -> Drawing:
    chance = random.Random(4)
    canvas = _sky([(0, (24, 24, 66)), (85, (62, 44, 110)), (155, (158, 76, 132)), (215, (250, 148, 116))])
    for _ in range(70):
        x, y = chance.uniform(0, WIDTH), chance.uniform(0, 120)
        canvas.disc((x, y), chance.uniform(0.5, 1.1), (255, 244, 232), 0.85 * (1 - y / 130))
    canvas.glow((452, 182), 190, (255, 184, 128), 0.7)
    canvas.disc((452, 182), 31, (255, 232, 184))
    for x, y, half in ((104, 128, 58), (148, 139, 40), (540, 132, 52), (500, 143, 34), (330, 160, 36)):
        canvas.box((x, y), (half, 3.5), 3.5, (255, 184, 168), 0.24)
    _hills(canvas, chance, 206, 30, (164, 88, 134), (222, 124, 126))
    _hills(canvas, chance, 232, 22, (112, 64, 122), (160, 86, 126))
    _hills(canvas, chance, 262, 13, (68, 46, 100), (40, 28, 70), pines=34)
    return canvas


def morning() -> Drawing:
    chance = random.Random(9)
    canvas = _sky([(0, (58, 122, 184)), (130, (132, 192, 218)), (230, (250, 234, 200))])
    canvas.glow((150, 84), 150, (255, 248, 214), 0.7)
    canvas.disc((150, 84), 20, (255, 252, 232))
    for x, y in ((300, 74), (530, 124)):
        canvas.box((x, y), (44, 8), 8, (238, 246, 252))
        canvas.disc((x - 12, y - 8), 15, (238, 246, 252))
        canvas.disc((x + 12, y - 5), 12, (238, 246, 252))
    _hills(canvas, chance, 216, 32, (136, 170, 196), (198, 214, 210))
    _hills(canvas, chance, 250, 20, (98, 152, 160), (146, 186, 170))
    _hills(canvas, chance, 280, 11, (58, 116, 118), (72, 128, 118), pines=30)
    return canvas


def draw_ground(canvas: Drawing, left: float, right: float, top: float, rock: Colour, grass: Colour) -> None:
    """Courses of stone under turf, from `top` to the foot of the picture."""
    chance = random.Random(int(left + top))
    edge = box_distance(XS - (left + right) / 2, YS - top - HEIGHT, ((right - left) / 2, HEIGHT), 5)
    course = (YS // 16).astype(int)
    along = XS + course * 19 % 32
    stones = inside(box_distance(along % 32 - 16, YS % 16 - 8, (15, 7), 3.5))
    tones = np.random.default_rng(2).uniform(0.86, 1.14, (HEIGHT, WIDTH))
    face = tones[course, (along // 32).astype(int)] + 0.14 * (YS % 16 < 3) + (tones - 1) * 0.15
    light = (0.7 + stones * (face - 0.7)) * np.interp(YS, (top, HEIGHT + 10), (1.1, 0.5))
    canvas.wash(light[..., None] * np.array(rock), inside(edge))

    hem = top + 8 + 3.5 * np.abs(np.sin(XS / 4.3)) + 1.2 * np.sin(XS / 13)
    canvas.wash((12, 10, 30), inside(edge) * inside(YS - hem - 3) * 0.35)
    lit, shaded = _scaled(grass, 1.35), _scaled(grass, 0.72)
    canvas.wash(gradient([(top + 1, lit), (top + 4, grass), (top + 12, shaded)]), inside(edge) * inside(YS - hem))
    for _ in range(int(right - left) // 26):
        x = chance.uniform(left + 8, right - 8)
        for lean in (-2.5, 0, 2.5):
            canvas.line((x + lean / 2, top), (x + lean * 1.3, top - chance.uniform(2.5, 6)), 1.2, grass)


def draw_flag(canvas: Drawing, x: float, ground: float, height: float, colour: Colour) -> None:
    top = ground - height
    canvas.line((x, ground), (x, top), 2.4, (240, 228, 220))
    canvas.polygon([(x + 1, top + 2), (x + height * 0.48, top + height * 0.2), (x + 1, top + height * 0.38)], colour)
    canvas.disc((x, top - 1), 2.6, (255, 216, 120))


def draw_dust(canvas: Drawing, x: float, ground: float, age: float, size: float) -> None:
    """A puff that spreads and fades as `age` goes from 0 to 1."""
    if not 0 <= age < 1:
        return
    spread = 1 - (1 - age) ** 3
    for reach, lift, radius in ((-1, 0.2, 3), (-0.65, 0.42, 4.4), (0.6, 0.36, 4), (1, 0.24, 3.2)):
        centre = (x + reach * size * (0.4 + spread), ground - 2 - lift * size * age)
        canvas.disc(centre, radius * size / 22 * (0.6 + spread * 0.6), (255, 232, 214), 0.75 * (1 - age))


def _sky(stops: list[tuple[float, Colour]]) -> Drawing:
    canvas = Drawing()
    canvas.wash(gradient(stops), np.ones_like(YS))
    return canvas


def _hills(
    canvas: Drawing, chance: random.Random, level: float, height: float, top: Colour, foot: Colour, pines: int = 0
) -> None:
    ridge: Field = np.full_like(XS, level)
    for length, share in ((71, 0.6), (33, 0.3), (14, 0.09), (6, 0.025)):
        ridge = ridge + height * share * np.sin(XS / length + chance.uniform(0, math.tau))
    for _ in range(pines):
        x, size = chance.randrange(WIDTH), chance.uniform(7, 13)
        for tier in range(3):
            y, half = float(ridge[0, x]) + 2 - tier * size * 0.55, size * (0.55 - tier * 0.11)
            canvas.polygon([(x - half, y), (x, y - size * 1.1), (x + half, y)], top)
    canvas.wash(gradient([(level, top), (level + 70, foot)]), inside(ridge - YS))


def _scaled(colour: Colour, by: float) -> Colour:
    red, green, blue = (min(round(channel * by), 255) for channel in colour)
    return red, green, blue
