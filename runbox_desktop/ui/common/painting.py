"""Text and badges, for whatever paints itself."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from runbox_desktop.presentation.numbers import SLOT_NAMES
from runbox_desktop.ui.common import theme

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTER = Qt.AlignmentFlag.AlignCenter


def one_line(text: str) -> str:
    return " ".join(text[:400].split())


def first_that_fits(texts: Sequence[str], font: QFont, width: float) -> str:
    """If none fits, the last one loses its middle."""
    metrics = QFontMetricsF(font)
    for text in texts:
        if metrics.horizontalAdvance(text) <= width:
            return text
    return metrics.elidedText(texts[-1], Qt.TextElideMode.ElideMiddle, width)


def draw_text(
    painter: QPainter, box: QRectF, text: str, color: str, font: QFont, align: Qt.AlignmentFlag = LEFT
) -> float:
    """One line, shortened to fit. Returns its width."""
    metrics = QFontMetricsF(font)
    text = one_line(text)
    width = metrics.horizontalAdvance(text)
    if width > box.width():
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, box.width())
        width = metrics.horizontalAdvance(text)
    painter.setFont(font)
    painter.setPen(QColor(color))
    painter.drawText(box, align, text)
    return width


def draw_paragraph(painter: QPainter, box: QRectF, text: str, color: str) -> None:
    painter.setFont(theme.font())
    painter.setPen(QColor(color))
    painter.drawText(box, CENTER.value | Qt.TextFlag.TextWordWrap.value, text)


def draw_badge(painter: QPainter, box: QRectF, slot: int, *, filled: bool = True) -> None:
    colors = theme.colors()
    color = colors.slot(slot)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QColor(color) if filled else theme.faded(color, 0.55))
    painter.setBrush(QColor(color) if filled else Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
    draw_text(painter, box, SLOT_NAMES[slot], colors.panel if filled else color, theme.font(0.9, bold=True), CENTER)
    painter.restore()
