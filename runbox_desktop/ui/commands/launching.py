"""The Play button, and the command that it runs."""

from collections.abc import Callable

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QWidget

from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.recording import launching
from runbox_desktop.ui.actions.registry import Actions
from runbox_desktop.ui.common.widgets import label
from runbox_desktop.ui.dialogs.base import Dialog
from runbox_desktop.ui.jobs import Jobs
from runbox_desktop.ui.state.notices import Notice
from runbox_desktop.ui.state.session import Session


class LaunchDialog(Dialog):
    def __init__(self, session: Session, project: Project, parent: QWidget) -> None:
        super().__init__("How the Game Is Started", parent)
        self._session, self._project = session, project
        stored = session.preferences.settings.of(project)
        self.template = QLineEdit(stored.launch or "", placeholderText=launching.EXAMPLE)
        self.games = QLineEdit(stored.games_folder or "", placeholderText=launching.DEFAULT_GAMES)
        form = QFormLayout()
        for name, field in (("Command", self.template), ("Games folder", self.games)):
            field.setAccessibleName(name)
            form.addRow(name, field)
        self.in_game = QCheckBox("Start it in the game's folder, as runbox does")
        self.in_game.setChecked(stored.launch_in_game)
        form.addRow("", self.in_game)
        about = "{game} stands for the game's folder. The command runs with no shell, by default in the project."
        self.fill(form, label(about, "dim", wrap=True))

    def accept(self) -> None:
        project, template, games = self._project, self.template.text().strip(), self.games.text().strip()
        chosen = template or None, games or None, self.in_game.isChecked()
        self._session.preferences.change(lambda stored: stored.set_launch(project, *chosen))
        super().accept()


class LaunchActions(QObject):
    def __init__(
        self,
        session: Session,
        actions: Actions,
        game: Callable[[], str | None],
        tuned: Callable[[str | None], bool],
        window: QWidget,
    ) -> None:
        """`tuned` starts a game by its runbox.toml, if it can."""
        super().__init__(window)
        self._session, self._game, self._window = session, game, window
        self._tuned = tuned
        self._jobs = Jobs("launch", 1, self)
        actions.bind({"launch": lambda: self._play(ask=True), "launch-command": self._ask})

    def _ask(self) -> None:
        if self._session.project:
            LaunchDialog(self._session, self._session.project, self._window).open()

    def _play(self, *, ask: bool) -> None:
        session, project, game = self._session, self._session.project, self._game()
        if project and ask and not session.preferences.settings.of(project).launch and self._tuned(game):
            return
        if project is None or game is None:
            session.notices.tell(Notice("Select a run of the game that you want to play.", topic="launch"))
            return
        stored = session.preferences.settings.of(project)
        if template := stored.launch:
            session.notices.tell(Notice(f"Starting “{game}”…", topic="launch"))
            change = ("Change the Command…", self._ask)
            self._jobs.start(
                lambda _: launching.launch(project, game, template, stored.games_folder, stored.launch_in_game),
                lambda _: session.notices.tell(Notice(f"Started “{game}”.", topic="launch")),
                lambda refusal: session.notices.tell(Notice(str(refusal), error=True, topic="launch", offer=change)),
            )
        elif ask:
            dialog = LaunchDialog(session, project, self._window)
            dialog.accepted.connect(lambda: self._play(ask=False))
            dialog.open()
