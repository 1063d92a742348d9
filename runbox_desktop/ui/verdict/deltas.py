"""B − A, beside the bay."""

from runbox_desktop.core.comparison import cautions
from runbox_desktop.core.matching import aligned_divergence
from runbox_desktop.core.run import Run
from runbox_desktop.core.text import NONE
from runbox_desktop.presentation.descriptions import ChangeRow
from runbox_desktop.presentation.wording import events_word, sameness_text, what_differs
from runbox_desktop.sources.table import changes_of
from runbox_desktop.ui.common import theme
from runbox_desktop.ui.common.page import Cell, Page, paragraph, table
from runbox_desktop.ui.state.slots import Slots

_MOST_ROWS = 200
_WIDEST_VALUE = 9


class Deltas(Page):
    def __init__(self, slots: Slots) -> None:
        super().__init__("B minus A")
        self._slots = slots
        self.setFont(theme.font(0.94))
        slots.changed.connect(self.refresh)
        slots.player.loaded.connect(self.refresh)
        self.followed.connect(lambda tick: slots.player.go(int(tick)))
        self.refresh()

    def compose(self) -> str:
        page = paragraph(Cell("B − A", "dim", bold=True), above=0)
        comparison = self._slots.comparison
        if comparison is None:
            return page + paragraph(Cell("Load a run in each slot to see what changed.", "dim"))
        a, b, offset = comparison.a, comparison.b, self._slots.player.offsets[1]
        changes = changes_of(comparison)
        if headline := changes.headline:
            page += paragraph(Cell(headline[0], bold=True, size="xx-large"), Cell(headline[1], "dim"), above=2)
        if found := aligned_divergence(comparison, offset):
            where = Cell(f"{a.unit} {found.tick}", link=str(found.tick))
            how = [Cell(f"({what})", "dim")] if (what := what_differs(found)) else []
            page += paragraph(Cell(f"{events_word(a).capitalize()} first differ at", "dim"), where, *how)
        elif same := sameness_text(a, b):
            page += paragraph(Cell(same, "dim"))
        if comparison.ignored_fields:
            page += paragraph(Cell(f"Not compared: {', '.join(comparison.ignored_fields)}.", "dim"))
        for remark in changes.remarks:
            page += paragraph(Cell(remark, "warn"))
        rates = {
            clip_player.run.key: clip_player.timebase.known_rate
            for clip_player in self._slots.player.clips
            if clip_player
        }
        for caution in cautions(comparison, (rates.get(a.key), rates.get(b.key))) if isinstance(a, Run) else ():
            page += paragraph(Cell(caution.message, "warn"))
        rows: list[tuple[Cell | str, ...]] = [("", Cell("A", "a", True), Cell("B", "b", True), Cell("B − A", "dim"))]
        for title, section in changes.sections.items():
            if section and title not in ("", "Measures"):
                rows.append((Cell(title, "dim", bold=True),))
            rows += (row for change in section[:_MOST_ROWS] for row in _rows(change))
            if len(section) > _MOST_ROWS:
                rows.append((Cell(f"and {len(section) - _MOST_ROWS:,} more", "dim"),))
        return page + table(rows, numeric=True)


def _rows(row: ChangeRow) -> list[tuple[Cell | str, ...]]:
    name, a, b, difference, changed = row
    last = Cell(difference, "text" if changed else "dim", bold=changed)
    if max(map(len, row.cells[1:])) <= _WIDEST_VALUE:
        return [(Cell(name if len(name) <= 24 else f"{name[:23]}…", "dim"), a, b, last)]
    # Side by side, such values would squeeze every row's name and push B − A out of sight.
    lines = [Cell(name, "dim"), Cell(f"A  {a}", "a"), Cell(f"B  {b}", "b")]
    return [(line,) for line in lines + [last._replace(text=f"B − A  {difference}")] * (difference != NONE)]
