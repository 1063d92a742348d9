"""The Help menu: the sheet of shortcuts, made from the table of actions, and About."""

from PySide6.QtWidgets import QMessageBox, QWidget

from runbox_desktop import __version__
from runbox_desktop.ui.actions.registry import key_text
from runbox_desktop.ui.actions.table import MENUS, specs_in
from runbox_desktop.ui.common.keyboard import with_native_keys
from runbox_desktop.ui.common.page import Cell, Page, columns, heading, table
from runbox_desktop.ui.common.theme import TITLE
from runbox_desktop.ui.dialogs.base import show_sheet

_MOUSE = (
    ("Click a run", "Load it in B"),
    ("Ctrl+click runs", "Select several"),
    ("Wheel", "Step; with Shift by 10"),
    ("Ctrl+wheel", "Zoom a picture or the timeline"),
    ("Drag a picture", "Scrub; pan when zoomed"),
    ("Right-drag the timeline", "Pan it"),
    ("Right-click a marker or a lane", "Measure from it; more"),
    ("Esc", "Leave a box, or the wall"),
)


class Sheet(Page):
    def compose(self) -> str:
        sections = {
            title.replace("&", ""): [(key_text(each), each.text.rstrip("…")) for each in specs_in(items) if each.keys]
            for title, items in MENUS.items()
        }
        blocks = [
            heading(title) + table((Cell(with_native_keys(keys), bold=True), text) for keys, text in rows)
            for title, rows in (*sections.items(), ("Mouse", _MOUSE))
            if rows
        ]
        return columns(blocks, 3)


def show_shortcuts(parent: QWidget) -> None:
    sheet = Sheet("Shortcuts")
    sheet.refresh()
    show_sheet("Shortcuts", sheet, parent, (1080, 700))


def show_about(parent: QWidget) -> None:
    QMessageBox.about(parent, TITLE, f"{TITLE} {__version__}\n\nEverything stays on this computer.")
