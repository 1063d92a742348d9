"""Closing the window without losing a verdict or a note."""

from PySide6.QtCore import QEventLoop, Qt
from PySide6.QtWidgets import QApplication, QMessageBox

from runbox_desktop.ui.common.theme import TITLE
from runbox_desktop.ui.state.session import Session
from runbox_desktop.ui.verdict.pane import VerdictPane


def may_leave(session: Session, pane: VerdictPane) -> bool:
    """Wait for the verdicts that are on their way. If one fails, the operator decides whether to leave."""
    failed_before = pane.failed
    pane.drafts.finish()
    flags = QEventLoop.ProcessEventsFlag
    while session.saving:
        QApplication.processEvents(flags.ExcludeUserInputEvents | flags.WaitForMoreEvents)
    notes = [f"Note on “{run.label}”: {text}" for run, text in pane.drafts.unsaved]
    if not notes and (failed_before or not pane.failed):
        return True
    box = QMessageBox(QMessageBox.Icon.Warning, TITLE, "\n\n".join([pane.status.text(), *notes]), parent=pane.window())
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDefaultButton(box.addButton("Stay", QMessageBox.ButtonRole.RejectRole))
    leave = box.addButton("Quit and Lose It", QMessageBox.ButtonRole.DestructiveRole)
    box.exec()
    return box.clickedButton() is leave
