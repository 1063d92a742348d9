"""Helping a project to say how its game is recorded."""

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.config.new_game import fields_from, with_game
from runbox_desktop.games.edits import Edit, Edits
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.recording.launching import words_of
from runbox_desktop.ui.common.widgets import code_view, label
from runbox_desktop.ui.dialogs.base import Dialog
from runbox_desktop.ui.state.session import Session


class SetupDialog(Dialog):
    def __init__(self, session: Session, project: Project, game: str | None, parent: QWidget) -> None:
        super().__init__("Set Up Recording", parent)
        self._session, self._folder = session, project.folder
        self._edit: Edit | None = None
        self.game = QLineEdit(game or project.name)
        self.command = QLineEdit(placeholderText="python harness.py --scenario {scenario} --gravity {gravity}")
        form = QFormLayout()
        for name, field in (("Game", self.game), ("Command", self.command)):
            field.setAccessibleName(name)
            field.textChanged.connect(self._refresh)
            form.addRow(name, field)
        about = (
            "Give the command that records one run. {NAME} in it stands for a parameter, or for scenario, seed "
            "or run_dir. A harness that uses Recorder needs none of them."
        )
        self.preview, self.fault = code_view("runbox.toml"), label(role="bad", wrap=True)
        self.fill(label(about, "dim", wrap=True), form, self.preview, self.fault)
        self.ok.setText("Write runbox.toml")
        self.resize(680, 460)
        self.command.setFocus()
        self._refresh()

    def _refresh(self) -> None:
        game, self._edit, fault = self.game.text().strip(), None, ""
        runs = [run for run in self._session.output.newest_first()[::-1] if run.game == game]
        try:
            command = words_of(self.command.text())
            edit = with_game(self._folder, game, {"record": command, **fields_from(runs)})
            self.preview.setPlainText(edit.after)
            self._edit = edit if command else None
        except Refusal as refusal:
            fault = str(refusal)
        self.fault.setText(fault)
        self.fault.setVisible(bool(fault))
        self.ok.setEnabled(self._edit is not None)

    def accept(self) -> None:
        if edit := self._edit:
            self._session.project_file.change(lambda _: Edits([edit], []).make())
            super().accept()
