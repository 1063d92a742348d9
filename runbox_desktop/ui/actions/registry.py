"""Qt's actions and menus, made from the table."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from runbox_desktop.ui.actions.table import MENUS, REVEALING, Spec, Submenu
from runbox_desktop.ui.common import theme


def key_text(spec: Spec) -> str:
    return " or ".join(QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText) for key in spec.keys.split())


class Actions:
    def __init__(self, window: QWidget, bar: QMenuBar) -> None:
        self.menus: dict[str, QMenu] = {}
        self._wanted: dict[str, bool] = {}
        self._masked = False
        self._window = window
        self._handlers: dict[str, Callable[[], object]] = {}
        self._actions: dict[str, QAction] = {}
        self._icons: dict[str, tuple[str, str]] = {}
        self._groups: dict[str, QActionGroup] = {}
        for title, items in MENUS.items():
            self._fill(bar.addMenu(title), items)

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name]

    def bind(self, handlers: dict[str, Callable[[], object]]) -> None:
        assert not self._handlers.keys() & handlers.keys()
        self._handlers |= handlers

    def enable(self, enabled: bool, *names: str) -> None:
        for name in names:
            self._wanted[name] = enabled
            self[name].setEnabled(enabled and not (self._masked and name in REVEALING))

    def mask(self, masked: bool) -> None:
        self._masked = masked
        for name in REVEALING:
            self.enable(self._wanted.get(name, True), name)

    def set_icon(self, name: str, icon: str, color: str = "text") -> None:
        """`color` names one of the theme's."""
        if self._icons.get(name) != (icon, color):
            self._icons[name] = icon, color
            self[name].setIcon(theme.icon(icon, getattr(theme.colors(), color)))

    def retint(self) -> None:
        icons, self._icons = self._icons, {}
        for name, (icon, color) in icons.items():
            self.set_icon(name, icon, color)

    def _carry_out(self, name: str, _checked: bool = False) -> None:
        if name in self._handlers:
            self._handlers[name]()

    def _fill(self, menu: QMenu, items: tuple[Spec | Submenu | None, ...]) -> None:
        for item in items:
            if item is None:
                menu.addSeparator()
            elif isinstance(item, Submenu):
                self.menus[item.name] = menu.addMenu(item.text)
                self._fill(self.menus[item.name], item.items)
            else:
                menu.addAction(self._make(item))

    def _make(self, spec: Spec) -> QAction:
        action = self._actions[spec.name] = QAction(spec.text, self._window)
        action.setCheckable(spec.toggle or bool(spec.group))
        action.triggered.connect(partial(self._carry_out, spec.name))
        action.setAutoRepeat(spec.repeats)
        action.setShortcuts([QKeySequence(key) for key in spec.keys.split()])
        action.setToolTip(spec.text.rstrip("…") + (f"  ({key_text(spec)})" if spec.keys else ""))
        action.setIconVisibleInMenu(False)
        if spec.group:
            if spec.group not in self._groups:
                self._groups[spec.group] = QActionGroup(self._window)
            self._groups[spec.group].addAction(action)
        if spec.icon:
            self.set_icon(spec.name, spec.icon)
        return action
