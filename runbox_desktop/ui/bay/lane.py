"""One run's markers and spans along a line: a lane of the timeline, or the strip on a picture."""

from collections import Counter
from dataclasses import dataclass
from itertools import islice

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from runbox_desktop.core.events import Event
from runbox_desktop.core.markers import Markers
from runbox_desktop.presentation.marker_styles import MarkerStyles
from runbox_desktop.presentation.numbers import amount
from runbox_desktop.presentation.wording import event_text, span_text
from runbox_desktop.ui.common import theme
from runbox_desktop.ui.common.marker_shapes import draw_marker, marker_color
from runbox_desktop.ui.common.painting import CENTER, draw_text

_ROOM_FOR_A_SHAPE = 14
_BAR_WIDTH = 3
_REACH = 7
_MOST_TOLD = 8
_MOST_KINDS = 60
_MOST_SPANS = 400


@dataclass(frozen=True)
class Lane:
    markers: Markers
    kinds: MarkerStyles
    box: QRectF
    first: float
    last: float
    """The run's own ticks at the two ends of the box."""

    def x_of(self, tick: float) -> float:
        return self.box.left() + (tick - self.first) * self.box.width() / max(self.last - self.first, 1)

    def tick_at(self, x: float) -> float:
        return self.first + (x - self.box.left()) * max(self.last - self.first, 1) / max(self.box.width(), 1)

    def marker_at(self, x: float) -> Event | None:
        """The nearest within reach. One that is drawn as a shape comes before those in a crowd."""
        low, high, at = self.tick_at(x - _REACH), self.tick_at(x + _REACH), self.tick_at(x)
        sparse, crowded = self._split()
        for kinds in (sparse, crowded):
            near = (self.markers.by_kind[kind][each] for kind in kinds for each in self.markers.within(kind, low, high))
            if found := min(near, key=lambda event: abs(event.tick - at), default=None):
                return found
        return None

    def describe(self, x: float) -> str:
        run = self.markers.run
        if marker := self.marker_at(x):
            there = list(islice(self.markers.between(marker.tick, marker.tick, self.kinds.hidden), _MOST_TOLD))
            low, high = self.tick_at(x - _REACH), self.tick_at(x + _REACH)
            near = sum(len(self.markers.within(kind, low, high)) for kinds in self._split() for kind in kinds)
            more = [f"and {near - len(there):,} more nearby"] if near > len(there) else []
            return "\n".join([*(event_text(each, run.unit) for each in there), *more])
        tick = self.tick_at(x)
        for span in (*filter(None, [run.measurement.span]), *run.measurement.spans):
            if span.start <= tick <= (run.frames if span.end is None else span.end):
                ticks, outcome = span_text(span, run.rule)
                return f"{'Measured span' if span is run.measurement.span else 'Span'} {ticks}: {outcome}"
        return ""

    def paint(self, painter: QPainter, color: str, ground: str, *, on_picture: bool = False) -> QRectF | None:
        """Returns where the measured number is written."""
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        run, middle = self.markers.run, self.box.center().y()
        sparse, crowded = self._split()
        self._paint_crowds(painter, crowded, on_picture)
        painter.fillRect(self._bar(0, run.frames, 1), theme.faded(color, 0.45))
        spans = run.measurement.spans
        visible = (each for each in spans if each.start <= self.last and (each.end is None or each.end >= self.first))
        if len(shown := list(islice(visible, _MOST_SPANS + 1))) <= _MOST_SPANS:
            for span in shown:
                bar = self._bar(span.start, run.frames if span.end is None else span.end, 3)
                painter.fillRect(bar, theme.faded(color, 0.5 if span.status == "completed" else 0.2))
        number = None
        if (measured := run.measurement.span) and measured.end is not None:
            number = self._paint_measured(
                painter, self._bar(measured.start, measured.end, 4), color, ground, not on_picture
            )
        stacked: Counter[int] = Counter()
        for kind in sparse:
            style = self.kinds.style(run, kind)
            # An event past the end has no place of its own, and is drawn at the end.
            for at in self.markers.within(kind, self.first, self.last if self.last < run.frames else float("inf")):
                x = self.x_of(min(self.markers.ticks[kind][at], self.last))
                rise = (0, -8, 8)[stacked[round(x / 3)] % 3]
                stacked[round(x / 3)] += 1
                fill = QColor(marker_color(style, on_dark=on_picture))
                draw_marker(painter, QPointF(x, middle + rise), style.corners, fill, 4.2 if on_picture else 5, ground)
        return number

    def _paint_measured(
        self, painter: QPainter, bar: QRectF, color: str, ground: str, with_value: bool
    ) -> QRectF | None:
        painter.fillRect(bar, QColor(color))
        span, font = self.markers.run.measurement.span, theme.font(0.85, bold=True)
        text = amount(span.value if span else None)
        box = QRectF(0, 0, QFontMetricsF(font).horizontalAdvance(text) + 10, 14)
        for share in (0.5, 0.27, 0.73) if with_value else ():
            box.moveCenter(QPointF(bar.left() + bar.width() * share, bar.center().y()))
            under = self.markers.between(self.tick_at(box.left() - 5), self.tick_at(box.right() + 5), self.kinds.hidden)
            if bar.left() < box.left() and box.right() < bar.right() and next(under, None) is None:
                painter.fillRect(box, QColor(ground))
                draw_text(painter, box, text, color, font, CENTER)
                return box
        return None

    def _bar(self, start: float, end: float, height: float) -> QRectF:
        left, right = (self.x_of(min(max(tick, self.first), self.last)) for tick in (start, end))
        return QRectF(left, self.box.center().y() - height / 2, right - left, height)

    def _split(self) -> tuple[list[str], list[str]]:
        """The kinds that there is room to draw as shapes, rarest first, and those drawn as a density."""
        counts = {
            kind: len(self.markers.within(kind, self.first, self.last))
            for kind in self.markers.ticks
            if kind not in self.kinds.hidden
        }
        room = self.box.width() / _ROOM_FOR_A_SHAPE
        sparse: list[str] = []
        crowded: list[str] = []
        for kind in sorted(counts, key=counts.__getitem__):
            room -= counts[kind]
            (sparse if room >= 0 else crowded).append(kind)
        return sparse, crowded

    def _paint_crowds(self, painter: QPainter, kinds: list[str], on_picture: bool) -> None:
        if not kinds:
            return
        lefts = range(round(self.box.left()), round(self.box.right()) + 1, _BAR_WIDTH)
        edges = [self.tick_at(left) for left in (*lefts, lefts[-1] + _BAR_WIDTH)]
        counts = {kind: self.markers.histogram(kind, edges) for kind in kinds[-_MOST_KINDS:]}
        colors = {
            kind: theme.faded(marker_color(self.kinds.style(self.markers.run, kind), on_dark=on_picture), 0.6)
            for kind in counts
        }
        unit = (self.box.height() - 4) / max(*map(sum, zip(*counts.values(), strict=True)), 2)
        for at, left in enumerate(lefts):
            bottom = self.box.bottom() - 2
            for kind, bars in counts.items():
                if bars[at]:
                    height = max(bars[at] * unit, 1)
                    bottom -= height
                    painter.fillRect(QRectF(left, bottom, _BAR_WIDTH - 1, height), colors[kind])
