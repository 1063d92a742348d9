"""A playtest or a playthrough in its slot."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import cast

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontDatabase, QFontMetricsF, QImage, QPainter

from runbox_desktop.core.runs.markers import Markers
from runbox_desktop.presentation.map_shapes import map_shapes
from runbox_desktop.presentation.marker_styles import MarkerStyles
from runbox_desktop.sources.playtest.files import Step
from runbox_desktop.sources.playtest.items import ENDINGS, PlaytestItem, PlaythroughItem
from runbox_desktop.ui.common import theme
from runbox_desktop.ui.common.painting import draw_text
from runbox_desktop.ui.common.shape_painting import paint_shapes
from runbox_desktop.ui.sources.view import Drawing

_LINE = 22
_WRAPPED = Qt.TextFlag.TextWordWrap.value | Qt.AlignmentFlag.AlignTop.value
_STEPS_BACK = 12


def playtest_drawing(markers: Markers, others: Sequence[Markers]) -> Drawing:
    item = cast(PlaytestItem, markers.run)
    if item.playtest.search is None:
        return ReachChart(item)
    beside = (each.run for each in others if each.run.key != item.key)
    return MapDrawing(item, next((each for each in beside if isinstance(each, PlaytestItem)), None))


class MapDrawing:
    """Where the player got. Beside another playtest, only what that one did not reach has the slot's colour."""

    def __init__(self, item: PlaytestItem, other: PlaytestItem | None) -> None:
        self._item, self._other_map = item, other.place_map if other else None

    def paint(self, painter: QPainter, box: QRectF, tick: int, color: str, kinds: MarkerStyles, *, named: bool) -> None:
        colors, place_map, search = theme.colors(), self._item.place_map, self._item.playtest.search
        assert search
        painter.fillRect(box, QColor(colors.panel))
        box = box.adjusted(12, 8, -12, -24)
        title = "In colour: reached only here" if self._other_map else "Where the player got"
        if len(search.axes) == 3:
            title += ", seen from above"
        if place_map is None:
            title = "The map is on its way." if search.axes and not search.ended else "There is no map."
        draw_text(painter, QRectF(box.left(), box.top(), box.width(), _LINE), title, colors.dim, theme.font(0.9))
        if place_map:
            box.setTop(box.top() + _LINE)
            shapes = map_shapes(place_map, self._other_map, "a", box.left(), box.top(), box.width(), box.height())
            paint_shapes(painter, shapes, replace(colors, a=color))


class ReachChart:
    """How many different screens each playthrough saw, persona by persona."""

    def __init__(self, item: PlaytestItem) -> None:
        self._item = item

    def paint(self, painter: QPainter, box: QRectF, tick: int, color: str, kinds: MarkerStyles, *, named: bool) -> None:
        colors, font = theme.colors(), theme.font(0.9)
        entries = self._item.playtest.playthroughs
        painter.fillRect(box, QColor(colors.panel))
        box = box.adjusted(12, 8, -12, -8)
        draw_text(
            painter,
            QRectF(box.left(), box.top(), box.width(), _LINE),
            "Screens seen in each playthrough",
            colors.dim,
            font,
        )
        by_persona = defaultdict(list)
        for entry in entries:
            by_persona[entry.persona].append(entry)
        most = max([1, *(each.screens for each in entries)])
        height = min((box.height() - _LINE) / max(len(entries) + len(by_persona), 1), _LINE)
        top, left = box.top() + _LINE + 4, box.left() + min(box.width() * 0.25, 120)
        for persona, own in by_persona.items():
            draw_text(
                painter,
                QRectF(box.left(), top, left - box.left() - 6, _LINE * 0.7),
                persona,
                colors.text,
                theme.font(0.9, bold=True),
            )
            for entry in own:
                bar = QRectF(left, top + 1, (box.right() - left) * 0.55 * entry.screens / most, max(height - 3, 1))
                painter.fillRect(bar, theme.faded(color, 0.75))
                if entry.screens and height > 12:
                    words = f"{entry.screens:,} · {ENDINGS.get(entry.ended, entry.ended)}"
                    tone = colors.warn if entry.ended in ("crash", "hang", "error", "dead-end") else colors.dim
                    draw_text(
                        painter, QRectF(bar.right() + 6, top, box.right() - bar.right() - 6, height), words, tone, font
                    )
                top += height
            top += height


