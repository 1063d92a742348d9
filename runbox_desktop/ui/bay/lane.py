"""Drawing a run's markers and spans with Qt: a lane of the timeline, or the strip on a picture."""

from functools import cache

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from runbox_desktop.core.runs.markers import Markers
from runbox_desktop.presentation.marker_lane import NUMBER_HEIGHT, LaneBar, LaneMarker, LaneNumber, MarkerLane
from runbox_desktop.presentation.marker_styles import MarkerStyles
from runbox_desktop.ui.common import theme
from runbox_desktop.ui.common.marker_shapes import draw_marker, marker_color
from runbox_desktop.ui.common.painting import CENTER, draw_text


class Lane(MarkerLane):
    def __init__(self, markers: Markers, kinds: MarkerStyles, box: QRectF, first: float, last: float) -> None:
        super().__init__(markers, box.left(), box.top(), box.width(), box.height(), first, last, kinds.hidden)
        self.kinds, self.box = kinds, box

    def paint(self, painter: QPainter, color: str, ground: str, *, on_picture: bool = False) -> QRectF | None:
        """Returns where the measured number is written. A strip on a picture has none."""

        @cache
        def fill_of(kind: str | None, alpha: float) -> QColor:
            if kind is None:
                return theme.faded(color, alpha)
            return theme.faded(marker_color(self.kinds.style(self.markers.run, kind), on_dark=on_picture), alpha)

        font = theme.font(0.85, bold=True)
        radius = 4.2 if on_picture else 5
        number = None
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for shape in self.shapes(None if on_picture else QFontMetricsF(font).horizontalAdvance):
            match shape:
                case LaneBar(left, top, width, height, alpha, kind):
                    painter.fillRect(QRectF(left, top, width, height), fill_of(kind, alpha))
                case LaneMarker(x, y, kind):
                    corners = self.kinds.style(self.markers.run, kind).corners
                    draw_marker(painter, QPointF(x, y), corners, fill_of(kind, 1), radius, ground)
                case LaneNumber(x, y, width, _, text):
                    number = QRectF(x - width / 2, y - NUMBER_HEIGHT / 2, width, NUMBER_HEIGHT)
                    painter.fillRect(number, QColor(ground))
                    draw_text(painter, number, text, color, font, CENTER)
        return number
