"""How the tree's rows are drawn."""

from PySide6.QtCore import QObject, QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPixmap
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from runbox_desktop.core.comparing.comparison import measure_cautions
from runbox_desktop.core.problems import Problem, RunWarning
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.text import full_time
from runbox_desktop.core.verdicts.best import is_best
from runbox_desktop.presentation import numbers
from runbox_desktop.presentation.numbers import amount
from runbox_desktop.presentation.short_names import label_forms, time_forms
from runbox_desktop.presentation.wording import feel_change_text, leading_text
from runbox_desktop.ui.common import theme
from runbox_desktop.ui.common.painting import CENTER, RIGHT, draw_badge, draw_text, first_that_fits, one_line
from runbox_desktop.ui.playback.synced_player import A, B
from runbox_desktop.ui.sources.table import view_of
from runbox_desktop.ui.state.leads import Leads
from runbox_desktop.ui.state.session import Session
from runbox_desktop.ui.state.slots import Slots
from runbox_desktop.ui.tree.covers import Covers
from runbox_desktop.ui.tree.model import Index, RunTreeModel
from runbox_desktop.ui.tree.outline import PROBLEMS, Group, More, Row, identity

_BADGE = 18
_CHANGED = "feel changed"
_COVER = (56, 34)
_LEAST_LABEL = 70
_ROOM_FOR_TWO_NUMBERS = 140
_MOST_DRAWN = 120
_SELECTED, _HOVERED, _OPEN = (
    each.value
    for each in (QStyle.StateFlag.State_Selected, QStyle.StateFlag.State_MouseOver, QStyle.StateFlag.State_Open)
)
_STATES = _SELECTED | _HOVERED | _OPEN
_SMOOTH = QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform


def badge_box(row: QRect, slot: int) -> QRectF:
    return QRectF(row.right() - 8 - (2 - slot) * (_BADGE + 3), row.center().y() - _BADGE, _BADGE, _BADGE)


def badge_at(row: QRect, point: QPoint) -> int | None:
    return next((slot for slot in (A, B) if badge_box(row, slot).adjusted(-1.5, -4, 1.5, 4).contains(point)), None)


