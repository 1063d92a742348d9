"""What the Tune pane asks before it acts."""

import html
from collections.abc import Sequence
from functools import partial

from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QCheckBox, QFormLayout, QGridLayout, QLineEdit, QRadioButton, QWidget

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.text import count_of, scalar, some_of
from runbox_desktop.games.config.parameter import Parameter, Tuning, as_text
from runbox_desktop.games.edits import Edits
from runbox_desktop.games.harness import Harness
from runbox_desktop.games.takes import Start, Take, check_count, read_sweep
from runbox_desktop.services.previews.sweeping import Sweep
from runbox_desktop.services.tuning.tuner import MOST_PARAMETERS
from runbox_desktop.ui.common import theme
from runbox_desktop.ui.common.widgets import code_view, column, label, menu_text, set_role
from runbox_desktop.ui.dialogs.base import Dialog, scrolled
from runbox_desktop.ui.state.slots import WALL_SIZES

_LONGEST_NEW_FILE = 60
_MOST_HEIGHT = 580


class ChangeDialog(Dialog):
    """Shows a change to the project's files before it is made."""

    def __init__(self, title: str, edits: Edits, parent: QWidget, heading: Sequence[QWidget] = ()) -> None:
        super().__init__(title, parent)
        self.view = code_view("The change")
        self.remarks = label(wrap=True)
        self.fill(*heading, self.view, self.remarks)
        self.ok.setText("Apply")
        self._heading_height = sum(each.minimumHeight() for each in heading)
        self.show_edits(edits)

    def show_edits(self, edits: Edits, role: str = "") -> None:
        """`role` is the style of the remarks."""
        self.edits = edits
        self.view.clear()
        for edit in edits.edits:
            lines = [each for each in edit.lines if not each.startswith("@@")]
            if not edit.before and len(lines) > _LONGEST_NEW_FILE:
                lines = [f"+ a new file of {len(lines)} lines"]
            for line in (str(edit.path), *lines):
                color = getattr(theme.colors(), {"+": "good", "-": "bad", " ": "dim"}.get(line[0], "text"))
                self.view.appendHtml(f"<span style='white-space:pre;color:{color}'>{html.escape(line)}</span>")
        self.view.moveCursor(QTextCursor.MoveOperation.Start)
        self.view.setVisible(bool(edits.edits))
        remarks = " ".join(edits.remarks)
        if not remarks and not edits.edits:
            remarks = "The game has these values already."
        self.remarks.setText(remarks)
        self.remarks.setVisible(bool(remarks))
        set_role(self.remarks, role)
        self.ok.setEnabled(bool(edits.edits))
        self.setMinimumSize(760, min(self._heading_height + 140 + 22 * self.view.blockCount(), _MOST_HEIGHT))


def _usual_values(parameter: Parameter, value: object) -> str:
    if parameter.choices or isinstance(value, bool):
        return ",".join(map(as_text, parameter.choices or (False, True)))
    return "..".join(map(as_text, parameter.range)) + ":5" if parameter.range else as_text(value)


def _about_locks(kept: Sequence[str]) -> list[QWidget]:
    if not kept:
        return []
    return [label(f"Locked: {some_of(kept)}. Numbers that you leave unticked move to keep that.", "warn", wrap=True)]


class SweepDialog(Dialog):
    def __init__(
        self, harness: Harness, scenario: str, start: Start, values: Tuning, kept: Sequence[str], parent: QWidget
    ) -> None:
        """`values` hold for the parameters that are not swept. `kept` are the locked measures."""
        super().__init__("Sweep", parent)
        self.takes: list[Take] = []
        self.sweep = Sweep(start, [scenario], values, [])
        self._harness, self._scenario, self._start, self._values = harness, scenario, start, values
        self.rows: dict[str, tuple[QCheckBox, QLineEdit]] = {}
        form = QGridLayout()
        for at, (name, parameter) in enumerate(harness.game.tuning.items()):
            check, field = self.rows[name] = (
                QCheckBox(menu_text(name)),
                QLineEdit(_usual_values(parameter, values[name])),
            )
            field.setAccessibleName(f"Values of {name}")
            field.textEdited.connect(partial(lambda check, _: check.setChecked(True), check))
            field.textChanged.connect(self._refresh)
            check.toggled.connect(self._refresh)
            form.addWidget(check, at, 0)
            form.addWidget(field, at, 1)
        self.everywhere = QCheckBox("In every scenario")
        self.everywhere.toggled.connect(self._refresh)
        self.wall, self.pick = QRadioButton("Then show them side by side"), QRadioButton("Then pick the best")
        self.count = label(wrap=True)
        hint = label("Write values as 900,1200,1500, or five from 600 to 1800 as 600..1800:5.", "dim", wrap=True)
        self.fill(scrolled(form), hint, *_about_locks(kept), column(self.everywhere, self.wall, self.pick), self.count)
        self.everywhere.setVisible(len(harness.scenarios()) > 1)
        self.wall.setChecked(True)
        self.ok.setText("Record")
        self.setMinimumWidth(520)
        self._refresh()

    def _refresh(self) -> None:
        asked = [f"{name}={field.text()}" for name, (check, field) in self.rows.items() if check.isChecked()]
        scenarios = [self._scenario]
        if self.everywhere.isChecked():
            scenarios += [each for each in self._harness.scenarios() if each != self._scenario]
        try:
            points = read_sweep(self._harness.game, asked) if asked else []
            check_count(len(points) * len(scenarios))
            text = count_of(len(points) * len(scenarios), "run") if asked else "Tick what to sweep."
            role = "dim"
        except Refusal as refusal:
            points, text, role = [], str(refusal), "bad"
        self.takes = [self._start.swept(scenario, self._values, point) for scenario in scenarios for point in points]
        self.sweep = Sweep(self._start, scenarios, self._values, points)
        self.count.setText(text)
        set_role(self.count, role)
        self.ok.setEnabled(len(points) > 1)
        self.wall.setEnabled(len(points) <= WALL_SIZES[-1])
        self.pick.setChecked(self.pick.isChecked() or not self.wall.isEnabled())


class GuideDialog(Dialog):
    def __init__(
        self, harness: Harness, start_label: str, has_answers: bool, kept: Sequence[str], parent: QWidget
    ) -> None:
        super().__init__("Guide Me", parent)
        self.checks: dict[str, QCheckBox] = {}
        form = QFormLayout()
        for name, parameter in harness.game.tuning.items():
            if parameter.range:
                self.checks[name] = QCheckBox(menu_text(name))
                self.checks[name].toggled.connect(self._refresh)
                form.addRow(self.checks[name], label(" to ".join(map(scalar, parameter.range)), "dim"))
        self.afresh = QCheckBox("Set my earlier answers in this scenario aside")
        about = (
            f"Tick 1 to {MOST_PARAMETERS} values. You are shown pairs, starting from “{start_label}”, and only "
            "say which feels better. Fewer values take fewer answers."
            if self.checks
            else "The tuner takes numbers with a range. Give some a min and a max in runbox.toml."
        )
        self.fill(label(about, wrap=True), scrolled(form), *_about_locks(kept), self.afresh)
        self.afresh.setVisible(has_answers)
        self.ok.setText("Start")
        self._refresh()

    @property
    def over(self) -> tuple[str, ...]:
        return tuple(name for name, check in self.checks.items() if check.isChecked())

    def _refresh(self) -> None:
        self.ok.setEnabled(0 < len(self.over) <= MOST_PARAMETERS)
