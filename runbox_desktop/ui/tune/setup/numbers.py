"""The game's numbers, ranked by how far they move the player. A tick puts one into runbox.toml."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit

from runbox_desktop.games.edits import Edit, Edits
from runbox_desktop.games.engine import GameNumber
from runbox_desktop.games.harness import Harness
from runbox_desktop.services.recording.batch import Progress, RecordedBatch
from runbox_desktop.services.setup import adopting, discovering
from runbox_desktop.services.setup.discovering import Discovery
from runbox_desktop.services.setup.ranking import Ranked
from runbox_desktop.services.setup.trials import Report
from runbox_desktop.ui.common.widgets import Panel, button, column, label, row
from runbox_desktop.ui.jobs import Jobs
from runbox_desktop.ui.state.record_queue import RecordQueue
from runbox_desktop.ui.state.session import Session
from runbox_desktop.ui.tune.progress import RecordingProgress
from runbox_desktop.ui.tune.setup.naming import NamingDialog, ScriptDialog
from runbox_desktop.ui.tune.setup.number_list import NumberList


def about_the_list(scenario: str, numbers: Sequence[Ranked] | None) -> str:
    """`numbers` is None while they are being ranked."""
    moving = [each.number for each in numbers or () if each.effect]
    if numbers is not None and not moving:
        return f"None of the numbers that were tried moves the player in “{scenario}”. Pick in a Script offers others."
    ranked = f"Ranked by how far they move the player in “{scenario}”."
    if moving and all(each.code for each in moving):
        return f"{ranked} None has a name in your code yet. Tick one to name it and get its slider."
    return f"{ranked} Each ticked one gets a slider."


class NumbersPage(Panel):
    changed = Signal()
    typing_ended = Signal()

    def __init__(self, session: Session, recording: RecordQueue) -> None:
        super().__init__()
        self._session, self._recording = session, recording
        self.jobs = Jobs("numbers", 1, self)
        self.discovery: Discovery | None = None
        self._game: str | None = None
        self._scenario = ""
        self.about = label(role="dim", wrap=True)
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the numbers")
        self.list = NumberList()
        self.from_script = button("Pick in a Script…", self._pick_in_script, "small")
        self.from_script.setToolTip("Tune a number that is written out in a function, such as the 25 in 25 * delta")
        self.again = button("Rank Again", self._rank, "small")
        self.again.setToolTip("Try all numbers again, in the scenario that is chosen and with the game as it is now")
        self.done = button("Done", self.leave, "primary")
        head = column(label("Numbers to tune", "title"), self.about, self.search, margins=(10, 10, 10, 0))
        foot = column(row(self.from_script, self.again), self.done, margins=(10, 0, 10, 0))
        numbers = row(self.list, margins=(6, 0, 0, 0))
        layout = column(head, numbers, RecordingProgress(recording), foot)
        layout.setStretchFactor(numbers, 1)
        self.setLayout(layout)
        self.search.textChanged.connect(self.list.show_only)
        self.list.toggled.connect(self._on_toggled)
        session.project_file.changed.connect(self._show_ticks)
        session.leaving.connect(self.leave)
        recording.changed.connect(self._enable_buttons)

    @property
    def is_open(self) -> bool:
        return self._game is not None

    @property
    def _harness(self) -> Harness | None:
        """With runbox.toml as it is now."""
        return self._recording.recorder_of(self._game) if self._game else None

    def open(self, harness: Harness, scenario: str, discovery: Discovery | None = None) -> None:
        """Without a discovery it shows the game's last one, or else makes one."""
        self._game, self._scenario = harness.name, scenario
        self.search.clear()
        self._show(discovery)
        self.changed.emit()
        if discovery is None:
            self.jobs.start(
                lambda _: discovering.kept_discovery(harness), self._show_or_rank, self._session.notices.refuse
            )

    def leave(self) -> None:
        if self.search.hasFocus():
            self.typing_ended.emit()
        self._game = None
        self.changed.emit()

    def _show_or_rank(self, discovery: Discovery | None) -> None:
        if discovery:
            self._show(discovery)
        else:
            self._rank()

    def _rank(self) -> None:
        harness, project, scenario = self._harness, self._session.project, self._scenario
        if not (harness and project):
            return

        def task(progress: Progress, report: Report) -> tuple[RecordedBatch, Discovery]:
            discovery = discovering.discover(project, harness, scenario, progress, report)
            return RecordedBatch([], [], discovering.remarks_beside_the_list(discovery.remarks)), discovery

        def show(_: RecordedBatch, discovery: Discovery) -> None:
            if self._game == harness.name:
                self._show(discovery)

        self._recording.start_task(harness, harness.start().take(scenario, {}), task, show)

    def _show(self, discovery: Discovery | None) -> None:
        self.discovery = discovery
        self.list.fill(discovery.numbers if discovery else [])
        self.list.show_only(self.search.text())
        scenario = discovery.scenario if discovery else self._scenario
        self.about.setText(about_the_list(scenario, discovery.numbers if discovery else None))
        self._show_ticks()
        self._enable_buttons()

    def _show_ticks(self) -> None:
        if harness := self._harness:
            self.list.tick({each.path for each in harness.game.tuning.values() if each.path})

    def _enable_buttons(self) -> None:
        self.again.setEnabled(not self._recording.orders)
        self.from_script.setEnabled(bool(self.discovery and self.discovery.scripts))

    def _on_toggled(self, number: GameNumber, is_ticked: bool) -> None:
        harness = self._harness
        if harness is None:
            return
        if not is_ticked:
            self._change(partial(adopting.edit_to_remove, harness, number.path))
        elif number.code:
            self._ask_for_name(number)
        else:
            self._change(partial(adopting.edit_to_add, harness, number))

    def _change(self, edit: Callable[[], Edit]) -> None:
        self._session.project_file.change(lambda _: Edits([edit()], []).make())

    def _pick_in_script(self) -> None:
        if (harness := self._harness) and self.discovery:
            dialog = ScriptDialog(harness, self.discovery.scripts, self.window())
            dialog.picked.connect(self._ask_for_name)
            dialog.open()

    def _ask_for_name(self, bare: GameNumber) -> None:
        harness, discovery = self._harness, self.discovery
        if not (harness and discovery):
            return
        dialog = NamingDialog(harness, bare, self.window())

        def make() -> None:
            edits, named = dialog.edits, dialog.named

            def write(_: object) -> None:
                edits.make()
                discovering.keep(harness, discovery.with_number(bare.path, named))

            # The sliders show the new one, and the list is read again when it is next opened.
            self._session.project_file.change(write, self.leave)

        dialog.accepted.connect(make)
        dialog.rejected.connect(self._show_ticks)
        dialog.open()
