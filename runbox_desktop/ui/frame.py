"""The frame that the panes sit in: its splitters, and remembering where they were."""

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtWidgets import QMainWindow, QSplitter, QStackedLayout, QWidget

from runbox_desktop.services.settings import Settings
from runbox_desktop.ui.actions import Actions
from runbox_desktop.ui.session import Session
from runbox_desktop.ui.widgets import CENTER, Panel, column, label


class Veil(Panel):
    """Holds a pane that can be put out of sight and reach without anything else moving."""

    def __init__(self, pane: QWidget, text: str = "") -> None:
        self._stack = QStackedLayout()
        super().__init__(self._stack)
        cover = label(text, "dim", wrap=True)
        cover.setAlignment(CENTER)
        cover.setMargin(16)
        self._stack.addWidget(pane)
        self._stack.addWidget(cover)

    def draw(self, drawn: bool) -> None:
        self._stack.setCurrentIndex(int(drawn))


def _splitter(direction: Qt.Orientation, *panes: tuple[QWidget, int]) -> QSplitter:
    splitter = QSplitter(direction, handleWidth=1)
    for at, (pane, stretch) in enumerate(panes):
        splitter.addWidget(pane)
        splitter.setStretchFactor(at, stretch)
    return splitter


class Frame:
    def __init__(self, window: QMainWindow, session: Session, actions: Actions, panes: dict[str, QWidget]) -> None:
        self._window, self._session, self._roomy = window, session, actions["roomy"]
        self._tree = Veil(panes["tree"], "The runs and their numbers are hidden until you have chosen.")
        self._drawer, self._deltas = Veil(panes["drawer"]), Veil(panes["deltas"])
        rule = QWidget(styleSheet="background: palette(alternate-base)", minimumHeight=1, maximumHeight=1)
        side = column(panes["verdict"], rule, self._deltas, spacing=0)
        side.setStretchFactor(self._deltas, 1)
        self.middle = _splitter(Qt.Orientation.Vertical, (panes["bay"], 1), (self._drawer, 1))
        self.middle.setCollapsible(0, False)
        self.across = _splitter(Qt.Orientation.Horizontal, (self._tree, 0), (self.middle, 1), (Panel(side), 0))
        self.across.setCollapsible(1, False)
        self._splitters = {"across": self.across, "middle": self.middle}
        self._blind = self._wall = False
        self._roomy.toggled.connect(self._show_panes)
        actions.bind({"reset-layout": self.reset})

    def set_mode(self, *, blind: bool, wall: bool) -> None:
        if (blind, wall) != (self._blind, self._wall):
            self._blind, self._wall = blind, wall
            for veil in (self._tree, self._drawer, self._deltas):
                veil.draw(blind)
            self._show_panes()

    def open_drawer(self, height: int) -> None:
        """Make the drawer at least so high, as far as the bay can spare it."""
        bay, drawer = self.middle.sizes()
        if 0 < drawer < height:
            self.middle.setSizes([bay + drawer - height, height])

    def reset(self) -> None:
        self._roomy.setChecked(False)
        width, height = self._window.width(), self._window.height() - self._window.menuBar().sizeHint().height()
        side, drawer = (280, round(height * 0.3)) if width < 1500 else (310, round(height * 0.27))
        self.across.setSizes([side, width - 2 * side, side])
        self.middle.setSizes([height - drawer, drawer])

    def restore(self) -> None:
        stored = {name: QByteArray.fromBase64(text.encode()) for name, text in self._session.settings.layout.items()}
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

        def remember(stored: Settings) -> None:
            stored.layout |= {name: bytes(state.toBase64().data()).decode() for name, state in states.items()}

        self._session.configure(remember)

    def _show_panes(self) -> None:
        self._tree.setVisible(not self._roomy.isChecked())
        self._drawer.setVisible(not (self._roomy.isChecked() or self._blind or self._wall))
