"""Defining a named measure by mouse, with its values in A and B as it is chosen."""

from pydantic import ValidationError
from PySide6.QtWidgets import QComboBox, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from runbox_desktop.core.tracks.moments import moments_of
from runbox_desktop.core.tracks.named_measures import work_out
from runbox_desktop.core.tracks.track_format import MeasureKind, NamedMeasure, why_not_a_measure
from runbox_desktop.games.config.project_file import NAME, set_measure
from runbox_desktop.presentation.lanes import TrackLane
from runbox_desktop.presentation.numbers import SLOT_NAMES
from runbox_desktop.presentation.wording import measure_text, moment_text
from runbox_desktop.ui.common.painting import one_line
from runbox_desktop.ui.common.widgets import label, row, set_role
from runbox_desktop.ui.dialogs.base import Dialog
from runbox_desktop.ui.state.session import Session
from runbox_desktop.ui.state.tracking import Tracking

_TAKES: dict[MeasureKind, str] = {
    "ticks": "Ticks",
    "change": "Change of",
    "range": "Range of",
    "min": "Least of",
    "max": "Most of",
    "mean": "Mean of",
    "height": "Height reached in",
    "distance": "Distance moved in",
    "to_max": "Ticks to the most of",
}
_AXES = ("x", "y")
_MOST_MOMENTS = 2000


class MeasureDialog(Dialog):
    def __init__(self, session: Session, tracking: Tracking, name: str, rule: NamedMeasure, parent: QWidget) -> None:
        """`name` is empty for a new one."""
        super().__init__("Edit the Measure" if name else "New Measure", parent)
        self._session, self._tracking = session, tracking
        self._old_name, self._old = name, rule
        self._sides = list(tracking.sides)
        self._game = tracking.game or ""
        present = [side for side in self._sides if side]
        tracks = [track for side in present for track in side.tracks.by_name.values()]
        events = [event.name for side in present for event in side.run.markers]
        moments = list(dict.fromkeys([*events, *(each for track in tracks for each in moments_of(track))]))
        event_names = set(events)
        numbers = [track.name for track in tracks if track.kind == "number"]
        self.start, self.end = (
            _choice(title, moments[:_MOST_MOMENTS], each) for title, each in (("From", rule.start), ("To", rule.end))
        )
        for box in (self.start, self.end):
            for at in range(box.count()):
                # An event may have a name that looks like an edge, such as door:on.
                if box.itemData(at) not in event_names:
                    box.setItemText(at, one_line(moment_text(box.itemData(at))))
        self.take = _choice("Take", list(_TAKES.values()), _TAKES[rule.taken])
        self.track = _choice("Of", numbers, rule.track)
        for axis in dict.fromkeys(filter(None, (*_AXES, rule.axis))):
            self.track.addItem(f"the events' {axis}", ("axis", axis))
            if axis == rule.axis:
                self.track.setCurrentIndex(self.track.count() - 1)
        self.name, self.unit = QLineEdit(name), QLineEdit(rule.unit or "")
        self.values = label(wrap=True)
        self.values.setMinimumHeight(self.fontMetrics().lineSpacing() * 2)
        form = QFormLayout()
        form.addRow("From", self.start)
        form.addRow("To", self.end)
        form.addRow("Take", row(self.take, self.track))
        for title, field in (("Name", self.name), ("Unit", self.unit)):
            field.setAccessibleName(title)
            field.textChanged.connect(self._refresh)
            form.addRow(title, field)
        for each in (self.start, self.end, self.take, self.track):
            each.currentIndexChanged.connect(self._refresh)
        if name in session.project_file.file.measures.get(self._game, {}):
            self.buttons.addButton("Remove", QDialogButtonBox.ButtonRole.ResetRole).clicked.connect(self._remove)
        self.ok.setText("Save")
        about = f"It is saved in {NAME}, and applies to every run of {self._game}, old and new."
        self.fill(form, self.values, label(about, "dim", wrap=True))
        self._refresh()

    @property
    def rule(self) -> NamedMeasure:
        take, of = list(_TAKES)[self.take.currentIndex()], self.track.currentData()
        fields = {"from": self.start.currentData(), "to": self.end.currentData(), "take": take}
        fields |= {"abortOn": self._old.abort, "by": self._old.by, "unit": self.unit.text().strip() or None}
        if take != "ticks":
            fields |= {"track": of} if isinstance(of, str) else {of[0]: of[1]}
        return NamedMeasure.model_validate(fields)

    @property
    def _name(self) -> str:
        return self.name.text().strip() or self.name.placeholderText()

    def _refresh(self) -> None:
        self.track.setEnabled(self.take.currentIndex() > 0)
        try:
            rule = self.rule
        except ValidationError as error:
            self._say(why_not_a_measure(error), fit=False)
            return
        values = {
            name: work_out(rule, side.run.events, side.tracks, side.run.units, side.run.tick_rate)
            for name, side in zip(SLOT_NAMES, self._sides, strict=True)
            if side
        }
        what = f"{rule.taken} of {rule.track or rule.axis}"
        if rule.taken == "ticks":
            what = f"{self.start.currentText()} to {self.end.currentText()}"
        self.name.setPlaceholderText(what)
        self.unit.setPlaceholderText(next(iter(values.values())).unit or "")
        if self._name != self._old_name and any(side and self._name in side.measures for side in self._sides):
            self._say(f"There is a measure “{self._name}” already. Give this one another name.", fit=False)
        else:
            self._say("\n".join(f"{name}:  {measure_text(value)}" for name, value in values.items()), fit=True)

    def _say(self, text: str, *, fit: bool) -> None:
        self.values.setText(text)
        set_role(self.values, "title" if fit else "warn")
        self.ok.setEnabled(fit)

    def accept(self) -> None:
        # The change is made later, when this dialog may be gone.
        game, tracking = self._game, self._tracking
        old, name, rule = self._old_name, self._name, self.rule
        self._session.project_file.change(
            lambda folder: set_measure(folder, game, name, rule, old or None),
            lambda: tracking.show_lane(TrackLane("measure", name)) if tracking.game == game else None,
        )
        super().accept()

    def _remove(self) -> None:
        game, name = self._game, self._old_name
        self._session.project_file.change(lambda folder: set_measure(folder, game, name, None))
        self.reject()


def _choice(title: str, texts: list[str], chosen: str | None) -> QComboBox:
    box = QComboBox(maxVisibleItems=20, minimumContentsLength=10)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setAccessibleName(title)
    for text in dict.fromkeys([*texts, *filter(None, [chosen])]):
        box.addItem(one_line(text), text)
    box.setCurrentIndex(max(box.findData(chosen), 0))
    return box
