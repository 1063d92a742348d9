"""Asking for the ends and the step of a slider."""

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.config.new_game import parameter_around
from runbox_desktop.games.config.parameter import Parameter, as_text
from runbox_desktop.games.config.project_file import NAME
from runbox_desktop.games.config.ranges import SliderRange, read_range, set_range
from runbox_desktop.ui.common.widgets import label
from runbox_desktop.ui.dialogs.base import Dialog
from runbox_desktop.ui.state.session import Session


class RangeDialog(Dialog):
    def __init__(self, session: Session, game: str, name: str, parameter: Parameter, parent: QWidget) -> None:
        super().__init__(f"Range of {name}", parent)
        self._session, self._game, self._name, self._parameter = session, game, name, parameter
        self._wanted: SliderRange | None = None
        usual = parameter_around([parameter.default])
        low, high = parameter.range or (usual["min"], usual["max"])
        self.low, self.high, self.step = (QLineEdit(_typed(each)) for each in (low, high, parameter.step))
        self.step.setPlaceholderText("automatic")
        self.fault = label(role="bad", wrap=True)
        form = QFormLayout()
        for title, field in (("From", self.low), ("To", self.high), ("Step", self.step)):
            field.setAccessibleName(title)
            field.textChanged.connect(self._refresh)
            form.addRow(title, field)
        about = f"The slider and Guide Me stay in this range. It is saved in {NAME}, and the game is not changed."
        self.fill(form, label(about, "dim", wrap=True), self.fault)
        self.ok.setText("Save")
        self.low.selectAll()
        self._refresh()

    def _refresh(self) -> None:
        try:
            self._wanted = read_range(self._parameter, self.low.text(), self.high.text(), self.step.text())
            self.fault.clear()
        except Refusal as refusal:
            self._wanted = None
            self.fault.setText(str(refusal))
        self.fault.setVisible(self._wanted is None)
        self.ok.setEnabled(self._wanted is not None)

    def accept(self) -> None:
        # The change is made later, when this dialog may be gone.
        game, name, wanted = self._game, self._name, self._wanted
        if wanted:
            self._session.project_file.change(lambda folder: set_range(folder, game, name, wanted))
            super().accept()


def _typed(value: float | None) -> str:
    return "" if value is None else as_text(value).removesuffix(".0")
