"""The main window: it makes the panes, connects them, and shuts everything down in order."""

import sys
from functools import partial
from typing import cast, get_args

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QStackedWidget, QWidget

from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.runs.run import Run
from runbox_desktop.services.projects.open_request import OpenRequest
from runbox_desktop.services.projects.settings import Theme
from runbox_desktop.ui.actions.registry import Actions
from runbox_desktop.ui.activities.by_hand import LinkedGame
from runbox_desktop.ui.activities.current import Activities
from runbox_desktop.ui.activities.follow import Follow
from runbox_desktop.ui.activities.guided import Guided
from runbox_desktop.ui.activities.inbox import OpenInbox
from runbox_desktop.ui.activities.picking import Picking
from runbox_desktop.ui.activities.question_queue import QuestionQueue
from runbox_desktop.ui.bay.pane import BayPane
from runbox_desktop.ui.commands.approving import ApprovalActions
from runbox_desktop.ui.commands.commits import CommitActions
from runbox_desktop.ui.commands.decisions import DecisionActions
from runbox_desktop.ui.commands.exports import ExportActions
from runbox_desktop.ui.commands.help import show_about, show_shortcuts
from runbox_desktop.ui.commands.launching import LaunchActions
from runbox_desktop.ui.commands.projects import ProjectActions
from runbox_desktop.ui.commands.scenarios import ScenarioActions
from runbox_desktop.ui.commands.tidying import TidyingActions
from runbox_desktop.ui.common import theme
from runbox_desktop.ui.common.dragging import path_in
from runbox_desktop.ui.common.keyboard import TypingGuard
from runbox_desktop.ui.common.theme import TITLE
from runbox_desktop.ui.dialogs.caches import CachesDialog
from runbox_desktop.ui.dialogs.game import GameDialog
from runbox_desktop.ui.dialogs.kept import KeptDialog
from runbox_desktop.ui.dialogs.manual import show_manual
from runbox_desktop.ui.dialogs.relink import Relinking
from runbox_desktop.ui.drawer.ballots import BallotsPage
from runbox_desktop.ui.drawer.inbox import InboxPage
from runbox_desktop.ui.drawer.tabs import Drawer, LinkedPages
from runbox_desktop.ui.first_step import FirstStep
from runbox_desktop.ui.frame import Frame, Panes
from runbox_desktop.ui.jobs import Jobs
from runbox_desktop.ui.notice_area import NoticeArea
from runbox_desktop.ui.sidebar import Sidebar
from runbox_desktop.ui.sources.view import Context
from runbox_desktop.ui.state.gate_run import GateRun
from runbox_desktop.ui.state.notices import Notice
from runbox_desktop.ui.state.opening import Opening
from runbox_desktop.ui.state.record_queue import RecordQueue
from runbox_desktop.ui.state.selection import Selection
from runbox_desktop.ui.state.session import Session
from runbox_desktop.ui.state.slots import Slots
from runbox_desktop.ui.state.tape_editor import TapeEditor
from runbox_desktop.ui.state.tracking import Tracking
from runbox_desktop.ui.tracks.tabs import TrackTabs
from runbox_desktop.ui.tree.outline import PROBLEMS, Group, scenario_of
from runbox_desktop.ui.tree.pane import TreePane
from runbox_desktop.ui.tune.pages import BestPage, GridPage
from runbox_desktop.ui.tune.pane import TunePane
from runbox_desktop.ui.tune.recording.actions import RecordActions
from runbox_desktop.ui.tune.recording.tape_actions import TapeActions
from runbox_desktop.ui.tune.setup.first_pair import SetupActions
from runbox_desktop.ui.tune.taking_out.actions import TuningActions
from runbox_desktop.ui.tune.taking_out.playing import PlayActions
from runbox_desktop.ui.verdict.deltas import Deltas
from runbox_desktop.ui.verdict.leaving import may_leave
from runbox_desktop.ui.verdict.pane import VerdictPane
from runbox_desktop.ui.welcome import Welcome


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self._app = cast(QApplication, QApplication.instance())
        self._closed = False
        self.session = session = Session(self)
        self.notices = NoticeArea(self)
        session.notices.posted.connect(self.notices.show)
        session.preferences.load()
        theme.apply(self._app, session.preferences.settings.theme)
        self._colors = theme.colors()
        self.setWindowTitle(TITLE)
        self.setAcceptDrops(True)
        TypingGuard(self._app, self)

        self.commands = actions = Actions(self, self.menuBar())
        self.slots = slots = Slots(session, self)
        self.opening = Opening(session, slots, actions["follow"])
        self.tracking = tracking = Tracking(session, slots)
        self.selection = Selection()
        self.activities = activities = Activities(session, slots)
        activities.count_as_busy(self._has_hands_full)
        self.picking = Picking(session, slots, activities)
        self.questions = QuestionQueue(session, slots, activities, self.picking)
        self.inbox = OpenInbox(session, self.questions, actions)
        self.recording = recording = RecordQueue(session, self)
        self.gate = GateRun(session, recording, self)
        self.guided = Guided(session, slots, activities, recording)
        self.linked = LinkedGame(session, slots, activities, self.questions, recording)
        self.guided.is_by_hand = lambda: self.linked.hand is not None
        self.follow = Follow(session, slots, actions, activities, recording.made)

        self.bay = BayPane(session, slots, tracking, actions)
        self.tree = TreePane(session, slots, actions, self.gate)
        self.verdict = VerdictPane(
            session, slots, activities, self.picking, self.guided, self.questions, self.linked, actions, self.bay.bar
        )
        self.deltas = Deltas(slots, tracking)
        context = Context(session, slots, self.opening, actions, self, tracking)
        self.editor = TapeEditor(session, slots, tracking, recording)
        self.tracks = TrackTabs(context, self.bay.timeline, self.bay.canvas, self.editor)
        self.tune = TunePane(context, recording, activities, self.guided)
        self.playing = PlayActions(context, self.linked, activities, self.tune.form)
        self.tunings = TuningActions(context, recording, self.playing.play_run)
        self.records = RecordActions(context, recording, self.guided, self.picking, self.tune)
        self.setup = SetupActions(context, recording, self.tune)
        self.tapes = TapeActions(context, self.editor, recording, self.tune)
        self.sidebar = Sidebar(self.tree, self.tune)
        self.best, self.grid = BestPage(context, self.tunings), GridPage(context, recording)
        pages = LinkedPages(self.best, self.grid, BallotsPage(context), InboxPage(context, self.inbox))
        self.drawer = Drawer(context, self.picking, self.tracks, pages)
        upper = (self.sidebar, self.bay, self.verdict, self.bay.bar)
        panes = Panes(*upper, self.bay.timeline, self.drawer, self.verdict.standing, self.deltas)
        self.frame = Frame(self, session, actions, panes)
        self.first_step = FirstStep(session, slots, self.frame, self.sidebar, self.tune)

        self.opener = ProjectActions(session, actions, self)
        self.decisions = DecisionActions(session, slots, self.selection, activities, self.picking, actions, self)
        self.exports = ExportActions(session, slots, tracking, self.bay, self.tracks.lanes, actions, self)
        self.approving = ApprovalActions(session, slots, actions, self)
        self.commits = CommitActions(context, recording, self.tune.form)
        self.scenarios = ScenarioActions(context, recording, self.tune.form, self.setup, self._is_playing_tapes)
        self.tidying = TidyingActions(context, self.selection, lambda: activities.is_asking or self.gate.is_running)
        Relinking(session, actions, self)
        LaunchActions(session, actions, self._game, self.playing.play_what_is_loaded, self)

        self._pages = QStackedWidget(self)
        self._pages.addWidget(Welcome(session, self.opener))
        self._pages.addWidget(self.frame.across)
        self.setCentralWidget(self._pages)
        self.frame.order_tabs()
        self._connect()
        session.preferences.changed.emit()
        self.frame.restore()

    def _connect(self) -> None:
        session, tree, drawer, canvas = self.session, self.tree, self.drawer, self.bay.canvas
        self.notices.floor = self._floor
        session.opened.connect(self._on_opened)
        session.preferences.changed.connect(self._apply_theme)
        self._app.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self.slots.changed.connect(self._on_loaded)
        tree.selected.connect(self._on_selected)
        tree.filter.left.connect(canvas.setFocus)
        tree.run_clicked.connect(drawer.show_card)
        tree.menu_made.connect(self._add_tuning_to)
        tree.menu_made.connect(self.tidying.add_to)
        tree.scenario_menu_made.connect(self.commits.add_to)
        tree.scenario_menu_made.connect(self.scenarios.add_to)
        for wanted in (
            self.records.pane_wanted,
            self.setup.pane_wanted,
            self.commits.pane_wanted,
            self.tapes.pane_wanted,
        ):
            wanted.connect(self._show_tune)
        self.setup.taped.connect(self.tapes.propose_goal)
        self.tapes.pane_wanted.connect(self.frame.reveal_drawer)
        self.recording.changed.connect(lambda: self._show_tune() if self.recording.fault else None)
        self.tune.form.typing_ended.connect(canvas.setFocus)
        tree.pin_asked.connect(self.decisions.toggle_pin)
        for selected in (tree.runs_selected, drawer.history.selected):
            selected.connect(partial(setattr, self.selection, "items"))
        drawer.currentChanged.connect(self._make_room)
        drawer.findings.chosen.connect(lambda key: tree.select(f"Item:{key}"))
        drawer.card.timing_asked.connect(self._ask_game)
        self.deltas.is_guided = lambda: self.guided.tuner is not None
        self.guided.changed.connect(self.deltas.refresh)
        self.deltas.measure_chosen.connect(self.tracks.show_measure)
        self.deltas.correction_asked.connect(self.tracks.measuring.correct_height)
        self.tune.leeway.must_wait = lambda: self.gate.is_running or self.linked.hand is not None
        self.deltas.leeway_toggled.connect(self.tune.leeway.toggle)
        self.editor.changed.connect(lambda: None if self.editor.is_editing else self.tune.leeway.follow_slots())
        self.deltas.action_asked.connect(lambda name: self.commands[name].trigger())
        # The buttons of a linked game are under the pictures.
        self.linked.changed.connect(lambda: self.first_step.skip() if self.linked.hand else None)
        self.questions.arrived.connect(self._call_attention)
        self.verdict.note_finished.connect(canvas.setFocus)
        self.commands.bind(
            {
                "filter": self._begin_filter,
                "gate": self._run_gate,
                "history": partial(self._show_tab, drawer.history),
                "log": partial(self._show_tab, drawer.log),
                "check": partial(self._show_tab, drawer.findings),
                "game": self._ask_game,
                "manual": partial(show_manual, self),
                "about": partial(show_about, self),
                "shortcuts": partial(show_shortcuts, self),
                "storage": lambda: CachesDialog(session, self.slots.player, self).open(),
                "kept": lambda: KeptDialog(session, self).open(),
                "quit": self.close,
                **{f"theme-{name}": partial(self._choose_theme, name) for name in get_args(Theme)},
            }
        )

    def open(self, request: OpenRequest) -> None:
        if request.sample:
            self.opener.open_sample()
        elif request.project:
            self.session.open(request.project)
            # A pair that is asked about blind must not be seen in its own order first.
            self.opening.request = None if request.question else request

    def _on_opened(self) -> None:
        self.setWindowTitle(f"{self.session.project.name} – {TITLE}" if self.session.project else TITLE)
        self._pages.setCurrentWidget(self.frame.across)
        self.selection.clear()
        self.notices.drop_passing()
        self.bay.canvas.setFocus()

    def _on_loaded(self) -> None:
        self.frame.set_mode(blind=self.slots.blind, wall=bool(self.slots.wall))
        self.commands.mask(self.slots.blind)
        self.notices.mask(self.slots.blind)

    def _on_selected(self, row: object) -> None:
        self.drawer.show_item(row)
        self.selection.scenario = scenario_of(row)

    def _begin_filter(self) -> None:
        self.first_step.skip()
        self.frame.reveal_tree()
        self.sidebar.setCurrentWidget(self.tree)
        self.tree.filter.begin()

    def _run_gate(self) -> None:
        self.first_step.skip()
        self.frame.reveal_tree()
        self.sidebar.setCurrentWidget(self.tree)
        self.gate.start()

    def _is_playing_tapes(self) -> bool:
        return self.gate.is_running or self.guided.tuner is not None

    def _show_tune(self) -> None:
        if self.session.project and not self.session.project.is_ledger:
            self.frame.reveal_tree()
            self.sidebar.setCurrentWidget(self.tune)

    def _add_tuning_to(self, menu: QMenu, run: Item) -> None:
        menu.addSeparator()
        if self.recording.recorder_of(run.game):
            menu.addAction("Tune from This Run", partial(self.records.tune_from, run))
        self.tunings.add_to(menu, run)
        self.approving.add_to(menu, run)
        if isinstance(run, Run):
            self.commits.add_to(menu, run.group)

    def _show_tab(self, tab: QWidget) -> None:
        self.frame.reveal_drawer()
        self.drawer.setCurrentWidget(tab)
        self._make_room()

    def _make_room(self) -> None:
        self.frame.make_room(self.drawer.needs_room)

    def showEvent(self, event: QShowEvent) -> None:
        self._make_room()

    def _call_attention(self) -> None:
        # Raised but not given the keyboard: what is being typed elsewhere must not become a verdict.
        # On macOS, to raise a window is to activate the app.
        if sys.platform != "darwin":
            self.raise_()
        QApplication.alert(self)

    def _has_hands_full(self) -> bool:
        """The person is scrubbing, writing, answering a dialog, or judging a pair in the game's own window."""
        if self.linked.is_being_judged and not self.isActiveWindow():
            return True
        scrubbing = self.bay.canvas.dragging or self.bay.timeline.dragging or self.editor.is_dragging
        writing = self.verdict.writing or self.verdict.question.reason.hasFocus() or self.verdict.tick_note.isVisible()
        return scrubbing or writing or QApplication.activeModalWidget() is not None

    def _game(self) -> str | None:
        if isinstance(group := self.tree.current, Group) and group.key != PROBLEMS:
            return group.key.partition("/")[0]
        return self.drawer.card.run.game if self.drawer.card.run else None

    def _ask_game(self) -> None:
        if game := self._game():
            GameDialog(self.session, game, self).open()
        else:
            self.session.notices.tell(Notice("Select a run of the game whose timing you want to set."))

    def _floor(self) -> int:
        """Notices lie over the drawer. Without it, they keep clear of the verdict and the controls."""
        if self.verdict.isVisible() and self.frame.drawer.isHidden():
            return self.verdict.mapTo(self, QPoint()).y()
        return self.height() - self.drawer.bar.height()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.slots.wall:
            self.slots.show_wall(())
        else:
            super().keyPressEvent(event)

    def _choose_theme(self, name: Theme) -> None:
        self.session.preferences.change(lambda stored: setattr(stored, "theme", name))

    def _apply_theme(self) -> None:
        self.commands[f"theme-{self.session.preferences.settings.theme}"].setChecked(True)
        theme.apply(self._app, self.session.preferences.settings.theme)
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
        if not (self._closed or (self.tapes.may_leave() and may_leave(self.session, self.verdict))):
            event.ignore()
        else:
            self.shut_down()

    def shut_down(self) -> None:
        """Asks nothing, and needs no display."""
        if self._closed:
            return
        self._closed = True
        self.frame.remember()
        self.session.close()
        self.bay.shut_down()
        for jobs in self.findChildren(Jobs):
            jobs.close()
