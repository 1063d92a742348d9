"""A plot of points that can be clicked. Panes reach it through `plot_place`."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
import PySide6  # noqa: F401  (pyqtgraph takes the Qt binding that is loaded already)
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from runbox_desktop.ui.common import theme
from runbox_desktop.ui.common.plot_series import Series
from runbox_desktop.ui.common.widgets import column, tip


class Plot(QWidget):
    chosen = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.view = pg.PlotWidget(enableMenu=False)
        self.view.setAccessibleName(name)
        self.view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.lines: dict[str, Any] = {}
        self._dated: bool | None = None
        self.setLayout(column(self.view, margins=(0, 4, 6, 2)))

    def draw(self, series: Sequence[Series], *, dated: bool = False, names: Sequence[str] = ()) -> None:
        colors, plot = theme.colors(), self.view.getPlotItem()
        self.view.setBackground(colors.panel)
        plot.clear()
        if dated != self._dated:
            self._dated = dated
            plot.setAxisItems({"bottom": pg.DateAxisItem() if dated else pg.AxisItem("bottom")})
        for side in ("left", "bottom"):
            axis = plot.getAxis(side)
            axis.setPen(colors.line)
            axis.setTextPen(colors.dim)
            axis.setTickFont(theme.font(0.85))
            axis.setStyle(maxTickLevel=2 if dated and side == "bottom" else 0)
        named = [(x, name) for x, name in enumerate(names) if name]
        plot.getAxis("bottom").setTicks([named] if names else None)
        plot.showGrid(x=False, y=True, alpha=0.5)
        self.lines = {}
        for each in series:
            self._add(plot, each, getattr(colors, each.color))
        plot.enableAutoRange()

    def _add(self, plot: Any, series: Series, color: str) -> None:
        xs = np.array([point.x for point in series.points], float)
        ys = np.array([math.nan if point.y is None else point.y for point in series.points], float)
        known = [point for point in series.points if point.y is not None]
        if series.line and known:
            pen = pg.mkPen(
                color, width=1, style=Qt.PenStyle.DashLine if series.line == "dashed" else Qt.PenStyle.SolidLine
            )
            if series.line == "steps":
                xs, ys = xs.repeat(2)[1:], ys.repeat(2)[:-1]
            self.lines[series.name] = pg.PlotCurveItem(xs, ys, pen=pen, connect="finite", antialias=True)
            plot.addItem(self.lines[series.name])

        def tip_of(x: float, y: float, data: int) -> str:
            about = known[data].about
            return tip(about() if callable(about) else about)

        if known and series.symbol:
            dots = pg.ScatterPlotItem(
                x=[point.x for point in known],
                y=[point.y for point in known],
                data=np.arange(len(known)),
                symbol=series.symbol,
                size=9 if len(known) < 200 else 5,
                pen=None,
                brush=color,
                hoverable=True,
                hoverSize=13,
                antialias=True,
                tip=tip_of,
            )
            dots.sigClicked.connect(lambda _, hit, __: self.chosen.emit(known[hit[0].data()].item))
            plot.addItem(dots)
