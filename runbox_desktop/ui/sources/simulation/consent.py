"""The dialogs that show an adapter's command before it runs."""

import shlex
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QFormLayout, QLineEdit, QWidget

from runbox_desktop.core.errors import Refusal
from runbox_desktop.services import simulating
from runbox_desktop.sources.simulation.config import AdapterCommand, Plan
from runbox_desktop.ui.common.widgets import button, label, row, set_role
from runbox_desktop.ui.dialogs.base import Dialog


def _announcement(command: Sequence[str], cwd: object) -> str:
    return f"This runs on your computer, with your rights:\n\n{shlex.join(command)}\n\nin {cwd}"


class StartDialog(Dialog):
    def __init__(self, folder: Path, start: Callable[[Plan, str | None], None], parent: QWidget) -> None:
        super().__init__("Run a Simulation", parent)
        self._folder, self._start = folder, start
        self._plan: Plan | None = None
        self.config, self.bridge = QLineEdit(), QLineEdit(placeholderText="As the simulation's driver_config says")
        self.label = QLineEdit(placeholderText="Optional")
        self.label.setAccessibleName("Label")
        form = QFormLayout()
        self.config.setText(str(folder / "simulation.json") if (folder / "simulation.json").is_file() else "")
        for name, field in (("Simulation", self.config), ("Bridge", self.bridge)):
            field.setAccessibleName(name)
            field.textChanged.connect(self._read)
            form.addRow(name, row(field, button("Browse…", partial(self._browse, field), "small")))
        form.addRow("Label", self.label)
        self.about = label(wrap=True)
        self.about.setMinimumHeight(self.fontMetrics().lineSpacing() * 8)
        self.about.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.fill(form, self.about)
        self.setMinimumWidth(640)
        self._read()

    def accept(self) -> None:
        # What starts is the plan that was shown, whatever the files say by now.
        if self._plan:
            self._start(self._plan, self.label.text().strip() or None)
            super().accept()

    def _browse(self, field: QLineEdit) -> None:
        start = str(Path(self.config.text()).parent if self.config.text() else self._folder)
        if chosen := QFileDialog.getOpenFileName(self, field.accessibleName(), start, "JSON (*.json)")[0]:
            field.setText(chosen)

    def _read(self) -> None:
        self._plan = None
        text, role = "Choose a simulation.json.", "dim"
        if self.config.text():
            try:
                file = self._folder / self.config.text()
                bridge = self._folder / self.bridge.text() if self.bridge.text() else simulating.usual_bridge(file)
                self._plan = simulating.load_plan(file, bridge)
                text, role = _announcement(self._plan.command, self._plan.bridge.cwd), ""
            except Refusal as refusal:
                text, role = str(refusal), "bad"
        self.about.setText(text)
        set_role(self.about, role)
        self.ok.setEnabled(self._plan is not None)
        self.ok.setText(f"Play {self._plan.runs:,} Games" if self._plan else "Play")


class ConsentDialog(Dialog):
    def __init__(self, title: str, adapter: AdapterCommand, parent: QWidget) -> None:
        super().__init__(title, parent)
        self.about = label(_announcement(adapter.command, adapter.cwd), wrap=True)
        self.ok.setText(title)
        # The Enter that asked for it may repeat.
        self.ok.setAutoDefault(False)
        self.cancel.setDefault(True)
        self.fill(self.about)
