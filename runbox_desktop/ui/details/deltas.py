"""B − A, beside the bay."""

from runbox_desktop.core.comparison import cautions
from runbox_desktop.core.display import amount
from runbox_desktop.core.matching import aligned_divergence
from runbox_desktop.core.wording import ChangeRow, change_rows
from runbox_desktop.ui import theme
from runbox_desktop.ui.details.page import Cell, Page, paragraph, table
from runbox_desktop.ui.slots import Slots
from runbox_desktop.ui.theme import SLOT_NAMES

_MOST_ROWS = 200
_UNCHANGED = ("0", "0.0", "—")


class Deltas(Page):
    def __init__(self, slots: Slots) -> None:
        super().__init__("B minus A")
        self._slots = slots
        self.setFont(theme.font(0.94))
        slots.changed.connect(self.refresh)
        slots.bay.loaded.connect(self.refresh)
        self.followed.connect(lambda tick: slots.bay.go(int(tick)))

    def compose(self) -> str:
        page = paragraph(Cell("B − A", "dim", bold=True), above=0)
        comparison = self._slots.comparison
        if comparison is None:
            return page + paragraph(Cell("Load a run in each slot to see what changed.", "dim"))
        if (difference := comparison.measured.delta) is not None:
            page += paragraph(
                Cell(amount(difference, signed=True), bold=True, size="xx-large"), Cell("measured", "dim"), above=2
            )
        offset = self._slots.bay.offsets[1]
        tick = aligned_divergence(comparison.a, comparison.b, offset) if offset else comparison.first_divergence
        if tick is None:
            page += paragraph(Cell("The events are the same.", "dim"))
        else:
            page += paragraph(Cell("Events first differ at", "dim"), Cell(f"tick {tick}", link=str(tick)))
        for name, run in zip(SLOT_NAMES, (comparison.a, comparison.b), strict=True):
            if run.why_unmeasured:
                page += paragraph(Cell(f"{name} is not measured: {run.why_unmeasured}.", "warn"))
        rates = {reel.run.key: reel.timebase.known_rate for reel in self._slots.bay.reels if reel}
        for caution in cautions(comparison, (rates.get(comparison.a.key), rates.get(comparison.b.key))):
            page += paragraph(Cell(caution.message, "warn"))
        rows: list[tuple[Cell | str, ...]] = [("", Cell("A", "a", True), Cell("B", "b", True), Cell("B − A", "dim"))]
        for title, changes in change_rows(comparison).items():
            if changes and len(rows) > 1:
                rows.append((Cell(title, "dim", bold=True),))
            rows += map(_row, changes[:_MOST_ROWS])
            if len(changes) > _MOST_ROWS:
                rows.append((Cell(f"and {len(changes) - _MOST_ROWS:,} more", "dim"),))
        return page + table(rows, numeric=True)


def _row(row: ChangeRow) -> tuple[Cell | str, ...]:
    name, a, b, difference = row
    changed = difference not in _UNCHANGED
    return Cell(name, "dim"), a, b, Cell(difference, "text" if changed else "dim", bold=changed)
