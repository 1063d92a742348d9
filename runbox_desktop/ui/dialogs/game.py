"""Asking for what a game's files leave unsaid."""

from typing import Literal

from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from runbox_desktop.core.ranges import MAX_TICK
from runbox_desktop.core.timing.placing import Placing
from runbox_desktop.services.projects.settings import Settings
from runbox_desktop.ui.common.widgets import label, row
from runbox_desktop.ui.dialogs.base import Dialog
from runbox_desktop.ui.state.session import Session

_PLACINGS: tuple[tuple[str, Placing | None], ...] = (
    ("Ask on its picture", None),
    ("Has a stride: place by count", "count"),
    ("Stopped early: place by timestamp", "timestamps"),
)


class GameDialog(Dialog):
    def __init__(self, session: Session, game: str, parent: QWidget) -> None:
        super().__init__(f"Timing of {game}", parent)
        self._session, self._project, self._game = session, session.project, game
        setting = session.game_setting(game)

        self.rate = QDoubleSpinBox(decimals=3, maximum=100_000, suffix=" a second")
        self.rate.setSpecialValueText("From the clip")
        self.rate.setValue(setting.tick_rate or 0)
        self.rate.setAccessibleName("Tick rate")
        self.start_kind = QComboBox()
        self.start_kind.addItems(["This tick", "The tick after one stride"])
        self.start_kind.setAccessibleName("The first picture shows")
        self.start = QSpinBox(maximum=MAX_TICK)
        self.start.setAccessibleName("Tick of the first picture")
        for field in (self.rate, self.start):
            field.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.start_kind.currentIndexChanged.connect(lambda index: self.start.setEnabled(index == 0))
        if setting.capture_start == "stride":
            self.start_kind.setCurrentIndex(1)
        else:
            self.start.setValue(setting.capture_start or 0)

        self.place_by = QComboBox()
        for text, placing in _PLACINGS:
            self.place_by.addItem(text, placing)
        self.place_by.setCurrentIndex([placing for _, placing in _PLACINGS].index(setting.place_by))
        self.place_by.setAccessibleName("A clip that fits two ways")
        self.ignored = QLineEdit(", ".join(setting.ignore_fields), placeholderText="Such as wall_time, id")
        self.ignored.setAccessibleName("Event fields to ignore")

        form = QFormLayout()
        form.addRow("Tick rate", self.rate)
        form.addRow("The first picture shows", row(self.start_kind, self.start))
        form.addRow("A clip that fits two ways", self.place_by)
        form.addRow("Event fields to ignore", self.ignored)
        about = (
            "The first two apply to runs whose result.json has no tick_rate or capture_start. A tick rate of 0 takes "
            "it from the clip. If the harness steps and then captures, choose the tick after one stride: that is "
            "tick 1 at stride 1, and tick 3 at stride 3."
        )
        self.fill(form, label(about, "dim", wrap=True))
        self.rate.setFocus()
        self.rate.selectAll()

    def accept(self) -> None:
        project, game = self._project, self._game
        rate = self.rate.value() or None
        start: int | Literal["stride"] | None = (
            "stride" if self.start_kind.currentIndex() else self.start.value() or None
        )
        placing = _PLACINGS[self.place_by.currentIndex()][1]
        ignored = [name.strip() for name in self.ignored.text().split(",") if name.strip()]

        def edit(stored: Settings) -> None:
            if project:
                own = stored.own_game(project, game)
                own.tick_rate, own.capture_start, own.place_by, own.ignore_fields = rate, start, placing, ignored

        self._session.preferences.change(edit)
        super().accept()
