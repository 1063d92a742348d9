"""The card: all that is known of the selected run or problem."""

import os

from PySide6.QtCore import Signal
from PySide6.QtGui import QCursor, QResizeEvent, QShowEvent

from runbox_desktop.core.problems import Problem
from runbox_desktop.core.runs.item import Item
from runbox_desktop.ui.bay.reading_menu import ask_for_reading
from runbox_desktop.ui.common.page import Cell, Page, columns, heading, paragraph, table
from runbox_desktop.ui.dialogs.text_viewer import show_text_file
from runbox_desktop.ui.playback.clip_player import ClipPlayer
from runbox_desktop.ui.sources.table import view_of
from runbox_desktop.ui.sources.view import Block
from runbox_desktop.ui.state.session import Session
from runbox_desktop.ui.state.slots import Slots
from runbox_desktop.ui.state.tracking import Tracking

_PAGE = 100


class Card(Page):
    timing_asked = Signal()

    def __init__(self, session: Session, slots: Slots, tracking: Tracking) -> None:
        super().__init__("Run card")
        self._session, self._slots, self._tracking = session, slots, tracking
        self._item: object = None
        self._rows = _PAGE
        self._loaded: str | None = None
        slots.changed.connect(self._on_loaded)
        for signal in (
            session.judged,
            session.scanned,
            session.preferences.changed,
            slots.changed,
            slots.player.loaded,
            tracking.changed,
        ):
            signal.connect(self.refresh)
        self.followed.connect(self._follow)

    @property
    def run(self) -> Item | None:
        """The selected run, or else the one in the bay."""
        loaded = self._slots.foremost
        if loaded and loaded.parent:
            return loaded
        return self._item if isinstance(self._item, Item) else loaded

    @property
    def _clip_player(self) -> ClipPlayer | None:
        clips = (clip_player for clip_player in self._slots.player.clips if clip_player and not clip_player.opening)
        return next((clip_player for clip_player in clips if clip_player.run is self.run), None)

    def show_item(self, item: object) -> None:
        self._item, self._rows = item, _PAGE
        self.refresh()

    def _on_loaded(self) -> None:
        """A run that is loaded from a table or a plot takes the place of the one that is selected in the tree."""
        before = self._loaded
        self._loaded = self._slots.b.key if self._slots.b else None
        if before != self._loaded and isinstance(self._item, Item) and not self._slots.slots_of(self._item.key):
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
        clip_player = self._clip_player
        verdicts = self._session.verdicts
        title = [Cell(run.label, bold=True, size="large"), Cell(f"\N{EN SPACE}{run.key}", "dim")]
        if mark := verdicts.mark_of(run.key):
            title.append(Cell(f"\N{EN SPACE}{mark}", "like" if mark == "liked" else "dim", bold=True))
        if self._session.keeping.kept.copy_of(run):
            title.append(
                Cell("\N{EN SPACE}kept: the original is gone" if run.kept else "\N{EN SPACE}a copy is kept", "dim")
            )
        top = paragraph(*title, above=0)
        recorded = next((side for side in self._tracking.sides if side and side.run is run), None)
        read = (clip_player.warnings if clip_player else ()) + (recorded.warnings if recorded else ())
        for warning in run.warnings + verdicts.warnings_for(run) + read:
            top += paragraph(Cell(warning.message, "warn"), Cell(f"{warning.fix} ({warning.code})", "dim"))
        if note := verdicts.note_of(run.key):
            top += paragraph(Cell("Note:", "dim"), note)

        for each in verdicts.tick_notes_of(run):
            where = Cell(f"Tick {each.tick}:", "dim", link=str(each.tick))
            top += paragraph(where, each.note or "", Cell("remove", "faint", link=f"remove-{each.id}"))

        view, timebase = view_of(run), clip_player.timebase if clip_player else None
        blocks = view.card(run, timebase, self._session.game_setting(run.game), self._rows)
        return top + columns([_html_of(each) for each in blocks if each[1]], min(self.width() // view.card_column, 5))

    def _follow(self, link: str) -> None:
        if link == "more":
            self._rows *= 4
            self.refresh()
        elif link.startswith("remove-"):
            self._session.judging.give(lambda judge: judge.add(kind="undo", undoes=link.removeprefix("remove-")))
        elif link.startswith("file-"):
            show_text_file(os.fsdecode(bytes.fromhex(link.removeprefix("file-"))), self.window())
        elif link == "reading" and (clip_player := self._clip_player):
            ask_for_reading(self._session, clip_player.run, clip_player.timebase, self, QCursor.pos())
        elif link == "timing":
            self.timing_asked.emit()
        elif run := self.run:
            self._slots.go_to(run, int(link))


def _html_of(block: Block) -> str:
    title, rows, total = block
    more = paragraph(Cell(f"Show more ({total - len(rows):,} left)", "a", link="more")) if total > len(rows) else ""
    return heading(title) + table(rows) + more
