"""The small plot over a slider: how the chosen measure changes along the slider's range."""

from collections.abc import Mapping

import numpy as np
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from runbox_desktop.presentation.numbers import NEGLIGIBLE, amount
from runbox_desktop.presentation.overlays import unbroken
from runbox_desktop.presentation.shapes import Dot, Label, Line, Shape
from runbox_desktop.ui.common import theme
from runbox_desktop.ui.common.shape_painting import paint_shapes
from runbox_desktop.ui.common.widgets import tip

Curve = Mapping[float, float | None]
"""The measure at some shares of the range. It is None where the game failed, or the measure had no value."""
_HEIGHT = 20
_PAD = 3


class SliderPlot(QWidget):
    def __init__(self, name: str, inset: float) -> None:
        """`inset` is how far the ends of the slider's range lie inside it."""
        super().__init__()
        self.curve: Curve = {}
        self._inset = inset
        self._measure = ""
        self._is_current = True
        self.setFixedHeight(_HEIGHT)
        self.setAccessibleName(f"Plot of {name}")
        self.hide()

    def show_curve(self, measure: str, curve: Curve, *, is_current: bool) -> None:
        """One that is not current was made with other values of the other sliders, and is drawn faintly."""
        self._measure, self.curve, self._is_current = measure, curve, is_current
        values = [value for value in curve.values() if value is not None]
        self.setToolTip(tip(f"{measure} is {amount(min(values))} to {amount(max(values))}" if values else ""))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_shapes(painter, self._shapes(), theme.colors())

    def _shapes(self) -> list[Shape]:
        if not self.curve:
            return []
        shares = sorted(self.curve)
        xs = self._inset + np.array(shares) * (self.width() - 2 * self._inset)
        values = np.array([self.curve[share] for share in shares], float)
        missing = np.isnan(values)
        shapes: list[Shape] = [Dot(x, _HEIGHT - _PAD, 1.5, "bad" if self._is_current else "faint") for x in xs[missing]]
        if missing.all():
            return shapes
        low, high = float(np.nanmin(values)), float(np.nanmax(values))
        if high - low <= max(NEGLIGIBLE, abs(high) / 1000) and not missing.any():
            text = f"does not change {self._measure}"
            return [Label(self._inset, _HEIGHT / 2, self.width(), (text, "no change"), "faint", centered=False)]
        points = np.column_stack((xs, _HEIGHT - _PAD - (values - low) / (high - low or 1) * (_HEIGHT - 2 * _PAD)))
        color = "dim" if self._is_current else "faint"
        shapes += (Line(piece, color, 1.3) for piece in unbroken(points, np.inf))
        shapes += (Dot(x, y, 2, color) for x, y in points[~missing])
        return shapes
