"""The drawer's pages about what has won: a scenario's best, and tunings across scenarios."""

from collections.abc import Sequence
from functools import partial

from runbox_desktop.core.comparing.comparison import MeasureChange, differing, measured_since
from runbox_desktop.core.comparing.grid import Grid, GridRow
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.text import NONE, scalar, tuning_words
from runbox_desktop.core.verdicts.best import chain_of_wins
from runbox_desktop.games.harness import Harness
from runbox_desktop.presentation.descriptions import with_unit
from runbox_desktop.presentation.numbers import amount, short_time
from runbox_desktop.ui.common.page import Cell, heading, paragraph, table
from runbox_desktop.ui.drawer.linked_page import LinkedPage
from runbox_desktop.ui.playback.synced_player import A
from runbox_desktop.ui.sources.view import Context
from runbox_desktop.ui.state.record_queue import RecordQueue
from runbox_desktop.ui.state.run_measures import RunMeasures
from runbox_desktop.ui.tune.recording.actions import scenarios_of
from runbox_desktop.ui.tune.taking_out.actions import TuningActions

_MOST_ROWS = 40
_MEASURED = "measured"
_OUTCOMES = {"won": ("▲ beat", "good"), "lost": ("▼ lost to", "bad"), "tied": ("= same as", "dim")}


class BestPage(LinkedPage):
    def __init__(self, context: Context, tuning: TuningActions) -> None:
        super().__init__("The current best", context)
        self._tuning = tuning

    def is_relevant(self, run: Item) -> bool:
        return isinstance(run, Run) and self._session.best_in(run.group) is not None

    def about(self, run: Item) -> str:
        session, best = self._session, self._session.best_in(run.group)
        if best is None:
            return ""
        name = self.link(Cell(best.label, "like", True, size="large"), partial(self._slots.put, A, best))
        acts = [self.link(Cell(text, "a"), act) for text, act in self._tuning.offers(best)]
        head = paragraph(
            Cell("★", "like", size="large"),
            name,
            Cell(f"is the best of {best.group[1]}.", "dim"),
            *(part for each in acts for part in (Cell(" · ", "faint"), each)),
            above=0,
        )
        rows = []
        for win in chain_of_wins(session.verdicts, best):
            pair = session.listed(win.loser), session.listed(win.winner)
            words = Cell(f"{(pair[1] or win.winner).label}  over  {(pair[0] or win.loser).label}")
            changes = differing(pair[0].tuning, pair[1].tuning) if pair[0] and pair[1] else ()
            what = ", ".join(f"{each.name} {scalar(each.a)} → {scalar(each.b)}" for each in changes)
            shown = self.link(words, partial(self._slots.set_pair, *pair)) if all(pair) else words
            rows.append(
                (
                    Cell(short_time(win.choice.at), "dim"),
                    shown,
                    Cell(what, "dim"),
                    f"“{win.choice.note}”" if win.choice.note else "",
                )
            )
        note = session.verdicts.note_of(best.key)
        page = head
        if tuning := tuning_words(best.tuning):
            page += paragraph(Cell(tuning, "dim"))
        if note and not any(f"“{note}”" in each for each in rows):
            page += paragraph(Cell(note))
        if rows:
            page += heading("How it got there") + table(rows)
        return page


class GridPage(LinkedPage):
    needs_room = True

    def __init__(self, context: Context, recording: RecordQueue) -> None:
        super().__init__("Tunings by scenario", context)
        self._recording, self._next = recording, context.actions["next-scenario"]
        self._measures = RunMeasures(context.session, self)
        self._chosen: str | None = None
        self._measures.changed.connect(self._update)

    def is_relevant(self, run: Item) -> bool:
        return (
            isinstance(run, Run)
            and bool(run.tuning)
            and len(scenarios_of(run.game, self._session, self._recording)) > 1
        )

    def about(self, run: Item) -> str:
        grid = Grid(run.game, self._session.catalog, self._session.verdicts)
        scenarios = scenarios_of(run.game, self._session, self._recording)
        rows = [
            row
            for at, row in enumerate(grid.rows)
            if at < _MOST_ROWS or any(each in grid.best.values() for each in row.runs.values())
        ]
        runs = [each for row in rows for each in row.runs.values()]
        self._measures.want(runs)
        offered = self._measures_of(runs)
        measure = self._chosen if self._chosen in offered else next(iter(offered))
        choices = [
            self.link(Cell(text, "text" if name == measure else "dim", name == measure), partial(self._choose, name))
            for name, text in offered.items()
        ]
        onward = self.link(Cell("Same pair, next scenario", "a"), self._next.trigger)
        head = paragraph(
            Cell("Show", "faint"), *choices, Cell("and its difference from the best · ", "faint"), onward, above=0
        )
        titles: list[Cell | str] = ["", *(part for each in scenarios for part in (Cell(each, bold=True), ""))]
        lines: list[list[Cell | str]] = [
            [row.newest.label, *(part for each in scenarios for part in self._cell(grid, row, each, measure))]
            for row in rows
        ]
        page = head + table([titles, *lines])
        if older := len(grid.rows) - len(rows):
            page += paragraph(Cell(f"and {older:,} older tunings", "dim"))
        return page

    def _measures_of(self, runs: Sequence[Item]) -> dict[str, str]:
        """The names of what can be shown, each with its words. The leading measure comes first."""
        named = {name: value for run in runs for name, value in self._measures.of(run).items()}
        offered = {name: with_unit(name, value.unit) for name, value in named.items() if value.leads}
        if not named or any(run.measured is not None for run in runs):
            titles = {run.rule.title for run in runs}
            offered[_MEASURED] = titles.pop() if len(titles) == 1 else _MEASURED
        return offered | {name: with_unit(name, value.unit) for name, value in named.items()}

    def _choose(self, measure: str) -> None:
        self._chosen = measure
        self.refresh()

    def _cell(self, grid: Grid, row: GridRow, scenario: str, measure: str) -> tuple[Cell, Cell]:
        run, best = row.runs.get(scenario), grid.best.get(scenario)
        if run is None:
            harness = self._recording.recorder_of(row.newest.game)
            if harness is None or scenario not in harness.scenarios():
                return Cell(NONE, "faint"), Cell("")
            return self.link(Cell("record", "faint"), partial(self._record, harness, row.newest, scenario)), Cell("")
        other = None if best is run else best
        if measure == _MEASURED:
            value, difference = run.measured, measured_since(other, run)
        else:
            change = MeasureChange(
                measure, self._measures.of(other).get(measure) if other else None, self._measures.of(run).get(measure)
            ).change
            value, difference = change.b, change.delta
        text = amount(value) + ("" if difference is None else f"  ({amount(difference, signed=True)})")
        words, color = ("", "dim") if run.passed else ("✕ failed", "bad")
        if outcome := grid.outcome(run):
            verb, color = _OUTCOMES[outcome.result]
            words = f"{verb} {'the best' if best and outcome.other.key == best.origin else outcome.other.label}"
        verdict = Cell(f"★ best  {words}".strip(), "like") if best is run else Cell(words, color)
        return self.link(Cell(text), partial(self._slots.set_pair, other or self._slots.partner(run), run)), verdict

    def _record(self, harness: Harness, run: Run, scenario: str) -> None:
        try:
            self._recording.start(harness, [harness.start(run).take(scenario, {})], lambda _: None)
        except Refusal as refusal:
            self._session.notices.refuse(refusal, "record")
