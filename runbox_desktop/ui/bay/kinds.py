"""Each kind of event keeps one shape and colour. The shape alone tells kinds apart."""

from functools import cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPainterPath, QPen, QPixmap, QPolygonF, QTransform

from runbox_desktop.core.run import Run
from runbox_desktop.ui import theme

_SHAPES = ("up", "down", "cross", "circle", "diamond", "square", "plus", "bowtie", "left", "right")
# None is near the blue of A or the orange of B.
_ON_DARK = ("#6fdc9a", "#c9a2ff", "#ff7575", "#f0e26b", "#5fe0dc", "#ff9ad0", "#d7dbe4")
_ON_LIGHT = ("#1a8a4d", "#7b45d1", "#cc3232", "#8c7d00", "#00858a", "#c93a8c", "#4d5566")
_CORNERS = {
    "up": ((0, -1), (1.05, 0.85), (-1.05, 0.85)),
    "down": ((0, 1), (1.05, -0.85), (-1.05, -0.85)),
    "left": ((-1, 0), (0.85, 1), (0.85, -1)),
    "right": ((1, 0), (-0.85, 1), (-0.85, -1)),
    "diamond": ((0, -1.1), (1, 0), (0, 1.1), (-1, 0)),
    "square": ((-0.8, -0.8), (0.8, -0.8), (0.8, 0.8), (-0.8, 0.8)),
    "bowtie": ((-1, -0.9), (1, 0.9), (1, -0.9), (-1, 0.9)),
}


class Style(NamedTuple):
    number: int

    @property
    def shape(self) -> str:
        return _SHAPES[self.number % len(_SHAPES)]

    def color(self, *, on_dark: bool = False) -> str:
        choices = _ON_DARK if on_dark or theme.colors() is theme.DARK else _ON_LIGHT
        return choices[self.number % len(choices)]


class Kinds:
    """Gives out styles game by game. The events that start, end and abort a span always get the first three."""

    def __init__(self) -> None:
        self.hidden: set[str] = set()
        self._styles: dict[str, dict[str, Style]] = {}

    def style(self, run: Run, kind: str) -> Style:
        if run.game not in self._styles:
            self._styles[run.game] = {name: Style(at) for at, name in reversed(list(enumerate(run.rule[:3]))) if name}
        styles = self._styles[run.game]
        if kind not in styles:
            styles[kind] = Style(
                max(len(styles), 3 * bool(run.rule.start), *(each.number + 1 for each in list(styles.values())[-1:]))
            )
        return styles[kind]


@cache
def _outline(shape: str) -> QPainterPath:
    path = QPainterPath()
    if shape == "circle":
        path.addEllipse(QPointF(0, 0), 0.9, 0.9)
    elif shape in ("plus", "cross"):
        path.setFillRule(Qt.FillRule.WindingFill)
        path.addRect(-1.1, -0.32, 2.2, 0.64)
        path.addRect(-0.32, -1.1, 0.64, 2.2)
        path = QTransform().rotate(45 if shape == "cross" else 0).map(path)
    else:
        path.addPolygon(QPolygonF([QPointF(*corner) for corner in _CORNERS[shape]]))
        path.closeSubpath()
    return path


def draw_marker(painter: QPainter, at: QPointF, shape: str, color: QColor, radius: float, edge: str | None) -> None:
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
