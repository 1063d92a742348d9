"""The controls of all parameters of a game. A long list has headings that fold, and a search."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QPushButton, QScrollArea, QSizePolicy, QWidget

from runbox_desktop.games.config.parameter import Parameter, Tuning
from runbox_desktop.games.config.project_file import NAME
from runbox_desktop.ui.common.widgets import STRETCH, Panel, button, column, label, menu_text
from runbox_desktop.ui.tune.sliders.controls import Control

_MOST_WITHOUT_SEARCH = 6


def groups_of(parameters: Mapping[str, Parameter]) -> dict[str, list[str]]:
    """The names under each heading: the parameter's `group`, or in a long list the node or script that it is in."""
    groups: dict[str, list[str]] = {}
    for name, parameter in parameters.items():
        heading = parameter.group or ""
        if not heading and len(parameters) > _MOST_WITHOUT_SEARCH:
            heading = (parameter.path or "").rpartition(":")[0].rpartition("/")[2]
        groups.setdefault(heading, []).append(name)
    return groups


class TuningControls(Panel):
    changed = Signal()
    entered = Signal()
    clicked = Signal()
    moved = Signal(str)
    range_wanted = Signal(str)
    view_changed = Signal()
    """Other controls may be in view."""

    def __init__(self) -> None:
        super().__init__()
        self.by_name: dict[str, Control] = {}
        self.headings: dict[str, QPushButton] = {}
        self._game: str | None = None
        self._parameters: Mapping[str, Parameter] = {}
        self._groups: dict[str, list[str]] = {}
        self._folded: set[str] = set()
        self.search = QLineEdit(placeholderText="Find a slider", clearButtonEnabled=True)
        self.search.setAccessibleName("Find a slider")
        self._search_row = Panel(column(self.search, margins=(10, 0, 10, 4)))
        self._none_found = label("No slider has that name.", "dim", wrap=True)
        self._none_found.setMargin(12)
        self._list = QScrollArea(widgetResizable=True)
        self._list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLayout(column(self._search_row, self._none_found, self._list, spacing=0))
        self._list.verticalScrollBar().valueChanged.connect(self.view_changed)
        self.search.textChanged.connect(self._show_wanted)
        self.search.returnPressed.connect(self.clicked)

    def build(self, game: str, parameters: Mapping[str, Parameter], *, can_add: bool) -> bool:
        """Returns whether the controls are new. `can_add` says that Add a Number is on offer."""
        if (game, parameters) == (self._game, self._parameters):
            return False
        is_another_game = game != self._game
        scrolled_to = 0 if is_another_game else self._list.verticalScrollBar().value()
        self._game, self._parameters = game, parameters
        self.by_name = {name: self._control(name, each) for name, each in parameters.items()}
        self._groups = groups_of(parameters)
        self.headings = {each: self._heading(each) for each in self._groups} if len(self._groups) > 1 else {}
        parts: list[QWidget] = []
        for heading, names in self._groups.items():
            if self.headings:
                parts.append(self.headings[heading])
            parts += (self.by_name[name] for name in names)
        if not parameters:
            how = "Click Add a Number to get one." if can_add else f"List them under [games.{game}.tuning] in {NAME}."
            parts.append(label(f"There are no sliders yet. {how}", "dim", wrap=True))
        self._list.setWidget(Panel(column(*parts, STRETCH, margins=(12, 4, 6, 4), spacing=9)))
        self._search_row.setVisible(len(parameters) > _MOST_WITHOUT_SEARCH)
        if is_another_game or self._search_row.isHidden():
            self._folded = set()
            self.search.clear()
        self._show_wanted()
        self._list.verticalScrollBar().setValue(scrolled_to)
        return True

    def read(self) -> Tuning:
        return {name: control.value for name, control in self.by_name.items()}

    def _control(self, name: str, parameter: Parameter) -> Control:
        control = Control(name, parameter)
        control.changed.connect(self.changed)
        control.entered.connect(self.entered)
        control.clicked.connect(self.clicked)
        control.moved.connect(partial(self.moved.emit, name))
        control.range_wanted.connect(partial(self.range_wanted.emit, name))
        return control

    def _heading(self, heading: str) -> QPushButton:
        result = button(heading or "Other", partial(self._fold, heading), "group")
        result.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        return result

    def _fold(self, heading: str) -> None:
        self._folded ^= {heading}
        self._show_wanted()

    def _is_folded(self, heading: str) -> bool:
        """A search also finds those that are folded away."""
        return heading in self._folded and heading in self.headings and not self.search.text().strip()

    def _show_wanted(self) -> None:
        words = self.search.text().casefold().split()
        has_found_any = False
        for heading, names in self._groups.items():
            found = [name for name in names if all(word in f"{name} {heading}".casefold() for word in words)]
            has_found_any |= bool(found)
            for name in names:
                self.by_name[name].setVisible(name in found and not self._is_folded(heading))
            if self.headings:
                self.headings[heading].setVisible(bool(found))
        self._none_found.setVisible(bool(words) and not has_found_any)
        self.name_headings()
        self.view_changed.emit()

    def name_headings(self) -> None:
        """A folded heading says how many values under it are changed, as those are recorded all the same."""
        for heading, widget in self.headings.items():
            text = f"▾  {heading or 'Other'}"
            if self._is_folded(heading):
                changed = sum(self.by_name[name].differs for name in self._groups[heading])
                text = f"▸  {heading or 'Other'}" + (f" · {changed} changed" if changed else "")
            widget.setText(menu_text(text))
