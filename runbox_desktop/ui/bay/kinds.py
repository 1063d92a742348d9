"""Each kind of event keeps one shape and colour. The shape alone tells kinds apart."""

from functools import cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPainterPath, QPen, QPixmap, QPolygonF, QTransform

from runbox_desktop.core.events import NOTE
from runbox_desktop.core.palette import DARK, NOTE_MARK, Corners, Mark
from runbox_desktop.core.run import Run
from runbox_desktop.ui import theme


class Style(NamedTuple):
    number: int

    @property
    def shape(self) -> Corners:
        return Mark.numbered(self.number).corners

    def color(self, *, on_dark: bool = False) -> str:
        mark = Mark.numbered(self.number)
        return mark.on_dark if on_dark or theme.colors() is DARK else mark.on_light


class Kinds:
    """Gives out styles game by game. The events that start, end and abort a span always get the first three."""

    def __init__(self) -> None:
        self.hidden: set[str] = set()
        self._styles: dict[str, dict[str, Style]] = {}

    def style(self, run: Run, kind: str) -> Style:
        if kind == NOTE:
            return Style(NOTE_MARK)
        if run.game not in self._styles:
            self._styles[run.game] = {name: Style(at) for at, name in reversed(list(enumerate(run.rule[:3]))) if name}
        styles = self._styles[run.game]
        if kind not in styles:
            styles[kind] = Style(
                max(len(styles), 3 * bool(run.rule.start), *(each.number + 1 for each in list(styles.values())[-1:]))
            )
        return styles[kind]


@cache
def _outline(shape: Corners) -> QPainterPath:
    path = QPainterPath()
    path.addPolygon(QPolygonF([QPointF(*corner) for corner in shape]))
    path.closeSubpath()
    return path


def draw_marker(painter: QPainter, at: QPointF, shape: Corners, color: QColor, radius: float, edge: str | None) -> None:
    path = QTransform().translate(at.x(), at.y()).scale(radius, radius).map(_outline(shape))
    if edge:
        painter.strokePath(path, QPen(QColor(edge), 2.5))
    painter.fillPath(path, color)


def marker_icon(style: Style) -> QIcon:
    icon = QIcon()
    for state, color in ((QIcon.State.On, style.color()), (QIcon.State.Off, theme.colors().line)):
        pixmap = QPixmap(48, 48)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            draw_marker(painter, QPointF(24, 24), style.shape, QColor(color), 19, None)
        icon.addPixmap(pixmap, QIcon.Mode.Normal, state)
    return icon
