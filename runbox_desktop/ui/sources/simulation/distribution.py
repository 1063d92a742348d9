"""One metric's distribution in a batch, with that of the other batch over it."""

from collections.abc import Sequence

import numpy as np

from runbox_desktop.sources.simulation.batch_item import BatchItem
from runbox_desktop.sources.simulation.figures import Figure, bin_edges
from runbox_desktop.ui.common.plot_place import PlotPlace
from runbox_desktop.ui.common.plot_series import PlotPoint, Series
from runbox_desktop.ui.common.widgets import ElidedLabel
from runbox_desktop.ui.playback.synced_player import A, B


def _name_of(figure: Figure) -> str:
    return f"{figure.strategy}: {figure.name}"


def _metrics(batch: BatchItem | None) -> dict[str, Figure]:
    return {_name_of(figure): figure for figure in (batch.figures if batch else ()) if figure.values}


class Distribution(PlotPlace):
    def __init__(self) -> None:
        self._plotted = ElidedLabel("dim")
        super().__init__("Distribution", self._plotted)
        self._metric = ""

    def show_batches(self, batches: Sequence[BatchItem | None], figure: Figure | None = None) -> None:
        """A's and B's. Without a figure, the metric stays the one that was last chosen."""
        self._metric = _name_of(figure) if figure else self._metric
        offered = _metrics(batches[B] or batches[A])
        name = self._metric if self._metric in offered else next(iter(offered), "")
        sides = {}
        for side, batch in zip("ab", batches, strict=True):
            if metric := _metrics(batch).get(name):
                sides[side] = metric.values or ()
        edges = bin_edges([value for values in sides.values() for value in values])
        series = []
        for side, values in sides.items():
            shares = np.histogram(values, edges)[0] / len(values) * 100
            series.append(
                Series(
                    side,
                    [PlotPoint(x, y, "") for x, y in zip([edges[0], *edges], [0, *shares, 0], strict=True)],
                    side,
                    "",
                    "steps",
                )
            )
        self._plotted.setText(f"{name}, % of games" if name else "This batch has no metrics.")
        self.draw(series)
