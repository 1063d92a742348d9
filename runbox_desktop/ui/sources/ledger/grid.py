"""An entry in its slot. The ledger holds no pictures of the game, so this draws only what the agent did."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from runbox_desktop.core.runs.markers import Markers
from runbox_desktop.core.text import scalar
from runbox_desktop.presentation.marker_styles import MarkerStyles
from runbox_desktop.sources.ledger.actions import GRID
from runbox_desktop.ui.common import theme
from runbox_desktop.ui.common.marker_shapes import draw_marker, marker_color
from runbox_desktop.ui.common.painting import RIGHT, draw_paragraph, draw_text

_RULED_EVERY = 8
_LINE = 18
_MOST_CLICKS = 2000


def grid_box(frame: QRectF) -> QRectF:
    room = min(frame.height() - 30, frame.width() * 0.62)
    # A whole number of pixels to a cell, so that all cells are alike.
    side = room // GRID * GRID if room % GRID < room / 4 else room
    return QRectF(round(frame.left() + 10), round(frame.top() + (frame.height() - 16 - side) / 2), side, side)


class ActionGrid:
    def __init__(self, markers: Markers, _others: Sequence[Markers]) -> None:
        self._run, self._events = markers.run, tuple(markers.run.events)

    def paint(self, painter: QPainter, box: QRectF, tick: int, color: str, kinds: MarkerStyles, *, named: bool) -> None:
        colors, grid = theme.colors(), grid_box(box)
        painter.fillRect(box, QColor(colors.panel))
        if not self._events:
            draw_paragraph(painter, box, "The ledger holds no actions for this attempt.", colors.dim)
            return
        cell, done = grid.width() / GRID, self._events[: max(tick, 0)]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.fillRect(grid, QColor(colors.stage))
        for at in (line * cell for line in range(0, GRID + 1, _RULED_EVERY)):
            painter.fillRect(QRectF(grid.left() + at, grid.top(), 1, grid.height()), QColor(colors.line))
            painter.fillRect(QRectF(grid.left(), grid.top() + at, grid.width(), 1), QColor(colors.line))
        clicks = () if "click" in kinds.hidden else done[-_MOST_CLICKS:]
        for event in clicks:
            if event.x is not None and event.y is not None and 0 <= event.x < GRID and 0 <= event.y < GRID:
                spot = QRectF(grid.left() + event.x * cell, grid.top() + event.y * cell, cell, cell)
                painter.fillRect(spot, theme.faded(color, 1 if event.tick == tick else 0.55))
                if event.tick == tick:
                    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                    painter.setPen(QPen(QColor(colors.text), 1.5))
                    painter.setBrush(Qt.BrushStyle.NoBrush)
                    painter.drawEllipse(spot.center(), cell + 6, cell + 6)
        self._paint_list(
            painter, QRectF(grid.right() + 8, grid.top(), box.right() - grid.right() - 14, grid.height()), tick, kinds
        )

    def _paint_list(self, painter: QPainter, box: QRectF, tick: int, kinds: MarkerStyles) -> None:
        colors, rows = theme.colors(), max(int(box.height() // _LINE), 1)
        first = max(min(tick - 1 - rows // 2, len(self._events) - rows), 0)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for at, event in enumerate(self._events[first : first + rows]):
            line = QRectF(box.left(), box.top() + at * _LINE, box.width(), _LINE)
            style = kinds.style(self._run, event.name)
            if event.tick == tick:
                painter.fillRect(line, QColor(colors.selected))
            tone = colors.text if event.tick <= tick else colors.faint
            font = theme.font(0.9)
            draw_text(painter, QRectF(line.left(), line.top(), 28, _LINE), str(event.tick), colors.dim, font, RIGHT)
            draw_marker(
                painter,
                QPointF(line.left() + 39, line.center().y()),
                style.corners,
                QColor(marker_color(style)),
                4,
                None,
            )
            place = "" if event.x is None else f" {scalar(event.x)}, {scalar(event.y)}"
            draw_text(painter, line.adjusted(49, 0, 0, 0), event.name + place, tone, font)
