"""The main window. It lays out the panes, and shuts them down in order."""

from functools import partial
from pathlib import Path
from typing import Literal, cast

from PySide6.QtCore import QEvent, QEventLoop, QMimeData, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QMessageBox, QStackedWidget

from runbox_desktop import __version__
from runbox_desktop.playback.jobs import Jobs
from runbox_desktop.services.opening import Opening
from runbox_desktop.simulation.listing import SIMULATIONS
from runbox_desktop.ui import theme
from runbox_desktop.ui.actions import Actions
from runbox_desktop.ui.asking.desk import Desk
from runbox_desktop.ui.bay.pane import BayPane
from runbox_desktop.ui.deciding import Deciding
from runbox_desktop.ui.details.deltas import Deltas
from runbox_desktop.ui.drawer import Drawer
from runbox_desktop.ui.follow import Follow
from runbox_desktop.ui.frame import Frame
from runbox_desktop.ui.game_dialog import GameDialog
from runbox_desktop.ui.history.kept import KeptDialog
from runbox_desktop.ui.launcher import Launcher
from runbox_desktop.ui.notices import Notice, Notices
from runbox_desktop.ui.opener import Opener, Welcome
from runbox_desktop.ui.session import Session
from runbox_desktop.ui.sharing import Sharing
from runbox_desktop.ui.shortcuts import show_shortcuts
from runbox_desktop.ui.simulation.running import Running
from runbox_desktop.ui.slots import Slots
from runbox_desktop.ui.storage_dialog import StorageDialog
from runbox_desktop.ui.tree.outline import scenario_of
from runbox_desktop.ui.tree.pane import TreePane
from runbox_desktop.ui.verdict.pane import VerdictPane
from runbox_desktop.ui.verdict.picking import Picking

