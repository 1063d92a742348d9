"""Choosing who plays which game."""

from contextlib import suppress

from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.run import Run
from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.sources.playtest.config import PlaytestConfig, playable_games
from runbox_desktop.sources.playtest.exploring.budget import USUAL_SECONDS, SearchBudget
from runbox_desktop.sources.playtest.files import ModelUse
from runbox_desktop.sources.playtest.model.server import is_local, what_is_sent
from runbox_desktop.sources.playtest.personas import USUAL
from runbox_desktop.sources.playtest.runner import MOST_PLAYTHROUGHS, USUAL_PLAYTHROUGHS, PlaytestOrder, plan
from runbox_desktop.ui.common.widgets import Panel, label, set_role
from runbox_desktop.ui.dialogs.base import Dialog, scrolled


class PlaytestDialog(Dialog):
    def __init__(self, file: ProjectFile, parent: QWidget, run: Run | None = None) -> None:
        """A search may take the values of `run`."""
        super().__init__("Run a Playtest", parent)
        self._file, self._run = file, run
        self.chosen: tuple[str, PlaytestOrder] | None = None
        self.game, self.playthroughs, self.seed = QComboBox(), QSpinBox(), QSpinBox()
        self.game.addItems(playable_games(file))
        self.playthroughs.setRange(1, MOST_PLAYTHROUGHS)
        self.playthroughs.setValue(USUAL_PLAYTHROUGHS)
        self.seed.setRange(1, 999_999)
        self.seconds = QSpinBox(minimum=1, maximum=86_400, value=USUAL_SECONDS, suffix=" s")
        self.with_values = QCheckBox(f"With the values of “{run.label[:60].replace('&', '&&')}”" if run else "")
        if run:
            self.game.setCurrentText(run.game)
        self.model, self.url = QLineEdit(), QLineEdit("http://localhost:8080/v1")
        self.pictures, self.remote = QCheckBox("The model takes pictures"), QCheckBox("Send that to this server")
        self.personas: dict[str, QCheckBox] = {}
        self._cast, self._form, model = QFormLayout(), QFormLayout(), QFormLayout()
        for form, name, field in (
            (self._form, "Game", self.game),
            (self._form, "Playthroughs each", self.playthroughs),
            (self._form, "Search for", self.seconds),
            (self._form, "Seed", self.seed),
            (model, "Model", self.model),
            (model, "Its server", self.url),
        ):
            field.setAccessibleName(name)
            form.addRow(name, field)
        self._form.addRow("", self.with_values)
        model.addRow("", self.pictures)
        model.setContentsMargins(0, 0, 0, 0)
        self._model_rows, self.about = Panel(model), label(wrap=True)
        self._list_personas()
        self.fill(self._form, scrolled(self._cast), self._model_rows, self.about, self.remote)
        self.ok.setText("Play")
        self.setMinimumWidth(680)
        self.game.currentIndexChanged.connect(self._list_personas)
        for signal in (
            self.game.currentIndexChanged,
            self.playthroughs.valueChanged,
            self.seed.valueChanged,
            self.seconds.valueChanged,
            self.model.textChanged,
            self.url.textChanged,
            self.pictures.toggled,
            self.remote.toggled,
        ):
            signal.connect(self._refresh)
        self.url.textChanged.connect(lambda: self.remote.setChecked(False))
        self._refresh()

    @property
    def origin(self) -> Run | None:
        """The run whose values the search is to take."""
        return self._run if self.with_values.isChecked() and self._form.isRowVisible(self.with_values) else None

    def _list_personas(self) -> None:
        while self._cast.rowCount():
            self._cast.removeRow(0)
        self.personas = {}
        with suppress(Refusal):
            config = PlaytestConfig.of(self._file, self.game.currentText())
            is_search = config.driver is None
            self._form.setRowVisible(self.playthroughs, not is_search)
            self._form.setRowVisible(self.seconds, is_search)
            has_values = self._run is not None and self._run.game == self.game.currentText()
            self._form.setRowVisible(self.with_values, is_search and has_values)
            for name, persona in config.cast.items():
                if is_search and persona.needs_model:
                    continue
                check = self.personas[name] = QCheckBox(name)
                check.setChecked(name in USUAL)
                check.toggled.connect(self._refresh)
                about = persona.description[:90]
                if persona.needs_model:
                    about = f"With a model. {about}"
                self._cast.addRow(check, label(about, "dim"))

    def _refresh(self) -> None:
        names = [name for name, check in self.personas.items() if check.isChecked()]
        game = self.game.currentText()
        self.chosen = None
        text, role = "", "dim"
        is_remote = False
        try:
            config = PlaytestConfig.of(self._file, game)
            model = ModelUse(
                name=self.model.text().strip(), url=self.url.text().strip(), pictures=self.pictures.isChecked()
            )
            needed = any(config.cast[name].needs_model for name in names)
            self._model_rows.setVisible(needed)
            is_remote = needed and not is_local(model.url)
            if is_remote:
                text, role = what_is_sent(model), "warn"
            order = PlaytestOrder(names, self.playthroughs.value(), self.seed.value(), None, model if needed else None)
            order = order._replace(budget=SearchBudget(seconds=self.seconds.value()))
            plan(game, config, order)
            if names and (model.name or not needed) and (self.remote.isChecked() or not is_remote):
                self.chosen = game, order
        except Refusal as refusal:
            text, role = str(refusal), "bad"
        self.about.setText(text)
        self.about.setVisible(bool(text))
        set_role(self.about, role)
        self.remote.setVisible(is_remote)
        self.ok.setEnabled(self.chosen is not None)
