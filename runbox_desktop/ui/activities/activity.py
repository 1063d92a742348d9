"""An activity is what the person is doing with the pair. It decides what a choice between the two runs means."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QObject

from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.verdicts.verdict import Verdict
from runbox_desktop.services.verdicts.judging import Occasion
from runbox_desktop.ui.state.slots import Slots


class Meaning(NamedTuple):
    """What a choice means. It is worked out at the click, as the activity may change before the choice is saved."""

    occasion: Occasion
    """What is stored with the choice."""
    then: Callable[[Verdict], object] = lambda _: None
    """Called once the choice is on disk."""


class Activity(QObject):
    """The base of all activities. By itself it is browsing: the person loads runs, and a choice is a plain verdict."""

    def __init__(self, slots: Slots) -> None:
        super().__init__(slots)
        self._slots = slots

    def meaning(self, a: Item, b: Item) -> Meaning:
        """What a choice between the loaded runs would mean now. If they are hidden, it reveals them."""
        if self._slots.blind:
            return Meaning(Occasion(blind=True), lambda _: self._reveal())
        return Meaning(Occasion())

    def clean_up(self) -> None:
        """Called when this stops being the current activity, for whatever reason."""

    def _reveal(self) -> None:
        if self._slots.blind:
            self._slots.unblind()
