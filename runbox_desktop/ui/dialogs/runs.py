"""Asking before runs are renamed or deleted."""

from collections.abc import Sequence

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.text import count_of, some_of
from runbox_desktop.sources.runs.given_name import LONGEST_NAME
from runbox_desktop.ui.common.painting import one_line
from runbox_desktop.ui.common.widgets import label
from runbox_desktop.ui.dialogs.base import Dialog


class RenameRunDialog(Dialog):
    def __init__(self, run: Run, parent: QWidget) -> None:
        super().__init__("Rename Run", parent)
        self.field = QLineEdit(one_line(run.label), placeholderText=one_line(run.recorded_label or run.label))
        self.field.setMaxLength(LONGEST_NAME)
        self.field.setAccessibleName("New name")
        self.field.selectAll()
        form = QFormLayout()
        form.addRow("New name", self.field)
        about = "Its verdicts stay with it. Leave the name empty to get the recorded one back."
        self.fill(form, label(about, "dim", wrap=True))
        self.ok.setText("Rename")


class DeleteRunsDialog(Dialog):
    def __init__(self, runs: Sequence[Run], parent: QWidget) -> None:
        super().__init__("Delete Runs" if len(runs) > 1 else "Delete Run", parent)
        names = some_of([f"“{one_line(run.label)}”" for run in runs])
        question = f"Delete {count_of(len(runs), 'run')}: {names}?" if len(runs) > 1 else f"Delete {names}?"
        about = (
            "A run's folder is deleted with all that is in it, and that can't be undone. Verdicts and approvals stay, "
            "and a run that you liked or pinned stays in the list as a kept copy, unless you have freed that."
        )
        self.fill(label(question, wrap=True), label(about, "dim", wrap=True))
        self.ok.setText("Delete")
        self.ok.setAutoDefault(False)
        self.cancel.setDefault(True)
