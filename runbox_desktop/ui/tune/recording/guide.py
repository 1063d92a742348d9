"""The Tune pane during a guided tuning: where the person's taste seems to lie, and how sure that is."""

from typing import Any

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from runbox_desktop.core.text import scalar, some_of
from runbox_desktop.games.config.parameter import Tuning
from runbox_desktop.services.tuning.tuner import Leaning
from runbox_desktop.ui.activities.guided import Guided
from runbox_desktop.ui.common import theme
from runbox_desktop.ui.common.painting import CENTER, RIGHT, draw_text
from runbox_desktop.ui.common.widgets import STRETCH, Panel, button, column, label, row, scroller, set_role
from runbox_desktop.ui.state.record_queue import RecordQueue
from runbox_desktop.ui.tune.progress import RecordingProgress

_HEIGHT = 96
_ENOUGH = {1: 8, 2: 20, 3: 25, 4: 30}


class Leanings(QWidget):
    """For each parameter, a bar for the chance that each value is the best, over a mark for each value tried."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Where your taste seems to lie")
        self.leanings: list[Leaning] = []
        self._suggested: Tuning | None = None

    def show_leanings(self, leanings: list[Leaning], suggested: Tuning | None) -> None:
        self.leanings, self._suggested = leanings, suggested
        self.setMinimumHeight(_HEIGHT * len(leanings))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for at, leaning in enumerate(self.leanings):
                self._paint(painter, QRectF(12, at * _HEIGHT, self.width() - 24, _HEIGHT - 10), leaning)

    def _paint(self, painter: QPainter, box: QRectF, leaning: Leaning) -> None:
        colors, small = theme.colors(), theme.font(0.85)
        head = QRectF(box.left(), box.top(), box.width(), 20)
        foot = QRectF(box.left(), box.bottom() - 15, box.width(), 15)
        bars = box.adjusted(0, 23, 0, -23)
        low, high = float(leaning.values[0]), float(leaning.values[-1])
        width = bars.width() / len(leaning.values)

        def x_of(value: Any) -> float:
            share = (float(value) - low) / ((high - low) or 1)
            return bars.left() + width / 2 + min(max(share, 0), 1) * (bars.width() - width)

        for value, chance in zip(leaning.values, leaning.chances, strict=True):
            height = bars.height() * chance / max(*leaning.chances, 0.25)
            likely = self._suggested and float(leaning.likely[0]) <= float(value) <= float(leaning.likely[1])
            bar = QRectF(x_of(value) - width / 2 + 0.5, bars.bottom() - height, width - 1, height)
            painter.fillRect(bar, QColor(colors.good if likely else colors.faint))
        painter.fillRect(QRectF(bars.left(), bars.bottom(), bars.width(), 1), QColor(colors.line))
        for value in leaning.tried:
            painter.fillRect(QRectF(x_of(value) - 0.5, bars.bottom() + 3, 1, 4), QColor(colors.dim))
        draw_text(painter, foot, scalar(leaning.values[0]), colors.dim, small)
        draw_text(painter, foot, scalar(leaning.values[-1]), colors.dim, small, RIGHT)
        if self._suggested:
            value = self._suggested[leaning.name]
            likely_text = " to ".join(dict.fromkeys(map(scalar, leaning.likely)))
            painter.fillRect(QRectF(x_of(value) - 0.75, bars.top(), 1.5, bars.height()), QColor(colors.text))
            head.setRight(
                head.right()
                - draw_text(painter, head, f"≈ {scalar(value)}", colors.text, theme.font(bold=True), RIGHT)
                - 6
            )
            draw_text(painter, foot, f"likely {likely_text}", colors.good, small, CENTER)
        draw_text(painter, head, leaning.name, colors.text, theme.font())


class Guide(Panel):
    def __init__(self, guided: Guided, recording: RecordQueue) -> None:
        super().__init__()
        self._guided = guided
        self._drawn: object = None
        self.title = label(role="title")
        self.about = label(role="dim", wrap=True)
        self.remarks = label(role="warn", wrap=True)
        self.plot = Leanings()
        self.afresh = button("Start Afresh", lambda: guided.end(afresh=True), "small")
        self.finish = button("Finish", lambda: guided.set_final(not guided.final), "small")
        self.stop = button("Stop", guided.leave, "small")
        self.stop.setToolTip("Your answers are kept, and you can resume")
        head = column(self.title, self.about, margins=(12, 10, 10, 2), spacing=3)
        foot = column(self.remarks, self.afresh, row(self.stop, self.finish), margins=(10, 0, 10, 0))
        self.setLayout(column(head, scroller(column(self.plot, STRETCH)), RecordingProgress(recording), foot))
        guided.changed.connect(self._refresh)

    def _refresh(self) -> None:
        guided, tuner = self._guided, self._guided.tuner
        if tuner is None:
            return
        count, enough = len(tuner.choices), _ENOUGH[len(tuner.subject.over)]
        self.title.setText("The last choice" if guided.final else f"Choice {count + 1}")
        if guided.waiting:
            self.about.setText("The next run is on its way. It plays as soon as it is recorded.")
        elif guided.final:
            self.about.setText("Where you started, against what your answers suggest. The winner is liked.")
        else:
            self.about.setText(f"Say which feels better. This is an estimate, and about {enough} answers settle it.")
        if lock := tuner.subject.lock:
            kept = f"Every run keeps {some_of(list(lock.measures))}, by moving {some_of(lock.by)}."
            self.about.setText(f"{self.about.text()} {kept}")
        self.remarks.setText(" ".join(tuner.remarks))
        self.remarks.setVisible(bool(tuner.remarks))
        self.afresh.setVisible(tuner.is_stale)
        self.finish.setText("Go On Tuning" if guided.final else "Finish")
        self.finish.setEnabled(count > 0)
        set_role(self.finish, "primary" if count >= enough and not guided.final else "small")
        if self._drawn is not tuner:
            self._drawn = tuner
            self.plot.show_leanings(tuner.leanings(), None if tuner.is_mixed else tuner.suggested)
