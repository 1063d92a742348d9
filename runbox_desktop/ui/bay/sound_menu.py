"""Choosing whose sound is heard. Runs without sound have no such button."""

from functools import partial
from typing import get_args

from PySide6.QtWidgets import QMenu, QWidget

from runbox_desktop.presentation.numbers import SLOT_NAMES
from runbox_desktop.ui.actions.registry import Actions
from runbox_desktop.ui.common.widgets import menu_button, row
from runbox_desktop.ui.playback.speaker import Hearing, Speaker
from runbox_desktop.ui.state.tracking import Tracking


class SoundMenu(QWidget):
    def __init__(self, speaker: Speaker, tracking: Tracking, actions: Actions) -> None:
        super().__init__()
        self._speaker, self._actions = speaker, actions
        self.menu = QMenu(self)
        self.menu.addActions([actions[f"hear-{each}"] for each in get_args(Hearing)])
        self.button = menu_button("Sound", self.menu)
        self.button.setMinimumWidth(self.fontMetrics().horizontalAdvance("Sound off ▾") + 22)
        self.setLayout(row(self.button, margins=(4, 0, 0, 0)))
        actions.bind({f"hear-{each}": partial(speaker.hear, each) for each in get_args(Hearing)})
        tracking.changed.connect(lambda: speaker.set_sides(tracking.unmasked))
        speaker.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        speaker = self._speaker
        self.setVisible(speaker.has_sound)
        self._actions[f"hear-{speaker.hearing}"].setChecked(True)
        words = {"a": "Sound A", "b": "Sound B", "turn": f"{SLOT_NAMES[speaker.turn]} in turn", "off": "Sound off"}
        self.button.setText(f"{words[speaker.hearing]} ▾" if speaker.has_device else "No speakers ▾")
        about = (
            "Sound is heard at 1×, forwards."
            if speaker.has_device
            else "The runs have sound, but no speakers or headphones were found."
        )
        self.button.setToolTip(about)
