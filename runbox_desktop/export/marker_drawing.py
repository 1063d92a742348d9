"""Drawing a run's markers and spans with Pillow."""

from collections.abc import Mapping
from functools import cache, partial

from PIL import Image, ImageColor, ImageDraw

from runbox_desktop.export.lettering import width_of, write
from runbox_desktop.presentation.marker_lane import NUMBER_HEIGHT, LaneBar, LaneMarker, LaneNumber, MarkerLane
from runbox_desktop.presentation.marker_styles import Corners, MarkerStyle
from runbox_desktop.presentation.palette import DARK

PixelBox = tuple[int, int, int, int]

_GROUND = DARK.window
_TEXT_SIZE = 14
_RADIUS, _EDGE = 6.5, 1.5
_STENCIL_SIDE = 20
# Pillow's polygons have jagged edges unless they are drawn large and reduced.
_OVERSAMPLING = 4


@cache
def _stencil(corners: Corners, radius: float) -> Image.Image:
    side, scale = _STENCIL_SIDE * _OVERSAMPLING, radius * _OVERSAMPLING
    image = Image.new("L", (side, side))
    ImageDraw.Draw(image).polygon([(side / 2 + x * scale, side / 2 + y * scale) for x, y in corners], 255)
    return image.reduce(_OVERSAMPLING)


def draw_marker(image: Image.Image, style: MarkerStyle, x: float, y: float) -> None:
    corner = round(x - _STENCIL_SIDE / 2), round(y - _STENCIL_SIDE / 2)
    image.paste(_GROUND, corner, _stencil(style.corners, _RADIUS + _EDGE))
    image.paste(style.on_dark, corner, _stencil(style.corners, _RADIUS))


def draw_marker_lane(
    image: Image.Image, lane: MarkerLane, color: str, styles: Mapping[str, MarkerStyle]
) -> PixelBox | None:
    """Returns where the measured number is written."""
    draw = ImageDraw.Draw(image, "RGBA")
    number = None
    for shape in lane.shapes(partial(width_of, size=_TEXT_SIZE)):
        match shape:
            case LaneBar(left, top, width, height, alpha, kind):
                fill = color if kind is None else styles[kind].on_dark
                _fill(draw, _in_pixels(left, top, width, height), fill, alpha)
            case LaneMarker(x, y, kind):
                draw_marker(image, styles[kind], x, y)
            case LaneNumber(x, y, width, _, text):
                number = _in_pixels(x - width / 2, y - NUMBER_HEIGHT / 2, width, NUMBER_HEIGHT)
                _fill(draw, number, _GROUND, 1)
                write(draw, x - width_of(text, _TEXT_SIZE) / 2, y + 5, text, _TEXT_SIZE, color)
    return number


def _in_pixels(left: float, top: float, width: float, height: float) -> PixelBox:
    """Its four edges. It covers one pixel at least."""
    x, y = round(left), round(top)
    return x, y, max(round(left + width), x + 1), y + max(round(height), 1)


def _fill(draw: ImageDraw.ImageDraw, box: PixelBox, color: str, alpha: float) -> None:
    left, top, right, bottom = box
    draw.rectangle((left, top, right - 1, bottom - 1), (*ImageColor.getrgb(color), round(255 * alpha)))
