"""The menu of a row in the tree."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtWidgets import QMenu

from runbox_desktop.core.findings import Problem
from runbox_desktop.core.run import Run
from runbox_desktop.playback.bay import A, B
from runbox_desktop.ui.actions import Actions
from runbox_desktop.ui.session import Session
from runbox_desktop.ui.slots import Slots
from runbox_desktop.ui.tree.outline import Item, scenario_of


def row_menu(
    item: Item | None,
    session: Session,
    slots: Slots,
    actions: Actions,
    toggle_pin: Callable[[Run], None],
    ask_timing: Callable[[str], None],
) -> QMenu:
    menu = QMenu()
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if isinstance(item, Run):
        before, pinned = session.catalog.previous(item), session.verdicts.is_baseline(item)
        menu.addAction("Load in A", lambda: slots.put(A, item))
        menu.addAction("Load in B", lambda: slots.put(B, item))
        menu.addAction("Compare with the Run Before", lambda: slots.set_pair(before, item)).setEnabled(bool(before))
        menu.addAction("Unpin the Baseline" if pinned else "Pin as the Baseline", lambda: toggle_pin(item))
    if scenario_of(item):
        menu.addSeparator()
        menu.addActions([actions["wall"], actions["pick"]])
        menu.addSeparator()
    if isinstance(item, Run):
        menu.addAction("Copy Key", lambda: QGuiApplication.clipboard().setText(item.key))
    if isinstance(item, Run | Problem):
        folder = item.folder if isinstance(item, Run) else str(Path(item.path).parent)
        menu.addAction("Show Folder", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(folder)))
    if isinstance(item, Run) and not item.detail:
        menu.addAction("Game Timing…", lambda: ask_timing(item.game))
    return menu
