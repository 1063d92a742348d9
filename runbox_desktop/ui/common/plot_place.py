"""A plot's place in a pane. pyqtgraph takes a while to import, so that waits for the first plot."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QSplitter, QWidget

from runbox_desktop.presentation.palette import Colors
from runbox_desktop.ui.common import theme
from runbox_desktop.ui.common.plot_series import Series
from runbox_desktop.ui.common.widgets import Panel, Part, column, row

if TYPE_CHECKING:
    from runbox_desktop.ui.common.plot import Plot


class PlotPlace(Panel):
    chosen = Signal(object)

    def __init__(self, name: str, *heading: Part) -> None:
        self._column = column(row(*heading, margins=(8, 5, 8, 0)), spacing=0)
        super().__init__(self._column)
        self._name = name
        self._redraw: tuple[Colors, Callable[[], None]] | None = None
        self.plot: Plot | None = None

    def beside(self, left: QWidget, share: float) -> QSplitter:
        """`share` is the part of the width that the left side starts with."""
        splitter = QSplitter(Qt.Orientation.Horizontal, handleWidth=1)
        sizes = [round(1000 * share), round(1000 * (1 - share))]
        for at, (side, size) in enumerate(zip((left, self), sizes, strict=True)):
            splitter.addWidget(side)
            splitter.setStretchFactor(at, size // 100)
        splitter.setSizes(sizes)
        return splitter

    def draw(self, series: Sequence[Series], *, dated: bool = False, names: Sequence[str] = ()) -> None:
        """`dated` takes x as epoch seconds, and `names` are for x = 0, 1, 2 and so on. An empty one gets no tick."""
        if self.plot is None:
            from runbox_desktop.ui.common.plot import Plot

            self.plot = Plot(self._name)
            self.plot.chosen.connect(self.chosen)
            self._column.addWidget(self.plot, 1)
            self.plot.show()
        self._redraw = theme.colors(), partial(self.draw, series, dated=dated, names=names)
        self.plot.draw(series, dated=dated, names=names)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._redraw and self._redraw[0] is not theme.colors():
            QTimer.singleShot(0, self, self._redraw[1])
