"""A page of the drawer that is about the runs in the bay, and whose links act."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent

from runbox_desktop.core.runs.item import Item
from runbox_desktop.ui.common.page import Cell, Page
from runbox_desktop.ui.sources.view import Context


class LinkedPage(Page):
    """Its tab is there only while it is `relevant`."""

    relevance_changed = Signal()
    needs_room = False

    def __init__(self, name: str, context: Context) -> None:
        super().__init__(name)
        self.relevant = False
        self._session, self._slots = context.session, context.slots
        self._links: list[Callable[[], object]] = []
        self.followed.connect(lambda link: self._links[int(link)]())
        for signal in (context.slots.changed, context.session.judged, context.session.scanned):
            signal.connect(self._update)

    def is_relevant(self, run: Item) -> bool:
        raise NotImplementedError

    def about(self, run: Item) -> str:
        raise NotImplementedError

    def compose(self) -> str:
        self._links = []
        run = self._slots.foremost
        return self.about(run) if run and self.relevant else ""

    def link(self, cell: Cell, act: Callable[[], object]) -> Cell:
        self._links.append(act)
        return cell._replace(link=str(len(self._links) - 1))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()

    def _update(self) -> None:
        run = self._slots.foremost
        relevant = run is not None and self.is_relevant(run)
        if relevant != self.relevant and not self._slots.blind:
            self.relevant = relevant
            self.relevance_changed.emit()
        if self.isVisible():
            self.refresh()