class StepScreen:
    """The step's screenshot or text, with its action above and what was said of it below."""

    def __init__(self, markers: Markers, _others: Sequence[Markers]) -> None:
        self._item = cast(PlaythroughItem, markers.run)

    def paint(self, painter: QPainter, box: QRectF, tick: int, color: str, kinds: MarkerStyles, *, named: bool) -> None:
        colors, steps = theme.colors(), self._item.steps
        painter.fillRect(box, QColor(colors.panel))
        if not steps:
            return
        box = box.adjusted(10, 4, -10, -20)
        at = min(max(tick, 0), len(steps) - 1)
        step = steps[at]
        for text, tone in reversed(self._said_of(at)):
            draw_text(painter, QRectF(box.left(), box.bottom() - _LINE, box.width(), _LINE), text, tone, theme.font())
            box.setBottom(box.bottom() - _LINE)
        painter.save()
        painter.setClipRect(box, Qt.ClipOperation.IntersectClip)
        picture = (
            QImage(str(Path(self._item.folder, "pictures", Path(step.picture).name))) if step.picture else QImage()
        )
        if picture.isNull():
            _paint_transcript(painter, box, steps[max(at - _STEPS_BACK, 0) : at + 1], color)
        else:
            draw_text(
                painter,
                QRectF(box.left(), box.top(), box.width(), _LINE),
                step.action or "the start",
                color,
                theme.font(bold=True),
            )
            box.setTop(box.top() + _LINE)
            target = QRectF(
                box.topLeft(), picture.size().toSizeF().scaled(box.size(), Qt.AspectRatioMode.KeepAspectRatio)
            )
            target.moveCenter(box.center())
            painter.drawImage(
                target,
                picture.scaled(
                    (target.size() * painter.device().devicePixelRatioF()).toSize(),
                    mode=Qt.TransformationMode.SmoothTransformation,
                ),
            )
        painter.restore()

    def _said_of(self, at: int) -> list[tuple[str, str]]:
        """The lines under this step, each with its colour."""
        colors = theme.colors()
        step = self._item.steps[at]
        said = []
        if step.remark:
            said.append((f"“{step.remark}”", colors.text))
        said += [(note, colors.dim) for note in step.notes[:2]]
        if step.missed and step.action:
            said.append(("That was not there to be done.", colors.dim))
        events = [each for each in self._item.events if each.tick == at]
        said += [(each.fields.get("what", "A dead end begins here."), colors.bad) for each in events[:3]]
        return said


def _paint_transcript(painter: QPainter, box: QRectF, steps: Sequence[Step], color: str) -> None:
    """The last of these is at the foot, with as many before it as fit."""
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setPointSizeF(theme.font(0.92).pointSizeF())
    painter.setFont(font)
    bottom, line = box.bottom(), QFontMetricsF(font).height()
    for step in reversed(steps):
        text = "" if step.missed else step.text[-4000:]
        is_now = step is steps[-1]
        height = painter.boundingRect(box, _WRAPPED, text).height() if text else 0
        top = max(bottom - height, box.top() + line) if is_now else bottom - height
        painter.setPen(QColor(theme.colors().text if is_now else theme.colors().dim))
        painter.drawText(
            QRectF(box.left(), top, box.width(), bottom - top),
            Qt.TextFlag.TextWordWrap.value | Qt.AlignmentFlag.AlignBottom.value,
            text,
        )
        if step.action is not None:
            draw_text(
                painter,
                QRectF(box.left(), top - line, box.width(), line),
                f"> {step.action}",
                color if is_now else theme.colors().faint,
                font,
            )
        bottom = top - line * 1.5
        if bottom < box.top():
            break
