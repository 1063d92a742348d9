"""What one kind of item adds to the window."""

import os
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

from PySide6.QtCore import QObject, QRectF, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.runs.markers import Markers
from runbox_desktop.core.timing.placing import GameSetting
from runbox_desktop.core.timing.timebase import Timebase
from runbox_desktop.presentation.descriptions import Fact
from runbox_desktop.presentation.marker_styles import MarkerStyles
from runbox_desktop.sources.table import facts_of
from runbox_desktop.ui.actions.registry import Actions
from runbox_desktop.ui.common.page import Cell
from runbox_desktop.ui.state.opening import Opening
from runbox_desktop.ui.state.session import Session
from runbox_desktop.ui.state.slots import Slots
from runbox_desktop.ui.state.tracking import Tracking


class Drawing(Protocol):
    """What stands in for a clip in a slot."""

    def paint(
        self, painter: QPainter, box: QRectF, tick: int, color: str, kinds: MarkerStyles, *, named: bool
    ) -> None: ...


class Context(NamedTuple):
    session: Session
    slots: Slots
    opening: Opening
    actions: Actions
    window: QWidget
    tracking: Tracking


class SourceTabs(QObject):
    """Tabs at the front of the drawer. They are there only while `relevant`."""

    changed = Signal()
    wanted = Signal(QWidget)
    """One of its pages should come to the front."""
    needs_room = True
    """The drawer grows for its pages."""
    hides: tuple[str, ...] = ()
    """Which of "Matched Events" and "History" mean nothing beside these."""
    card_title = "Run"
    yields_to_card = False
    """A click in the tree brings the card to the front."""

    def __init__(self, context: Context) -> None:
        super().__init__(context.window)
        self.pages: dict[str, QWidget] = {}
        self.relevant = False

    def shows(self, page: QWidget) -> bool:
        return self.relevant

    def set_relevant(self, relevant: bool) -> None:
        if relevant != self.relevant:
            self.relevant = relevant
            self.changed.emit()


Block = tuple[str, Sequence[Sequence[Cell | str]], int]
"""A section of the card: its title, its first rows, and how many there are in all."""


def fact_blocks(item: Item, _timebase: Timebase | None, _setting: GameSetting, most: int) -> list[Block]:
    def cells(fact: Fact) -> tuple[Cell, Cell]:
        link = fact.file and f"file-{os.fsencode(fact.file).hex()}"
        return Cell(fact.name, "dim"), Cell(fact.text, fact.tone, link=link)

    return [(title, list(map(cells, facts[:most])), len(facts)) for title, facts in facts_of(item).items()]


class KindView(NamedTuple):
    picture: Callable[[Markers, Sequence[Markers]], Drawing]
    """From its own markers, and those of all in the bay that have no clip."""
    tabs: type[SourceTabs] | None = None
    card: Callable[[Any, Timebase | None, GameSetting, int], list[Block]] = fact_blocks
    card_column: int = 330
    """The least width of a column of the card."""
    menu: tuple[tuple[str, Callable[[Session, Item, QWidget], object]], ...] = ()
    has_cover: bool = False
