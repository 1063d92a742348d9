"""Choosing the view, and the one control that it needs."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QSizePolicy, QSlider, QWidget

from runbox_desktop.ui.actions.registry import Actions
from runbox_desktop.ui.bay.canvas import Canvas
from runbox_desktop.ui.bay.view_options import ViewMode
from runbox_desktop.ui.common.widgets import chip, label, menu_button, row
from runbox_desktop.ui.playback.synced_player import SyncedPlayer
from runbox_desktop.ui.state.notices import Notice
from runbox_desktop.ui.state.session import Session

_GAINS = (1, 2, 4, 8, 16, 32)


class ViewMenu(QWidget):
    def __init__(self, session: Session, player: SyncedPlayer, canvas: Canvas, actions: Actions) -> None:
        super().__init__()
        self._session, self._player, self._canvas, self._actions = session, player, canvas, actions
        self.menu = QMenu(self)
        self.menu.addActions([actions[f"view-{view.value}"] for view in ViewMode])
        self.menu.addSeparator()
        self.menu.addActions([actions[name] for name in ("zoom-in", "zoom-out", "zoom-fit", "roomy")])
        self.menu.addSeparator()
        self.menu.addActions(actions.menus["overlays"].actions())
        self._button = menu_button("View", self.menu)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setFixedWidth(84)
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._value = label(role="dim")
        self._value.setFixedWidth(self.fontMetrics().horizontalAdvance("every 30") + 2)
        self.zoom = chip("Fit the pictures again", actions["zoom-fit"].trigger)
        self.setLayout(row(self.zoom, self.slider, self._value, self._button))
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Preferred)

        actions.bind({f"view-{view.value}": partial(self._choose, view) for view in ViewMode})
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
        canvas.options_changed.connect(self._refresh)
        self._refresh()

    def _choose(self, view: ViewMode) -> None:
        options = self._canvas.options
        if view is options.view is ViewMode.FLIP:
            options.flipped_to = 1 - options.flipped_to
        options.view = view
        self._canvas.relayout()
        lacking = view.shares_a_frame and not self._canvas.arrangement.shared
        text = "That view needs two runs that both have a clip. Until then they are side by side."
        self._session.notices.tell(Notice(text if lacking else "", topic="view"))

    def _toggle_overlay(self) -> None:
        self._canvas.options.overlay = not self._canvas.options.overlay
        self._canvas.relayout()

    def _on_clicked(self) -> None:
        if self._canvas.options.view is ViewMode.FLIP and self._canvas.arrangement.shared:
            self._choose(ViewMode.FLIP)

    def _on_slid(self, value: int) -> None:
        options = self._canvas.options
        if options.view is ViewMode.GHOST:
            options.opacity = value / 100
        elif options.view is ViewMode.DIFFERENCE:
            options.gain = _GAINS[value]
        else:
            options.every = value
        self._canvas.relayout()

    def _refresh(self) -> None:
        options = self._canvas.options
        action = self._actions[f"view-{options.view.value}"]
        action.setChecked(True)
        self._actions["overlay"].setChecked(options.overlay)
        self._button.setText(f"{action.text()} ▾")
        self.zoom.setText(f"{(options.zoom or 0) * 100} %")
        self.zoom.setVisible(options.zoom is not None)
        control = {
            ViewMode.GHOST: ("Opacity of B", 0, 100, round(options.opacity * 100), f"B {options.opacity * 100:.0f} %"),
            ViewMode.DIFFERENCE: ("Gain", 0, len(_GAINS) - 1, _GAINS.index(options.gain), f"gain {options.gain}×"),
            ViewMode.STROBE: ("Ticks between exposures", 1, 30, options.every, f"every {options.every}"),
        }.get(options.view)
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
