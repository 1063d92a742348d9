"""The measures in the Tune tab. Each can be typed over, locked, or chosen for the sliders' plots."""

import math
from collections.abc import Collection, Mapping, Sequence
from functools import partial

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QMenu, QScrollArea, QSizePolicy, QToolButton, QWidget

from runbox_desktop.core.text import NONE
from runbox_desktop.core.tracks.named_measures import MeasureValue
from runbox_desktop.presentation.descriptions import with_unit
from runbox_desktop.presentation.numbers import amount
from runbox_desktop.ui.common import theme
from runbox_desktop.ui.common.painting import RIGHT
from runbox_desktop.ui.common.widgets import (
    STRETCH,
    Panel,
    button,
    by_tab_only,
    column,
    label,
    menu_button,
    menu_text,
    row,
    set_role,
    tip,
)

_ROW_HEIGHT = 27
_MOST_ROWS_IN_VIEW = 4


class MeasureRow(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name
        self.value: float | None = None
        self.title = button(name, lambda: None, "measure")
        self.title.setCheckable(True)
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.title.setToolTip(tip(f"Plot {name} over each slider"))
        self.field = QLineEdit(alignment=RIGHT, placeholderText=NONE)
        self.field.setFixedWidth(66)
        self.field.setProperty("role", "value")
        self.field.setAccessibleName(f"Wanted {name}")
        self.lock = by_tab_only(QToolButton())
        self.lock.setCheckable(True)
        self.lock.setAccessibleName(f"Lock {name}")
        self.lock.setToolTip(tip(f"Keep {name} as it is while sliders move, in sweeps and in Guide Me"))
        self.lock.toggled.connect(self._tint)
        layout = row(self.title, self.lock, self.field, spacing=2)
        layout.setStretchFactor(self.title, 1)
        self.setLayout(layout)
        self.setFixedHeight(_ROW_HEIGHT)
        self._tint()

    def show_measure(self, measure: MeasureValue, *, keep_text: bool) -> None:
        self.value = measure.value
        self.title.setText(menu_text(with_unit(self.name, measure.unit)))
        self.field.setToolTip(tip(measure.reason or "Type the value that you want, and press Enter"))
        self.lock.setEnabled(self.value is not None or self.lock.isChecked())
        text = "" if self.value is None else amount(self.value, decimals=2).replace(",", "")
        is_being_typed = self.field.hasFocus() and self.field.isModified()
        if text != self.field.text() and not (keep_text or is_being_typed):
            self.field.setText(text)
            self.field.setCursorPosition(0)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._tint()

    def _tint(self) -> None:
        colors = theme.colors()
        self.lock.setIcon(
            theme.icon("locked", colors.warn) if self.lock.isChecked() else theme.icon("unlocked", colors.dim)
        )


class Outcomes(Panel):
    typed = Signal(str, float)
    lock_toggled = Signal(str, bool)
    chosen = Signal()
    """Another measure is to be plotted."""
    allowed = Signal()
    typing_ended = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.rows: dict[str, MeasureRow] = {}
        self.plotted: str | None = None
        self._numbers = QMenu(self)
        self._movers = menu_button("Move any", self._numbers)
        self._movers.setProperty("role", "corner")
        self._movers.setToolTip("Which numbers may move to give a measure that is typed or locked")
        self._list = QScrollArea(widgetResizable=True)
        self._list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.is_on = by_tab_only(QCheckBox("Preview"))
        self.is_on.setToolTip("Play the scenario without pictures whenever a value changes")
        self.status = label(wrap=True)
        self.allow = button("Allow Previews…", self.allowed.emit, "small")
        self.allow.setToolTip("Previews run the game's record command, which you have not agreed to yet")
        self.allow.hide()
        self.setLayout(column(self.status, self.allow, row(self.is_on, STRETCH, self._movers), self._list, spacing=4))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.say("")

    @property
    def movers(self) -> list[str]:
        """The numbers that may move: those that are ticked, or all if none is."""
        return self.ticked or [each.data() for each in self._numbers.actions()]

    @property
    def ticked(self) -> list[str]:
        return [each.data() for each in self._numbers.actions() if each.isChecked()]

    def switch(self, *, is_on: bool) -> None:
        self.is_on.setChecked(is_on)
        for each in (self._list, self._movers):
            each.setVisible(is_on and bool(self.rows))

    def say(self, text: str, role: str = "dim") -> None:
        self.status.setText(text)
        self.status.setVisible(bool(text))
        set_role(self.status, role)

    def offer_numbers(self, names: Sequence[str]) -> None:
        if list(names) == [each.data() for each in self._numbers.actions()]:
            return
        self._numbers.clear()
        for name in names:
            action = self._numbers.addAction(menu_text(name))
            action.setData(name)
            action.setCheckable(True)
            action.toggled.connect(self._name_movers)
        self._name_movers()

    def show_measures(
        self,
        measures: Mapping[str, MeasureValue],
        locked: Collection[str],
        typed: Collection[str],
        *,
        is_outdated: bool,
    ) -> None:
        """One that was `typed` keeps its text, while its values are looked for. Outdated values are faint."""
        if list(measures) != list(self.rows):
            self._build(list(measures))
        for name, each in self.rows.items():
            each.lock.setChecked(name in locked)
            each.show_measure(measures[name], keep_text=name in typed)
            set_role(each.field, "outdated" if is_outdated and name not in typed else "value")

    def _name_movers(self) -> None:
        self._movers.setText(f"Move {len(self.ticked) or 'any'} ▾")

    def _build(self, names: list[str]) -> None:
        self.rows = {name: MeasureRow(name) for name in names}
        for name, each in self.rows.items():
            each.title.clicked.connect(partial(self._choose, name))
            each.lock.clicked.connect(partial(self._on_lock, each))
            each.field.returnPressed.connect(partial(self._on_entered, each))
        self._list.setWidget(Panel(column(*self.rows.values(), spacing=0)))
        self._list.setFixedHeight(_ROW_HEIGHT * min(len(names), _MOST_ROWS_IN_VIEW))
        self._choose(self.plotted if self.plotted in names else next(iter(names), None))

    def _choose(self, name: str | None, _checked: bool = False) -> None:
        self.plotted = name
        for each in self.rows.values():
            each.title.setChecked(each.name == name)
        self.chosen.emit()

    def _on_lock(self, measure: MeasureRow, _checked: bool = False) -> None:
        self.lock_toggled.emit(measure.name, measure.lock.isChecked())
        self.typing_ended.emit()

    def _on_entered(self, measure: MeasureRow) -> None:
        try:
            value = float(measure.field.text().replace("−", "-"))
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            self.say(f"{measure.name} takes a number, with a point for decimals.", "bad")
            return
        self.typing_ended.emit()
        self.typed.emit(measure.name, value)
