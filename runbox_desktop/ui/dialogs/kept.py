"""The kept runs, the space that they use, and freeing it."""

from PySide6.QtWidgets import QAbstractItemView, QWidget

from runbox_desktop.core.text import count_of
from runbox_desktop.presentation.numbers import megabytes
from runbox_desktop.sources.runs.kept import Copy
from runbox_desktop.ui.common.table import Column, Table
from runbox_desktop.ui.common.widgets import label, set_role
from runbox_desktop.ui.dialogs.base import Dialog
from runbox_desktop.ui.state.session import Session


class KeptDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__("Kept Runs", parent)
        self._session = session
        self.table: Table[Copy] = Table("Kept runs", sortable=True)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.table.if_empty = "A run that you like or pin is copied here, and outlives the run output."
        self._about = label(role="dim", wrap=True)
        self.fill(self.table, self._about)
        self.resize(680, 380)
        columns: list[Column[Copy]] = [
            Column("Run", lambda each: each.run.label, numeric=False),
            Column("Key", lambda each: each.run.key, numeric=False),
            Column("Original", lambda each: "gone" if self._is_the_last(each) else "in the output", numeric=False),
            Column("Size", lambda each: megabytes(each.size), order=lambda each: each.size),
        ]
        self.table.show_rows(columns, session.keeping.kept.copies)
        self.table.selectionModel().selectionChanged.connect(self._refresh)
        self.ok.setAutoDefault(False)
        self._refresh()

    def accept(self) -> None:
        runs = [copy.run for copy in self.table.selection]
        latest = self._session.verdicts.latest_time
        self._session.keeping.change(lambda kept_store: kept_store.free(runs, latest))
        super().accept()

    def _is_the_last(self, copy: Copy) -> bool:
        listed = self._session.catalog.runs.get(copy.run.key)
        return listed is None or listed.kept or listed.digest != copy.run.digest

    def _refresh(self) -> None:
        chosen, kept = self.table.selection, self._session.keeping.kept
        last = sum(map(self._is_the_last, chosen))
        self.ok.setEnabled(bool(chosen))
        self.ok.setText(f"Free {megabytes(sum(each.size for each in chosen))}" if chosen else "Free")
        usual = (
            f"{count_of(len(kept.copies), 'run')} in {megabytes(kept.size)}. Select those to free. Their verdicts stay."
        )
        self._about.setText(
            f"{count_of(last, 'run')} would be gone for good, as this is the only copy." if last else usual
        )
        set_role(self._about, "warn" if last else "dim")
