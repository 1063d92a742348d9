"""The one widget that shows all slots, so that they can't be painted at different ticks."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QPainter,
    QPaintEvent,
    QPen,
    QRegion,
    QResizeEvent,
)
from PySide6.QtWidgets import QToolButton, QWidget

from runbox_desktop.core.runs.item import Item
from runbox_desktop.presentation.palette import DARK
from runbox_desktop.ui.bay.marking import Marking
from runbox_desktop.ui.bay.renderer import BayRenderer, Caption
from runbox_desktop.ui.bay.view_options import ZOOMS, Arrangement, ViewMode, ViewOptions, arrange
from runbox_desktop.ui.common import theme
from runbox_desktop.ui.common.painting import CENTER, draw_paragraph, draw_text
from runbox_desktop.ui.playback.synced_player import SyncedPlayer

_RESIZE_REST_MS = 150
_PATIENCE_MS = 80
_BUTTON = 24


class BayView(QWidget):
    painted = Signal(object)
    """The Showing that has just been drawn."""
    options_changed = Signal()

    def __init__(self, player: SyncedPlayer, marking: Marking, buttons: Sequence[QToolButton]) -> None:
        """Each of the buttons sits at the end of a slot's header."""
        super().__init__()
        self.options = ViewOptions()
        self.renderer = BayRenderer(self.options, marking.kinds, marking.slots, [None, None], reserve=_BUTTON)
        self.if_empty = ""
        self.caption: Callable[[int, Item], Caption] = lambda slot, run: Caption(run.label, badge=slot)
        self._player, self._marking, self._buttons = player, marking, buttons
        self._drop_slot: int | None = None
        self._late = self._restyled = False
        self.arrangement = self._arrange()
        self._rested = QTimer(self, singleShot=True, interval=_RESIZE_REST_MS)
        self._rested.timeout.connect(self._ask_for_pictures)
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(self._on_late)
        for button in buttons:
            button.setParent(self)
        self.setAccessibleName("Pictures")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(320, 170)
        player.shown.connect(self._on_shown)
        player.moved.connect(self._on_moved)
        marking.changed.connect(self.restyle)

    def restyle(self) -> None:
        self.renderer.markers = self._marking.all
        self.renderer.captions = [
            self.caption(slot, run) if run else None for slot, run in enumerate(self._player.runs)
        ]
        self.renderer.forget()
        self._restyled = True
        self.relayout()

    def relayout(self) -> None:
        """Call this after changing the look."""
        self._place()
        # Not at once: this may be the bay telling us of a change, and it is not done yet.
        self._rested.start(0)
        self.options_changed.emit()

    def zoom_by(self, steps: int, about: QPointF | None = None) -> None:
        sizes = [shot.size for shot in self._player.showing.shots if shot and shot.size]
        if not sizes or not steps:
            return
        width, height = max(sizes, key=lambda size: size[0] * size[1])
        fit = min(self.arrangement.box[0] / width, self.arrangement.box[1] / height)
        levels: list[int | None] = [None, *(zoom for zoom in ZOOMS if zoom > fit)]
        at = levels.index(self.options.zoom) if self.options.zoom in levels else 0
        if about:
            slot = self._slot_at(about)
        else:
            slot = next(at for at, shot in enumerate(self._player.showing.shots) if shot and shot.size)
        before = self.arrangement.places[slot]
        about = about or before.frame.center()
        self.options.zoom = levels[min(max(at + steps, 0), len(levels) - 1)]
        after = self._arrange().places[slot]
        # The point under the pointer stays under it.
        inside, off_center = about - before.picture.topLeft(), about - after.frame.center()
        self.options.center = (
            inside.x() / before.picture.width() - off_center.x() / after.picture.width(),
            inside.y() / before.picture.height() - off_center.y() / after.picture.height(),
        )
        self.relayout()

    def _arrange(self) -> Arrangement:
        sizes = [shot.size if shot else None for shot in self._player.showing.shots]
        return arrange(QRectF(self.rect()), sizes, self.options, self.devicePixelRatioF())

    def _place(self) -> None:
        self.arrangement = self._arrange()
        shots = self._player.showing.shots
        for button, place, shot in zip(self._buttons, self.arrangement.places, shots, strict=False):
            button.setGeometry(round(place.header.right()) - _BUTTON, round(place.header.top()) + 2, _BUTTON, _BUTTON)
            button.setVisible(shot is not None and len(shots) == len(self._buttons))
        self.update()

    def _ask_for_pictures(self) -> None:
        self._player.set_box(None if self._needs_originals else self.arrangement.box)

    @property
    def _needs_originals(self) -> bool:
        return bool(self.options.zoom) or (self.arrangement.shared and self.options.view is ViewMode.DIFFERENCE)

    def _on_shown(self) -> None:
        self._patience.stop()
        if self._late:
            self._late = False
            self.update()
        dirty = QRegion()
        for place in self.arrangement.places:
            dirty += place.frame.united(place.footer).toAlignedRect()
        if self._restyled:
            # Other panes are changing too, and would be painted now and again when they are done.
            self.update(dirty)
        else:
            # At once, so that the pictures do not wait for the timeline and the tick to be painted.
            self.repaint(dirty)

    def _on_moved(self) -> None:
        if self._player.transport.tick == self._player.showing.tick:
            self._patience.stop()
            if self._late:
                self._on_shown()
        elif self._late:
            self.update()
        elif not self._patience.isActive():
            self._patience.start()

    def _on_late(self) -> None:
        self._late = True
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place()
        self._rested.start(_RESIZE_REST_MS if any(self._player.clips) else 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        self._restyled = False
        colors, showing = theme.colors(), self._player.showing
        if self._needs_originals:
            showing = showing.without_proxies
        with QPainter(self) as painter:
            # What a picture will cover is not filled first.
            ground = QRegion(event.region())
            for place, shot in zip(self.arrangement.places, showing.shots, strict=False):
                if shot and shot.pixels is not None and not self.arrangement.shared:
                    ground -= place.frame.intersected(place.picture).toAlignedRect().adjusted(1, 1, -1, -1)
            painter.setClipRegion(ground)
            painter.fillRect(event.rect(), QColor(colors.stage))
            painter.setClipping(False)
            if self.if_empty and not any(showing.shots):
                draw_paragraph(painter, QRectF(self.rect()).adjusted(40, 0, -40, 0), self.if_empty, colors.dim)
                return
            self.renderer.paint(painter, self.arrangement, showing, QRectF(event.rect()))
            if self._drop_slot is not None:
                painter.setPen(QPen(QColor(colors.slot(self._drop_slot)), 3))
                painter.setBrush(theme.faded(colors.slot(self._drop_slot), 0.2))
                painter.drawRect(self._target(self._drop_slot))
            if self._late:
                self._paint_waiting(painter)
        self.painted.emit(showing)

    def _paint_waiting(self, painter: QPainter) -> None:
        text, font = f"Decoding tick {self._player.transport.tick}…", theme.font()
        box = QRectF(0, 0, QFontMetricsF(font).horizontalAdvance(text) + 24, 26)
        box.moveCenter(QPointF(self.width() / 2, self.arrangement.places[0].frame.center().y()))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.faded(DARK.stage, 0.85))
        painter.drawRoundedRect(box, 13, 13)
        draw_text(painter, box, text, DARK.text, font, CENTER)

    def _target(self, slot: int) -> QRectF:
        frame = self.arrangement.places[slot].frame
        half = frame.width() / 2 if self.arrangement.shared else 0
        return frame.adjusted(half * slot, 0, -half * (1 - slot), 0)

    def _slot_at(self, point: QPointF) -> int:
        slots = range(len(self.arrangement.places))
        return min(slots, key=lambda slot: (self._target(slot).center() - point).manhattanLength())
