"""Asking before a command of runbox.toml is first run."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from runbox_desktop.games.tuning_text import command_line
from runbox_desktop.services.projects.agreement import agree, has_agreed, has_seen_for_the_game
from runbox_desktop.ui.common.widgets import code_view, label
from runbox_desktop.ui.dialogs.base import Dialog
from runbox_desktop.ui.state.session import Session


class AgreementDialog(Dialog):
    def __init__(
        self, game: str, purpose: str, command: list[str], folder: Path, parent: QWidget, commit: str | None = None
    ) -> None:
        """`commit` names the one whose runbox.toml has the command, if that is not the checkout's."""
        super().__init__(f"{purpose.capitalize()} {game}", parent)
        self.command = code_view("The command", command_line(command))
        self.command.setFixedHeight(self.command.fontMetrics().lineSpacing() * 5)
        place = f"a copy of {folder} as it is there" if commit else folder
        file = f"The runbox.toml of {commit}" if commit else "The project's runbox.toml"
        about = f"It runs with your rights, in {place}. You are asked again only if it changes."
        self.fill(
            label(f"{file} asks to run this to {purpose} the game:"),
            self.command,
            label(about, "dim", wrap=True),
        )
        self.ok.setText("Run It")
        # The Enter that asked for it may repeat.
        self.ok.setAutoDefault(False)
        self.cancel.setDefault(True)
        self.setMinimumWidth(560)


def once_agreed(
    session: Session,
    game: str,
    purpose: str,
    command: list[str],
    window: QWidget,
    then: Callable[[], object],
    ask: Callable[[], Dialog] | None = None,
) -> None:
    """`ask` makes the dialog for a command that is not one of runbox.toml."""
    project = session.project

    def agreed() -> None:
        if project and project is session.project:
            session.preferences.change(lambda stored: agree(stored, project, game, purpose, command))
            then()

    if project and has_agreed(session.preferences.settings, project, game, purpose, command):
        then()
    elif project and has_seen_for_the_game(session.preferences.settings, project, game, purpose, command):
        agreed()
    elif project:
        dialog = ask() if ask else AgreementDialog(game, purpose, command, project.folder, window)
        dialog.accepted.connect(agreed)
        dialog.open()
