"""The shared timeline: a ruler, a lane for each run, and the playhead."""

import math
from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import groupby, pairwise

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPixmap, QRegion, QWheelEvent
from PySide6.QtWidgets import QToolTip, QWidget

from runbox_desktop.core.runs.events import NOTE, Event
from runbox_desktop.presentation.marker_styles import DOWN
from runbox_desktop.presentation.short_names import label_forms
from runbox_desktop.ui.bay.gestures import Wheel
from runbox_desktop.ui.bay.lane import Lane
from runbox_desktop.ui.bay.marking import Marking
from runbox_desktop.ui.common import theme
from runbox_desktop.ui.common.keyboard import with_native_keys
from runbox_desktop.ui.common.marker_shapes import draw_marker
from runbox_desktop.ui.common.painting import CENTER, draw_badge, draw_text, first_that_fits, one_line
from runbox_desktop.ui.common.widgets import tip
from runbox_desktop.ui.playback.synced_player import SyncedPlayer

_GUTTER, _RIGHT = 40, 18
_RULER, _LANE, _THIN_LANE, _STRIPE, _STRIP = 24, 22, 14, 3, 12
_LABEL_ROOM = 56
_FEWEST_TICKS = 12
_STRIPE_MS = 120
_CLICK_SLOP = 3


