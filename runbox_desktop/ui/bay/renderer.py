"""Drawing one tick of all slots. It needs no widget, so an export draws exactly what the window does."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QPen

from runbox_desktop.core.runs.markers import Markers
from runbox_desktop.core.tracks.goal_box import GoalBox
from runbox_desktop.core.tracks.run_data import RunData, Sides
from runbox_desktop.media.pixels import Pixels, size_of
from runbox_desktop.presentation.goal_shapes import BoxLook, PlacedBox, box_shapes, place_box
from runbox_desktop.presentation.marker_styles import MarkerStyles
from runbox_desktop.presentation.numbers import SLOT_NAMES
from runbox_desktop.presentation.overlays import (
    INPUTS_HEIGHT,
    Overlays,
    Placement,
    input_shapes,
    preview_shapes,
    trail_shapes,
    wall_trail_shapes,
)
from runbox_desktop.presentation.palette import DARK
from runbox_desktop.presentation.shapes import SLOT_COLORS
from runbox_desktop.presentation.short_names import label_forms
from runbox_desktop.presentation.wording import picture_remarks
from runbox_desktop.ui.bay.blitting import ON_PICTURE, draw_difference, draw_pixels, draw_wipe
from runbox_desktop.ui.bay.lane import Lane
from runbox_desktop.ui.bay.view_options import Arrangement, ViewMode, ViewOptions, ViewPlace
from runbox_desktop.ui.common import theme
from runbox_desktop.ui.common.marker_shapes import draw_marker, marker_color
from runbox_desktop.ui.common.painting import (
    CENTER,
    RIGHT,
    draw_badge,
    draw_paragraph,
    draw_text,
    first_that_fits,
    one_line,
)
from runbox_desktop.ui.common.shape_painting import paint_shapes
from runbox_desktop.ui.playback.showing import Shot, Showing
from runbox_desktop.ui.sources.table import view_of
from runbox_desktop.ui.sources.view import Drawing

STRIP = 16
_STRIP_INSET = 8


class Caption(NamedTuple):
    """What stands above a slot's picture."""

    title: str
    detail: str = ""
    alarm: str = ""
    badge: int | None = None


def status_of(shot: Shot) -> str:
    remarks = picture_remarks(shot.timebase, shot.tick, shot.picture)
    if shot.is_proxy:
        remarks.append("proxy")
    return ", ".join(remarks)


def _warnings_of(shot: Shot) -> list[str]:
    """Short texts that say why this picture may be the wrong one."""
    several = any(each.code == "several-videos" for each in shot.run.warnings)
    return ["Several videos: none is played"] if several else shot.timebase.doubts_at(shot.tick)


def wall_badge(header: QRectF, side: int) -> QRectF:
    """Where a click sends a run on the wall to A or B."""
    return QRectF(header.right() - 39 + side * 21, header.center().y() - 9, 18, 18)


