"""The pane of runs: the filter, the tree, and what clicks in it mean."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QModelIndex, QPoint, Qt, Signal
from PySide6.QtWidgets import QMenu

from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.runs.run_filter import RunFilter
from runbox_desktop.core.text import count_of
from runbox_desktop.presentation.numbers import megabytes
from runbox_desktop.ui.actions.registry import Actions
from runbox_desktop.ui.common.widgets import (
    ElidedLabel,
    Panel,
    button,
    column,
    row,
    tip,
    tool,
)
from runbox_desktop.ui.jobs import Job, Jobs
from runbox_desktop.ui.playback.synced_player import A, B
from runbox_desktop.ui.state.gate_run import GateRun
from runbox_desktop.ui.state.session import Session
from runbox_desktop.ui.state.slots import Slots
from runbox_desktop.ui.tree.covers import Covers
from runbox_desktop.ui.tree.filter import Filter
from runbox_desktop.ui.tree.gate_strip import GateStrip
from runbox_desktop.ui.tree.menu import row_menu
from runbox_desktop.ui.tree.model import RunTreeModel
from runbox_desktop.ui.tree.outline import Group, More, Row, identity, outline, scenario_of
from runbox_desktop.ui.tree.rows import Rows, badge_at
from runbox_desktop.ui.tree.view import TreeView

_MOST_ROWS_OPENED = 100
_ARROW_WIDTH = 36


class TreePane(Panel):
    selected = Signal(object)
    """The item that the operator is on, or the same one read again."""
    run_clicked = Signal()
    pin_asked = Signal(object)
    runs_selected = Signal(list)
    menu_made = Signal(QMenu, object)
    """A run's menu, for others to add to."""
    scenario_menu_made = Signal(QMenu, object)
    """A scenario's menu, with its game and its name."""

    def __init__(self, session: Session, slots: Slots, actions: Actions, gate: GateRun) -> None:
        super().__init__()
        self._session, self._slots, self._actions = session, slots, actions
        self._pages: dict[str, int] = {}
        self._opened: dict[str, bool] = {}
        self._jobs = Jobs("outline", 1, self)
        self._working = self._stale = self._applying = False
        self._to_reveal: str | None = None

        self.model = RunTreeModel(self)
        self.covers = Covers(lambda: slots.player.settled, self)
        self.rows = Rows(self.model, session, slots, self.covers, self)
        self._title = ElidedLabel("title")
        self.filter = Filter(session)
        self.view = view = TreeView(self.model, self.rows)
        self.kept = button("Kept runs", actions["kept"].trigger, "foot")
        self.kept.hide()
        self.gate = GateStrip(gate, session, slots, actions)
        heading = row(
            self._title,
            *(tool(actions[name]) for name in ("launch", "follow", "open")),
            margins=(12, 6, 6, 0),
            spacing=2,
        )
        self.setLayout(
            column(
                heading,
                row(self.filter, self.filter.button, margins=(8, 0, 8, 0), spacing=4),
                view,
                self.gate,
                self.kept,
                spacing=5,
            )
        )

        view.clicked.connect(self._on_clicked)
        view.customContextMenuRequested.connect(self._on_menu)
        view.selectionModel().currentChanged.connect(self._on_current)
        view.selectionModel().selectionChanged.connect(lambda: self.runs_selected.emit(self.selected_runs))
        self.filter.textChanged.connect(self.refresh)
        self.filter.returnPressed.connect(view.setFocus)
        session.opened.connect(self._on_opened)
        session.filling.connect(self.refresh)
        session.scanned.connect(self.refresh)
        session.retried.connect(self.covers.retry)
        session.judged.connect(self.refresh)
        for signal in (slots.changed, self.covers.arrived, session.approvals.changed):
            signal.connect(view.viewport().update)
        self.rows.leads.changed.connect(view.viewport().update)
        slots.filled_unasked.connect(self._reveal_loaded)
        slots.player.moved.connect(self.covers.work)
        actions.bind(
            {
                "load-a": lambda: self._load_current(A),
                "load-b": lambda: self._load_current(B),
            }
        )
        self._on_opened()

    @property
    def selected_runs(self) -> list[Item]:
        return [item for item in map(self.model.item, self.view.selectedIndexes()) if isinstance(item, Item)]

    @property
    def current(self) -> Row | None:
        return self.model.item(self.view.currentIndex())

    @property
    def up_to_date(self) -> bool:
        return not self._working

    def refresh(self) -> None:
        if self._working:
            self._stale = True
            return
        session, query, pages = self._session, self.filter.text(), dict(self._pages)
        catalog, verdicts, measurer = session.catalog, session.verdicts, session.project_file.measurer

        def work(job: Job) -> Group:
            def measures(run: Item, wanted: Callable[[str], bool]) -> dict[str, float | None]:
                job.check_cancelled()
                return measurer.named(run, wanted)

            return outline(catalog, RunFilter(query, verdicts, measures), pages)

        self._working, self._stale = True, False
        self._jobs.start(work, partial(self._on_outline, session.project), lambda _: setattr(self, "_working", False))

    def _on_outline(self, project: object, top: Group) -> None:
        if project is self._session.project:
            self._show(top)
        self._working = False
        if self._stale:
            self.refresh()
        elif self._to_reveal:
            self.select(self._to_reveal)
            self._to_reveal = None

    def _show(self, top: Group) -> None:
        before = self.current
        self._applying = True
        self.model.show(top)
        if before and (self.current is None or identity(self.current) != identity(before)):
            # Qt would move on to a neighbour, which the operator did not choose.
            self.view.selectionModel().clear()
        self._applying = False
        self._open_groups(QModelIndex(), top, _MOST_ROWS_OPENED)
        if self._session.is_scanned:
            self.view.if_empty = "No run matches the filter." if self._session.catalog.runs else "No runs yet."
        self.view.viewport().update()
        kept = self._session.keeping.kept
        self.kept.setText(f"{count_of(len(kept.copies), 'kept run')} · {megabytes(kept.size)}")
        self.kept.setVisible(bool(kept.copies))
        if self.current is not before:
            self.selected.emit(self.current)

    def _open_groups(self, parent: QModelIndex, group: Group, room: int) -> int:
        """Groups start open, newest first, while there is room. What the operator opened, closed or is in stays so."""
        current = getattr(self.current, "key", "")
        for at, child in enumerate(group.children):
            if isinstance(child, Group):
                chosen = self._opened.get(child.key)
                holds_current = current.startswith(f"{child.key}/")
                wanted = (room > 0 or holds_current) if chosen is None else chosen
                index = self.model.index(at, 0, parent)
                if wanted != self.view.isExpanded(index):
                    self.view.setExpanded(index, wanted)
                if wanted:
                    room = self._open_groups(index, child, room - len(child.children))
        return room

    def select(self, wanted: str) -> None:
        if (index := self.model.index_of(wanted)).isValid():
            self.view.setCurrentIndex(index)
            self.view.scrollTo(index)

    def _reveal_loaded(self) -> None:
        if run := self._slots.foremost:
            self._to_reveal = identity(run)
            if self._session.is_scanned:
                self.refresh()

    def _on_opened(self) -> None:
        project = self._session.project
        self._pages, self._opened = {}, {}
        self._title.setText(project.name if project else "")
        self._title.setToolTip(tip(str(project.folder)) if project else "")
        self.filter.clear()
        self.kept.hide()
        self._to_reveal = None
        self.model.show(Group("", "", 0, ()))
        self.view.if_empty = "Reading runs…"

    def _on_current(self) -> None:
        if not self._applying:
            self.selected.emit(self.current)

    def _on_clicked(self, index: QModelIndex) -> None:
        item = self.model.item(index)
        if isinstance(item, Group):
            # A click on a scenario's name is for its history, and only one on its arrow closes it.
            stays_open = scenario_of(item) is not None and self.view.released_at.x() > _ARROW_WIDTH
            self._opened[item.key] = stays_open or not self.view.isExpanded(index)
            self.view.setExpanded(index, self._opened[item.key])
        elif isinstance(item, More):
            self._pages[item.group] = self._pages.get(item.group, 1) + 1
            self.refresh()
        elif isinstance(item, Item) and not self.view.modifiers & ~Qt.KeyboardModifier.KeypadModifier:
            slot = badge_at(self.view.visualRect(index), self.view.released_at)
            self.run_clicked.emit()
            if slot is None and self._session.approvals.changes_in(item):
                self._slots.compare_with_approved(item)
            elif slot is None:
                self._slots.pick(item)
            else:
                self._slots.put(slot, item)

    def _load_current(self, slot: int) -> None:
        if isinstance(run := self.current, Item):
            self._slots.put(slot, run)

    def menu_for(self, item: Row | None) -> QMenu:
        menu = row_menu(item, self._session, self._slots, self._actions, self.pin_asked.emit, self.window())
        menu.setParent(self, menu.windowFlags())
        if isinstance(item, Item):
            self.menu_made.emit(menu, item)
        elif group := scenario_of(item):
            self.scenario_menu_made.emit(menu, group)
        return menu

    def _on_menu(self, point: QPoint) -> None:
        menu = self.menu_for(self.model.item(self.view.indexAt(point)))
        if menu.isEmpty():
            menu.deleteLater()
        else:
            menu.popup(self.view.viewport().mapToGlobal(point))
