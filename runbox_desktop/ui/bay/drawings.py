"""What stands in for a clip in a slot."""

from collections.abc import Sequence
from typing import Protocol

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from runbox_desktop.core.markers import Markers
from runbox_desktop.simulation.places import SIMULATIONS
from runbox_desktop.ui.bay.kinds import Kinds
from runbox_desktop.ui.bay.sketch import Sketch


class Drawing(Protocol):
    def paint(self, painter: QPainter, box: QRectF, tick: int, color: str, kinds: Kinds, *, named: bool) -> None: ...


def drawing_of(markers: Markers, loaded: Sequence[Markers]) -> Drawing:
    """`loaded` are all in the bay that have no clip, this one too."""
    if markers.run.detail is None:
        return Sketch(markers, loaded)
    # Imported late, so that the first pair of clips does not wait for readers that it has no use for.
    if markers.run.game != SIMULATIONS:
        from runbox_desktop.ui.ledger.grid import ActionGrid

        return ActionGrid(markers.run)
    from runbox_desktop.ui.simulation.drawings import chart_of

    return chart_of(markers.run, [each.run for each in loaded])
