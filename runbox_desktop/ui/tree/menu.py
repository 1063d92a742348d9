"""The menu of a row in the tree."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtWidgets import QMenu, QWidget

from runbox_desktop.core.problems import Problem
from runbox_desktop.core.runs.item import Item
from runbox_desktop.ui.actions.registry import Actions
from runbox_desktop.ui.playback.synced_player import A, B
from runbox_desktop.ui.sources.table import view_of
from runbox_desktop.ui.state.session import Session
from runbox_desktop.ui.state.slots import Slots
from runbox_desktop.ui.tree.outline import Row, scenario_of


def row_menu(
    item: Row | None,
    session: Session,
    slots: Slots,
    actions: Actions,
    toggle_pin: Callable[[Item], None],
    window: QWidget,
) -> QMenu:
    menu = QMenu()
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if isinstance(item, Item):
        before, pinned = session.catalog.previous(item), session.verdicts.is_baseline(item)
        menu.addAction("Load in A", lambda: slots.put(A, item))
        menu.addAction("Load in B", lambda: slots.put(B, item))
        menu.addAction("Compare with the Run Before", lambda: slots.set_pair(before, item)).setEnabled(bool(before))
        menu.addAction("Unpin the Baseline" if pinned else "Pin as the Baseline", lambda: toggle_pin(item))
    if scenario_of(item):
        menu.addSeparator()
        menu.addActions([actions["wall"], actions["pick"]])
        menu.addSeparator()
    if isinstance(item, Item):
        menu.addAction("Copy Key", lambda: QGuiApplication.clipboard().setText(item.key))
    if isinstance(item, Item | Problem):
        folder = item.folder if isinstance(item, Item) else str(Path(item.path).parent)
        menu.addAction("Show Folder", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(folder)))
    if isinstance(item, Item):
        for text, act in view_of(item).menu:
            menu.addAction(text, partial(act, session, item, window))
    return menu
