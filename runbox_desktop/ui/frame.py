"""The frame that the panes sit in: its splitters, and remembering where they were."""

from itertools import pairwise
from typing import Literal, NamedTuple, cast

from PySide6.QtCore import QByteArray, QEvent, QObject, QSize, Qt, Signal
from PySide6.QtWidgets import QMainWindow, QSizePolicy, QSplitter, QStackedLayout, QVBoxLayout, QWidget

from runbox_desktop.services.projects.settings import Settings
from runbox_desktop.ui.actions.registry import Actions
from runbox_desktop.ui.bay.view_options import FOOTER, GAP, HEADER
from runbox_desktop.ui.common.painting import CENTER
from runbox_desktop.ui.common.widgets import Panel, column, label
from runbox_desktop.ui.state.session import Session

_NARROWEST_TREE, _NARROWEST_SIDE = 180, 236
_LOWEST_DRAWER, _ROOM_FOR_TABLES = 120, 270
_MOST_FOR_DETAILS = 0.42

Stage = Literal["set-up", "no runs", "all"]
"""How much is shown: the sidebar alone, the sidebar and the bay's words, or every pane."""


class Veil(Panel):
    """A pane, or during a blind choice a few words in its place, so that nothing else moves."""

    def __init__(self, pane: QWidget, words: str = "") -> None:
        self._stack = QStackedLayout()
        super().__init__(self._stack)
        veil = label(words, "dim", wrap=True)
        veil.setAlignment(CENTER)
        veil.setMargin(16)
        self._stack.addWidget(pane)
        self._stack.addWidget(veil)

    def draw(self, drawn: bool) -> None:
        self._stack.setCurrentIndex(1 if drawn else 0)


class Panes(NamedTuple):
    """In the order that Tab goes through them."""

    tree: QWidget
    pictures: QWidget
    verdict: QWidget
    controls: QWidget
    timeline: QWidget
    drawer: QWidget
    status: QWidget
    deltas: QWidget


