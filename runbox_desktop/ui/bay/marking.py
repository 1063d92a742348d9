"""The markers of the loaded runs, and which kinds are shown."""

from PySide6.QtCore import QObject, Signal

from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.runs.markers import Markers
from runbox_desktop.presentation.marker_styles import MarkerStyles
from runbox_desktop.ui.state.session import Session
from runbox_desktop.ui.state.slots import Slots


class Marking(QObject):
    changed = Signal()

    def __init__(self, session: Session, slots: Slots, parent: QObject) -> None:
        super().__init__(parent)
        self.kinds = MarkerStyles()
        self.all: list[Markers | None] = [None, None]
        self.slots = self.all
        """Those that may be shown, which in a blind choice is none."""
        self._session, self._slots, self._player = session, slots, slots.player
        slots.player.loaded.connect(self._on_loaded)
        session.judged.connect(self._on_loaded)

    def show_kind(self, kind: str, shown: bool) -> None:
        if shown:
            self.kinds.hidden.discard(kind)
        else:
            self.kinds.hidden.add(kind)
        self.changed.emit()

    def go(self, direction: int) -> None:
        """Goes to the next marker of any slot."""
        player = self._player
        ticks = []
        for markers, offset in zip(self.slots, player.offsets, strict=True):
            found = markers.after(player.transport.tick - offset, direction, self.kinds.hidden) if markers else None
            if found is not None:
                ticks.append(found + offset)
        if ticks:
            player.go(min(ticks, key=lambda tick: tick * direction))

    def _on_loaded(self) -> None:
        known = {id(markers.run): markers for markers in self.all if markers}

        def markers_of(run: Item) -> Markers:
            notes = [(each.tick, each.note) for each in self._session.verdicts.tick_notes_of(run)]
            old = known.get(id(run))
            return old if old and old.notes == notes else Markers(run, notes)

        self.all = [markers_of(run) if run else None for run in self._player.runs]
        self.slots = [each if shown else None for each, shown in zip(self.all, self._slots.shown, strict=True)]
        for markers in filter(None, self.all):
            for kind in markers.by_kind:
                self.kinds.style(markers.run, kind)
        self.changed.emit()