class Rows(QStyledItemDelegate):
    def __init__(self, model: RunTreeModel, session: Session, slots: Slots, covers: Covers, parent: QObject) -> None:
        super().__init__(parent)
        self._model, self._session, self._slots, self._covers = model, session, slots, covers
        self.leads = Leads(session, self)
        self._drawn: dict[str, tuple[object, QPixmap]] = {}
        line = QFontMetrics(theme.font()).height()
        self._one_line, self._two_lines = QSize(0, line + 11), QSize(0, max(2 * line + 14, 46))

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._one_line if isinstance(self._model.item(index), Group | More) else self._two_lines

    def numbers(self, run: Item) -> tuple[str, str]:
        """Its leading number, and the difference from the baseline or the run before."""
        if run.figure:
            return run.figure, ""
        other = self._session.reference_for(run)
        leading = self.leads.of(run)
        difference = leading.since(self.leads.of(other)) if other and other.key != run.key else None
        return amount(leading.value), "" if difference is None else numbers.difference(difference, leading.value)

    def tooltip(self, item: Row | None) -> str:
        if isinstance(item, Problem):
            return item.message
        if not isinstance(item, Item):
            return ""
        lines = [
            item.label,
            item.key,
            full_time(item.run_at),
            item.figure or leading_text(self.leads.of(item)),
        ]
        if difference := self.numbers(item)[1]:
            baseline = self._session.baseline_of(item)
            other = f"the baseline, “{baseline.label}”" if baseline else "the run before"
            lines[-1] += f", {difference} on {other}"
        if self._session.verdicts.mark_of(item.key) == "liked":
            lines.append("Liked, and not outdone." if is_best(self._session.verdicts, item) else "Liked, but outdone.")
        if isinstance(item, Run) and item.source:
            lines.append(f"Commit {item.source.text_with_subject}")
        if changes := self._session.approvals.changes_in(item):
            lines += [
                "It has the approved tuning, and another result. Click to see the two.",
                *map(feel_change_text, changes[:3]),
            ]
        lines += [each.message for each in self._warnings(item)]
        return "\n".join(filter(None, [*lines, self._session.verdicts.note_of(item.key)]))

    def feel(self, run: Item) -> str:
        approvals = self._session.approvals
        if approvals.changes_in(run):
            return _CHANGED
        return "approved" if approvals.is_approved(run) else ""

    def _warnings(self, run: Item) -> tuple[RunWarning, ...]:
        session = self._session
        return run.warnings + session.verdicts.warnings_for(run) + measure_cautions(session.reference_for(run), run)

    def _times(self, run: Item) -> list[str]:
        newest = self._session.catalog.scenarios.get(run.group, (run,))[-1]
        return time_forms(run.run_at, newest.run_at)

    def remark(self, group: Group) -> str:
        """What a scenario's deltas are against, if that is not each run's predecessor."""
        first = next((each for each in group.children if isinstance(each, Item) and not each.figure), None)
        return "Δ to the baseline" if first and self._session.baseline_of(first) else ""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        item, rect, state = self._model.item(index), option.rect, option.state.value & _STATES
        ratio = painter.device().devicePixelRatioF()
        look = (theme.colors(), rect.width(), rect.height(), ratio, state, *self._looks_of(item))
        # Drawing a row takes about a millisecond, and new runs move every row on screen many times a second.
        name = identity(item) if item else ""
        drawn = self._drawn.pop(name, None)
        if drawn is None or drawn[0] != look:
            pixmap = QPixmap(rect.size() * ratio)
            pixmap.setDevicePixelRatio(ratio)
            pixmap.fill(QColor(theme.colors().panel))
            with QPainter(pixmap) as inner:
                self._draw(inner, QRect(QPoint(), rect.size()), item, index, state)
            drawn = look, pixmap
        self._drawn[name] = drawn
        if len(self._drawn) > _MOST_DRAWN:
            del self._drawn[next(iter(self._drawn))]
        painter.drawPixmap(rect.topLeft(), drawn[1])

    def _looks_of(self, item: Row | None) -> tuple[object, ...]:
        """All that a row's drawing depends on."""
        if isinstance(item, Group):
            return item.count, self.remark(item)
        if not isinstance(item, Item):
            return (item,)
        cover = self._covers.of(item)
        own = (item, self._times(item), self.numbers(item), self._warnings(item), self._slots.slots_of(item.key))
        return *own, self.feel(item), self._session.verdicts, cover and cover.cacheKey(), self._covers.is_broken(item)

    def _draw(self, painter: QPainter, row: QRect, item: Row | None, index: Index, state: int) -> None:
        colors, box = theme.colors(), QRectF(row).adjusted(4, 1, -4, -1)
        painter.setRenderHints(_SMOOTH)
        if active := bool(state & (_SELECTED | _HOVERED)):
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colors.selected if state & _SELECTED else colors.raised))
            painter.drawRoundedRect(box, 6, 6)
        if isinstance(item, Item):
            self._paint_run(painter, box, row, item, active)
        elif isinstance(item, Group):
            _paint_group(painter, box, item, self.remark(item), index.parent().isValid(), bool(state & _OPEN))
        elif isinstance(item, Problem):
            theme.draw_icon(painter, "warning", colors.bad, QRectF(box.left() + 14, box.center().y() - 9, 18, 18))
            upper, lower = _lines(box.adjusted(40, 0, -6, 0))
            draw_text(painter, upper, item.cause, colors.text, theme.font())
            draw_text(painter, lower, item.key or item.path, colors.dim, theme.font(0.9))
        else:
            draw_text(painter, box, index.data(), colors.a, theme.font(), CENTER)

    def _paint_run(self, painter: QPainter, box: QRectF, row: QRect, run: Item, active: bool) -> None:
        colors, verdicts = theme.colors(), self._session.verdicts
        cover = QRectF(box.left() + 10, round(box.center().y() - _COVER[1] / 2), *_COVER)
        if view_of(run).has_cover:
            self._paint_cover(painter, cover, run)
        else:
            cover.setWidth(14)
        upper, lower = _lines(QRectF(cover.right() + 8, box.top(), box.right() - cover.right() - 15, box.height()))

        loaded = self._slots.slots_of(run.key)
        for slot in (B, A):
            if active or slot in loaded:
                draw_badge(painter, badge_box(row, slot), slot, filled=slot in loaded)
                upper.setRight(badge_box(row, slot).left() - 4)
        mark, best = verdicts.mark_of(run.key), is_best(verdicts, run)
        for name, color, present in (
            ("star", colors.like, best),
            ("like" if mark == "liked" else "rejected", colors.dim, mark is not None and not best),
            ("pin", colors.a, verdicts.is_baseline(run)),
            ("note", colors.dim, bool(verdicts.note_of(run.key))),
            ("warning", colors.warn, bool(self._warnings(run))),
        ):
            if present and upper.width() > _LEAST_LABEL:
                theme.draw_icon(painter, name, color, QRectF(upper.right() - 14, upper.center().y() - 7, 14, 14))
                upper.setRight(upper.right() - 17)
        bold = theme.font(bold=True)
        label = first_that_fits(label_forms(one_line(run.label)), bold, upper.width())
        draw_text(painter, upper, label, colors.dim if mark == "rejected" else colors.text, bold)

        small = theme.font(0.88)
        measured, difference = self.numbers(run)
        if difference and lower.width() > _ROOM_FOR_TWO_NUMBERS * (1.4 if self.feel(run) else 1):
            lower.setRight(lower.right() - draw_text(painter, lower, difference, colors.dim, small, RIGHT) - 6)
        lower.setRight(lower.right() - draw_text(painter, lower, measured, colors.text, small, RIGHT) - 6)
        feel = self.feel(run)
        color = colors.warn if feel == _CHANGED else colors.good
        if run.alarming:
            color = colors.bad
        if run.alarming or run.status in ("passed", "solved"):
            mark_box = QRectF(lower.left() - 1, lower.center().y() - 6, 13, 13)
            icon = "check" if run.passed else "close"
            theme.draw_icon(painter, "warning" if feel == _CHANGED else icon, color, mark_box)
            lower.setLeft(lower.left() + 14)
        words = [
            each for each in (feel, "kept" if run.kept else "", "" if run.status == "passed" else run.status) if each
        ]
        texts = [" · ".join([*words, time]) for time in self._times(run)]
        text = first_that_fits([*texts, " · ".join(words)], small, lower.width())
        draw_text(painter, lower, text, color if run.alarming or feel == _CHANGED else colors.dim, small)

    def _paint_cover(self, painter: QPainter, box: QRectF, run: Item) -> None:
        colors = theme.colors()
        painter.fillRect(box, QColor(colors.stage))
        if picture := self._covers.of(run):
            target = QRectF(
                box.topLeft(), picture.size().toSizeF().scaled(box.size(), Qt.AspectRatioMode.KeepAspectRatio)
            )
            target.moveCenter(box.center())
            painter.drawPixmap(target, picture, QRectF(picture.rect()))
        elif run.clip is None or self._covers.is_broken(run):
            name, color = ("warning", colors.bad) if run.clip else ("sketch", colors.dim)
            theme.draw_icon(painter, name, color, QRectF(box.center().x() - 11, box.center().y() - 11, 22, 22))


def _lines(box: QRectF) -> tuple[QRectF, QRectF]:
    height = box.height() / 2 - 3
    return tuple(QRectF(box.left(), top, box.width(), height) for top in (box.top() + 3, box.center().y()))  # type: ignore[return-value]


def _paint_group(painter: QPainter, box: QRectF, group: Group, remark: str, nested: bool, expanded: bool) -> None:
    colors = theme.colors()
    box = box.adjusted(12 if nested else 2, 0, -7, 0)
    theme.draw_icon(
        painter, "down" if expanded else "forward", colors.dim, QRectF(box.left() + 2, box.center().y() - 6, 13, 13)
    )
    taken = draw_text(painter, box, f"{group.count:,}", colors.dim, theme.font(0.88), RIGHT)
    color = colors.bad if group.key == PROBLEMS else colors.text
    if remark:
        taken += draw_text(painter, box.adjusted(60, 0, -taken - 8, 0), remark, colors.dim, theme.font(0.88), RIGHT) + 8
    draw_text(painter, box.adjusted(20, 0, -taken - 8, 0), group.title, color, theme.font(bold=not nested))
