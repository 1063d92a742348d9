"""B − A, beside the timeline."""

from collections.abc import Callable

from PySide6.QtCore import Signal

from runbox_desktop.core.comparing.comparison import Comparison, MeasureChange, cautions
from runbox_desktop.core.comparing.matching import aligned_divergence
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.text import NONE, count_of, some_of
from runbox_desktop.core.tracks.tracks import TrackDivergence
from runbox_desktop.games.config.old_height import is_old_height, old_height_text
from runbox_desktop.presentation.descriptions import ChangeRow, Changes
from runbox_desktop.presentation.numbers import SLOT_NAMES
from runbox_desktop.presentation.shapes import SLOT_COLORS
from runbox_desktop.presentation.wording import events_word, sameness_text, what_differs
from runbox_desktop.sources.table import changes_of
from runbox_desktop.ui.common import theme
from runbox_desktop.ui.common.page import Cell, Page, paragraph, table
from runbox_desktop.ui.state.slots import Slots
from runbox_desktop.ui.state.tracking import Tracking
from runbox_desktop.ui.verdict.timing_notes import timing_paragraphs

_MOST_ROWS = 200
_WIDEST_VALUE = 9


class Deltas(Page):
    measure_chosen = Signal(str)
    action_asked = Signal(str)
    correction_asked = Signal()
    leeway_toggled = Signal()

    def __init__(self, slots: Slots, tracking: Tracking) -> None:
        super().__init__("B minus A")
        self._slots, self._tracking = slots, tracking
        self.is_guided: Callable[[], bool] = lambda: False
        """Guide Me changes several values at once by design, so its pairs are not warned of."""
        self._unfolded = False
        self._measures: list[str] = []
        self.setFont(theme.font(0.94))
        self.document().setDocumentMargin(9)
        for signal in (slots.changed, slots.player.loaded, tracking.changed, tracking.previewed, tracking.leeway_found):
            signal.connect(self.refresh)
        self.followed.connect(self._follow)
        self.refresh()

    def _follow(self, link: str) -> None:
        kind, _, rest = link.partition("-")
        if kind == "fold":
            self._unfolded = not self._unfolded
            self.refresh()
        elif kind == "measure":
            self.measure_chosen.emit(self._measures[int(rest)])
        elif kind == "correct":
            self.correction_asked.emit()
        elif kind == "leeway":
            self.leeway_toggled.emit()
        elif kind == "do":
            self.action_asked.emit(rest)
        else:
            self._slots.player.go(int(link))

    def compose(self) -> str:
        preview = self._preview()
        if preview and self._tracking.comparison is None:
            return preview + timing_paragraphs(self._tracking)
        return preview + self._pair()

    def _preview(self) -> str:
        """The preview's measures, against those of the run that its values were changed from."""
        tracking, preview = self._tracking, self._tracking.preview
        if preview is None or not preview.measures:
            return ""
        origins = (slot for slot, side in enumerate(tracking.sides) if side and side.run is tracking.previewed_from)
        slot = next(origins, 0)
        side, name = tracking.sides[slot], SLOT_NAMES[slot]
        waiting = Cell("updating…" if tracking.is_preview_outdated else "", "warn")
        rows: list[tuple[Cell | str, ...]] = [
            (waiting, Cell(name, SLOT_COLORS[slot], True), Cell("Preview", bold=True), Cell(f"− {name}", "dim"))
        ]
        for measure, value in list(preview.measures.items())[:_MOST_ROWS]:
            change = ChangeRow.of(MeasureChange(measure, side.measures.get(measure) if side else None, value).change)
            title, before, after, difference = change.cells
            last = Cell(difference, "text" if change.changed else "dim", bold=change.changed)
            if tracking.is_preview_outdated:
                rows.append((Cell(title, "dim", breaks=True), before, Cell(after, "faint"), Cell(difference, "faint")))
            else:
                rows.append((Cell(title, "dim", breaks=True), before, after, last))
        return table(rows, numeric=True) + paragraph(Cell(" ", size="small"), above=0)

    def _pair(self) -> str:
        comparison = self._tracking.comparison
        if comparison is None:
            return timing_paragraphs(self._tracking)
        changes = changes_of(comparison)
        self._measures = [each.name for each in comparison.measures if any(side and side.rule for side in each[1:])]
        headline = changes.headline
        page = (
            paragraph(Cell(headline[0], bold=True, size="x-large"), Cell(headline[1], "dim"), above=0)
            if headline
            else ""
        )
        page += self._cautions(comparison) + timing_paragraphs(self._tracking)
        return page + self._table(changes) + self._partings(comparison, changes)

    def _partings(self, comparison: Comparison, changes: Changes) -> str:
        """Say where the runs' tracks and events first differ."""
        a, b, tracking = comparison.a, comparison.b, self._tracking
        page = ""
        if parting := TrackDivergence.among(tracking.differences):
            where, which = Cell(f"tick {parting.tick}", link="do-first-track"), f"({some_of(parting.tracks, 3)})"
            page += paragraph(Cell("Tracks first differ at", "dim"), where, Cell(which, "dim"))
        elif not tracking.reading and all(side and side.tracks.by_name for side in tracking.sides):
            page += paragraph(Cell("No track differs.", "dim"))
        if found := aligned_divergence(comparison, self._slots.player.offsets[1]):
            where = Cell(f"{a.unit} {found.tick}", link=str(found.tick))
            what = what_differs(found)
            how = [Cell(f"({what})", "dim")] if what else []
            page += paragraph(Cell(f"{events_word(a).capitalize()} first differ at", "dim"), where, *how)
        elif same := sameness_text(a, b):
            page += paragraph(Cell(same, "dim"))
        if comparison.ignored_fields:
            page += paragraph(Cell(f"Not compared: {', '.join(comparison.ignored_fields)}.", "dim"))
        return page + "".join(paragraph(Cell(remark, "warn")) for remark in changes.remarks)

    def _cautions(self, comparison: Comparison) -> str:
        a, b = comparison.a, comparison.b
        rates = {
            clip_player.run.key: clip_player.timebase.known_rate
            for clip_player in self._slots.player.clips
            if clip_player
        }
        found = cautions(comparison, (rates.get(a.key), rates.get(b.key))) if isinstance(a, Run) else []
        texts = [each.message for each in found if not (each.code == "several-changes" and self.is_guided())]
        for name, side in zip(SLOT_NAMES, self._tracking.sides, strict=True):
            texts += (f"{name}: {each.message}" for each in (side.warnings if side else ()))
        page = "".join(paragraph(Cell(text, "warn")) for text in texts)
        if any(each.name == "height" and each.b and is_old_height(each.b.rule) for each in comparison.measures):
            page += paragraph(Cell(old_height_text([b.game]), "warn"), Cell("Correct it", link="correct"))
        return page

    def _table(self, changes: Changes) -> str:
        rows: list[tuple[Cell | str, ...]] = [("", Cell("A", "a", True), Cell("B", "b", True), Cell("B − A", "dim"))]
        for title, section in changes.sections.items():
            shown = [row for row in section if self._unfolded or not row.quiet]
            if shown and title not in ("", "Measures"):
                rows.append((Cell(title, "dim", bold=True),))
            for change in shown[:_MOST_ROWS]:
                link = f"measure-{self._measures.index(change.measure)}" if change.measure in self._measures else None
                rows += _rows(change, link)
            if len(shown) > _MOST_ROWS:
                rows.append((Cell(f"and {len(shown) - _MOST_ROWS:,} more", "dim"),))
        if quiet := sum(row.quiet for section in changes.sections.values() for row in section):
            text = f"{'Hide' if self._unfolded else 'Show'} {count_of(quiet, 'unchanged row')}"
            rows.append((Cell(text, "dim", link="fold"),))
        return table(rows, numeric=True)


def _rows(row: ChangeRow, link: str | None) -> list[tuple[Cell | str, ...]]:
    name, a, b, difference = row.cells
    last = Cell(difference, "text" if row.changed else "dim", bold=row.changed)
    if max(map(len, row.cells[1:])) <= _WIDEST_VALUE:
        return [(Cell(name if len(name) <= 48 else f"{name[:47]}…", "dim", link=link, breaks=True), a, b, last)]
    # Side by side, such values would squeeze every row's name and push B − A out of sight.
    lines = [Cell(name, "dim", link=link), Cell(f"A  {a}", "a"), Cell(f"B  {b}", "b")]
    if difference != NONE:
        lines.append(last._replace(text=f"B − A  {difference}"))
    return [(line,) for line in lines]
