"""Asking before a scenario is renamed, copied, played again or deleted."""

from collections.abc import Callable

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from runbox_desktop.core.errors import Refusal
from runbox_desktop.ui.common.widgets import label
from runbox_desktop.ui.dialogs.base import Dialog


class ScenarioNameDialog(Dialog):
    def __init__(self, verb: str, old: str, about: str, check: Callable[[str], None], parent: QWidget) -> None:
        """`check` refuses a name that can't be used."""
        super().__init__(f"{verb} “{old}”", parent)
        self._old, self._check = old, check
        self.field = QLineEdit(old)
        self.field.setAccessibleName("New name")
        self.field.selectAll()
        self.field.textChanged.connect(self._refresh)
        self.fault = label(role="bad", wrap=True)
        form = QFormLayout()
        form.addRow("New name", self.field)
        self.fill(form, label(about, "dim", wrap=True), self.fault)
        self.ok.setText(verb)
        self._refresh()

    @property
    def name(self) -> str:
        return self.field.text().strip()

    def _refresh(self) -> None:
        fault = ""
        is_new = self.name not in ("", self._old)
        if is_new:
            try:
                self._check(self.name)
            except Refusal as refusal:
                fault = str(refusal)
        self.fault.setText(fault)
        self.fault.setVisible(bool(fault))
        self.ok.setEnabled(is_new and not fault)


class ScenarioQuestion(Dialog):
    def __init__(self, verb: str, question: str, about: str, parent: QWidget, *more: QWidget) -> None:
        super().__init__(f"{verb} Scenario", parent)
        self.fill(label(question, wrap=True), label(about, "dim", wrap=True), *more)
        self.ok.setText(verb)
        self.ok.setAutoDefault(False)
        self.cancel.setDefault(True)
