"""The lanes under the timeline, on its playhead and its zoom."""

from bisect import bisect_right
from dataclasses import replace

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QScrollArea, QToolTip, QWidget

from runbox_desktop.presentation.lanes import TrackLane, readout
from runbox_desktop.presentation.timing_shapes import timing_lines
from runbox_desktop.ui.bay.timeline import Timeline
from runbox_desktop.ui.common import theme
from runbox_desktop.ui.common.painting import draw_paragraph
from runbox_desktop.ui.common.widgets import tip
from runbox_desktop.ui.playback.synced_player import SyncedPlayer
from runbox_desktop.ui.state.tracking import Tracking
from runbox_desktop.ui.tracks.lane_editing import LaneEditing
from runbox_desktop.ui.tracks.lanes_renderer import GUTTER, LanesRenderer, heights_of


class Lanes(QWidget):
    menu_asked = Signal(object, QPointF, QPoint)
    """A lane, where in this widget, and where on the screen."""

    def __init__(self, tracking: Tracking, player: SyncedPlayer, timeline: Timeline, editing: LaneEditing) -> None:
        super().__init__()
        self.editing = editing
        self.usual: list[TrackLane] = []
        """Those that are shown while no tape is edited."""
        self.shown: list[TrackLane] = []
        self.room = 0
        self._tracking, self._player, self._timeline = tracking, player, timeline
        self._renderer: LanesRenderer | None = None
        self._head = 0
        self.setAccessibleName("Lanes")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        tracking.changed.connect(self._on_tracks)
        self.setMouseTracking(True)
        editing.editor.changed.connect(self._arrange)
        tracking.previewed.connect(self.update)
        tracking.leeway_found.connect(self.update)
        timeline.view_changed.connect(self.update)
        player.shown.connect(self._on_shown)

    @property
    def renderer(self) -> LanesRenderer:
        sides, timeline = self._tracking.sides, self._timeline
        heights = heights_of(self.shown, sides, self.room)
        wanted = LanesRenderer(
            self.shown,
            sides,
            heights,
            timeline.in_view,
            timeline.span,
            self.devicePixelRatioF(),
            theme.colors(),
            self._tracking.preview,
            edited=[lane for lane in self.shown if self.editing.is_its_own(lane)],
            leeways=self._tracking.leeways,
        )
        if self._renderer is None or wanted != self._renderer:
            self._renderer = wanted
        return self._renderer

    @property
    def renderer_for_export(self) -> LanesRenderer:
        """It has only what the runs recorded: no preview, and no lanes of the tape editor."""
        heights = heights_of(self.usual, self._tracking.sides, self.room)
        return replace(self.renderer, lanes=self.usual, heights=heights, preview=None, edited=())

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
            self.usual = self._tracking.lanes
        self._arrange()

    def _arrange(self) -> None:
        self.shown = self.editing.lanes_with(self.usual)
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
            if self.editing.editor.is_editing:
                self.editing.paint(painter, renderer)
                renderer.paint_playhead(painter, tick)
            if not (self.shown or self._tracking.reading):
                text = "No lane is open. Choose some with Lanes, at the left of the timeline."
                draw_paragraph(painter, QRectF(self.rect()), text, renderer.colors.dim)

    def describe(self, point: QPointF) -> str:
        lane, sides = self.lane_at(point.y()), self._tracking.sides
        if lane is None:
            return ""
        if hint := self.editing.hint_at(lane, point.x()):
            return hint
        tick = self._player.showing.tick if point.x() < GUTTER else round(self._timeline.tick_at(point.x()))
        title = lane.title(sides)
        lines = [f"{title} at tick {tick}" if lane.kind in ("track", "rate") else title]
        lines += (
            f"{name}  {text}"
            for name, text in zip(("A", "B", "B − A"), readout(lane, sides, tick), strict=True)
            if text
        )
        lines += timing_lines(lane, sides, self._tracking.leeways, tick)
        if lane.is_upside_down(sides):
            lines.append("Drawn as in the game, where y grows downwards.")
        return "\n".join([*lines, "Right-click for more."])

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), tip(self.describe(QPointF(event.pos()))), self)
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if self.editing.is_gripping:
            return
        if event.button() == Qt.MouseButton.LeftButton and self.editing.press(self.lane_at(point.y()), point):
            return
        if point.x() >= GUTTER - 8:
            self._timeline.press(event.button(), event.position().x())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if self._timeline.dragging:
            self._timeline.drag(point.x())
        else:
            self.editing.move(point.x())
            self.setCursor(self.editing.cursor_at(self.lane_at(point.y()), point.x()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.editing.is_gripping:
            if event.button() == Qt.MouseButton.LeftButton:
                self.editing.release()
            return
        in_gutter = not self._timeline.dragging
        clicked = self._timeline.release()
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
