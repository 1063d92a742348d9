"""What the pointer does on the pictures: scrub, pan, wipe, zoom and drop."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import (
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QHelpEvent,
    QMouseEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolButton, QToolTip

from runbox_desktop.ui.bay.gestures import Wheel
from runbox_desktop.ui.bay.lane import Lane
from runbox_desktop.ui.bay.marking import Marking
from runbox_desktop.ui.bay.renderer import wall_badge
from runbox_desktop.ui.bay.view import BayView
from runbox_desktop.ui.bay.view_options import ViewMode
from runbox_desktop.ui.common.dragging import RUN_MIME, key_in
from runbox_desktop.ui.common.widgets import tip
from runbox_desktop.ui.playback.synced_player import SyncedPlayer

_EDGE_REACH = 14
_CLICK_SLOP = 4


class _Drag(NamedTuple):
    """How things were when the button went down."""

    gesture: str
    start: QPointF
    tick: int
    center: QPointF
    """The point of the picture that was in the middle of its frame."""


class Canvas(BayView):
    dropped = Signal(int, str)
    slot_clicked = Signal(int, int)
    """A slot, and the side that it should go to if it is on the wall."""
    warning_clicked = Signal(int, QPoint)
    """A slot, and where on the screen."""

    def __init__(self, player: SyncedPlayer, marking: Marking, buttons: Sequence[QToolButton]) -> None:
        super().__init__(player, marking, buttons)
        self._wheel = Wheel()
        self._drag: _Drag | None = None
        self.setAcceptDrops(True)
        self.setMouseTracking(True)

    def _strip_at(self, point: QPointF) -> tuple[int, Lane] | None:
        for slot in range(len(self.arrangement.places)):
            lane = self.renderer.strip(self.arrangement, slot)
            if lane and lane.box.adjusted(-8, 0, 8, 0).contains(point):
                return slot, lane
        return None

    def _warning_at(self, point: QPointF) -> int | None:
        warnings = self.renderer.clip_warnings(self.arrangement, self._player.showing)
        return next((slot for slot, _, box in warnings if box.contains(point)), None)

    def _tip_at(self, point: QPointF) -> str:
        slot = self._warning_at(point)
        if slot is not None and (shot := self._player.showing.shots[slot]):
            warnings = (*shot.run.warnings, *shot.timebase.warnings)
            told = (each for each in warnings if each.caption or each.code == "several-videos")
            return "" if self.renderer.blind else "\n\n".join(f"{each.message} {each.fix}" for each in told)
        found = self._strip_at(point)
        return found[1].describe(point.x()) if found else ""

    def _gesture_at(self, point: QPointF) -> str:
        slot = self._warning_at(point)
        clip_player = None if slot is None else self._player.clips[slot]
        if clip_player and clip_player.timebase.choices:
            return "warning"
        frame = self.arrangement.places[0].frame
        wiping = self.arrangement.shared and self.options.view is ViewMode.WIPE
        if self._strip_at(point):
            return "strip"
        if not any(place.frame.contains(point) for place in self.arrangement.places):
            return ""
        if wiping and (
            not self.options.zoom or abs(frame.left() + frame.width() * self.options.edge - point.x()) < _EDGE_REACH
        ):
            return "wipe"
        return "pan" if self.options.zoom else "scrub"

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), tip(self._tip_at(QPointF(event.pos()))), self)
            return True
        if event.type() == QEvent.Type.DevicePixelRatioChange:
            self.relayout()
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if len(self.arrangement.places) > 2:
            self._press_on_wall(point)
        gesture = self._gesture_at(point)
        if event.button() != Qt.MouseButton.LeftButton or not gesture:
            return
        if gesture == "warning":
            self.warning_clicked.emit(self._warning_at(point), event.globalPosition().toPoint())
            return
        if found := self._strip_at(point):
            slot, lane = found
            marker = lane.marker_at(point.x())
            self._player.go((marker.tick if marker else round(lane.tick_at(point.x()))) + self._player.offsets[slot])
        place = self.arrangement.places[self._slot_at(point)]
        self._drag = _Drag(gesture, point, self._player.transport.tick, place.frame.center() - place.picture.topLeft())
        if gesture == "wipe":
            self.mouseMoveEvent(event)

    def _press_on_wall(self, point: QPointF) -> None:
        for slot, place in enumerate(self.arrangement.places):
            for side in (0, 1):
                if wall_badge(place.header, side).adjusted(-1, -4, 1, 4).contains(point):
                    self.slot_clicked.emit(slot, side)

    @property
    def dragging(self) -> bool:
        return self._drag is not None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point, shape = event.position(), Qt.CursorShape
        if self._drag is None:
            cursors = {"strip": shape.PointingHandCursor, "wipe": shape.SplitHCursor, "pan": shape.OpenHandCursor}
            cursors["warning"] = shape.PointingHandCursor
            self.setCursor(cursors.get(self._gesture_at(point), shape.ArrowCursor))
            return
        gesture, start, tick, center = self._drag
        place, moved = self.arrangement.places[self._slot_at(start)], point - start
        if gesture == "wipe":
            self.options.edge = min(max((point.x() - place.frame.left()) / place.frame.width(), 0), 1)
            self.update()
        elif gesture == "pan":
            center = center - moved
            self.options.center = center.x() / place.picture.width(), center.y() / place.picture.height()
            self._place()
        elif abs(moved.x()) > _CLICK_SLOP or self._player.transport.tick != tick:
            if gesture == "scrub":
                self._player.go(tick + round(moved.x() / _CLICK_SLOP))
            elif found := self._strip_at(start):
                self._player.go(round(found[1].tick_at(point.x())) + self._player.offsets[found[0]])

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag, self._drag = self._drag, None
        if (
            drag
            and drag.gesture in ("scrub", "pan")
            and (event.position() - drag.start).manhattanLength() <= _CLICK_SLOP
        ):
            self.slot_clicked.emit(self._slot_at(drag.start), 1)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._wheel.turn(event, lambda steps: self.zoom_by(steps, event.position()), self._player.step)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasFormat(RUN_MIME) and len(self._player.clips) == 2)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        self._drop_slot = self._slot_at(event.position())
        self.update()

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._drop_slot = None
        self.update()

    def dropEvent(self, event: QDropEvent) -> None:
        self._drop_slot = None
        self.update()
        event.acceptProposedAction()
        self.dropped.emit(self._slot_at(event.position()), key_in(event.mimeData()))