class Frame(QObject):
    """The pictures get the height that two of 16:9 need at the window's width, until the operator drags the line."""

    drawer_revealed = Signal()

    def __init__(self, window: QMainWindow, session: Session, actions: Actions, panes: Panes) -> None:
        super().__init__(window)
        self._window, self._session, self._roomy, self._panes = window, session, actions["roomy"], panes
        self.tree = Veil(panes.tree, "The runs and their numbers are hidden until you have chosen.")
        self.drawer, self.deltas = Veil(panes.drawer), Veil(panes.deltas)
        self._top = Panel(column(panes.pictures, panes.verdict, panes.controls, spacing=0))
        self._side = Panel(column(panes.status, self.deltas, spacing=0))
        left = Panel(column(panes.timeline, self.drawer, spacing=0))
        for holder, part in ((self._top, panes.pictures), (self._side, self.deltas), (left, self.drawer)):
            cast(QVBoxLayout, holder.layout()).setStretchFactor(part, 1)
        self.details = _splitter(Qt.Orientation.Horizontal, left, self._side, grows=0)
        self.middle = _splitter(Qt.Orientation.Vertical, self._top, self.details, grows=0)
        self.across = _splitter(Qt.Orientation.Horizontal, self.tree, self.middle, grows=1)
        self.across.setCollapsible(0, True)
        self.tree.setMinimumWidth(_NARROWEST_TREE)
        self._side.setMinimumWidth(_NARROWEST_SIDE)
        for veil in (self.drawer, self.deltas):
            veil.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self._splitters = {"tree": self.across, "details": self.details}
        self._blind = self._wall = self._tables = False
        self._own_height: int | None = None
        """The height of the details, once the person has dragged the line above them."""
        self.middle.installEventFilter(self)
        self.middle.splitterMoved.connect(self._on_dragged)
        self._roomy.toggled.connect(self._show_panes)
        actions.bind({"reset-layout": self.reset})

    def set_mode(self, *, blind: bool, wall: bool) -> None:
        if (blind, wall) != (self._blind, self._wall):
            self._blind, self._wall = blind, wall
            for veil in (self.tree, self.drawer, self.deltas):
                veil.draw(blind)
            self._show_panes()

    def set_stage(self, stage: Stage) -> None:
        if stage != "all":
            self._roomy.setChecked(False)
            self.reveal_tree()
        self._roomy.setEnabled(stage == "all")
        self.middle.setVisible(stage != "set-up")
        for part in (self._panes.verdict, self._panes.controls, self.details):
            part.setVisible(stage == "all")
        self._fit()

    def order_tabs(self) -> None:
        """Call this once the panes are in the window."""
        stops = []
        widget = self.across.nextInFocusChain()
        while widget and widget is not self.across:
            if widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value and not widget.focusProxy():
                stops.append(widget)
            widget = widget.nextInFocusChain()
        for before, after in pairwise(stop for each in self._panes for stop in stops if each.isAncestorOf(stop)):
            QWidget.setTabOrder(before, after)

    def reveal_tree(self, width: int = _NARROWEST_TREE) -> None:
        self._roomy.setChecked(False)
        if self.across.sizes()[0] < width:
            width = max(width, self._usual_tree)
            self.across.setSizes([width, sum(self.across.sizes()) - width])

    def reveal_drawer(self) -> None:
        self.drawer_revealed.emit()
        self._roomy.setChecked(False)
        self.drawer.show()
        self._fit()

    def make_room(self, for_tables: bool) -> None:
        """The drawer is taller while it shows a table. That height is not remembered."""
        self._tables = for_tables
        self._fit()

    def reset(self) -> None:
        self._roomy.setChecked(False)
        self._own_height = None
        width = self._window.width() - self._usual_tree
        side = 290 if width < 1400 else 340
        self.across.setSizes([self._usual_tree, width])
        self.details.setSizes([width - side, side])
        self._fit()

    def restore(self) -> None:
        layout = self._session.preferences.settings.layout
        stored = {name: QByteArray.fromBase64(text.encode()) for name, text in layout.items()}
        if not self._window.restoreGeometry(stored.get("window", QByteArray())):
            room = self._window.screen().availableSize()
            self._window.resize((room * 0.9).expandedTo(QSize(1366, 740)).boundedTo(room))
        self.reset()
        for name, splitter in self._splitters.items():
            splitter.restoreState(stored.get(name, QByteArray()))
        height = layout.get("details height", "")[:5]
        self._own_height = int(height) if height.isdecimal() else None

    def remember(self) -> None:
        self._roomy.setChecked(False)
        self.set_mode(blind=False, wall=False)
        states = {"window": self._window.saveGeometry()}
        if self._session.project:
            states |= {name: splitter.saveState() for name, splitter in self._splitters.items()}
        texts = {name: bytes(state.toBase64().data()).decode() for name, state in states.items()}
        texts["details height"] = str(self._own_height or "")

        def remember(stored: Settings) -> None:
            stored.layout |= texts

        self._session.preferences.change(remember)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Show):
            self._fit()
        return False

    @property
    def _usual_tree(self) -> int:
        return 232 if self._window.width() < 1600 else 270

    def _fit(self) -> None:
        whole, panes = self.middle.height() - 1, self._panes
        timeline = 0 if panes.timeline.isHidden() else panes.timeline.height()
        pictures = (self.middle.width() - 3 * GAP) / 2 * 9 / 16 + HEADER + FOOTER
        spare = whole - pictures - panes.verdict.sizeHint().height() - panes.controls.sizeHint().height()
        height = self._own_height or round(max(min(spare, whole * _MOST_FOR_DETAILS), timeline + _LOWEST_DRAWER))
        if self.drawer.isHidden():
            height = 1
        elif self._tables:
            height = max(height, timeline + _ROOM_FOR_TABLES)
        self.middle.setSizes([whole - height, height])

    def _on_dragged(self) -> None:
        self._own_height, self._tables = self.middle.sizes()[1], False

    def _show_panes(self) -> None:
        self.tree.setVisible(not self._roomy.isChecked())
        self.drawer.setVisible(not (self._roomy.isChecked() or self._wall))
        self._fit()


def _splitter(orientation: Qt.Orientation, *parts: QWidget, grows: int) -> QSplitter:
    splitter = QSplitter(orientation, handleWidth=1, childrenCollapsible=False)
    for at, part in enumerate(parts):
        splitter.addWidget(part)
        splitter.setStretchFactor(at, 1 if at == grows else 0)
    return splitter
