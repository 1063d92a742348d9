"""The row above the verdict buttons while the real game is linked: what is in hand, and F5 to F8."""

from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QFrame, QPushButton

from runbox_desktop.games.protocol import Button
from runbox_desktop.services.by_hand.status import HandStatus
from runbox_desktop.ui.actions.registry import Actions
from runbox_desktop.ui.activities.by_hand import LinkedGame
from runbox_desktop.ui.common.widgets import ElidedLabel, button, label, row

_BUTTONS: dict[Button, tuple[str, str]] = {
    "again": ("Again", "F5"),
    "swap": ("Swap", "F6"),
    "better": ("This Is Better", "F7"),
    "same": ("Feels the Same", "F8"),
}
_USUAL_OWNERS = ("rescan", "launch", "check")
"""The actions that have these keys while no game is linked."""


class HandBar(QFrame):
    def __init__(self, game: LinkedGame, actions: Actions) -> None:
        super().__init__()
        self._game = game
        self._usual_keys = {actions[name]: actions[name].shortcuts() for name in _USUAL_OWNERS}
        self.setProperty("role", "notice")
        self.title = label(role="title")
        self.note = ElidedLabel("dim")
        self.buttons: dict[Button, QPushButton] = {}
        for name, (text, key) in _BUTTONS.items():
            self.buttons[name] = button(f"{text}  {key}", partial(game.press, name), "small")
            # The shortcut of a hidden widget is off.
            action = QAction(text, self, shortcut=QKeySequence(key), autoRepeat=False)
            action.triggered.connect(self.buttons[name].clicked)
            self.addAction(action)
        self.stop = button("Stop", game.stop, "small")
        self.stop.setToolTip("Close the game")
        layout = row(self.title, self.note, *self.buttons.values(), self.stop, margins=(10, 4, 5, 4))
        layout.setStretchFactor(self.note, 1)
        self.setLayout(layout)
        game.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        status, is_linked = self._game.status, self._game.hand is not None
        self.setVisible(is_linked)
        for action, keys in self._usual_keys.items():
            action.setShortcuts([] if is_linked else keys)
        self.title.setText(status.title)
        self.note.setText(status.note or _hint(status))
        self.buttons["again"].setEnabled(bool(status.in_hand))
        self.buttons["swap"].setEnabled(bool(status.in_hand) and status.has_pair)
        self.buttons["better"].setEnabled(status.may_choose)
        self.buttons["same"].setEnabled(status.may_choose)


def _hint(status: HandStatus) -> str:
    if not status.in_hand or status.may_choose:
        return ""
    if status.is_a_side:
        return "Play each side, then choose."
    if status.has_pair:
        return "F6 goes back to the pair."
    return "The sliders change the game."
