"""Drawing lanes. It needs no widget, so an export draws exactly what the window does."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from runbox_desktop.core.tracks.run_data import RunData, Sides
from runbox_desktop.presentation.lane_shapes import LaneArea, lane_shapes
from runbox_desktop.presentation.lanes import TrackLane, readout
from runbox_desktop.presentation.palette import Colors
from runbox_desktop.presentation.shapes import Label
from runbox_desktop.presentation.timing_shapes import timing_shapes
from runbox_desktop.presentation.timing_words import RunLeeway
from runbox_desktop.ui.common import theme
from runbox_desktop.ui.common.painting import LEFT, RIGHT, draw_text
from runbox_desktop.ui.common.shape_painting import paint_shapes

GUTTER = 206
_BARS, _LEAST_CURVE, _MOST_CURVE = 33, 64, 130
_LINE = 15


def heights_of(lanes: Sequence[TrackLane], sides: Sides, room: int) -> list[int]:
    """The curves share what room there is to spare."""
    curves = [lane.is_curve(sides) for lane in lanes]
    share = (room - _BARS * curves.count(False)) // max(sum(curves), 1)
    return [min(max(share, _LEAST_CURVE), _MOST_CURVE) if curve else _BARS for curve in curves]


@dataclass(frozen=True)
class LanesRenderer:
    lanes: Sequence[TrackLane]
    sides: Sides
    heights: Sequence[int]
    in_view: tuple[float, float]
    width: int
    """Of the part to the right of the gutter."""
    ratio: float
    colors: Colors
    preview: RunData | None = None
    edited: Sequence[TrackLane] = ()
    """The tape editor draws over these, so they leave out their own numbers."""
    leeways: Sequence[RunLeeway | None] = ()

    @cached_property
    def tops(self) -> list[int]:
        """The top of each lane, and then the foot of the last."""
        return [0, *accumulate(self.heights)]

    def x_of(self, tick: float) -> int:
        first, last = self.in_view
        return round(GUTTER + (tick - first) / max(last - first, 1) * self.width)

    def paint(self, painter: QPainter, tick: int, dirty: QRectF) -> None:
        painter.drawImage(0, 0, self._backdrop)
        for lane, top, height in zip(self.lanes, self.tops, self.heights, strict=False):
            has_values = lane not in self.edited or any(map(lane.is_in, self.sides))
            if has_values and dirty.intersects(QRectF(0, top, GUTTER - 8, height)):
                self._paint_readout(painter, lane, top + height / 2, tick)
        self.paint_playhead(painter, tick)

    def paint_playhead(self, painter: QPainter, tick: int) -> None:
        if self.in_view[0] <= tick <= self.in_view[1]:
            painter.fillRect(self.x_of(tick), 0, 1, self.tops[-1], theme.faded(self.colors.text, 0.6))

    def _paint_readout(self, painter: QPainter, lane: TrackLane, middle: float, tick: int) -> None:
        colors = self.colors
        texts = readout(lane, self.sides, tick)
        width = (GUTTER - 20) / 3
        # A state's names have no difference, and can use its room.
        if lane.kind == "track" and not lane.is_curve(self.sides):
            width *= 1.5
        for at, (text, color) in enumerate(zip(texts, (colors.a, colors.b, colors.text), strict=True)):
            if text:
                small = len(text) > 9
                gap = 2 if at < 2 else 0
                box = QRectF(10 + at * width, middle, width - gap, _LINE)
                draw_text(painter, box, text, color, theme.font(0.72 if small else 0.85), RIGHT if at == 2 else LEFT)

    @cached_property
    def _backdrop(self) -> QImage:
        colors = self.colors
        size = (round(each * self.ratio) for each in (GUTTER + self.width + 1, max(self.tops[-1], 1)))
        image = QImage(*size, QImage.Format.Format_RGB32)  # type: ignore[call-overload]
        image.setDevicePixelRatio(self.ratio)
        image.fill(QColor(colors.panel))
        with QPainter(image) as painter:
            for lane, top, height in zip(self.lanes, self.tops, self.heights, strict=False):
                painter.fillRect(0, top + height - 1, GUTTER + self.width, 1, theme.faded(colors.line, 0.7))
                title = QRectF(10, top + height / 2 - _LINE * (0.5 if lane.kind == "sound" else 1), GUTTER - 18, _LINE)
                draw_text(painter, title, lane.title(self.sides), colors.text, theme.font(0.85, bold=True))
                painter.save()
                painter.translate(GUTTER, top)
                painter.setClipRect(0, 0, self.width + 1, height - 1)
                area = LaneArea(*self.in_view, self.width, height - 1)
                shapes = lane_shapes(lane, self.sides, area, self.preview)
                if lane in self.edited:
                    shapes = [each for each in shapes if not isinstance(each, Label)]
                paint_shapes(painter, shapes, colors)
                paint_shapes(painter, timing_shapes(lane, self.sides, self.leeways, area), colors)
                painter.restore()
        return image  # type: ignore[no-any-return]
