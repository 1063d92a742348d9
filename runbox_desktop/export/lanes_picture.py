"""The lanes of an exported picture or video."""

from collections.abc import Sequence
from itertools import accumulate

from PIL import Image, ImageDraw

from runbox_desktop.core.timing.transport import Transport
from runbox_desktop.core.tracks.run_data import Sides
from runbox_desktop.export.lettering import shortened, write
from runbox_desktop.export.shape_drawing import draw_shapes
from runbox_desktop.presentation.lane_shapes import LaneArea, lane_shapes
from runbox_desktop.presentation.lanes import TrackLane, readout
from runbox_desktop.presentation.palette import DARK

GUTTER = 290
_CURVE, _BARS, _SIZE = 84, 44, 15


class LanesPicture:
    def __init__(self, lanes: Sequence[TrackLane], sides: Sides, left: int, top: int) -> None:
        self._sides, self._left = sides, left
        heights = [_CURVE if lane.is_curve(sides) else _BARS for lane in lanes]
        self.height = sum(heights)
        self._rows = list(zip(lanes, accumulate(heights, initial=top), heights, strict=False))

    def draw_ground(self, image: Image.Image, timeline: Transport, right: int) -> None:
        draw, width = ImageDraw.Draw(image), right - self._left - GUTTER
        for lane, top, height in self._rows:
            part = Image.new("RGB", (width, height - 4), DARK.panel)
            draw_shapes(part, lane_shapes(lane, self._sides, LaneArea(timeline.first, timeline.last, *part.size)))
            image.paste(part, (self._left + GUTTER, top))
            title = shortened(lane.title(self._sides), _SIZE, GUTTER - 10)
            write(draw, self._left, top + height / 2 - 6, title, _SIZE, DARK.text)

    def draw_values(self, draw: ImageDraw.ImageDraw, tick: int) -> None:
        for lane, top, height in self._rows:
            for at, text in enumerate(readout(lane, self._sides, tick)):
                text, color = shortened(text, _SIZE, GUTTER / 3 - 4), (DARK.a, DARK.b, DARK.text)[at]
                write(draw, self._left + at * GUTTER / 3, top + height / 2 + 13, text, _SIZE, color)
