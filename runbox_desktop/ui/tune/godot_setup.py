"""Setting a Godot game up by mouse: its player, and what to tune and to track."""

from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QFileDialog, QFormLayout, QGridLayout, QLineEdit, QWidget

from runbox_desktop.core.errors import Refusal
from runbox_desktop.playback.jobs import Jobs
from runbox_desktop.recording.godot.offers import Offer, likely_players, offers_of
from runbox_desktop.recording.godot.program import find_godot
from runbox_desktop.recording.godot.project import GodotProject
from runbox_desktop.recording.harness import Harness
from runbox_desktop.services.taping import check_new_scenario
from runbox_desktop.ui.common.widgets import (
    STRETCH,
    ElidedLabel,
    Panel,
    button,
    column,
    label,
    menu_text,
    row,
    scroller,
    tip,
)
from runbox_desktop.ui.dialogs.base import Dialog
from runbox_desktop.ui.state.session import Session

_TITLES = {"tuning": "Tune", "tracks": "Track on every tick", "events": "Mark when it happens"}


class GodotSetupDialog(Dialog):
    def __init__(self, session: Session, project: GodotProject, parent: QWidget) -> None:
        super().__init__("Set Up This Godot Game", parent)
        self._session, self._project = session, project
        self.jobs = Jobs("godot set-up", 1, self)
        self.checks: dict[QCheckBox, Offer] = {}
        self.player = QComboBox()
        self.player.setAccessibleName("Player")
        self.player.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.player.currentIndexChanged.connect(self._read_offers)
        self._lists = scroller(column())
        self.program, self.fault = ElidedLabel("dim"), label(role="bad", wrap=True)
        program = row(self.program, button("Choose…", self._choose_program, "small"))
        program.setStretchFactor(self.program, 1)
        form = QFormLayout()
        form.addRow("Player", self.player)
        form.addRow("Godot", program)
        about = "The game needs no recording code. You see each change to its files before it is made."
        self.fill(label(about, "dim", wrap=True), form, self._lists, self.fault)
        self.ok.setText("Continue")
        self.ok.setEnabled(False)
        self.resize(760, 520)
        self.finished.connect(self.jobs.close)
        self._find_program(session.preferences.settings.godot)
        self.jobs.start(lambda _: likely_players(project), self._show_players, self._refuse)

    @property
    def chosen(self) -> list[Offer]:
        return [offer for check, offer in self.checks.items() if check.isChecked()]

    def _refuse(self, refusal: Refusal | str) -> None:
        self.fault.setText(str(refusal))
        self.fault.setVisible(bool(str(refusal)))

    def _find_program(self, setting: str | None) -> None:
        try:
            self.program.setText(find_godot(setting, c_sharp=self._project.is_c_sharp))
            self._refuse("")
        except Refusal as refusal:
            self.program.setText("Not found")
            self._refuse(refusal)

    def _choose_program(self) -> None:
        if path := QFileDialog.getOpenFileName(self, "The Godot 4 Program", str(Path.home()))[0]:
            self._session.preferences.change(lambda stored: setattr(stored, "godot", path))
            self._find_program(path)

    def _show_players(self, players: list[tuple[str, str]]) -> None:
        for path, kind in players:
            self.player.addItem(f"{'The root' if path == '.' else path}   ({kind})" if kind else path, path)
        if not players:
            self._refuse("No node of the main scene has a script or a body. Name a path in runbox.toml afterwards.")
            self.ok.setEnabled(True)

    def _read_offers(self) -> None:
        node = self.player.currentData()
        self.ok.setEnabled(False)
        self.jobs.start(lambda _: offers_of(self._project, node), self._show_offers, self._refuse)

    def _show_offers(self, offers: list[Offer]) -> None:
        self.checks, columns = {}, []
        for table, title in _TITLES.items():
            grid = QGridLayout()
            grid.setColumnStretch(1, 1)
            for at, offer in enumerate(each for each in offers if each.table == table):
                check = QCheckBox(menu_text(offer.name))
                check.setChecked(offer.usual)
                check.setEnabled(offer.why_not is None)
                check.setToolTip(tip(offer.why_not or ("It becomes an @export var." if offer.const else offer.about)))
                self.checks[check] = offer
                grid.addWidget(check, at, 0)
                grid.addWidget(label(offer.about * (table == "tuning"), "dim"), at, 1)
            if grid.count():
                columns.append(column(label(title, "heading"), grid, STRETCH))
        self._lists.setWidget(Panel(row(*columns, margins=(12, 8, 12, 8), spacing=20)))
        self.ok.setEnabled(True)


class ScenarioDialog(Dialog):
    def __init__(self, harness: Harness, parent: QWidget) -> None:
        super().__init__("New Scenario", parent)
        self._harness = harness
        names = ("first", *(f"scenario-{number}" for number in range(2, 1000)))
        self.name = QLineEdit(next((each for each in names if not harness.tape_path(each).exists()), ""))
        self.name.setAccessibleName("Name")
        self.name.selectAll()
        self.name.textChanged.connect(self._refresh)
        self.fault = label(role="bad", wrap=True)
        form = QFormLayout()
        form.addRow("Name", self.name)
        about = (
            "The game opens. Play a few seconds of what you want to judge, such as two jumps, with the keyboard "
            "or a pad. Then close its window. Every recording replays what you did."
        )
        self.fill(label(about, wrap=True), form, self.fault)
        self.ok.setText("Play")
        self._refresh()

    def _refresh(self) -> None:
        try:
            check_new_scenario(self._harness, self.name.text().strip(), replace=False)
            self.fault.clear()
        except Refusal as refusal:
            self.fault.setText(str(refusal).replace(", or add --force", ""))
        self.fault.setVisible(bool(self.fault.text()))
        self.ok.setEnabled(not self.fault.text())
