"""What the pictures and the timeline do alike with the mouse."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent

_NOTCH = 120


class Wheel:
    """Counts whole notches. A touchpad sends many small turns, which add up."""

    def __init__(self) -> None:
        self._turned = 0

    def turn(self, event: QWheelEvent, zoom: Callable[[int], None], step: Callable[[int], None]) -> None:
        notches, held = self._notches(event), event.modifiers()
        if held & Qt.KeyboardModifier.ControlModifier:
            zoom(-notches)
        elif notches:
            step(notches * (10 if held & Qt.KeyboardModifier.ShiftModifier else 1))

    def _notches(self, event: QWheelEvent) -> int:
        """Positive towards the operator, or to the right."""
        delta = event.angleDelta()
        self._turned -= delta.y() if abs(delta.y()) >= abs(delta.x()) else delta.x()
        whole = int(self._turned / _NOTCH)
        self._turned -= whole * _NOTCH
        return whole