@dataclass
class BayRenderer:
    options: ViewOptions
    kinds: MarkerStyles
    markers: Sequence[Markers | None] = ()
    captions: Sequence[Caption | None] = ()
    still: Pixels | str = ""
    """The strobe, or why there is none."""
    about_still: Sequence[str] = ()
    blind: bool = False
    """Nothing but the pictures, as all else could give a run away."""
    reserve: float = 0
    """Room at the right of each header, for a button."""
    clickable: bool = True
    """False in an export."""
    sides: Sides = (None, None)
    wall_sides: Sides = ()
    """On the wall, the tracks of each of its runs, as far as they have been read."""
    preview: RunData | None = None
    overlays: Overlays = field(default_factory=Overlays)
    goal_box: GoalBox | None = None
    goal_look: BoxLook = "fixed"
    placed_goals: dict[int, tuple[QRectF, PlacedBox]] = field(default_factory=dict)
    """For each slot that the goal's box was last painted in, the part of the picture that is seen, and the box."""
    _sketches: dict[int, Drawing] = field(default_factory=dict)
    _strips: dict[int, tuple[object, QImage]] = field(default_factory=dict)

    def forget(self) -> None:
        """Drops what was drawn ahead. Call it when the runs, the kinds shown or the theme have changed."""
        self._sketches, self._strips = {}, {}

    def color(self, slot: int) -> str:
        caption = self.captions[slot]
        badge = caption.badge if caption else slot
        return theme.colors().dim if badge is None else theme.colors().slot(badge)

    def strip(self, arrangement: Arrangement, slot: int) -> Lane | None:
        markers = self.markers[slot]
        view = self.options.view if arrangement.shared else None
        if (
            not (markers and markers.run.frames and self.options.overlay and not self.blind)
            or view is ViewMode.STROBE
            or (view is ViewMode.FLIP and slot != self.options.flipped_to)
        ):
            return None
        frame = arrangement.places[slot].frame
        top = frame.bottom() - STRIP * (2 if view not in (None, ViewMode.FLIP) and slot == 0 else 1)
        box = QRectF(frame.left() + _STRIP_INSET, top, frame.width() - 2 * _STRIP_INSET, STRIP)
        return Lane(markers, self.kinds, box, 0, markers.run.frames) if box.width() > 0 else None

    def paint(self, painter: QPainter, arrangement: Arrangement, showing: Showing, dirty: QRectF) -> None:
        slots = list(enumerate(zip(arrangement.places, showing.shots, strict=True)))
        self.placed_goals = {}
        if arrangement.shared:
            self._paint_shared(painter, arrangement.places, showing.shots)
        for slot, (place, shot) in slots:
            if not arrangement.shared:
                self._paint_own(painter, place, slot, shot)
            if shot and len(slots) == 2 and not self.blind:
                self._paint_overlays(painter, arrangement, slot, shot)
            elif shot and not self.blind:
                self._paint_wall_trail(painter, place, slot, shot)
            behind = arrangement.shared and self.options.view is ViewMode.FLIP and slot != self.options.flipped_to
            painter.setOpacity(0.35 if behind else 1)
            if dirty.intersects(place.header.adjusted(0, 2, 0, -2)):
                self._paint_header(painter, place.header, slot)
            if self.blind:
                pass
            elif arrangement.shared and self.options.view is ViewMode.STROBE:
                about = "" if isinstance(self.still, str) else self.about_still[slot]
                draw_text(painter, place.footer, about, theme.colors().dim, theme.font(0.9))
            elif shot and shot.run.frames:
                self._paint_footer(painter, place.footer, slot, shot)
            painter.setOpacity(1)
            if shot and (lane := self.strip(arrangement, slot)):
                self._paint_strip(painter, lane, slot, shot)
        for _, text, box in self.clip_warnings(arrangement, showing):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(DARK.warn))
            painter.drawRoundedRect(box, 5, 5)
            draw_text(painter, box.adjusted(6, 0, -6, 0), text, DARK.stage, theme.font(0.9, bold=True), CENTER)

    def clip_warnings(self, arrangement: Arrangement, showing: Showing) -> list[tuple[int, str, QRectF]]:
        """Each warning's slot, text and place on the picture. Nothing turns them off, not even a blind choice."""
        metrics = QFontMetricsF(theme.font(0.9, bold=True))
        found: list[tuple[int, str, QRectF]] = []
        for slot, (place, shot) in enumerate(zip(arrangement.places, showing.shots, strict=True)):
            if shot is None:
                continue
            strobe = arrangement.shared and self.options.view is ViewMode.STROBE
            texts = [each.caption for each in shot.timebase.warnings if each.caption] if strobe else _warnings_of(shot)
            # In place of the line under the picture, which is hidden.
            if self.blind and not shot.timebase.by_count:
                texts = [*texts, "Some ticks have no picture"]
            floor = place.frame.bottom() - (2 * STRIP if arrangement.shared else STRIP)
            top = (found[-1][2].top() if found and arrangement.shared else floor) - 26
            for row, text in enumerate(dict.fromkeys(texts)):
                text = f"{SLOT_NAMES[slot]}: {text}" if arrangement.shared else text
                if self.clickable and shot.timebase.undecided and row == 0:
                    text += "  ·  Choose…"
                width = min(metrics.horizontalAdvance(text) + 16, place.frame.width() - 12)
                found.append((slot, text, QRectF(place.frame.right() - 6 - width, top - row * 26, width, 22)))
        return found

    def _paint_own(self, painter: QPainter, place: ViewPlace, slot: int, shot: Shot | None) -> None:
        colors = theme.colors()
        if shot is None:
            painter.setPen(QPen(QColor(colors.faint), 1, Qt.PenStyle.DashLine))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(place.frame.adjusted(0.5, 0.5, -1, -1))
            name = SLOT_NAMES[slot]
            draw_paragraph(
                painter,
                place.frame.adjusted(16, 0, -16, 0),
                f"Drag a run here, or click its {name} in the list.",
                colors.dim,
            )
        elif shot.pixels is not None:
            draw_pixels(painter, place, shot.pixels, crisp=self.options.zoom is not None)
        elif shot.run.clip is None and (markers := self.markers[slot]):
            if slot not in self._sketches:
                self._sketches[slot] = view_of(shot.run).picture(
                    markers, [each for each in self.markers if each and not each.run.clip]
                )
            self._sketches[slot].paint(
                painter, place.frame, shot.tick, self.color(slot), self.kinds, named=not self.blind
            )
        else:
            fault = shot.fault and ("The clip can't be played." if self.blind else shot.fault)
            _draw_message(painter, place.frame, fault or "Opening the clip…", colors.bad if fault else colors.dim)

    def _paint_shared(self, painter: QPainter, places: Sequence[ViewPlace], shots: Sequence[Shot | None]) -> None:
        options, frame, dim = self.options, places[0].frame, theme.colors().dim
        a, b = (shot.pixels if shot else None for shot in shots)
        crisp = options.zoom is not None
        if options.view is ViewMode.STROBE:
            if isinstance(self.still, str):
                _draw_message(painter, frame, self.still, dim)
            else:
                draw_pixels(painter, places[0], self.still, crisp=crisp)
        elif a is None or b is None:
            _draw_message(painter, frame, "Opening the clips…", dim)
        elif options.view is ViewMode.DIFFERENCE:
            sizes = [shot.size for shot in shots if shot and shot.size]
            if sizes[0] != sizes[1]:
                both = " and ".join(f"{width} × {height}" for width, height in sizes)
                _draw_message(
                    painter,
                    frame,
                    f"The clips are {both}, so their pixels can't be subtracted. Try Wipe or Ghost.",
                    dim,
                )
            elif any(size_of(pixels) != sizes[0] for pixels in (a, b)):
                _draw_message(painter, frame, "Decoding the original pixels…", dim)
            else:
                draw_difference(painter, places[0], a, b, options.gain)
        elif options.view is ViewMode.FLIP:
            draw_pixels(painter, places[options.flipped_to], (a, b)[options.flipped_to], crisp=crisp)
        elif options.view is ViewMode.GHOST:
            draw_pixels(painter, places[0], a, crisp=crisp)
            painter.setOpacity(options.opacity)
            draw_pixels(painter, places[1], b, crisp=crisp)
            painter.setOpacity(1)
        else:
            draw_wipe(painter, places, a, b, options.edge, crisp=crisp)

    def _paint_overlays(self, painter: QPainter, arrangement: Arrangement, slot: int, shot: Shot) -> None:
        side, place = self.sides[slot], arrangement.places[slot]
        view = self.options.view if arrangement.shared else None
        hidden = view is ViewMode.STROBE or (view is ViewMode.FLIP and slot != self.options.flipped_to)
        if hidden or not (side and side.view and side.run is shot.run and shot.size) or shot.pixels is None:
            return
        tick = shot.timebase.tick_of(shot.picture or 0)
        seen = QRectF(place.frame)
        if view is ViewMode.WIPE:
            edge = round(seen.left() + seen.width() * self.options.edge)
            if slot == 0:
                seen.setRight(edge)
            else:
                seen.setLeft(edge)
        # Where both pictures are seen at once, each has its own trail already.
        blended = view in (ViewMode.GHOST, ViewMode.DIFFERENCE)
        overlays = self.overlays._replace(ghosts=False) if blended else self.overlays
        at = Placement(place.picture.left(), place.picture.top(), place.picture.width() / shot.size[0])
        painter.save()
        painter.setClipRect(seen, Qt.ClipOperation.IntersectClip)
        shows_goal = overlays.trails or self.goal_look != "fixed"
        if self.goal_box and shows_goal and (placed := place_box(self.goal_box, side, tick, at)):
            self.placed_goals[slot] = seen, placed
            corners = seen.left(), seen.top(), seen.right(), seen.bottom()
            paint_shapes(painter, box_shapes(placed, self.goal_look, corners), DARK)
        paint_shapes(painter, trail_shapes(self.sides, slot, tick, overlays, at), DARK)
        if self.preview:
            paint_shapes(painter, preview_shapes(self.preview, side, tick, overlays, at), DARK)
        inputs_bottom = seen.bottom() - STRIP * (1 if view in (None, ViewMode.FLIP) else 2)
        if blended and slot == 0:
            inputs_bottom -= INPUTS_HEIGHT
        paint_shapes(painter, input_shapes(side, slot, tick, overlays, seen.left(), inputs_bottom), DARK)
        painter.restore()

    def _paint_wall_trail(self, painter: QPainter, place: ViewPlace, slot: int, shot: Shot) -> None:
        side = next((each for each in self.wall_sides if each and each.run is shot.run), None)
        if side is None or shot.size is None or shot.pixels is None:
            return
        caption = self.captions[slot]
        color = "text" if caption is None or caption.badge is None else SLOT_COLORS[caption.badge]
        at = Placement(place.picture.left(), place.picture.top(), place.picture.width() / shot.size[0])
        tick = shot.timebase.tick_of(shot.picture or 0)
        painter.save()
        painter.setClipRect(place.frame, Qt.ClipOperation.IntersectClip)
        paint_shapes(painter, wall_trail_shapes(side, tick, self.overlays, at, color), DARK)
        painter.restore()

    def _paint_header(self, painter: QPainter, box: QRectF, slot: int) -> None:
        colors, caption = theme.colors(), self.captions[slot] or Caption("", badge=slot)
        if len(self.captions) > 2:
            for side in (0, 1):
                draw_badge(painter, wall_badge(box, side), side, filled=side == caption.badge)
            box = box.adjusted(0, 0, -46, 0)
        else:
            filled = self.markers[slot] is not None
            draw_badge(painter, QRectF(box.left(), box.center().y() - 9, 18, 18), slot, filled=filled)
            box = box.adjusted(25, 0, -self.reserve, 0)
        if caption.alarm:
            box.setRight(box.right() - draw_text(painter, box, caption.alarm, colors.bad, theme.font(0.9), RIGHT) - 8)
        bold = theme.font(bold=True)
        if len(self.captions) > 2:
            box.setLeft(box.left() + draw_text(painter, box, str(slot + 1), colors.dim, bold) + 8)
        title = first_that_fits(label_forms(one_line(caption.title)), bold, box.width())
        taken = draw_text(painter, box, title, colors.text, bold)
        draw_text(painter, box.adjusted(taken + 8, 0, 0, 0), caption.detail, colors.dim, theme.font(0.9))

    def _paint_footer(self, painter: QPainter, box: QRectF, slot: int, shot: Shot) -> None:
        colors, font = theme.colors(), theme.font(0.9)
        box = box.adjusted(0, 0, -8, 0)
        box.setLeft(box.left() + draw_text(painter, box, f"{shot.run.unit} {shot.tick}", colors.dim, font) + 8)
        if status := status_of(shot):
            box.setLeft(box.left() + draw_text(painter, box, status, colors.warn, font) + 8)
        markers = self.markers[slot]
        # With a stride, the events since the last picture would otherwise never be named.
        since = shot.tick - shot.timebase.stride + 1
        if markers is None:
            return
        for event in islice(markers.between(since, shot.tick, self.kinds.hidden), 3):
            if box.width() <= 50:
                break
            style = self.kinds.style(shot.run, event.name)
            name = event.name if event.tick == shot.tick else f"{event.name} at {event.tick}"
            taken = draw_text(painter, box.adjusted(14, 0, 0, 0), name, colors.text, font, RIGHT)
            middle = QPointF(box.right() - taken - 8, box.center().y())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            draw_marker(painter, middle, style.corners, QColor(marker_color(style)), 4, None)
            box.setRight(box.right() - taken - 20)

    def _paint_strip(self, painter: QPainter, lane: Lane, slot: int, shot: Shot) -> None:
        whole, ratio = lane.box.adjusted(-_STRIP_INSET, 0, _STRIP_INSET, 0), painter.device().devicePixelRatioF()
        if slot not in self._strips or self._strips[slot][0] != (whole, ratio):
            image = QImage((whole.size() * ratio).toSize(), QImage.Format.Format_ARGB32_Premultiplied)
            image.setDevicePixelRatio(ratio)
            image.fill(theme.faded(ON_PICTURE, 0.6))
            caption = self.captions[slot]
            badge = caption.badge if caption else None
            with QPainter(image) as inner:
                inner.translate(-whole.topLeft())
                lane.paint(inner, DARK.text if badge is None else DARK.slot(badge), ON_PICTURE, on_picture=True)
            self._strips[slot] = (whole, ratio), image
        painter.drawImage(whole.topLeft(), self._strips[slot][1])
        x = lane.x_of(min(max(shot.tick, 0), shot.run.frames))
        painter.fillRect(QRectF(round(x) - 1, whole.top(), 2, STRIP), QColor("white"))


def _draw_message(painter: QPainter, frame: QRectF, text: str, color: str) -> None:
    painter.fillRect(frame, QColor(theme.colors().panel))
    draw_paragraph(painter, frame.adjusted(16, 0, -16, 0), text, color)
