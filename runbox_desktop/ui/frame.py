"""The frame that the panes sit in: its splitters, and remembering where they were."""

from itertools import pairwise
from typing import NamedTuple

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtWidgets import QMainWindow, QSplitter, QStackedLayout, QWidget

from runbox_desktop.services.settings import Settings
from runbox_desktop.ui.actions.registry import Actions
from runbox_desktop.ui.common.painting import CENTER
from runbox_desktop.ui.common.widgets import Panel, column, label
from runbox_desktop.ui.state.session import Session

_SIDE, _NARROWEST_TREE, _NARROWEST_SIDE = 280, 180, 236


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
        self._stack.setCurrentIndex(drawn)


class Panes(NamedTuple):
    """In the order that Tab goes through them."""

    tree: QWidget
    bay: QWidget
    drawer: QWidget
    verdict: QWidget
    deltas: QWidget


class Frame:
    def __init__(self, window: QMainWindow, session: Session, actions: Actions, panes: Panes) -> None:
        self._window, self._session, self._roomy, self._panes = window, session, actions["roomy"], panes
        self.tree = Veil(panes.tree, "The runs and their numbers are hidden until you have chosen.")
        self.drawer, self.deltas = panes.drawer, Veil(panes.deltas)
        self.across = QSplitter(Qt.Orientation.Horizontal, handleWidth=1)
        self.middle = QSplitter(Qt.Orientation.Vertical, handleWidth=1)
        side = Panel()
        for part in (self.tree, self.middle, side):
            self.across.addWidget(part)
        for pane in (panes.bay, panes.drawer):
            self.middle.addWidget(pane)
        rule = QWidget(minimumHeight=1, maximumHeight=1)
        rule.setProperty("role", "rule")
        layout = column(panes.verdict, rule, self.deltas, spacing=0)
        layout.setStretchFactor(self.deltas, 1)
        side.setLayout(layout)
        for splitter, stretches in ((self.across, (0, 1, 0)), (self.middle, (1, 1))):
            for at, stretch in enumerate(stretches):
                splitter.setStretchFactor(at, stretch)
        self.tree.setMinimumWidth(_NARROWEST_TREE)
        side.setMinimumWidth(_NARROWEST_SIDE)
        self.across.setCollapsible(1, False)
        # Whether a verdict was saved is never out of sight.
        self.across.setCollapsible(2, False)
        self.middle.setCollapsible(0, False)
        self._splitters = {"across": self.across, "middle": self.middle}
        self._blind = self._wall = False
        self._own_middle: QByteArray | None = None
        self.middle.splitterMoved.connect(self._on_dragged)
        self._roomy.toggled.connect(self._show_panes)
        actions.bind({"reset-layout": self.reset})

    def set_mode(self, *, blind: bool, wall: bool) -> None:
        if (blind, wall) != (self._blind, self._wall):
            self._blind, self._wall = blind, wall
            for veil in (self.tree, self.deltas):
                veil.draw(blind)
            self._show_panes()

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

    def reveal_tree(self) -> None:
        self._roomy.setChecked(False)
        tree, middle, side = self.across.sizes()
        if not tree:
            self.across.setSizes([_SIDE, middle - _SIDE, side])

    def reveal_drawer(self) -> None:
        self._roomy.setChecked(False)
        self.drawer.setVisible(not self._blind)

    def open_drawer(self, height: int) -> None:
        """Make the drawer at least so high, as far as the bay can spare it. That height is not remembered."""
        bay, drawer = self.middle.sizes()
        if drawer < height and not self.drawer.isHidden():
            self._own_middle = self._own_middle or self.middle.saveState()
            self.middle.setSizes([bay + drawer - height, height])

    def _on_dragged(self) -> None:
        self._own_middle = None

    def reset(self) -> None:
        self._roomy.setChecked(False)
        self._own_middle = None
        width, height = self._window.width(), self._window.height() - self._window.menuBar().sizeHint().height()
        side, drawer = (_SIDE, round(height * 0.3)) if width < 1500 else (310, round(height * 0.27))
        self.across.setSizes([side, width - 2 * side, side])
        self.middle.setSizes([height - drawer, drawer])

    def restore(self) -> None:
        stored = {
            name: QByteArray.fromBase64(text.encode())
            for name, text in self._session.preferences.settings.layout.items()
        }
        if not self._window.restoreGeometry(stored.get("window", QByteArray())):
            room = self._window.screen().availableSize()
            self._window.resize((room * 0.86).expandedTo(QSize(1280, 720)).boundedTo(room))
        self.reset()
        for name, splitter in self._splitters.items():
            splitter.restoreState(stored.get(name, QByteArray()))

    def remember(self) -> None:
        self._roomy.setChecked(False)
        self.set_mode(blind=False, wall=False)
        states = {"window": self._window.saveGeometry()}
        if self._session.project:
            states |= {name: splitter.saveState() for name, splitter in self._splitters.items()}
            states["middle"] = self._own_middle or states["middle"]

        def remember(stored: Settings) -> None:
            stored.layout |= {name: bytes(state.toBase64().data()).decode() for name, state in states.items()}

        self._session.preferences.change(remember)

    def _show_panes(self) -> None:
        self.tree.setVisible(not self._roomy.isChecked())
        self.drawer.setVisible(not (self._roomy.isChecked() or self._blind or self._wall))
