"""A batch or an episode in its slot."""

from collections.abc import Sequence
from typing import cast

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from runbox_desktop.core.runs.markers import Markers
from runbox_desktop.core.text import NONE
from runbox_desktop.presentation.marker_styles import MarkerStyles
from runbox_desktop.presentation.numbers import amount
from runbox_desktop.sources.simulation.batch_item import BatchItem
from runbox_desktop.sources.simulation.episode_item import EpisodeItem
from runbox_desktop.sources.simulation.figures import shown
from runbox_desktop.ui.common import theme
from runbox_desktop.ui.common.painting import RIGHT, draw_paragraph, draw_text

_LINE, _LEAST_LINE = 20, 13
_MOST_POINTS = 600


def _rows(painter: QPainter, box: QRectF, count: int, least: float, most: float) -> list[QRectF]:
    """As many of the rows as fit. When some do not, the last line says so."""
    fitting = count if count * least <= box.height() else max(int(box.height() // least) - 1, 0)
    lines = fitting + 1 if fitting < count else fitting
    height = min(box.height() / max(lines, 1), most)
    rows = [QRectF(box.left(), box.top() + at * height, box.width(), height) for at in range(fitting + 1)]
    if fitting < count:
        draw_text(painter, rows[-1], f"and {count - fitting} more", theme.colors().dim, theme.font(0.85))
    return rows[:-1]


class ShareChart:
    """The share of each outcome for each strategy, with its 95 % interval."""

    def __init__(self, markers: Markers, _others: Sequence[Markers]) -> None:
        self._batch = cast(BatchItem, markers.run)

    def paint(self, painter: QPainter, box: QRectF, tick: int, color: str, kinds: MarkerStyles, *, named: bool) -> None:
        colors, item, font = theme.colors(), self._batch, theme.font(0.88)
        painter.fillRect(box, QColor(colors.panel))
        box = box.adjusted(10, 4, -10, -4)
        whole = item.counts["completed"] == item.batch.runs
        draw_text(
            painter,
            QRectF(box.left(), box.top(), box.width(), _LINE),
            item.tally,
            colors.dim if whole else colors.warn,
            font,
        )
        shares = [each for each in item.figures if each.values is None]
        if not shares:
            draw_paragraph(painter, box, "No game has been completed.", colors.dim)
        last = None
        rows = _rows(painter, box.adjusted(0, _LINE, 0, 0), len(shares), _LEAST_LINE, 28)
        for figure, row in zip(shares, rows, strict=False):
            part = min(row.width() * 0.25, 130)
            if figure.strategy != last:
                painter.fillRect(QRectF(row.left(), round(row.top()), row.width(), 1), QColor(colors.line))
                draw_text(
                    painter,
                    QRectF(row.left(), row.top(), part - 4, row.height()),
                    figure.strategy,
                    colors.text,
                    theme.font(0.88, bold=True),
                )
            last = figure.strategy
            draw_text(
                painter, QRectF(row.left() + part, row.top(), part - 4, row.height()), figure.name, colors.dim, font
            )
            draw_text(painter, row, shown(figure.estimate.value, True), colors.text, font, RIGHT)
            left, width, middle = row.left() + 2 * part, row.width() - 2 * part - 58, row.center().y()
            value, low, high = (each * width for each in figure.estimate)
            painter.fillRect(
                QRectF(left, middle - row.height() * 0.28, value, row.height() * 0.56), theme.faded(color, 0.75)
            )
            for whisker in (
                QRectF(left + low, middle - 0.5, high - low, 1),
                QRectF(left + low, middle - 3, 1, 6),
                QRectF(left + high, middle - 3, 1, 6),
            ):
                painter.fillRect(whisker, QColor(colors.text))


class MetricChart:
    """An episode's metrics over its steps. Those of `others` set the scale too, so that two can be compared by eye."""

    def __init__(self, markers: Markers, loaded: Sequence[Markers]) -> None:
        game, others = cast(EpisodeItem, markers.run), [cast(EpisodeItem, each.run) for each in loaded]
        self._steps = game.steps
        self._why_empty = "This game failed before it began." if game.trace else "It is not recorded step by step."
        self._length = max(max(len(each.steps) for each in others) - 1, 1)
        self._ranges: dict[str, tuple[float, float]] = {}
        for name, value in (metric for each in others for step in each.steps for metric in step.metrics.items()):
            low, high = self._ranges.get(name, (value, value))
            self._ranges[name] = min(low, value), max(high, value)

    def paint(self, painter: QPainter, box: QRectF, tick: int, color: str, kinds: MarkerStyles, *, named: bool) -> None:
        colors, font = theme.colors(), theme.font(0.88)
        painter.fillRect(box, QColor(colors.panel))
        if not self._steps:
            draw_paragraph(painter, box, self._why_empty, colors.dim)
            return
        box = box.adjusted(10, 4, -10, -20)
        at = min(max(tick, 0), len(self._steps) - 1)
        step = self._steps[at]
        head = QRectF(box.left(), box.top(), box.width(), _LINE)
        taken = draw_text(painter, head, step.state_hash[:10], colors.faint, font, RIGHT)
        title = (step.action or "the start") + (f" → {step.outcome or 'done'}" if step.done else "")
        draw_text(painter, head.adjusted(0, 0, -taken - 8, 0), title, colors.text, theme.font(bold=True))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        rows = _rows(painter, box.adjusted(0, _LINE + 2, 0, 0), len(self._ranges), 16, 70)
        for name, row in zip(self._ranges, rows, strict=False):
            draw_text(painter, QRectF(row.left(), row.top(), row.width() * 0.24, row.height()), name, colors.dim, font)
            value = amount(step.metrics[name]) if name in step.metrics else NONE
            draw_text(
                painter,
                QRectF(row.left() + row.width() * 0.24, row.top(), row.width() * 0.18, row.height()),
                value,
                colors.text,
                font,
                RIGHT,
            )
            self._paint_line(painter, row.adjusted(row.width() * 0.46, 4, -3, -4), name, at, color)

    def _paint_line(self, painter: QPainter, box: QRectF, name: str, at: int, color: str) -> None:
        low, high = self._ranges[name]

        def points(steps: Sequence[int]) -> list[QPointF]:
            known = ((each, self._steps[each].metrics[name]) for each in steps if name in self._steps[each].metrics)
            return [
                QPointF(
                    box.left() + box.width() * each / self._length,
                    box.bottom() - box.height() * ((value - low) / (high - low) if high > low else 0.5),
                )
                for each, value in known
            ]

        every = len(self._steps) // _MOST_POINTS + 1
        for steps, strength in ((range(0, len(self._steps), every), 0.3), ([*range(0, at, every), at], 1)):
            painter.setPen(QPen(theme.faded(color, strength), 1.5))
            painter.drawPolyline(QPolygonF(points(steps)))
        painter.setBrush(QColor(color))
        for point in points([at]):
            painter.drawEllipse(point, 2.5, 2.5)
