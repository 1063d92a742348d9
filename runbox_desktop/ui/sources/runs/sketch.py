"""A run without a clip, drawn from the positions of its events."""

from bisect import bisect_right
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from runbox_desktop.core.runs.events import Event
from runbox_desktop.core.runs.markers import Markers
from runbox_desktop.presentation.marker_styles import MarkerStyles
from runbox_desktop.presentation.numbers import amount
from runbox_desktop.ui.common import theme
from runbox_desktop.ui.common.marker_shapes import draw_marker, marker_color
from runbox_desktop.ui.common.painting import CENTER, draw_paragraph, draw_text

_MOST_DRAWN = 150
_MARGIN = 44


class Sketch:
    """Sketches of the same `others` share one scale, so that they can be compared by eye."""

    def __init__(self, markers: Markers, others: Sequence[Markers]) -> None:
        self._run = markers.run
        self._events = markers.placed
        corners = [corner for each in others for corner in each.corners] or markers.corners
        xs, ys = [x for x, _ in corners], [y for _, y in corners]
        self._world = QRectF(QPointF(min(xs), min(ys)), QPointF(max(xs), max(ys))) if corners else QRectF()

    def paint(self, painter: QPainter, box: QRectF, tick: int, color: str, kinds: MarkerStyles, *, named: bool) -> None:
        colors = theme.colors()
        painter.fillRect(box, QColor(colors.panel))
        if not self._events:
            draw_paragraph(
                painter,
                box.adjusted(16, 0, -16, 0),
                "This run has no clip, and its events have no positions.",
                colors.dim,
            )
            return
        draw_text(
            painter,
            QRectF(box.left() + 10, box.top() + 6, box.width() - 20, 18),
            "No clip: where its events were",
            colors.dim,
            theme.font(0.88),
        )
        margin = min(_MARGIN, box.height() / 4)
        room, world = box.adjusted(margin, margin, -margin, -margin), self._world
        scales = [
            have / need
            for have, need in ((room.width(), world.width()), (room.height(), world.height()))
            if need > 1e-9
        ]
        scale = max(min(scales, default=1), 0)

        def place(event: Event) -> QPointF:
            return room.center() + (QPointF(event.x or 0, event.y or 0) - world.center()) * scale

        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        happened = bisect_right(self._events, tick, key=lambda event: event.tick)
        start = max(happened - _MOST_DRAWN, 0)
        past = [event for event in self._events[start:happened] if event.name not in kinds.hidden]
        coming = [event for event in self._events[happened : happened + _MOST_DRAWN] if event.name not in kinds.hidden]
        # Dotted, as only the events are known and not the way between them.
        painter.setPen(QPen(theme.faded(color, 0.7), 1.2, Qt.PenStyle.DotLine))
        painter.drawPolyline(QPolygonF([place(event) for event in past]))
        for events, strength in ((coming, 0.22), (past, 1)):
            for event in events:
                style = kinds.style(self._run, event.name)
                draw_marker(painter, place(event), style.corners, theme.faded(marker_color(style), strength), 6, None)
        if past and named and box.height() > 3 * _MARGIN:
            latest, at = past[-1], place(past[-1])
            painter.setPen(QPen(QColor(color), 1.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(at, 11, 11)
            width = min(220, box.width())
            left = min(max(at.x() - width / 2, box.left()), box.right() - width)
            caption = f"{latest.name} {latest.tick} · {amount(latest.x, decimals=1)}, {amount(latest.y, decimals=1)}"
            draw_text(painter, QRectF(left, at.y() + 13, width, 16), caption, colors.text, theme.font(0.88), CENTER)
