"""The dialog that asks for several runs of one scenario."""

from collections.abc import Callable, Collection, Sequence

from PySide6.QtCore import QEvent, QModelIndex, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QListWidget, QListWidgetItem, QWidget

from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.text import count_of, scalar
from runbox_desktop.presentation.numbers import amount, short_time
from runbox_desktop.ui.common.painting import one_line
from runbox_desktop.ui.common.widgets import STRETCH, button, label, row
from runbox_desktop.ui.dialogs.base import Dialog

_ON, _OFF = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class RunChooser(Dialog):
    def __init__(
        self,
        title: str,
        runs: Sequence[Item],
        ticked: Collection[str],
        allowed: range,
        chosen: Callable[[list[Item], bool], object],
        parent: QWidget,
    ) -> None:
        """`chosen` gets the runs, oldest first, and whether Blind is ticked."""
        super().__init__(title, parent)
        self._runs, self._allowed, self._chosen = runs, allowed, chosen
        self.list = QListWidget()
        self.list.setAccessibleName("Runs")
        self.list.setSpacing(2)
        varied = [name for name in runs[0].tuning if len({scalar(run.tuning.get(name)) for run in runs}) > 1][:3]
        for run in runs:
            tuning = ", ".join(f"{name} {scalar(run.tuning.get(name))}" for name in varied)
            parts = (run.label, short_time(run.run_at), amount(run.measured), tuning)
            item = QListWidgetItem(one_line(" · ".join(filter(None, parts))), self.list)
            # Not checkable by Qt, so that a click anywhere on the row ticks it, and only once.
            item.setFlags(Qt.ItemFlag.ItemIsEnabled)
            item.setCheckState(_ON if run.key in ticked else _OFF)
        self.blind = QCheckBox("Blind: shuffle the sides, and hide labels and numbers")
        self._count = label(role="dim")
        self.list.clicked.connect(self._toggle)
        self.list.installEventFilter(self)
        self.fill(
            self.list,
            row(
                self._count,
                STRETCH,
                button("All", lambda: self._tick_all(_ON)),
                button("None", lambda: self._tick_all(_OFF)),
            ),
            self.blind,
        )
        self.ok.setText(title)
        self.resize(640, 380)
        self._refresh()

    @property
    def ticked(self) -> list[Item]:
        return [run for at, run in enumerate(self._runs) if self.list.item(at).checkState() == _ON][::-1]

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() == Qt.Key.Key_Space:
            self._toggle(self.list.currentIndex())
            return True
        return False

    def accept(self) -> None:
        self._chosen(self.ticked, self.blind.isChecked())
        super().accept()

    def _toggle(self, index: QModelIndex) -> None:
        if item := self.list.item(index.row()):
            item.setCheckState(_OFF if item.checkState() == _ON else _ON)
            self._refresh()

    def _tick_all(self, state: Qt.CheckState) -> None:
        for at in range(self.list.count()):
            self.list.item(at).setCheckState(state)
        self._refresh()

    def _refresh(self) -> None:
        count, allowed = len(self.ticked), self._allowed
        self.ok.setEnabled(count in allowed)
        self._count.setText(
            count_of(count, "run") + ("" if count in allowed else f": tick {allowed[0]} to {allowed[-1]}")
        )
