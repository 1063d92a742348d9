"""The kinds of event in the loaded runs. A click hides or shows one."""

from collections import Counter
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolButton, QWidget

from runbox_desktop.ui.bay.marking import Marking
from runbox_desktop.ui.common import theme
from runbox_desktop.ui.common.marker_shapes import marker_icon
from runbox_desktop.ui.common.widgets import menu_button, menu_text, tip, tool

_MOST_BUTTONS = 16
_MOST_IN_MENU = 200


class Legend(QWidget):
    def __init__(self, marking: Marking) -> None:
        super().__init__()
        self._marking = marking
        self.buttons: dict[str, QToolButton] = {}
        self._menu = QMenu(self)
        self._more = menu_button("All kinds", self._menu)
        self._more.setParent(self)
        self._shown: object = None
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(self._more.sizeHint().height())
        self.setMinimumWidth(1)
        marking.changed.connect(self.refresh)

    def refresh(self) -> None:
        loaded = [markers for markers in self._marking.slots if markers]
        counts: Counter[str] = Counter()
        for markers in loaded:
            counts.update({kind: len(ticks) for kind, ticks in markers.ticks.items()})
        kinds = self._marking.kinds
        styles = {kind: kinds.style(loaded[0].run, kind) for kind in counts}
        if self._shown == (styles, theme.colors()):
            return
        self._shown = styles, theme.colors()
        for each in self.buttons.values():
            each.hide()
            each.deleteLater()
        self.buttons = {}
        self._menu.clear()
        for kind in sorted(styles, key=styles.__getitem__)[:_MOST_IN_MENU]:
            action = QAction(marker_icon(styles[kind]), menu_text(kind[:24]), self._menu)
            action.setCheckable(True)
            action.setChecked(kind not in kinds.hidden)
            action.setToolTip(tip(f"Show or hide {kind}"))
            action.toggled.connect(partial(self._marking.show_kind, kind))
            self._menu.addAction(action)
            if len(self.buttons) < _MOST_BUTTONS:
                each = self.buttons[kind] = tool(action)
                each.setParent(self)
                each.setProperty("role", "legend")
                each.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
                each.setIconSize(QSize(11, 11))
        # A new widget joins the tab order at the window's end, so these are brought to the legend's own place.
        if self.buttons:
            for before, after in pairwise((self._more, *self.buttons.values(), self._more)):
                QWidget.setTabOrder(before, after)
        self._place()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place()

    def _place(self) -> None:
        widths = [each.sizeHint().width() for each in self.buttons.values()]
        overflows = sum(widths) > self.width() or len(self._menu.actions()) > len(widths)
        room = self.width() - self._more.sizeHint().width() if overflows else self.width()
        left = 0
        for each, width in zip(self.buttons.values(), widths, strict=True):
            each.setGeometry(left, 0, width, self.height())
            left += width
            each.setVisible(left <= room)
        self._more.setGeometry(room, 0, self.width() - room, self.height())
        self._more.setVisible(overflows and room >= 0)
