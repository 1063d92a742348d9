"""Putting pixels in a frame: one picture, a wipe of two, or their difference."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from runbox_desktop.media.difference import amplified
from runbox_desktop.media.pixels import Pixels, size_of
from runbox_desktop.presentation.marker_styles import LEFTWARD, RIGHTWARD
from runbox_desktop.presentation.palette import DARK
from runbox_desktop.ui.bay.view_options import ViewPlace
from runbox_desktop.ui.common import theme
from runbox_desktop.ui.common.images import as_image
from runbox_desktop.ui.common.marker_shapes import draw_marker
from runbox_desktop.ui.playback.budget import SMOOTH_BELOW

ON_PICTURE = "#0b0c10"


def _visible_part(place: ViewPlace, width: int, height: int) -> tuple[slice, slice, QRectF]:
    """The rows and columns that can be seen, and where they go."""
    whole, seen = place.picture, place.frame.intersected(place.picture)
    across, down = whole.width() / width, whole.height() / height
    left, top = max(int((seen.left() - whole.left()) / across), 0), max(int((seen.top() - whole.top()) / down), 0)
    right = min(math.ceil((seen.right() - whole.left()) / across), width)
    bottom = min(math.ceil((seen.bottom() - whole.top()) / down), height)
    target = QRectF(
        whole.left() + left * across, whole.top() + top * down, (right - left) * across, (bottom - top) * down
    )
    return slice(top, bottom), slice(left, right), target


def draw_pixels(painter: QPainter, place: ViewPlace, pixels: Pixels, *, crisp: bool) -> None:
    if place.frame.isEmpty():
        return
    scale = place.picture.width() * painter.device().devicePixelRatioF() / size_of(pixels)[0]
    image = as_image(pixels)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setClipRect(place.frame, Qt.ClipOperation.IntersectClip)
    if abs(scale - 1) < 1e-6:
        image.setDevicePixelRatio(painter.device().devicePixelRatioF())
        painter.drawImage(place.picture.topLeft(), image)
    else:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, scale < (1 if crisp else SMOOTH_BELOW))
        rows, columns, target = _visible_part(place, *size_of(pixels))
        # Qt scales 32-bit pixels several times faster than 24-bit ones.
        part = image.copy(columns.start, rows.start, columns.stop - columns.start, rows.stop - rows.start)
        painter.drawImage(target, part.convertToFormat(QImage.Format.Format_RGB32))
    painter.restore()


def draw_difference(painter: QPainter, place: ViewPlace, a: Pixels, b: Pixels, gain: int) -> None:
    rows, columns, target = _visible_part(place, *size_of(a))
    shrink = math.ceil(size_of(a)[0] / (place.picture.width() * painter.device().devicePixelRatioF()) - 1e-6)
    pixels = amplified(a, b, (rows, columns), gain, max(shrink, 1))
    draw_pixels(painter, place._replace(picture=target), pixels, crisp=True)


def draw_wipe(
    painter: QPainter, places: Sequence[ViewPlace], a: Pixels, b: Pixels, share: float, *, crisp: bool
) -> None:
    frame, colors = places[0].frame, DARK
    edge = round(frame.left() + frame.width() * share)
    halves = (frame.adjusted(0, 0, edge - frame.right(), 0), frame.adjusted(edge - frame.left(), 0, 0, 0))
    for place, half, pixels in zip(places, halves, (a, b), strict=True):
        draw_pixels(painter, place._replace(frame=half), pixels, crisp=crisp)
    for slot in (0, 1):
        painter.fillRect(QRectF(edge - 1 + slot, frame.top(), 1, frame.height()), QColor(colors.slot(slot)))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    middle = QPointF(edge, frame.center().y())
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.faded(ON_PICTURE, 0.8))
    painter.drawEllipse(middle, 12, 12)
    for slot, (shape, shift) in enumerate(((LEFTWARD, -5), (RIGHTWARD, 5))):
        draw_marker(painter, middle + QPointF(shift, 0), shape, QColor(colors.slot(slot)), 3.5, None)
