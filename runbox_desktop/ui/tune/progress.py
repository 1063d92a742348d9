"""How far a recording has come, and what its harness says."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QProgressBar

from runbox_desktop.ui.common.widgets import ElidedLabel, Panel, button, code_view, column, label, row
from runbox_desktop.ui.state.recording import Recording


class RecordingProgress(Panel):
    def __init__(self, recording: Recording) -> None:
        super().__init__()
        self._recording = recording
        self.text, self.fault = ElidedLabel("dim"), label(role="bad", wrap=True)
        self.fault.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.cancel = button("Cancel", recording.cancel, "corner")
        self._bar = QProgressBar(textVisible=False)
        self.output = code_view("The harness's output")
        self.output.setFixedHeight(self.output.fontMetrics().lineSpacing() * 7)
        head = row(self.text, self.cancel)
        head.setStretchFactor(self.text, 1)
        self.setLayout(column(head, self._bar, self.fault, self.output, margins=(10, 6, 10, 0), spacing=4))
        recording.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        recording = self._recording
        total, ended = sum(len(each.takes) for each in recording.orders), sum(each.ended for each in recording.orders)
        for part in (self.text, self.cancel, self._bar):
            part.setVisible(total > 0)
        if total:
            take = recording.orders[0].takes[0]
            one = "Taping, then replaying…" if take.taping else f"Recording “{take.label}”…"
            self.text.setText(one if total == 1 else f"Recorded {ended} of {total}…")
            self._bar.setRange(0, total if ended else 0)
            self._bar.setValue(ended)
        self.fault.setText(recording.fault)
        self.fault.setVisible(bool(recording.fault))
        if self.output.toPlainText() != recording.output:
            self.output.setPlainText(recording.output)
            self.output.moveCursor(QTextCursor.MoveOperation.End)
        self.output.setVisible(bool(recording.output and (total or recording.fault)))
        self.setVisible(bool(total or recording.fault))
