"""The main window. It starts as the bay alone in its frame, and shuts everything down in order."""

from contextlib import nullcontext
from functools import partial
from typing import TYPE_CHECKING, cast, get_args

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget

from runbox_desktop.courtesy import right_of_way
from runbox_desktop.playback.jobs import Jobs
from runbox_desktop.services.opening import Opening
from runbox_desktop.services.settings import Theme
from runbox_desktop.ui import theme
from runbox_desktop.ui.actions import Actions
from runbox_desktop.ui.bay.pane import BayPane
from runbox_desktop.ui.dragging import path_in
from runbox_desktop.ui.frame import Frame
from runbox_desktop.ui.furnishing import Furnishing
from runbox_desktop.ui.notices import Notices
from runbox_desktop.ui.opener import Opener
from runbox_desktop.ui.session import Session
from runbox_desktop.ui.slots import Slots
from runbox_desktop.ui.theme import TITLE

if TYPE_CHECKING:
    from runbox_desktop.ui.panes import Panes


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self._app = cast(QApplication, QApplication.instance())
        self._closed = False
        self.session = session = Session(self)
        self.notices = Notices(self)
        session.noticed.connect(self.notices.show)
        session.load_settings()
        theme.apply(self._app, session.settings.theme)
        self._colors = theme.colors()
        self.setWindowTitle(TITLE)
        self.setAcceptDrops(True)

        self.commands = actions = Actions(self, self.menuBar())
        self.slots = slots = Slots(session, self)
        self.opener = Opener(session, actions, self)
        self._pages = QStackedWidget(self)
        self.setCentralWidget(self._pages)
        self.frame = Frame(self, session, actions, self._pages)
        self.bay = BayPane(session, slots, actions)
        self.frame.bay.hold(self.bay)

        slots.changed.connect(lambda: self.frame.set_mode(blind=slots.blind, wall=bool(slots.wall)))
        session.opened.connect(self._on_opened)
        self.notices.floor = self._floor
        session.configured.connect(self._apply_theme)
        self._app.styleHints().colorSchemeChanged.connect(self._apply_theme)
        actions.bind({f"theme-{name}": partial(self._choose_theme, name) for name in get_args(Theme)})
        actions.bind({"quit": self.close})
        self.furnishing = Furnishing(session, slots, self.bay, self.frame, actions, self)
        session.configured.emit()
        self.frame.restore()

    @property
    def panes(self) -> "Panes":
        """Those that are not built yet are built now."""
        return self.furnishing.finish()

    def open(self, opening: Opening) -> None:
        if opening.sample:
            self.opener.open_sample()
        elif opening.project:
            self.session.open(opening.project)
            self.slots.opening = opening

    def _on_opened(self) -> None:
        self.setWindowTitle(f"{self.session.project.name} – {TITLE}" if self.session.project else TITLE)
        self._pages.setCurrentWidget(self.frame.across)
        self.notices.drop_passing()
        self.bay.canvas.setFocus()

    def setVisible(self, visible: bool) -> None:
        if visible and self.session.project is None and self._pages.count() == 1:
            from runbox_desktop.ui.welcome import Welcome

            self._pages.setCurrentIndex(self._pages.addWidget(Welcome(self.session, self.opener)))
        super().setVisible(visible)

    def _floor(self) -> int:
        """Notices lie over the drawer. Without it, they keep clear of the timeline and its controls."""
        if self.bay.timeline.isVisible() and not self.frame.middle.sizes()[1]:
            return self.bay.timeline.mapTo(self, QPoint()).y()
        return self.height()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.slots.wall:
            self.slots.show_wall(())
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        # All that has changed in the window is painted in this one event.
        with right_of_way() if event.type() == QEvent.Type.UpdateRequest else nullcontext():
            return super().event(event)

    def _choose_theme(self, name: Theme) -> None:
        self.session.configure(lambda stored: setattr(stored, "theme", name))

    def _apply_theme(self) -> None:
        self.commands[f"theme-{self.session.settings.theme}"].setChecked(True)
        theme.apply(self._app, self.session.settings.theme)
        if self._colors is not theme.colors():
            self._colors = theme.colors()
            self.commands.retint()
            self.bay.marking.changed.emit()
            self.slots.changed.emit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(path_in(event.mimeData()) is not None)

    def dropEvent(self, event: QDropEvent) -> None:
        if path := path_in(event.mimeData()):
            # Never the proposed action: were that a move, the file manager would delete the folder.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self.opener.open_path(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not (self._closed or self.furnishing.may_leave()):
            event.ignore()
        else:
            self.shut_down()

    def shut_down(self) -> None:
        """Asks nothing, and needs no display."""
        if self._closed:
            return
        self._closed = True
        self.furnishing.stop()
        self.frame.remember()
        self.bay.shut_down()
        self.session.close()
        for jobs in self.findChildren(Jobs):
            jobs.close()
