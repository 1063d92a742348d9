"""Both runs' paths in world coordinates. They need no view."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from runbox_desktop.core.tracks.run_data import RunData
from runbox_desktop.presentation.numbers import amount
from runbox_desktop.presentation.overlays import Overlays, unbroken
from runbox_desktop.presentation.shapes import SLOT_COLORS, Dot, Label, Line, Shape
from runbox_desktop.ui.bay.timeline import Timeline
from runbox_desktop.ui.common import theme
from runbox_desktop.ui.common.painting import draw_paragraph
from runbox_desktop.ui.common.shape_painting import paint_shapes
from runbox_desktop.ui.playback.synced_player import SyncedPlayer
from runbox_desktop.ui.state.tracking import Tracking

_MARGIN = 20
_MOST_POINTS = 3000


class Paths(QWidget):
    """It shows the ticks that the timeline has in view. Both axes have one scale."""

    def __init__(self, tracking: Tracking, player: SyncedPlayer, timeline: Timeline) -> None:
        super().__init__()
        self._tracking, self._player, self._timeline = tracking, player, timeline
        self._backdrop: tuple[object, QPixmap] | None = None
        self._drawn: list[tuple[NDArray[np.int64], NDArray[np.float64]]] = []
        """Each path's ticks on the timeline, and its places in this widget."""
        self._scale, self._shift = np.ones(2), np.zeros(2)
        self.setAccessibleName("Paths")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setToolTip("Click a path to go to that tick. Zoom the timeline to see a part of them.")
        for signal in (tracking.changed, timeline.view_changed, player.shown):
            signal.connect(self.update)

    def _points(self) -> list[tuple[int, RunData, str]]:
        overlays = Overlays(self._tracking.fields.points or None)
        sides = enumerate(self._tracking.sides)
        return [(slot, side, point) for slot, side in sides if side for point in overlays.points_of(side)]

    def place_of(self, world: tuple[float, float]) -> QPointF:
        return QPointF(*(world * self._scale + self._shift))

    def _shapes(self) -> list[Shape]:
        first, last = self._timeline.in_view
        points = self._points()
        paths = [side.tracks.path(point, first - side.offset, last - side.offset) for _, side, point in points]
        everywhere = np.concatenate([np.zeros((0, 2)), *(path.places for path in paths)])
        self._drawn = []
        if not len(everywhere):
            return []
        low, high = everywhere.min(axis=0), everywhere.max(axis=0)
        room = np.array(self.size().toTuple())
        up = any(side.view and side.view.y_up for _, side, _ in points)
        scale = max(float(((room - 2 * _MARGIN) / np.maximum(high - low, 1e-6)).min()), 1e-300)
        self._scale = np.array((scale, -scale if up else scale))
        self._shift = room / 2 - (low + high) / 2 * self._scale
        ranges = (f"{axis} {amount(float(low[at]))} to {amount(float(high[at]))}" for at, axis in enumerate("xy"))
        about = f"{', '.join(dict.fromkeys(point for *_, point in points))}:  {',  '.join(ranges)}"
        shapes: list[Shape] = [Label(10, 10, self.width() - 20, (about,), "dim", centered=False)]
        for (slot, side, _), (ticks, places) in zip(points, paths, strict=True):
            every = len(ticks) // _MOST_POINTS + 1
            places = places[::every] * self._scale + self._shift
            self._drawn.append((ticks[::every] + side.offset, places))
            width = (2.8, 1.4)[slot] if every == 1 else 1
            shapes += (Line(piece, SLOT_COLORS[slot], width) for piece in unbroken(places, self.width() / 4))
        return shapes

    def paintEvent(self, event: QPaintEvent) -> None:
        colors, ratio = theme.colors(), self.devicePixelRatioF()
        key = self.size(), ratio, colors, self._timeline.in_view, self._points()
        if self._backdrop is None or self._backdrop[0] != key:
            pixmap = QPixmap(self.size() * ratio)
            pixmap.setDevicePixelRatio(ratio)
            pixmap.fill(QColor(colors.panel))
            with QPainter(pixmap) as painter:
                paint_shapes(painter, self._shapes(), colors)
                if not self._drawn:
                    draw_paragraph(painter, QRectF(self.rect()), "No point has a place at these ticks.", colors.dim)
            self._backdrop = key, pixmap
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._backdrop[1])
            for slot, side, point in self._points():
                if world := side.tracks.pair_at(point, self._player.showing.tick - side.offset):
                    at = self.place_of(world)
                    paint_shapes(painter, [Dot(at.x(), at.y(), 6 - 1.5 * slot, SLOT_COLORS[slot])], colors)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._drawn:
            ticks, places = (np.concatenate(each) for each in zip(*self._drawn, strict=True))
            self._player.go(int(ticks[np.hypot(*(places - event.position().toTuple()).T).argmin()]))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
