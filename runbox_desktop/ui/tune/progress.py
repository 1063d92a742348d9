"""How far a recording has come. What the game printed is behind a click."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QProgressBar

from runbox_desktop.ui.common.widgets import ElidedLabel, Panel, button, code_view, column, label, row, set_role
from runbox_desktop.ui.state.record_queue import RecordQueue

_BAR_STEPS = 1000


class RecordingProgress(Panel):
    def __init__(self, recording: RecordQueue) -> None:
        super().__init__()
        self._recording = recording
        self.text = label(role="dim", wrap=True)
        self.fault = label(role="bad", wrap=True)
        self.fault.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.cancel = button("Cancel", recording.cancel, "corner")
        self._bar = QProgressBar(textVisible=False)
        self.go_on = button("Go On", self._go_on)
        self._answers = Panel(row(self.go_on, button("Not Now", recording.cancel)))
        self.count = ElidedLabel("dim")
        self.show_log = button("Log", self._refresh, "corner")
        self.show_log.setCheckable(True)
        self.show_log.setToolTip("Show what the game has printed")
        self.output = code_view("What the game has printed")
        self.output.setFixedHeight(self.output.fontMetrics().lineSpacing() * 7)
        foot = row(self.count, self.show_log, self.cancel, spacing=4)
        foot.setStretchFactor(self.count, 1)
        parts = self.text, self._bar, self.fault, self._answers, foot, self.output
        self.setLayout(column(*parts, margins=(10, 6, 10, 0), spacing=4))
        recording.changed.connect(self._refresh)
        self._refresh()

    def _go_on(self) -> None:
        if self._recording.go_on:
            self._recording.go_on()

    def _refresh(self) -> None:
        recording = self._recording
        total = sum(len(each.takes) for each in recording.orders)
        for part in (self.text, self.cancel, self._bar):
            part.setVisible(total > 0)
        self.count.setText("")
        if total:
            self._show_progress(total)
        self.fault.setText(recording.fault)
        set_role(self.fault, "warn" if recording.go_on else "bad")
        self._answers.setVisible(recording.go_on is not None)
        self.fault.setVisible(bool(recording.fault))
        if self.output.toPlainText() != recording.output:
            self.output.setPlainText(recording.output)
            self.output.moveCursor(QTextCursor.MoveOperation.End)
        is_plain_recording = total > 0 and recording.orders[0].task is None
        has_log = bool(recording.output and (is_plain_recording or recording.fault))
        self.show_log.setVisible(has_log)
        self.count.setVisible(total > 0 or has_log)
        self.output.setVisible(has_log and self.show_log.isChecked())
        self.setVisible(bool(total or recording.fault))

    def _show_progress(self, total: int) -> None:
        orders = self._recording.orders
        ended = sum(each.ended for each in orders)
        done = min((ended + sum(orders[0].shares.values())) / total, 1)
        if orders[0].task or orders[0].step:
            self.text.setText(f"{(orders[0].step or 'Starting').rstrip('.…')}…")
        elif total == 1:
            self.text.setText(f"Recording “{orders[0].takes[0].label}”…")
        else:
            self.text.setText(f"Recorded {ended} of {total}…")
        if total == 1 and orders[0].task is None and (ticks := orders[0].ticks):
            self.count.setText(f"tick {ticks[0]} / {ticks[1]}")
        self._bar.setRange(0, _BAR_STEPS if done else 0)
        self._bar.setValue(round(done * _BAR_STEPS))
