"""Saying where a game's world lies in its pictures, for runs that do not say so themselves."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QComboBox, QDialogButtonBox, QDoubleSpinBox, QFormLayout, QWidget

from runbox_desktop.core.tracks.track_format import View
from runbox_desktop.ui.common.painting import one_line
from runbox_desktop.ui.common.widgets import button, label, row
from runbox_desktop.ui.dialogs.base import Dialog
from runbox_desktop.ui.state.tracking import Tracking


class ViewDialog(Dialog):
    """Each change shows on the pictures at once."""

    def __init__(self, tracking: Tracking, size: tuple[int, int], parent: QWidget) -> None:
        super().__init__(f"View of {tracking.game}", parent)
        self._tracking, self._before = tracking, tracking.fields.view
        points = list(dict.fromkeys(point for side in tracking.sides if side for point in side.tracks.points))
        view = self._before or View(camera="camera" if "camera" in points else None)
        self.camera = QComboBox()
        self.camera.addItem("None: it stands still")
        for point in points:
            self.camera.addItem(one_line(point), point)
        self.camera.setCurrentIndex(max(self.camera.findData(view.camera), 0))
        self.scale = QDoubleSpinBox(decimals=4, minimum=0.0001, maximum=1e6, singleStep=0.1, value=view.scale)
        self.offset = [QDoubleSpinBox(decimals=1, minimum=-1e6, maximum=1e6, value=each) for each in view.offset]
        self.y_up = QCheckBox("y grows upwards")
        self.y_up.setChecked(view.y_up)
        form = QFormLayout()
        form.addRow("Camera", self.camera)
        form.addRow("Pixels to a unit", self.scale)
        corner, middle = (
            button(text, partial(self._set_offset, size, share), "small")
            for text, share in (("Corner", 0), ("Middle", 0.5))
        )
        form.addRow("Camera or origin at", row(*self.offset, corner, middle))
        form.addRow("", self.y_up)
        for name, field in zip(
            ("Camera", "Scale", "Offset x", "Offset y"), (self.camera, self.scale, *self.offset), strict=True
        ):
            field.setAccessibleName(name)
        for signal in (
            self.camera.activated,
            self.y_up.toggled,
            *(each.valueChanged for each in (self.scale, *self.offset)),
        ):
            signal.connect(self._show)
        if self._before:
            self.buttons.addButton("Remove", QDialogButtonBox.ButtonRole.ResetRole).clicked.connect(self._remove)
        about = (
            'Change these until the dot lies on the character. A run with a "view" in its result.json keeps its own.'
        )
        self.fill(form, label(about, "dim", wrap=True))
        self._show()

    def _set_offset(self, size: tuple[int, int], share: float) -> None:
        for field, length in zip(self.offset, size, strict=True):
            field.setValue(length * share)

    def _show(self) -> None:
        x, y = (each.value() for each in self.offset)
        view = View(
            camera=self.camera.currentData(), scale=self.scale.value(), offset=(x, y), y_up=self.y_up.isChecked()
        )
        self._tracking.remember("view", view)

    def _remove(self) -> None:
        self._before = None
        self.reject()

    def reject(self) -> None:
        self._tracking.remember("view", self._before)
        super().reject()
