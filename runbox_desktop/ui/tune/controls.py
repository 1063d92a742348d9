"""A control for each parameter of a game."""

from collections.abc import Mapping
from contextlib import suppress

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QScrollArea, QSlider, QStyle, QWidget

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.scalars import same
from runbox_desktop.core.text import scalar
from runbox_desktop.recording.parameter import Parameter, Tuning, Value, as_text
from runbox_desktop.ui.common.painting import LEFT, RIGHT
from runbox_desktop.ui.common.widgets import (
    STRETCH,
    ElidedLabel,
    Panel,
    button,
    by_tab_only,
    column,
    label,
    menu_text,
    row,
    set_role,
    tip,
)

_POSITIONS = 1000
_HANDLE = 12


class _Slider(QSlider):
    def mousePressEvent(self, event: QMouseEvent) -> None:
        """The handle comes to the pointer, so that one click sets a value."""
        reach = self.width() - _HANDLE
        self.setValue(QStyle.sliderValueFromPosition(0, _POSITIONS, round(event.position().x() - _HANDLE / 2), reach))
        super().mousePressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """The wheel scrolls the list, and must not change a value on its way."""
        event.ignore()


class Control(QWidget):
    changed = Signal()
    entered = Signal()

    def __init__(self, name: str, parameter: Parameter) -> None:
        super().__init__()
        self.name, self._parameter = name, parameter
        self._usual: Value = parameter.default
        self._title = ElidedLabel()
        self._title.setText(name)
        self._title.setToolTip(tip(parameter.path or name))
        self.back = button("", lambda: self.set_value(self._usual), "was")
        self.back.setAccessibleName(f"Put {name} back")
        self.editor = self._editor()
        self.editor.setAccessibleName(name)
        head = row(self._title, self.back, self.editor, spacing=4)
        head.setStretchFactor(self._title, 1)
        self.slider = _Slider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(_POSITIONS)
        self.slider.setPageStep(0)
        self.slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.slider.setAccessibleName(f"{name} slider")
        self.slider.valueChanged.connect(lambda at: self.set_value(parameter.at(at / _POSITIONS)))
        self.setLayout(column(head, self.slider, spacing=1))
        self.slider.setVisible(parameter.range is not None)
        self.changed.connect(self._mark)

    def _editor(self) -> QWidget:
        if self._parameter.choices:
            box = by_tab_only(QComboBox())
            box.addItems(list(map(as_text, self._parameter.choices)))
            box.setMaximumWidth(120)
            box.currentIndexChanged.connect(self.changed)
            return box
        if isinstance(self._parameter.default, bool):
            check = by_tab_only(QCheckBox())
            check.toggled.connect(self.changed)
            return check
        field = QLineEdit(alignment=RIGHT if self._parameter.is_number else LEFT)
        field.setFixedWidth(66 if self._parameter.is_number else 110)
        field.setProperty("role", "value")
        field.textChanged.connect(self.changed)
        field.returnPressed.connect(self.entered)
        return field

    @property
    def value(self) -> Value:
        """Raises Refusal if what is typed is not one."""
        if isinstance(self.editor, QCheckBox):
            return self.editor.isChecked()
        assert isinstance(self.editor, QComboBox | QLineEdit)
        text = self.editor.currentText() if isinstance(self.editor, QComboBox) else self.editor.text()
        return self._parameter.value_of(self.name, text)

    @property
    def differs(self) -> bool:
        try:
            return not same(self.value, self._usual)
        except Refusal:
            return True

    def set_value(self, value: Value) -> None:
        if isinstance(self.editor, QCheckBox):
            self.editor.setChecked(bool(value))
        elif isinstance(self.editor, QComboBox):
            self.editor.setCurrentText(as_text(value))
        elif isinstance(self.editor, QLineEdit):
            self.editor.setText(as_text(value).removesuffix(".0" * self._parameter.is_number))
            self.editor.setCursorPosition(0)

    def set_usual(self, value: Value) -> None:
        """What it is marked as differing from."""
        self._usual = value
        self._mark()

    def _mark(self) -> None:
        set_role(self._title, "changed" * self.differs)
        self.back.setText(menu_text(f"was {scalar(self._usual)[:9]}"))
        self.back.setToolTip(tip(f"Put it back to {scalar(self._usual)}"))
        self.back.setVisible(self.differs)
        with suppress(Refusal), QSignalBlocker(self.slider):
            if self._parameter.range and not self.slider.isSliderDown():
                self.slider.setValue(round(min(max(self._parameter.share_of(self.value), 0), 1) * _POSITIONS))


class Controls(QScrollArea):
    changed = Signal()
    entered = Signal()

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.by_name: dict[str, Control] = {}
        self._made_for: object = None

    def build(self, game: str, parameters: Mapping[str, Parameter]) -> bool:
        """Returns whether the controls are new."""
        if self._made_for == (game, parameters):
            return False
        self._made_for, self.by_name = (
            (game, parameters),
            {name: Control(name, each) for name, each in parameters.items()},
        )
        hint = (
            []
            if parameters
            else [label(f"List what to tune under [games.{game}.tuning] in runbox.toml.", "dim", wrap=True)]
        )
        self.setWidget(Panel(column(*self.by_name.values(), *hint, STRETCH, margins=(12, 4, 10, 4), spacing=9)))
        for control in self.by_name.values():
            control.changed.connect(self.changed)
            control.entered.connect(self.entered)
        return True

    def read(self) -> Tuning:
        return {name: control.value for name, control in self.by_name.items()}
