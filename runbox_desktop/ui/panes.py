"""The panes around the bay, and what each tells the others."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QScrollArea, QWidget

from runbox_desktop import disk
from runbox_desktop.simulation.places import batch_key
from runbox_desktop.ui.actions import Actions
from runbox_desktop.ui.asking.desk import Desk
from runbox_desktop.ui.bay.pane import BayPane
from runbox_desktop.ui.deciding import Deciding
from runbox_desktop.ui.details.deltas import Deltas
from runbox_desktop.ui.drawer import Drawer
from runbox_desktop.ui.follow import Follow
from runbox_desktop.ui.frame import Frame
from runbox_desktop.ui.game_dialog import GameDialog
from runbox_desktop.ui.help import show_about, show_shortcuts
from runbox_desktop.ui.history.kept import KeptDialog
from runbox_desktop.ui.history.relink import Relinking
from runbox_desktop.ui.launcher import Launcher
from runbox_desktop.ui.notices import Notice
from runbox_desktop.ui.session import Session
from runbox_desktop.ui.sharing import Sharing
from runbox_desktop.ui.simulation.running import Running
from runbox_desktop.ui.slots import Slots
from runbox_desktop.ui.storage_dialog import StorageDialog
from runbox_desktop.ui.tree.outline import PROBLEMS, Group, scenario_of
from runbox_desktop.ui.tree.pane import TreePane
from runbox_desktop.ui.verdict.leaving import may_leave
from runbox_desktop.ui.verdict.pane import VerdictPane
from runbox_desktop.ui.verdict.picking import Picking

_ROOM_FOR_TABLES = 280


class Panes:
    """A project may be open by the time that a pane is built, so each starts from what the session and slots hold."""

    def __init__(
        self, session: Session, slots: Slots, bay: BayPane, frame: Frame, actions: Actions, window: QWidget
    ) -> None:
        self._session, self._slots, self._bay = session, slots, bay
        self._frame, self._actions, self._window = frame, actions, window
        self.may_leave: Callable[[], bool] = lambda: True

    def build(self) -> Iterator[None]:
        """It yields wherever the event loop may have a turn."""
        session, slots, actions, window, frame = self._session, self._slots, self._actions, self._window, self._frame
        QApplication.setWindowIcon(QIcon(str(disk.resource("icon.svg"))))
        yield
        # The first widget that Qt made itself has PySide load every widget type, which is enough for one turn.
        QScrollArea().viewport()
        yield
        self.tree = TreePane(session, slots, actions)
        yield
        frame.tree.hold(self.tree)
        yield
        self.picking = Picking(session, slots)
        self.desk = Desk(session, slots, self._occupied)
        yield
        self.verdict = VerdictPane(session, slots, self.picking, self.desk, actions, self._bay)
        self.may_leave = partial(may_leave, session, self.verdict)
        yield
        frame.verdict.hold(self.verdict)
        yield
        self.deltas = Deltas(slots)
        frame.deltas.hold(self.deltas)
        yield
        running = Running(session, actions, window)
        running.started.connect(lambda name: slots.expect(batch_key(name)))
        self.drawer = Drawer(session, slots, self.picking, running)
        frame.drawer.hold(self.drawer)
        yield
        yield from self.drawer.build(actions)
        yield
        self.deciding = Deciding(session, slots, self.picking, actions, window)
        self.follow = Follow(session, slots, actions, lambda: self._occupied() or bool(self.desk.current))
        self.sharing = Sharing(session, slots, self._bay.canvas, actions, window)
        Relinking(session, actions, window)
        Launcher(session, actions, self._game, window)
        yield
        frame.order_tabs()
        self._connect()

    def _connect(self) -> None:
        session, window, tree, drawer = self._session, self._window, self.tree, self.drawer
        tree.selected.connect(self._on_selected)
        tree.filter.left.connect(self._bay.canvas.setFocus)
        tree.run_clicked.connect(drawer.show_card)
        tree.pin_asked.connect(self.deciding.toggle_pin)
        tree.game_asked.connect(self._ask_game)
        for selected in (tree.runs_selected, drawer.history.selected):
            selected.connect(partial(setattr, self.deciding, "selection"))
        drawer.currentChanged.connect(self._make_room)
        drawer.grew.connect(self._frame.order_tabs)
        drawer.findings.chosen.connect(lambda key: tree.select(f"Run:{key}"))
        drawer.card.timing_asked.connect(self._ask_game)
        self.desk.arrived.connect(self._call_attention)
        self.verdict.note_finished.connect(self._bay.canvas.setFocus)
        self._actions.bind(
            {
                "filter": self._begin_filter,
                "history": partial(self._show_tab, drawer.history),
                "log": partial(self._show_tab, drawer.log),
                "check": partial(self._show_tab, drawer.findings),
                "game": self._ask_game,
                "about": partial(show_about, window),
                "shortcuts": partial(show_shortcuts, window),
                "storage": lambda: StorageDialog(session, self._slots.bay, window).open(),
                "kept": lambda: KeptDialog(session, window).open(),
            }
        )
        self._on_selected(tree.current)
        self.deciding.selection = tree.selected_runs
        self._make_room()

    def _begin_filter(self) -> None:
        self._frame.reveal_tree()
        self.tree.filter.begin()

    def _show_tab(self, tab: QWidget) -> None:
        self._frame.reveal_drawer()
        self.drawer.setCurrentWidget(tab)
        self._make_room()

    def _make_room(self) -> None:
        if self.drawer.currentWidget() is not self.drawer.card:
            self._frame.open_drawer(_ROOM_FOR_TABLES)

    def _call_attention(self) -> None:
        # Raised but not given the keyboard: what is being typed elsewhere must not become a verdict.
        self._window.raise_()
        QApplication.alert(self._window)

    def _on_selected(self, item: object) -> None:
        self.drawer.show_item(item)
        self.deciding.scenario = scenario_of(item)

    def _occupied(self) -> bool:
        scrubbing = self._bay.canvas.dragging or self._bay.timeline.dragging
        writing = self.verdict.writing or self.verdict.question.reason.hasFocus() or self.verdict.tick_note.isVisible()
        return scrubbing or writing or bool(self.picking.current or QApplication.activeModalWidget())

    def _game(self) -> str | None:
        if isinstance(group := self.tree.current, Group) and group.key != PROBLEMS:
            return group.key.partition("/")[0]
        return self.drawer.card.run.game if self.drawer.card.run else None

    def _ask_game(self, game: str | None = None) -> None:
        if game := game or self._game():
            GameDialog(self._session, game, self._window).open()
        else:
            self._session.tell(Notice("Select a run of the game whose timing you want to set."))
