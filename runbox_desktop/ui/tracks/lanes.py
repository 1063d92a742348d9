"""The lanes under the timeline, on its playhead and its zoom."""

from bisect import bisect_right

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QScrollArea, QToolTip, QWidget

from runbox_desktop.playback.synced_player import SyncedPlayer
from runbox_desktop.presentation.lanes import TrackLane, readout
from runbox_desktop.ui.bay.timeline import Timeline
from runbox_desktop.ui.common import theme
from runbox_desktop.ui.common.painting import draw_paragraph
from runbox_desktop.ui.common.widgets import tip
from runbox_desktop.ui.state.tracking import Tracking
from runbox_desktop.ui.tracks.lanes_renderer import GUTTER, LanesRenderer, heights_of


class Lanes(QWidget):
    menu_asked = Signal(object, QPointF, QPoint)
    """A lane, where in this widget, and where on the screen."""

    def __init__(self, tracking: Tracking, player: SyncedPlayer, timeline: Timeline) -> None:
        super().__init__()
        self.shown: list[TrackLane] = []
        self.room = 0
        self._tracking, self._player, self._timeline = tracking, player, timeline
        self._renderer: LanesRenderer | None = None
        self._head = 0
        self.setAccessibleName("Lanes")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        tracking.changed.connect(self._on_tracks)
        timeline.view_changed.connect(self.update)
        player.shown.connect(self._on_shown)

    @property
    def renderer(self) -> LanesRenderer:
        sides, timeline = self._tracking.sides, self._timeline
        heights = heights_of(self.shown, sides, self.room)
        wanted = LanesRenderer(
            self.shown, sides, heights, timeline.in_view, timeline.span, self.devicePixelRatioF(), theme.colors()
        )
        if self._renderer is None or wanted != self._renderer:
            self._renderer = wanted
        return self._renderer

    def set_room(self, height: int) -> None:
        self.room = height
        self.setMinimumHeight(self.renderer.tops[-1])
        self.update()

    def lane_at(self, y: float) -> TrackLane | None:
        at = bisect_right(self.renderer.tops, y) - 1
        return self.shown[at] if 0 <= at < len(self.shown) else None

    def _on_tracks(self) -> None:
        # Which lanes tell most is not known until both runs are read, and they should not jump about meanwhile.
        if not self._tracking.reading or self._tracking.game is None:
            self.shown = self._tracking.lanes
        self.set_room(self.room)

    def _on_shown(self) -> None:
        if self.isVisible():
            self.update(0, 0, GUTTER - 8, self.height())
            for x in (self._head, self.renderer.x_of(self._player.showing.tick)):
                self.update(min(max(x, -9), self.width()) - 1, 0, 3, self.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        renderer, tick = self.renderer, self._player.showing.tick
        self._head = renderer.x_of(tick)
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QColor(renderer.colors.panel))
            renderer.paint(painter, tick, QRectF(event.rect()))
            if not (self.shown or self._tracking.reading):
                text = "No lane is open. Choose some with Lanes, at the left of the timeline."
                draw_paragraph(painter, QRectF(self.rect()), text, renderer.colors.dim)

    def describe(self, point: QPointF) -> str:
        lane, sides = self.lane_at(point.y()), self._tracking.sides
        if lane is None:
            return ""
        tick = self._player.showing.tick if point.x() < GUTTER else round(self._timeline.tick_at(point.x()))
        lines = [lane.title(sides) + f" at tick {tick}" * (lane.kind in ("track", "rate"))]
        lines += (
            f"{name}  {text}"
            for name, text in zip(("A", "B", "B − A"), readout(lane, sides, tick), strict=True)
            if text
        )
        if lane.is_upside_down(sides):
            lines.append("Drawn as in the game, where y grows downwards.")
        return "\n".join([*lines, "Right-click for more."])

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), tip(self.describe(QPointF(event.pos()))), self)
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.position().x() >= GUTTER - 8:
            self._timeline.press(event.button(), event.position().x())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._timeline.drag(event.position().x())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        in_gutter, clicked = not self._timeline.dragging, self._timeline.release()
        asks = in_gutter or (clicked and event.button() == Qt.MouseButton.RightButton)
        if asks and (lane := self.lane_at(event.position().y())):
            self.menu_asked.emit(lane, event.position(), event.globalPosition().toPoint())

    def wheelEvent(self, event: QWheelEvent) -> None:
        scrolls = self.height() > self.room and not event.modifiers()
        if scrolls or event.position().x() < GUTTER:
            event.ignore()
        else:
            self._timeline.wheelEvent(event)


class LanesPage(QScrollArea):
    def __init__(self, lanes: Lanes) -> None:
        super().__init__(widgetResizable=True)
        self._lanes = lanes
        self.setWidget(lanes)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._lanes.set_room(self.viewport().height())