class Timeline(QWidget):
    view_changed = Signal()
    """Ticks are at other places."""
    marker_menu_asked = Signal(str, QPoint)
    """The kind of the marker, and where on the screen."""

    def __init__(self, player: SyncedPlayer, marking: Marking) -> None:
        super().__init__()
        self.badge: Callable[[int], int | None] = lambda slot: slot
        """Whether a lane is of A, of B or of neither."""
        self._player, self._marking = player, marking
        self._window: tuple[float, float] | None = None
        """The ticks in view, when that is not all of them."""
        self._levels: Sequence[tuple[int, float]] = ()
        self._backdrop: tuple[object, QPixmap] | None = None
        self._pressed: tuple[Qt.MouseButton, float, float] | None = None
        self._scrubbed = False
        self._followed = 0
        self._left = _GUTTER
        self._heads: set[int] = set()
        self._numbers = QRegion()
        self._wheel = Wheel()
        self._stripe = QTimer(self, singleShot=True, interval=_STRIPE_MS)
        self._stripe.timeout.connect(self.update)
        self.setAccessibleName("Timeline")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMouseTracking(True)
        player.moved.connect(self._on_moved)
        player.filled.connect(self._on_filled)
        marking.changed.connect(self.restyle)
        self.restyle()

    @property
    def dragging(self) -> bool:
        return self._pressed is not None

    @property
    def in_view(self) -> tuple[float, float]:
        transport = self._player.transport
        return self._window or (transport.first, max(transport.last, transport.first + 1))

    def restyle(self) -> None:
        self._backdrop = None
        self.setFixedHeight(self._lanes_end + _STRIP + 2)
        if self._window:
            self._show(*self._window)
        self._repaint_all()

    def set_gutter(self, width: int | None) -> None:
        """Sets the room at the left, of which the lanes of tracks need more. None is the usual."""
        if (width or _GUTTER) != self._left:
            self._left = width or _GUTTER
            self.restyle()

    def go(self, tick: int) -> None:
        self._player.go(tick)

    def set_levels(self, levels: Sequence[tuple[int, float]]) -> None:
        """Ticks in order, each with how much the pictures differ there, from 0 to 1."""
        self._levels = levels
        self.restyle()

    def zoom_by(self, steps: int, about: float | None = None) -> None:
        first, last = self.in_view
        about = self._player.transport.tick if about is None else about
        length = max((last - first) / 2 ** (steps / 2), _FEWEST_TICKS)
        start = about - (about - first) / (last - first) * length
        self._show(start, start + length)

    def x_of(self, tick: float) -> float:
        first, last = self.in_view
        return self._left + (tick - first) / (last - first) * self.span

    def tick_at(self, x: float) -> float:
        first, last = self.in_view
        return first + (x - self._left) / self.span * (last - first)

    def lane(self, slot: int) -> Lane | None:
        markers, offset = self._marking.slots[slot], self._player.offsets[slot]
        first, last = self.in_view
        box = QRectF(self._left, _RULER + slot * self._lane_height, self.span, self._lane_height)
        return Lane(markers, self._marking.kinds, box, first - offset, last - offset) if markers else None

    @property
    def span(self) -> int:
        """The width that the ticks take."""
        return max(self.width() - self._left - _RIGHT, 1)

    @property
    def _lane_height(self) -> int:
        return _LANE if len(self._marking.slots) <= 2 else _THIN_LANE

    @property
    def _lanes_end(self) -> int:
        return _RULER + len(self._marking.slots) * self._lane_height

    def _show(self, first: float, last: float) -> None:
        transport, length = self._player.transport, last - first
        if length >= transport.last - transport.first:
            self._window = None
        else:
            first = min(max(first, transport.first), transport.last - length)
            self._window = first, first + length
        self._repaint_all()

    def _repaint_all(self) -> None:
        self.update()
        self.view_changed.emit()

    def _on_moved(self) -> None:
        tick = self._player.transport.tick
        if self._window and tick != self._followed and not self._window[0] <= tick <= self._window[1]:
            first, last = self._window
            # A drag pushes the view along. Anything else turns the page.
            lead = 0 if self._pressed else (last - first) * 0.8
            shift = tick - last + lead if tick > last else tick - first - lead
            self._show(first + shift, last + shift)
        self._followed = tick
        heads = {round(self.x_of(each)) for each in (tick, self._player.showing.tick)}
        if self._backdrop is None or self._backdrop[0] != self._backdrop_key:
            self._repaint_all()
        for x in heads | self._heads:
            self.update(min(max(x, -99), self.width() + 99) - 7, 0, 15, self.height())
        self._heads = heads

    @property
    def _backdrop_key(self) -> object:
        transport = self._player.transport
        return self.size(), self.devicePixelRatioF(), self.in_view, transport.loop_range, transport.looping

    def _on_filled(self) -> None:
        if not self._stripe.isActive():
            self._stripe.start()

    def paintEvent(self, event: QPaintEvent) -> None:
        colors, player, ratio = theme.colors(), self._player, self.devicePixelRatioF()
        key = self._backdrop_key
        if self._backdrop is None or self._backdrop[0] != key:
            pixmap = QPixmap(self.size() * ratio)
            pixmap.setDevicePixelRatio(ratio)
            pixmap.fill(QColor(colors.panel))
            with QPainter(pixmap) as painter:
                self._paint_backdrop(painter)
            self._backdrop = key, pixmap
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._backdrop[1])
            if not any(player.clips):
                return
            for first, last in player.cached_ticks():
                painter.fillRect(
                    self._between(first, last + 1, _RULER - _STRIPE, _STRIPE - 1), theme.faded(colors.good, 0.6)
                )
            # A line through a number could be read as a digit.
            painter.setClipRegion(QRegion(self.rect()) - self._numbers)
            # The solid playhead is at the tick on screen, and the faint one where it is about to be.
            for tick, strength in ((player.transport.tick, 0.35), (player.showing.tick, 1)):
                x = round(self.x_of(tick))
                if self._left - 1 <= x <= self._left + self.span + 1:
                    self._heads.add(x)
                    color = theme.faded(colors.text, strength)
                    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
                    painter.fillRect(QRectF(x, _RULER - 6, 1, self.height() - _RULER + 4), color)
                    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                    draw_marker(painter, QPointF(x + 0.5, _RULER - 4), DOWN, color, 4.5, None)

    def _between(self, first: float, last: float, top: float, height: float) -> QRectF:
        left, right = (min(max(self.x_of(tick), self._left), self._left + self.span) for tick in (first, last))
        return QRectF(left, top, right - left, height)

    def _paint_backdrop(self, painter: QPainter) -> None:
        colors, transport = theme.colors(), self._player.transport
        self._numbers = QRegion()
        painter.fillRect(0, 0, self.width(), 1, QColor(colors.line))
        if any(self._player.clips):
            self._paint_ruler(painter)
        if transport.loop_range:
            box = self._between(*transport.loop_range, 1, self.height())
            painter.fillRect(box, theme.faded(colors.text, 0.12 if transport.looping else 0.05))
        if self._window:
            scale = self.span / (transport.last - transport.first)
            left, right = (self._left + (tick - transport.first) * scale for tick in self._window)
            painter.fillRect(QRectF(left, 1, max(right - left, 4), 2), QColor(colors.dim))
        self._paint_levels(painter)
        for slot in range(len(self._marking.slots)):
            badge = self.badge(slot)
            lane = self.lane(slot)
            side = min(18, self._lane_height - 1)
            box = QRectF(19 - side / 2, _RULER + (slot + 0.5) * self._lane_height - side / 2, side, side)
            if badge is None:
                draw_text(painter, box, str(slot + 1), colors.dim, theme.font(0.85), CENTER)
            else:
                draw_badge(painter, box, badge, filled=lane is not None)
            if lane:
                name = QRectF(36, box.top(), max(self._left - 46, 0), box.height())
                label = first_that_fits(label_forms(one_line(lane.markers.run.label)), theme.font(0.85), name.width())
                draw_text(painter, name, label, colors.dim, theme.font(0.85))
                color = colors.dim if badge is None else colors.slot(badge)
                if number := lane.paint(painter, color, colors.panel):
                    self._numbers += number.toRect()

    def _paint_ruler(self, painter: QPainter) -> None:
        colors = theme.colors()
        first, last = self.in_view
        least = (last - first) * (_LABEL_ROOM + 6 * max(len(str(round(last))) - 4, 0)) / self.span
        step = next(each * 10**power for power in range(14) for each in (1, 2, 5) if each * 10**power >= least)
        for tick in range(math.ceil(first / step) * step, math.floor(last) + 1, step):
            x = round(self.x_of(tick))
            painter.fillRect(x, _RULER - _STRIPE, 1, self._lanes_end - _RULER + _STRIPE, theme.faded(colors.line, 0.7))
            draw_text(painter, QRectF(x - 45, 2, 90, 14), str(tick), colors.dim, theme.font(0.8), CENTER)

    def _paint_levels(self, painter: QPainter) -> None:
        if not self._levels:
            return
        colors = theme.colors()
        bottom = self._lanes_end + _STRIP
        ticks = [tick for tick, _ in self._levels]
        draw_text(painter, QRectF(10, self._lanes_end, 18, _STRIP), "Δ", colors.dim, theme.font(0.85), CENTER)
        known = self._between(ticks[0], ticks[-1] + 1, bottom, 1)
        painter.fillRect(known, QColor(colors.line))
        first, last = self.in_view
        left, right = math.ceil(known.left()), math.floor(known.right())
        pace = (last - first) / self.span
        edges = [bisect_right(ticks, first + (x - self._left) * pace) for x in range(left, right + 1)]
        heights = [2 + level * (_STRIP - 3) if level else 0 for _, level in self._levels]
        columns = (round(max(heights[max(low - 1, 0) : high], default=0)) for low, high in pairwise(edges))
        color = theme.faded(colors.dim, 0.55)
        for height, alike in groupby(columns):
            width = len(list(alike))
            painter.fillRect(left, bottom - height, width, height, color)
            left += width

    def _lane_at(self, y: float) -> tuple[int, Lane] | None:
        slot = math.floor((y - _RULER) / self._lane_height)
        lane = self.lane(slot) if 0 <= slot < len(self._marking.slots) else None
        return (slot, lane) if lane else None

    def describe(self, point: QPointF) -> str:
        if found := self._lane_at(point.y()):
            return found[1].describe(point.x())
        if point.y() > self._lanes_end:
            return "How much the two pictures differ at each tick" if self._levels else ""
        return with_native_keys(
            "The green stripe marks the ticks that are decoded and show at once.\nCtrl+wheel zooms."
        )

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), tip(self.describe(QPointF(event.pos()))), self)
            return True
        return super().event(event)

    def press(self, button: Qt.MouseButton, x: float, tick: int | None = None) -> None:
        """The left button scrubs, and any other pans. The lanes' mouse comes here too."""
        self._pressed = button, x, self.in_view[0]
        self._scrubbed = False
        if button == Qt.MouseButton.LeftButton:
            self._player.go(round(self.tick_at(x)) if tick is None else tick)

    def drag(self, x: float) -> None:
        if self._pressed is None:
            return
        button, start, first = self._pressed
        self._scrubbed = self._scrubbed or abs(x - start) > _CLICK_SLOP
        if button != Qt.MouseButton.LeftButton:
            length = self.in_view[1] - self.in_view[0]
            first -= (x - start) / self.span * length
            self._show(first, first + length)
        elif self._scrubbed:
            self._player.go(round(self.tick_at(x)))

    def release(self) -> bool:
        """Returns whether it was a click, and not a drag."""
        self._pressed = None
        return not self._scrubbed

    def _marker_at(self, point: QPointF) -> tuple[Event, int] | None:
        """The event at this point, with its tick on the timeline."""
        found = self._lane_at(point.y())
        marker = found[1].marker_at(point.x()) if found else None
        return (marker, marker.tick + self._player.offsets[found[0]]) if found and marker else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.position().x() >= self._left - _GUTTER:
            found = self._marker_at(event.position())
            self.press(event.button(), event.position().x(), found[1] if found else None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        on_marker = not self.dragging and self._marker_at(event.position())
        self.setCursor(Qt.CursorShape.PointingHandCursor if on_marker else Qt.CursorShape.ArrowCursor)
        self.drag(event.position().x())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        asks = self.release() and event.button() == Qt.MouseButton.RightButton
        if asks and (found := self._marker_at(event.position())) and found[0].name != NOTE:
            self.marker_menu_asked.emit(found[0].name, event.globalPosition().toPoint())

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._wheel.turn(
            event, lambda steps: self.zoom_by(steps, self.tick_at(event.position().x())), self._player.step
        )
