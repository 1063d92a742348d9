"""Drawing the markers of events."""

from functools import cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPainterPath, QPen, QPixmap, QPolygonF, QTransform

from runbox_desktop.presentation.marker_styles import Corners, MarkerStyle
from runbox_desktop.presentation.palette import DARK
from runbox_desktop.ui.common import theme


def marker_color(style: MarkerStyle, *, on_dark: bool = False) -> str:
    return style.on_dark if on_dark or theme.colors() is DARK else style.on_light


@cache
def _outline(shape: Corners) -> QPainterPath:
    path = QPainterPath()
    path.addPolygon(QPolygonF([QPointF(*corner) for corner in shape]))
    path.closeSubpath()
    return path


def draw_marker(painter: QPainter, at: QPointF, shape: Corners, color: QColor, radius: float, edge: str | None) -> None:
    path = QTransform().translate(at.x(), at.y()).scale(radius, radius).map(_outline(shape))
    if edge:
        painter.strokePath(path, QPen(QColor(edge), 2.5))
    painter.fillPath(path, color)


def marker_icon(style: MarkerStyle) -> QIcon:
    icon = QIcon()
    for state, color in ((QIcon.State.On, marker_color(style)), (QIcon.State.Off, theme.colors().line)):
        pixmap = QPixmap(48, 48)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            draw_marker(painter, QPointF(24, 24), style.corners, QColor(color), 19, None)
        icon.addPixmap(pixmap, QIcon.Mode.Normal, state)
    return icon
