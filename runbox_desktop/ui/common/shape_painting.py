"""Drawing the shapes of lanes and overlays with Qt."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen, QPolygonF
from shiboken6 import VoidPtr

from runbox_desktop.presentation.palette import Colors
from runbox_desktop.presentation.shapes import Box, Dot, Label, Line, Pills, Shape
from runbox_desktop.ui.common import theme
from runbox_desktop.ui.common.painting import CENTER, LEFT, draw_text, one_line

# Qt's coordinates overflow far outside the picture.
_FARTHEST = 1e6
_DASH, _GAP = 6, 4


def paint_shapes(painter: QPainter, shapes: Iterable[Shape], colors: Colors) -> None:
    for shape in shapes:
        color = getattr(colors, shape.color)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, not (isinstance(shape, Box) and shape.filled))
        match shape:
            case Line(points, _, width, alpha, dashed):
                pen = QPen(theme.faded(color, alpha), width)
                pen.setCapStyle(Qt.PenCapStyle.FlatCap)
                pen.setJoinStyle(Qt.PenJoinStyle.MiterJoin)
                pen.setMiterLimit(1)
                if dashed:
                    pen.setDashPattern([_DASH / width, _GAP / width])
                painter.setPen(pen)
                painter.drawPolyline(_polygon(points))
            case Box(left, top, width, height, _, alpha, True):
                painter.fillRect(QRectF(left, top, width, height), theme.faded(color, alpha))
            case Box(left, top, width, height, _, alpha):
                painter.setPen(QPen(theme.faded(color, alpha), 1.2))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(QRectF(left, top, width, height))
            case Dot(x, y, radius, _, filled):
                painter.setPen(QPen(QColor(colors.stage), 1) if filled else QPen(QColor(color), 1.5))
                painter.setBrush(QColor(color) if filled else Qt.BrushStyle.NoBrush)
                painter.drawEllipse(QPointF(x, y), radius, radius)
            case Label():
                _draw_label(painter, shape, color)
            case Pills():
                _draw_pills(painter, shape, color, colors.stage)


def _polygon(points: NDArray[np.float64]) -> QPolygonF:
    """Filled through its memory, as making a QPointF for each point takes longer than drawing it."""
    polygon = QPolygonF()
    polygon.resize(len(points))
    memory = VoidPtr(polygon.data(), len(points) * 16, True)  # type: ignore[arg-type, call-arg]
    np.frombuffer(memory, np.float64).reshape(-1, 2)[:] = points.clip(-_FARTHEST, _FARTHEST)  # type: ignore[call-overload]
    return polygon


def _draw_label(painter: QPainter, label: Label, color: str) -> None:
    font = theme.font(0.8)
    metrics = QFontMetricsF(font)
    if text := next((each for each in label.texts if metrics.horizontalAdvance(each) <= label.width), None):
        box = QRectF(label.left, label.y - 10, label.width, 20)
        draw_text(painter, box, text, color, font, CENTER if label.centered else LEFT)


def _draw_pills(painter: QPainter, pills: Pills, color: str, ink: str) -> None:
    font, left = theme.font(0.85, bold=True), pills.left
    for text in map(one_line, pills.texts):
        box = QRectF(left, pills.top, min(QFontMetricsF(font).horizontalAdvance(text), 160) + 12, 18)
        painter.setPen(QPen(QColor(ink), 1.5))
        painter.setBrush(QColor(color))
        painter.drawRoundedRect(box, 5, 5)
        draw_text(painter, box, text, ink, font, CENTER)
        left = box.right() + 4