TITLE = "Runbox Desktop"
_ROOM_FOR_TABLES = 280
_THEMES: tuple[Literal["system", "light", "dark"], ...] = ("system", "light", "dark")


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

        self.commands = actions = Actions(self, self.menuBar())
        self.slots = slots = Slots(session, self)
        self.opener = Opener(session, actions, self)
        self.tree = TreePane(session, slots, actions)
        self.bay = BayPane(session, slots, actions)
        self.picking = Picking(session, slots)
        running = Running(session, actions, self)
        running.started.connect(lambda name: slots.expect(f"{SIMULATIONS}/batches/{name}"))
        self.drawer = Drawer(session, slots, self.picking, running, actions)
        self.card = self.drawer.card
        self.desk = Desk(session, slots, lambda: self._occupied() or slots.bay.transport.playing)
        self.verdict = VerdictPane(session, slots, self.picking, self.desk, actions)
        self.deltas = Deltas(slots)
        self.deciding = Deciding(session, slots, self.picking, actions, self)
        self.follow = Follow(session, slots, actions, lambda: self._occupied() or bool(self.desk.current))
        self.sharing = Sharing(session, slots, self.bay.canvas, actions, self)
        Launcher(session, actions, lambda: self.card.run.game if self.card.run else None, self)
        panes = {
            "tree": self.tree,
            "bay": self.bay,
            "drawer": self.drawer,
            "verdict": self.verdict,
            "deltas": self.deltas,
        }
        self.frame = Frame(self, session, actions, panes)
        self._pages = QStackedWidget()
        self._pages.addWidget(Welcome(session, self.opener))
        self._pages.addWidget(self.frame.across)
        self.setCentralWidget(self._pages)
        self.setWindowTitle(TITLE)
        self.setAcceptDrops(True)

        self.tree.selected.connect(self._on_selected)
        self.tree.run_clicked.connect(self.drawer.show_card)
        self.tree.pin_asked.connect(self.deciding.toggle_pin)
        for selected in (self.tree.runs_selected, self.drawer.history.selected):
            selected.connect(partial(setattr, self.deciding, "selection"))
        self.drawer.currentChanged.connect(
            lambda: self.frame.open_drawer(0 if self.drawer.currentWidget() is self.card else _ROOM_FOR_TABLES)
        )
        slots.changed.connect(lambda: self.frame.set_mode(blind=slots.blind, wall=bool(slots.wall)))
        self.desk.arrived.connect(self._call_attention)
        self.drawer.findings.chosen.connect(lambda key: self.tree.select(f"Run:{key}"))
        self.card.timing_asked.connect(self._ask_game)
        self.tree.game_asked.connect(self._ask_game)
        self.verdict.note_finished.connect(self.bay.canvas.setFocus)
        session.opened.connect(self._on_opened)
        session.configured.connect(self._apply_theme)
        self._app.styleHints().colorSchemeChanged.connect(self._apply_theme)
        actions.bind({f"theme-{name}": partial(self._choose_theme, name) for name in _THEMES})
        actions.bind(
            {
                "quit": self.close,
                "game": self._ask_game,
                "about": self._about,
                "shortcuts": lambda: show_shortcuts(self),
                "storage": lambda: StorageDialog(session, slots.bay, self).open(),
                "kept": lambda: KeptDialog(session, self).open(),
            }
        )
        session.configured.emit()
        self.frame.restore()

    def open(self, opening: Opening) -> None:
        if opening.sample:
            self.opener.open_sample()
        elif opening.project:
            self.session.open(opening.project)
            self.slots.opening = opening

    def _on_opened(self) -> None:
        self.setWindowTitle(f"{self.session.project.name} – {TITLE}" if self.session.project else TITLE)
        self._pages.setCurrentIndex(1)
        self.deciding.scenario, self.deciding.selection = None, []
        self.bay.canvas.setFocus()

    def _call_attention(self) -> None:
        # Raised but not given the keyboard: what is being typed elsewhere must not become a verdict.
        self.raise_()
        QApplication.alert(self)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow() and not self._closed:
            # Another window of this project may have been taking the questions, and have closed.
            self.desk.listen()

    def _on_selected(self, item: object) -> None:
        self.drawer.show_item(item)
        self.deciding.scenario = scenario_of(item)

    def _occupied(self) -> bool:
        scrubbing = self.bay.canvas.dragging or self.bay.timeline.dragging
        return scrubbing or self.verdict.writing or bool(self.picking.current or QApplication.activeModalWidget())

    def _ask_game(self, game: str | None = None) -> None:
        if game := game or (self.card.run.game if self.card.run else None):
            GameDialog(self.session, game, self).open()
        else:
            self.session.tell(Notice("Select a run of the game whose timing you want to set."))

    def _about(self) -> None:
        QMessageBox.about(self, TITLE, f"{TITLE} {__version__}\n\nEverything stays on this computer.")

    def _choose_theme(self, name: Literal["system", "light", "dark"]) -> None:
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
        event.setAccepted(_path_in(event.mimeData()) is not None)

    def dropEvent(self, event: QDropEvent) -> None:
        if path := _path_in(event.mimeData()):
            # Never the proposed action: were that a move, the file manager would delete the folder.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self.opener.open_path(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._closed:
            return
        if not self._all_saved():
            event.ignore()
            return
        self._closed = True
        self.frame.remember()
        self.bay.shut_down()
        self.session.close()
        for jobs in self.findChildren(Jobs):
            jobs.close()

    def _all_saved(self) -> bool:
        """Wait for the verdicts that are on their way. If one fails, the operator decides whether to leave."""
        failed_before = self.verdict.failed
        self.verdict.drafts.save()
        flags = QEventLoop.ProcessEventsFlag
        while self.session.saving:
            QApplication.processEvents(flags.ExcludeUserInputEvents | flags.WaitForMoreEvents)
        notes = [f"Note on “{run.label}”: {text}" for run, text in self.verdict.drafts.unsaved]
        if not notes and (failed_before or not self.verdict.failed):
            return True
        box = QMessageBox(
            QMessageBox.Icon.Warning, TITLE, "\n\n".join([self.verdict.status.text(), *notes]), parent=self
        )
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setDefaultButton(box.addButton("Stay", QMessageBox.ButtonRole.RejectRole))
        leave = box.addButton("Quit and Lose It", QMessageBox.ButtonRole.DestructiveRole)
        box.exec()
        return box.clickedButton() is leave


def _path_in(mime: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in mime.urls() if url.isLocalFile()), None)
