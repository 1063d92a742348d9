"""The table of matched events and spans."""

from PySide6.QtGui import QShowEvent

from runbox_desktop.core.comparing.matching import Match, matches
from runbox_desktop.core.text import NONE
from runbox_desktop.presentation.numbers import amount
from runbox_desktop.presentation.wording import span_text
from runbox_desktop.ui.common.table import Column, Table
from runbox_desktop.ui.playback.synced_player import A, B
from runbox_desktop.ui.state.slots import Slots


def _color(match: Match) -> str:
    if match.a is None or match.b is None:
        return "warn"
    return "text" if match.ticks != 0 or match.dx or match.dy else "dim"


class Matches(Table[Match]):
    def __init__(self, slots: Slots) -> None:
        super().__init__("Matched events and spans", sortable=True, color=_color)
        self._slots = slots
        self._shown: object = None
        slots.changed.connect(self._refresh)
        self.chosen.connect(self._go)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh()

    def _refresh(self) -> None:
        comparison = self._slots.comparison
        self.if_empty = "Neither run has events." if comparison else "Load a run in each slot to match their events."
        if not self.isVisible() or comparison is self._shown:
            return
        self._shown = comparison
        columns: list[Column[Match]] = [
            Column("Event", lambda each: each.name, numeric=False),
            Column("A", lambda each: self._side(each, A), order=lambda each: each.a),
            Column("B", lambda each: self._side(each, B), order=lambda each: each.b),
            Column("Δ ticks", lambda each: amount(each.ticks, signed=True), order=lambda each: each.ticks),
            Column("Δ x", lambda each: amount(each.dx, signed=True), order=lambda each: each.dx),
            Column("Δ y", lambda each: amount(each.dy, signed=True), order=lambda each: each.dy),
        ]
        self.show_rows(columns, matches(comparison.a, comparison.b) if comparison else [])

    def _side(self, match: Match, slot: int) -> str:
        run, tick = self._slots.pair[slot], (match.a, match.b)[slot]
        if match.spans and (span := match.spans[slot]) and run:
            return ": ".join(span_text(span._replace(group=None), run.rule))
        return NONE if tick is None else str(tick)

    def _go(self, match: Match) -> None:
        """To A's, or to B's when its column was clicked or A has none."""
        slot = B if match.a is None or (self.currentIndex().column() == 2 and match.b is not None) else A
        self._slots.go_in(slot, (match.a, match.b)[slot] or 0)
