"""The Tune pane of a game that has not been played yet. Its one button does the whole set-up."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFileDialog

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.table import ENGINES, engine_named
from runbox_desktop.ui.common.widgets import STRETCH, Panel, button, by_tab_only, centered, column, label
from runbox_desktop.ui.jobs import Job, Jobs
from runbox_desktop.ui.state.record_queue import RecordQueue
from runbox_desktop.ui.state.session import Session
from runbox_desktop.ui.tune.progress import RecordingProgress

_ABOUT = (
    "Your game opens. Play a few seconds of what you want to judge, such as a run and two jumps. Then close its window."
    "\n\nRunbox finds the player and the numbers that move it, and shows you a first pair."
)
_SMALL_PRINT = "This writes runbox.toml, a tape of what you did, and two lines in .gitignore. Your game is not changed."


def saves_box() -> QCheckBox:
    box = by_tab_only(QCheckBox("Start from my saved games"))
    box.setToolTip("A copy of them is kept with the tape. Your real saves are never changed.")
    return box


class PlayPage(Panel):
    changed = Signal()
    play_wanted = Signal()

    def __init__(self, session: Session, recording: RecordQueue) -> None:
        super().__init__()
        self._session, self._recording = session, recording
        self.jobs = Jobs("finding the engine", 1, self)
        self.engine: str | None = None
        """The engine of the game that it offers to play. With None, the page is not shown."""
        self._title = label(role="step", wrap=True)
        self.saves = saves_box()
        self.fault = label(role="bad", wrap=True)
        self.choose = button("Choose the Program…", self._choose_program)
        self.play = button("Play", self.play_wanted.emit, "primary")
        self.progress = RecordingProgress(recording)
        about = label(_ABOUT, wrap=True)
        top = column(self._title, about, self.saves, self.fault, self.choose, self.play, spacing=12)
        top.setContentsMargins(12, 14, 12, 0)
        foot = column(label(_SMALL_PRINT, "dim", wrap=True), margins=(12, 6, 12, 12))
        self.setLayout(centered(column(STRETCH, top, self.progress, foot, STRETCH)))
        recording.changed.connect(self._refresh)
        session.leaving.connect(lambda: self.offer(None))
        self._show_fault(None)

    def offer(self, engine: str | None) -> None:
        if engine == self.engine:
            return
        self.engine = engine
        if engine:
            self._title.setText(f"Set up this {ENGINES[engine].title} game")
            self._look_for_program(getattr(self._session.preferences.settings, engine))
        self.changed.emit()

    def _look_for_program(self, setting: str | None) -> None:
        project, engine = self._session.project, self.engine
        if not (project and engine):
            return

        def look(_: Job) -> tuple[str | None, bool]:
            if missing := engine_named(engine).what_to_install(project.folder):
                return missing, False
            return engine_named(engine).why_no_program(project.folder, setting), True

        self.jobs.start(look, lambda found: self._show_fault(*found), self._show_fault)

    def _show_fault(self, fault: Refusal | str | None, is_of_the_program: bool = True) -> None:
        # Its last sentence tells how to name the program at a prompt, and here there is a button.
        self.fault.setText(str(fault or "").partition(" Give the ")[0])
        self.fault.setVisible(bool(fault))
        self.choose.setVisible(bool(fault) and is_of_the_program)
        self._refresh()

    def _refresh(self) -> None:
        is_free = not (self._recording.orders or self._recording.go_on)
        self.play.setEnabled(is_free and not self.fault.text())
        self.saves.setEnabled(is_free)

    def _choose_program(self) -> None:
        engine = self.engine
        if engine is None:
            return
        title = f"Where is the {ENGINES[engine].title} program?"
        if path := QFileDialog.getOpenFileName(self, title, str(Path.home()))[0]:
            self._session.preferences.change(lambda stored: setattr(stored, engine, path))
            self._look_for_program(path)
