"""Drawing the shapes of lanes and overlays with Pillow."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw

from runbox_desktop.export.lettering import shortened, width_of, write
from runbox_desktop.presentation.palette import DARK
from runbox_desktop.presentation.shapes import Box, Dot, Label, Line, Pills, Shape

_SIZE = 13
# Pillow's lines have jagged edges unless they are drawn large and reduced.
_FINER = 2
_FARTHEST = 20_000


def draw_shapes(image: Image.Image, shapes: Sequence[Shape]) -> None:
    figures = [shape for shape in shapes if not isinstance(shape, Label | Pills)]
    if figures and (box := _bounds(figures, image.size)):
        part = image.crop(box)
        fine = part.resize((part.width * _FINER, part.height * _FINER), Image.Resampling.NEAREST)
        for figure in figures:
            _draw_figure(ImageDraw.Draw(fine, "RGBA"), figure, box[:2])
        image.paste(fine.reduce(_FINER), box)
    draw = ImageDraw.Draw(image)
    for shape in shapes:
        if isinstance(shape, Label):
            _draw_label(draw, shape)
        elif isinstance(shape, Pills):
            _draw_pills(draw, shape)


def _draw_label(draw: ImageDraw.ImageDraw, label: Label) -> None:
    text = next((each for each in label.texts if width_of(each, _SIZE) <= label.width), "")
    left = label.left
    if label.centered:
        left += (label.width - width_of(text, _SIZE)) / 2
    write(draw, left, label.y + 5, shortened(text, _SIZE, math.inf), _SIZE, getattr(DARK, label.color))


def _draw_pills(draw: ImageDraw.ImageDraw, pills: Pills) -> None:
    left, color = pills.left, getattr(DARK, pills.color)
    for whole in pills.texts:
        text = shortened(whole, _SIZE, 160)
        draw.rounded_rectangle((left, pills.top, left + width_of(text, _SIZE) + 12, pills.top + 20), 5, color)
        left = write(draw, left + 6, pills.top + 15, text, _SIZE, DARK.stage) + 10


def _corners(figure: Line | Box | Dot) -> NDArray[np.float64]:
    if isinstance(figure, Line):
        points = figure.points
    elif isinstance(figure, Box):
        points = np.array([(figure.left, figure.top), (figure.left + figure.width, figure.top + figure.height)])
    else:
        points = np.add((figure.x, figure.y), [[-figure.radius], [figure.radius]])
    return points.clip(-_FARTHEST, _FARTHEST)


def _bounds(figures: Sequence[Line | Box | Dot], size: tuple[int, int]) -> tuple[int, int, int, int] | None:
    points = np.concatenate(list(map(_corners, figures)))
    left, top, right, bottom = (
        np.clip([points.min(axis=0) - 4, points.max(axis=0) + 4], 0, size).astype(int).ravel().tolist()
    )
    return (left, top, right, bottom) if left < right and top < bottom else None


def _draw_figure(draw: ImageDraw.ImageDraw, figure: Line | Box | Dot, origin: tuple[int, int]) -> None:
    points = ((_corners(figure) - origin) * _FINER).ravel().tolist()
    color = (*ImageColor.getrgb(getattr(DARK, figure.color)), round(255 * getattr(figure, "alpha", 1)))
    if isinstance(figure, Line):
        draw.line(points, color, round(figure.width * _FINER))
    else:
        shape = draw.rectangle if isinstance(figure, Box) else draw.ellipse
        if figure.filled:
            shape(points, fill=color)
        else:
            shape(points, outline=color, width=_FINER + 1)
