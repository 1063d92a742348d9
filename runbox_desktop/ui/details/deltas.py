"""B − A, beside the bay."""

from runbox_desktop.core.comparison import cautions
from runbox_desktop.core.detail import ChangeRow
from runbox_desktop.core.display import NONE, SLOT_NAMES, amount
from runbox_desktop.core.matching import aligned_divergence
from runbox_desktop.core.wording import change_rows, what_differs
from runbox_desktop.ui import theme
from runbox_desktop.ui.details.page import Cell, Page, paragraph, table
from runbox_desktop.ui.slots import Slots

_MOST_ROWS = 200
_WIDEST_VALUE = 9
_UNCHANGED = ("0", "0.0", "0.00", "$0.00", "—", "noise")


class Deltas(Page):
    def __init__(self, slots: Slots) -> None:
        super().__init__("B minus A")
        self._slots = slots
        self.setFont(theme.font(0.94))
        slots.changed.connect(self.refresh)
        slots.bay.loaded.connect(self.refresh)
        self.followed.connect(lambda tick: slots.bay.go(int(tick)))
        self.refresh()

    def compose(self) -> str:
        page = paragraph(Cell("B − A", "dim", bold=True), above=0)
        comparison = self._slots.comparison
        if comparison is None:
            return page + paragraph(Cell("Load a run in each slot to see what changed.", "dim"))
        a, b, offset = comparison.a, comparison.b, self._slots.bay.offsets[1]
        own = a.detail.changes(b.detail) if a.detail else None
        headline = own.headline if own else (amount(comparison.measured.delta, signed=True), "measured")
        if headline and headline[0] != NONE:
            page += paragraph(Cell(headline[0], bold=True, size="xx-large"), Cell(headline[1], "dim"), above=2)
        found = aligned_divergence(comparison, offset)
        what = f"{a.unit}s" if own else "events"
        if found:
            where = Cell(f"{a.unit} {found.tick}", link=str(found.tick))
            how = [] if own else [Cell(f"({what_differs(found)})", "dim")]
            page += paragraph(Cell(f"{what.capitalize()} first differ at", "dim"), where, *how)
        elif not own or (a.frames and b.frames):
            page += paragraph(Cell(f"The {what} are the same.", "dim"))
        if comparison.ignored_fields:
            page += paragraph(Cell(f"Not compared: {', '.join(comparison.ignored_fields)}.", "dim"))
        unmeasured = [
            f"{name} is not measured: {run.why_unmeasured}."
            for name, run in zip(SLOT_NAMES, (a, b), strict=True)
            if run.why_unmeasured
        ]
        for remark in own.remarks if own else unmeasured:
            page += paragraph(Cell(remark, "warn"))
        rates = {reel.run.key: reel.timebase.known_rate for reel in self._slots.bay.reels if reel}
        for caution in () if own else cautions(comparison, (rates.get(a.key), rates.get(b.key))):
            page += paragraph(Cell(caution.message, "warn"))
        rows: list[tuple[Cell | str, ...]] = [("", Cell("A", "a", True), Cell("B", "b", True), Cell("B − A", "dim"))]
        for title, changes in change_rows(comparison).items():
            if changes and title not in ("", "Measures"):
                rows.append((Cell(title, "dim", bold=True),))
            rows += (row for change in changes[:_MOST_ROWS] for row in _rows(change))
            if len(changes) > _MOST_ROWS:
                rows.append((Cell(f"and {len(changes) - _MOST_ROWS:,} more", "dim"),))
        return page + table(rows, numeric=True)


def _rows(row: ChangeRow) -> list[tuple[Cell | str, ...]]:
    name, a, b, difference = row
    changed = difference not in _UNCHANGED
    last = Cell(difference, "text" if changed else "dim", bold=changed)
    if max(map(len, row[1:])) <= _WIDEST_VALUE:
        return [(Cell(name if len(name) <= 24 else f"{name[:23]}…", "dim"), a, b, last)]
    # Side by side, such values would squeeze every row's name and push B − A out of sight.
    lines = [Cell(name, "dim"), Cell(f"A  {a}", "a"), Cell(f"B  {b}", "b")]
    return [(line,) for line in lines + [last._replace(text=f"B − A  {difference}")] * (difference != NONE)]
