"""The card: all that is known of the selected run or problem."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QCursor, QResizeEvent, QShowEvent

from runbox_desktop.core.detail import Fact
from runbox_desktop.core.display import scalar
from runbox_desktop.core.events import NOTE
from runbox_desktop.core.findings import Problem
from runbox_desktop.core.run import Run
from runbox_desktop.core.wording import event_text, run_facts, span_text
from runbox_desktop.playback.reel import Reel
from runbox_desktop.ui.bay.reading_menu import ask_for_reading
from runbox_desktop.ui.details.page import Cell, Page, columns, heading, paragraph, table
from runbox_desktop.ui.details.viewer import show_text_file
from runbox_desktop.ui.session import Session
from runbox_desktop.ui.slots import Slots

_PAGE = 100
_COLUMN_WIDTH, _WIDE_COLUMN_WIDTH = 255, 330


class Card(Page):
    timing_asked = Signal()

    def __init__(self, session: Session, slots: Slots) -> None:
        super().__init__("Run card")
        self._session, self._slots = session, slots
        self._item: object = None
        self._rows = _PAGE
        self._loaded: str | None = None
        slots.changed.connect(self._on_loaded)
        for signal in (session.judged, session.scanned, session.configured, slots.changed, slots.bay.loaded):
            signal.connect(self.refresh)
        self.followed.connect(self._follow)

    @property
    def run(self) -> Run | None:
        """The selected run, or else the one in the bay."""
        loaded = self._slots.foremost
        if loaded and loaded.detail and not loaded.detail.listed:
            return loaded
        return self._item if isinstance(self._item, Run) else loaded

    @property
    def _reel(self) -> Reel | None:
        reels = (reel for reel in self._slots.bay.reels if reel and not reel.opening)
        return next((reel for reel in reels if reel.run is self.run), None)

    def show_item(self, item: object) -> None:
        self._item, self._rows = item, _PAGE
        self.refresh()

    def _on_loaded(self) -> None:
        """A run that is loaded from a table or a plot takes the place of the one that is selected in the tree."""
        before, self._loaded = self._loaded, self._slots.b.key if self._slots.b else None
        if before != self._loaded and isinstance(self._item, Run) and not self._slots.slots_of(self._item.key):
            self._item = None

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.isVisible():
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()

    def compose(self) -> str:
        if isinstance(problem := self._item, Problem):
            return "".join(
                paragraph(each)
                for each in (Cell(problem.cause, "bad", bold=True), problem.fix, Cell(problem.path, "dim"))
            )
        run = self.run
        if run is None:
            return paragraph(Cell("Select a run to see its checks, spans and tuning.", "dim"))
        reel = self._reel
        verdicts = self._session.verdicts
        title = [Cell(run.label, bold=True, size="large"), Cell(f"\N{EN SPACE}{run.key}", "dim")]
        if mark := verdicts.mark_of(run.key):
            title.append(Cell(f"\N{EN SPACE}{mark}", "like" if mark == "liked" else "dim", bold=True))
        if self._session.kept.copy_of(run):
            title.append(
                Cell("\N{EN SPACE}kept: the original is gone" if run.kept else "\N{EN SPACE}a copy is kept", "dim")
            )
        top = paragraph(*title, above=0)
        for warning in run.warnings + verdicts.warnings_for(run) + (reel.warnings if reel else ()):
            top += paragraph(Cell(warning.message, "warn"), Cell(f"{warning.fix} ({warning.code})", "dim"))
        if note := verdicts.note_of(run.key):
            top += paragraph(Cell("Note:", "dim"), note)

        for each in verdicts.tick_notes_of(run):
            where = Cell(f"Tick {each.tick}:", "dim", link=str(each.tick))
            top += paragraph(where, each.note or "", Cell("remove", "faint", link=f"remove-{each.id}"))

        if run.detail:
            sections = (self._facts(title, facts) for title, facts in run.detail.facts().items() if facts)
            return top + columns(list(sections), min(self.width() // _WIDE_COLUMN_WIDTH, 5))
        facts = run_facts(run, reel.timebase if reel else None)
        checks = [
            (Cell("✓", "good") if check.ok else Cell("✗", "bad"), check.name, Cell(check.detail or "", "dim"))
            for check in run.checks[: self._rows]
        ]
        spans = [
            (Cell(ticks, link=str(span.start)), Cell(outcome, bold=span is run.measurement.span))
            for span in run.measurement.spans[: self._rows]
            for ticks, outcome in [span_text(span, run.rule)]
        ]
        notes = [event for event in run.events if event.name == NOTE]
        timing: list[tuple[Cell | str, ...]] = []
        if run.clip and run.capture_start is None and self._session.game_setting(run.game).capture_start is None:
            timing = [("", Cell("First tick assumed: set it", "dim", link="timing"))]
        if reel and reel.timebase.choices:
            timing.append(("", Cell("The clip fits two ways: choose", "dim", link="reading")))
        blocks = [
            self._block("Run", [*((Cell(name, "dim"), value) for name, value in facts), *timing], 0),
            self._block("Checks", checks, len(run.checks)),
            self._values("Tuning", run.tuning),
            self._block(f"Spans: {run.rule.start} to {run.rule.end}", spans, len(run.measurement.spans)),
            self._values("Claims", run.claims),
            self._values("Counts", run.counts),
            self._block("Notes", [(Cell(event_text(e), link=str(e.tick)),) for e in notes[: self._rows]], len(notes)),
            self._values("Other fields", run.unknown),
        ]
        return top + columns([block for block in blocks if block], min(self.width() // _COLUMN_WIDTH, 5))

    def _block(self, title: str, rows: Sequence[Sequence[Cell | str]], total: int) -> str:
        more = paragraph(Cell(f"Show more ({total - len(rows):,} left)", "a", link="more")) if total > len(rows) else ""
        return heading(title) + table(rows) + more if rows else ""

    def _facts(self, title: str, facts: Sequence[Fact]) -> str:
        rows = [
            (
                Cell(each.name, "dim"),
                Cell(each.text, each.tone, link=each.file and f"file-{os.fsencode(each.file).hex()}"),
            )
            for each in facts[: self._rows]
        ]
        return self._block(title, rows, len(facts))

    def _values(self, title: str, values: Mapping[str, Any]) -> str:
        shown = list(values.items())[: self._rows]
        return self._block(title, [(Cell(name, "dim"), scalar(value)) for name, value in shown], len(values))

    def _follow(self, link: str) -> None:
        if link == "more":
            self._rows *= 4
            self.refresh()
        elif link.startswith("remove-"):
            self._session.judge(lambda judge: judge.add(kind="undo", undoes=link.removeprefix("remove-")))
        elif link.startswith("file-"):
            show_text_file(os.fsdecode(bytes.fromhex(link.removeprefix("file-"))), self.window())
        elif link == "reading" and (reel := self._reel):
            ask_for_reading(self._session, reel.run, reel.timebase, self, QCursor.pos())
        elif link == "timing":
            self.timing_asked.emit()
        elif run := self.run:
            self._slots.go_to(run, int(link))
