"""The two kinds of dialog: one that asks, and one to read."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QLayout,
    QScrollArea,
    QWidget,
)

from runbox_desktop.ui.common.widgets import Part, column, scroller


class Dialog(QDialog):
    def __init__(self, title: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(440)
        self.buttons = QDialogButtonBox()
        self.ok = self.buttons.addButton("OK", QDialogButtonBox.ButtonRole.AcceptRole)
        self.ok.setProperty("role", "primary")
        self.cancel = self.buttons.addButton("Cancel", QDialogButtonBox.ButtonRole.RejectRole)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)

    def fill(self, *parts: Part) -> None:
        self.setLayout(column(*parts, self.buttons, margins=(16, 16, 16, 14), spacing=14))


def show_sheet(title: str, content: QWidget, parent: QWidget, size: tuple[int, int], margin: int = 0) -> None:
    """Something to read, which blocks nothing."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setLayout(column(content, margins=(margin, margin, margin, margin)))
    dialog.resize(min(size[0], parent.width() - 40), min(size[1], parent.height() - 40))
    dialog.show()


def ask_where_to_save(parent: QWidget, title: str, usual: Path, kind: str) -> Path | None:
    if not (chosen := QFileDialog.getSaveFileName(parent, title, str(usual), f"{kind} (*{usual.suffix})")[0]):
        return None
    # Not every system's dialog adds the suffix, and that name was not asked about if it exists.
    whole = Path(chosen + usual.suffix)
    return Path(chosen) if Path(chosen).suffix or whole.exists() else whole


def scrolled(layout: QLayout) -> QScrollArea:
    """For a list that may be longer than the screen."""
    area = scroller(layout)
    area.setFixedHeight(min(layout.sizeHint().height() + 2, 340))
    return area
