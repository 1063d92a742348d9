"""The markers of the loaded runs, and which kinds are shown."""

from PySide6.QtCore import QObject, Signal

from runbox_desktop.core.markers import Markers
from runbox_desktop.playback.bay import Bay
from runbox_desktop.ui.bay.kinds import Kinds


class Marking(QObject):
    changed = Signal()

    def __init__(self, bay: Bay, parent: QObject) -> None:
        super().__init__(parent)
        self.kinds = Kinds()
        self.slots: list[Markers | None] = [None, None]
        self._bay = bay
        bay.loaded.connect(self._on_loaded)

    def show_kind(self, kind: str, shown: bool) -> None:
        (self.kinds.hidden.discard if shown else self.kinds.hidden.add)(kind)
        self.changed.emit()

    def go(self, direction: int) -> None:
        """To the next marker of any slot."""
        bay = self._bay
        ticks = [
            found + offset
            for markers, offset in zip(self.slots, bay.offsets, strict=True)
            if markers
            and (found := markers.after(bay.transport.tick - offset, direction, self.kinds.hidden)) is not None
        ]
        if ticks:
            bay.go(min(ticks, key=lambda tick: tick * direction))

    def _on_loaded(self) -> None:
        known = {id(markers.run): markers for markers in self.slots if markers}
        self.slots = [(known.get(id(run)) or Markers(run)) if run else None for run in self._bay.runs]
        for markers in filter(None, self.slots):
            for kind in markers.by_kind:
                self.kinds.style(markers.run, kind)
        self.changed.emit()
