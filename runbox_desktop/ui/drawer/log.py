"""The verdict log: all that was judged in this project, whether or not the runs are still there."""

from itertools import islice
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFileDialog, QLineEdit

from runbox_desktop.core.text import count_of, full_time
from runbox_desktop.core.verdicts.verdict import Verdict, pick_of, words_of
from runbox_desktop.services.verdicts import transfer as verdict_transfer
from runbox_desktop.ui.actions.registry import Actions
from runbox_desktop.ui.common.table import Column, Table
from runbox_desktop.ui.common.widgets import Panel, button, column, label, row
from runbox_desktop.ui.dialogs.base import ask_where_to_save
from runbox_desktop.ui.state.notices import Notice
from runbox_desktop.ui.state.session import Session
from runbox_desktop.ui.state.slots import Slots

_FILES = "Verdicts (*.json)"
_MOST_ROWS = 1000


class LogPane(Panel):
    pick_chosen = Signal(str)

    def __init__(self, session: Session, slots: Slots, actions: Actions) -> None:
        super().__init__()
        self._session, self._slots = session, slots
        self.search = QLineEdit(placeholderText="Search verdicts and notes", clearButtonEnabled=True)
        self.search.setAccessibleName("Search verdicts")
        self.table: Table[Verdict] = Table("Verdict log", sortable=True)
        names = (("verdicts-out", "Export…"), ("verdicts-in", "Import…"), ("relink", "Relink…"))
        buttons = [button(text, actions[name].trigger, "small") for name, text in names]
        self._more = label(f"The newest {_MOST_ROWS:,}. Search for older ones.", "dim")
        self._more.hide()
        self.setLayout(column(row(self.search, self._more, *buttons, margins=(8, 5, 8, 0)), self.table, spacing=2))
        actions.bind({"verdicts-out": self._export, "verdicts-in": self._import})
        self.table.chosen.connect(self._load)
        for signal in (session.judged, session.scanned, session.opened, self.search.textChanged):
            signal.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        verdicts, runs = self._session.verdicts, self._session.catalog.runs

        def states(verdict: Verdict) -> str:
            return ", ".join(sorted({verdicts.state_of(run, runs) for run in verdict.runs} - {"present"}))

        def summary(verdict: Verdict) -> str:
            # The labels of a blind pick that is not over would give its runs away.
            pick = verdicts.pick(pick_of(verdict))
            return "a choice in a blind pick" if pick and pick.start.blind and not pick.finished else verdict.summary

        columns: list[Column[Verdict]] = [
            Column("Time", lambda each: full_time(each.at), numeric=False, order=lambda each: each.at),
            Column("Verdict", summary, numeric=False),
            Column("Note", words_of, numeric=False),
            Column("Scenario", lambda each: each.scenario, numeric=False),
            Column("Runs", states, numeric=False),
            Column("Source", lambda each: each.source, numeric=False),
        ]
        words = self.search.text().casefold().split()

        def matches(verdict: Verdict) -> bool:
            text = " ".join([*(column.text(verdict) for column in columns), *verdict.keys]).casefold()
            return all(word in text for word in words)

        self.table.if_empty = "No verdict matches." if words else "No verdicts in this project yet."
        found = list(islice(filter(matches, verdicts.newest()) if words else verdicts.newest(), _MOST_ROWS + 1))
        self._more.setVisible(len(found) > _MOST_ROWS)
        self.table.show_rows(columns, sorted(found[:_MOST_ROWS], key=lambda each: each.at, reverse=True))

    def _load(self, verdict: Verdict) -> None:
        runs = [self._session.listed(run) for run in verdict.runs]
        pick = self._session.verdicts.pick(pick_of(verdict) or verdict.id)
        if pick and (verdict.kind == "pick" or not pick.finished):
            self.pick_chosen.emit(pick.start.id)
        elif verdict.kind == "finding":
            self._session.notices.tell(Notice("That is on a finding. Open its playtest in the list.", topic="slots"))
        elif not any(runs):
            self._session.notices.tell(
                Notice(f"{verdict.runs[0].key} is gone, and no copy of it is kept.", topic="slots")
            )
        elif len(runs) == 2:
            self._slots.set_pair(*runs)
        elif (run := runs[0]) and verdict.kind == "tick note":
            self._slots.go_to(run, verdict.tick)
        elif run:
            self._slots.pick(run)

    def _export(self) -> None:
        if name := ask_where_to_save(
            self, "Export Verdicts", self._session.dialog_folder / "verdicts.json", "Verdicts"
        ):
            self._session.judging.give(
                lambda judge: verdict_transfer.export_verdicts(judge.project, name),
                lambda count: self._session.notices.tell(
                    Notice(f"Exported {count_of(count, 'verdict')} to {name}", topic="store")
                ),
            )

    def _import(self) -> None:
        if name := QFileDialog.getOpenFileName(self, "Import Verdicts", str(self._session.dialog_folder), _FILES)[0]:
            self._session.judging.give(
                lambda judge: verdict_transfer.import_verdicts(judge.project, Path(name)),
                lambda count: self._session.notices.tell(
                    Notice(f"Imported {count_of(count, 'new verdict')}.", topic="store")
                ),
            )
