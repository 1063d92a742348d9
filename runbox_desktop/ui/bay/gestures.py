"""What the pictures and the timeline do alike with the mouse."""

from PySide6.QtGui import QWheelEvent

_NOTCH = 120


class Wheel:
    """Counts whole notches. A touchpad sends many small turns, which add up."""

    def __init__(self) -> None:
        self._turned = 0

    def notches(self, event: QWheelEvent) -> int:
        """Positive towards the operator, or to the right."""
        delta = event.angleDelta()
        self._turned -= delta.y() if abs(delta.y()) >= abs(delta.x()) else delta.x()
        whole = int(self._turned / _NOTCH)
        self._turned -= whole * _NOTCH
        return whole
