"""Renaming and deleting the runs that are selected in the list."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.text import count_of
from runbox_desktop.services.projects.tidying import delete_runs, rename_run
from runbox_desktop.ui.dialogs.runs import DeleteRunsDialog, RenameRunDialog
from runbox_desktop.ui.sources.view import Context
from runbox_desktop.ui.state.notices import Notice
from runbox_desktop.ui.state.selection import Selection

_TOPIC = "tidying"


class TidyingActions(QObject):
    def __init__(self, context: Context, selection: Selection, are_runs_in_use: Callable[[], bool]) -> None:
        super().__init__(context.window)
        self._session, self._slots, self._window = context.session, context.slots, context.window
        self._selection, self._are_runs_in_use = selection, are_runs_in_use
        context.actions.bind(
            {"rename-run": lambda: self._rename(self._selected), "delete-runs": lambda: self._delete(self._selected)}
        )

    def add_to(self, menu: QMenu, item: Item) -> None:
        """In the menu of one of several selected runs, Delete is for all of them."""
        if not isinstance(item, Run):
            return
        runs = self._selected if item.key in (run.key for run in self._selected) else [item]
        menu.addSeparator()
        menu.addAction("Rename…", partial(self._rename, [item]))
        if deletable := [run for run in runs if not run.kept]:
            text = f"Delete {len(deletable)} Runs…" if len(deletable) > 1 else "Delete…"
            menu.addAction(text, partial(self._delete, deletable))

    @property
    def _selected(self) -> list[Run]:
        """As they are listed now, which may be under a newer name."""
        listed = (self._session.catalog.runs.get(item.key) for item in self._selection.items)
        return [run for run in listed if isinstance(run, Run)]

    def _rename(self, runs: Sequence[Run]) -> None:
        project = self._session.project
        if project is None or len(runs) != 1:
            self._tell("Select the one run that you want to rename.")
            return
        dialog = RenameRunDialog(runs[0], self._window)
        dialog.accepted.connect(lambda: self._change(partial(rename_run, project, runs[0], dialog.field.text())))
        dialog.open()

    def _delete(self, selected: Sequence[Run]) -> None:
        project, runs = self._session.project, [run for run in selected if not run.kept]
        if project is None or not selected:
            self._tell("Select the runs that you want to delete.")
            return
        if not runs:
            self._tell("Only its kept copy is left. Free that in File › Verdicts and Storage › Kept Runs.")
            return
        if self._are_runs_in_use():
            self._tell("Runs can't be deleted during a pick, a question, a guided tuning or the gate. End that first.")
            return

        def delete() -> None:
            self._change(partial(delete_runs, project, runs, self._session.verdicts), partial(self._on_deleted, runs))

        dialog = DeleteRunsDialog(runs, self._window)
        dialog.accepted.connect(delete)
        dialog.open()

    def _change(self, change: Callable[[], None], then: Callable[[], None] = lambda: None) -> None:
        """It is made on the thread that copies liked runs, so that no run changes while it is copied."""
        session = self._session

        def done(_: None) -> None:
            session.rescan()
            then()

        def refused(refusal: Refusal) -> None:
            session.notices.refuse(refusal, _TOPIC)

        session.keeping.jobs.start(lambda _: change(), done, refused)

    def _on_deleted(self, runs: Sequence[Run]) -> None:
        slots, gone = self._slots, {run.key for run in runs}
        self._tell(f"Deleted {count_of(len(runs), 'run')}.")
        if self._are_runs_in_use():
            return
        if any(run.key in gone for run in slots.wall):
            slots.show_wall(())
        if any(run and run.key in gone for run in slots.pair):
            slots.set_pair(*(None if run and run.key in gone else run for run in slots.pair))

    def _tell(self, text: str) -> None:
        self._session.notices.tell(Notice(text, topic=_TOPIC))
