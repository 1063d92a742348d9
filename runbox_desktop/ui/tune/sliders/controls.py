"""The control of one parameter: its name, its value and its slider."""

from contextlib import suppress

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QFontMetrics, QIcon, QMouseEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QSlider, QStyle, QWidget

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.scalars import same
from runbox_desktop.core.text import scalar
from runbox_desktop.games.config.parameter import Parameter, Value, as_text
from runbox_desktop.presentation.numbers import ABOUT, short_value
from runbox_desktop.ui.common import theme
from runbox_desktop.ui.common.painting import LEFT, RIGHT
from runbox_desktop.ui.common.widgets import (
    ElidedLabel,
    button,
    by_tab_only,
    column,
    menu_text,
    row,
    set_role,
    tip,
)
from runbox_desktop.ui.tune.sliders.slider_plot import SliderPlot

_POSITIONS = 1000
_HANDLE = 12
_GAPS = 16


class _Slider(QSlider):
    clicked = Signal()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """The handle comes to the pointer, so that one click sets a value."""
        self.clicked.emit()
        reach = self.width() - _HANDLE
        self.setValue(QStyle.sliderValueFromPosition(0, _POSITIONS, round(event.position().x() - _HANDLE / 2), reach))
        super().mousePressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """The wheel scrolls the list, and must not change a value on its way."""
        event.ignore()


class Control(QWidget):
    changed = Signal()
    entered = Signal()
    clicked = Signal()
    """The mouse has set the value."""
    moved = Signal()
    """The person has changed the value, in any way. It follows `changed`."""
    range_wanted = Signal()

    def __init__(self, name: str, parameter: Parameter) -> None:
        super().__init__()
        self.name, self.parameter = name, parameter
        self._usual: Value = parameter.default
        self._rounded: tuple[str, float] | None = None
        """The field's text and the exact value that it stands for, if that has too many digits to be shown."""
        self._title = ElidedLabel(keeps_end=True)
        self._title.setText(name)
        self._title.setToolTip(tip(f"{name}\n{parameter.path}" if parameter.path else name))
        self.back = button("", lambda: self.set_value(self._usual), "was")
        self.back.setAccessibleName(f"Put {name} back")
        self.editor = self._editor()
        self.editor.setAccessibleName(name)
        self.change_range = button("⋮", self.range_wanted.emit, "more")
        self.change_range.setFixedWidth(12)
        self.change_range.setAccessibleName(f"Change the range of {name}")
        self.change_range.setToolTip("Change the slider's range…")
        head = row(self._title, self.back, self.editor, self.change_range, spacing=2)
        head.setStretchFactor(self._title, 1)
        self.slider = _Slider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(_POSITIONS)
        self.slider.setPageStep(0)
        self.slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.slider.setAccessibleName(f"{name} slider")
        self.slider.valueChanged.connect(lambda at: self.set_value(parameter.at(at / _POSITIONS)))
        self.plot = SliderPlot(name, _HANDLE / 2)
        self.setLayout(column(head, self.plot, self.slider, spacing=1))
        self.slider.setVisible(parameter.range is not None)
        if parameter.range:
            self.slider.setToolTip(" to ".join(map(scalar, parameter.range)))
        self.change_range.setVisible(parameter.is_number and not parameter.choices)
        self.changed.connect(self._mark)
        self.slider.clicked.connect(self.clicked)
        self.back.clicked.connect(self.clicked)
        self.slider.valueChanged.connect(self.moved)
        self.back.clicked.connect(self.moved)

    def _editor(self) -> QWidget:
        if self.parameter.choices:
            box = by_tab_only(QComboBox())
            box.addItems(list(map(as_text, self.parameter.choices)))
            box.setMaximumWidth(120)
            box.currentIndexChanged.connect(self.changed)
            box.activated.connect(self.moved)
            return box
        if isinstance(self.parameter.default, bool):
            check = by_tab_only(QCheckBox())
            check.toggled.connect(self.changed)
            check.clicked.connect(self.moved)
            return check
        field = QLineEdit(alignment=RIGHT if self.parameter.is_number else LEFT)
        field.setFixedWidth(66 if self.parameter.is_number else 110)
        field.setProperty("role", "value")
        field.textChanged.connect(self.changed)
        field.returnPressed.connect(self.entered)
        field.textEdited.connect(self.moved)
        return field

    @property
    def value(self) -> Value:
        """Raises Refusal if what is typed is not one."""
        if isinstance(self.editor, QCheckBox):
            return self.editor.isChecked()
        assert isinstance(self.editor, QComboBox | QLineEdit)
        text = self.editor.currentText() if isinstance(self.editor, QComboBox) else self.editor.text()
        if self._rounded and text == self._rounded[0]:
            return self._rounded[1]
        return self.parameter.value_of(self.name, text.removeprefix(ABOUT) if self.parameter.is_number else text)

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
            self._fill(self.editor, value)

    def _fill(self, field: QLineEdit, value: Value) -> None:
        text, before = as_text(value), (field.text(), self._rounded)
        self._rounded = None
        if self.parameter.is_number:
            text = text.removesuffix(".0")
        if isinstance(value, float) and short_value(value).startswith(ABOUT):
            self._rounded = short_value(value), value
        with QSignalBlocker(field):
            field.setText(self._rounded[0] if self._rounded else text)
        field.setToolTip(f"Exactly {text}" if self._rounded else "")
        field.setCursorPosition(0)
        if (field.text(), self._rounded) != before:
            self.changed.emit()

    def set_usual(self, value: Value) -> None:
        """Set the value of the run to beat. The control is marked while it differs from that."""
        self._usual = value
        self._mark()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._name_back()

    def _name_back(self) -> None:
        """Where the parameter's name needs the room, the button is only an arrow."""
        usual = short_value(self._usual) if isinstance(self._usual, float) else scalar(self._usual)[:9]
        text = f"was {usual}"
        room = self.width() - self.editor.width() - self.change_range.width() - _GAPS
        name_width = QFontMetrics(theme.font(bold=True)).horizontalAdvance(self.name)
        fits = name_width + self.back.fontMetrics().horizontalAdvance(text) <= room
        self.back.setText(menu_text(text) if fits else "")
        self.back.setIcon(QIcon() if fits else theme.icon("undo", theme.colors().a))

    def _mark(self) -> None:
        set_role(self._title, "changed" if self.differs else "")
        self._name_back()
        self.back.setToolTip(tip(f"Put it back to {scalar(self._usual)}"))
        self.back.setVisible(self.differs)
        with suppress(Refusal), QSignalBlocker(self.slider):
            if self.parameter.range and not self.slider.isSliderDown():
                self.slider.setValue(round(min(max(self.parameter.share_of(self.value), 0), 1) * _POSITIONS))
