"""Asking for the name of a scenario that is about to be played."""

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.harness import Harness
from runbox_desktop.services.setup.taping import check_new_scenario, free_scenario_name
from runbox_desktop.ui.common.widgets import label
from runbox_desktop.ui.dialogs.base import Dialog
from runbox_desktop.ui.tune.setup.play_page import saves_box


class ScenarioDialog(Dialog):
    def __init__(self, harness: Harness, parent: QWidget) -> None:
        super().__init__("New Scenario", parent)
        self._harness = harness
        self.name = QLineEdit(free_scenario_name(harness))
        self.saves = saves_box()
        self.name.setAccessibleName("Name")
        self.name.selectAll()
        self.name.textChanged.connect(self._refresh)
        self.fault = label(role="bad", wrap=True)
        form = QFormLayout()
        form.addRow("Name", self.name)
        about = (
            "The game opens. Play a few seconds of what you want to judge, such as two jumps. "
            "Then close its window. Every recording replays what you did."
        )
        self.fill(label(about, wrap=True), form, self.saves, self.fault)
        self.saves.setVisible(harness.can_step)
        self.ok.setText("Play")
        self._refresh()

    def _refresh(self) -> None:
        try:
            check_new_scenario(self._harness, self.name.text().strip(), replace=False)
            self.fault.clear()
        except Refusal as refusal:
            self.fault.setText(str(refusal).replace(", or add --force", ""))
        self.fault.setVisible(bool(self.fault.text()))
        self.ok.setEnabled(not self.fault.text())
