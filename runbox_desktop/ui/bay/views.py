"""Choosing the view, and the one control that it needs."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QSizePolicy, QSlider, QWidget

from runbox_desktop.playback.bay import Bay
from runbox_desktop.ui.actions import Actions
from runbox_desktop.ui.bay.canvas import Canvas
from runbox_desktop.ui.bay.look import View
from runbox_desktop.ui.notices import Notice
from runbox_desktop.ui.session import Session
from runbox_desktop.ui.widgets import chip, label, menu_button, row

_GAINS = (1, 2, 4, 8, 16, 32)


class Views(QWidget):
    def __init__(self, session: Session, bay: Bay, canvas: Canvas, actions: Actions) -> None:
        super().__init__()
        self._session, self._bay, self._canvas, self._actions = session, bay, canvas, actions
        self.menu = QMenu(self)
        self.menu.addActions([actions[f"view-{view.value}"] for view in View])
        self.menu.addSeparator()
        self.menu.addActions([actions[name] for name in ("zoom-in", "zoom-out", "zoom-fit", "overlay", "roomy")])
        self._button = menu_button("View", self.menu)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setFixedWidth(84)
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._value = label(role="dim")
        self._value.setFixedWidth(self.fontMetrics().horizontalAdvance("every 30") + 2)
        self.zoom = chip("Fit the pictures again", actions["zoom-fit"].trigger)
        self.setLayout(row(self.zoom, self.slider, self._value, self._button))
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Preferred)

        actions.bind({f"view-{view.value}": partial(self._choose, view) for view in View})
        actions.bind(
            {
                "zoom-in": partial(canvas.zoom_by, 1),
                "zoom-out": partial(canvas.zoom_by, -1),
                "zoom-fit": partial(canvas.zoom_by, -100),
                "overlay": self._toggle_overlay,
            }
        )
        self.slider.valueChanged.connect(self._on_slid)
        canvas.slot_clicked.connect(self._on_clicked)
        canvas.look_changed.connect(self._refresh)
        self._refresh()

    def _choose(self, view: View) -> None:
        look = self._canvas.look
        if view is look.view is View.FLIP:
            look.flipped_to = 1 - look.flipped_to
        look.view = view
        self._canvas.relayout()
        lacking = view.shares_a_frame and not self._canvas.arrangement.shared
        text = "That view needs two runs that both have a clip. Until then they are side by side."
        self._session.tell(Notice(text if lacking else "", topic="view"))

    def _toggle_overlay(self) -> None:
        self._canvas.look.overlay = not self._canvas.look.overlay
        self._canvas.relayout()

    def _on_clicked(self) -> None:
        if self._canvas.look.view is View.FLIP and self._canvas.arrangement.shared:
            self._choose(View.FLIP)

    def _on_slid(self, value: int) -> None:
        look = self._canvas.look
        if look.view is View.GHOST:
            look.opacity = value / 100
        elif look.view is View.DIFFERENCE:
            look.gain = _GAINS[value]
        else:
            look.every = value
        self._canvas.relayout()

    def _refresh(self) -> None:
        look = self._canvas.look
        action = self._actions[f"view-{look.view.value}"]
        action.setChecked(True)
        self._actions["overlay"].setChecked(look.overlay)
        self._button.setText(f"{action.text()} ▾")
        self.zoom.setText(f"{(look.zoom or 0) * 100} %")
        self.zoom.setVisible(look.zoom is not None)
        control = {
            View.GHOST: ("Opacity of B", 0, 100, round(look.opacity * 100), f"B {look.opacity * 100:.0f} %"),
            View.DIFFERENCE: ("Gain", 0, len(_GAINS) - 1, _GAINS.index(look.gain), f"gain {look.gain}×"),
            View.STROBE: ("Ticks between exposures", 1, 30, look.every, f"every {look.every}"),
        }.get(look.view)
        for widget in (self.slider, self._value):
            widget.setVisible(control is not None)
        if control:
            name, low, high, value, text = control
            self.slider.blockSignals(True)
            self.slider.setRange(low, high)
            self.slider.setPageStep(max((high - low) // 10, 1))
            self.slider.setValue(value)
            self.slider.blockSignals(False)
            self.slider.setAccessibleName(name)
            self.slider.setToolTip(name)
            self._value.setText(text)
