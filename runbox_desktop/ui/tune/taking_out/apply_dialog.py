"""The dialog that shows what Apply will change, and lets the person leave values out."""

from collections.abc import Collection
from typing import NamedTuple

from PySide6.QtWidgets import QCheckBox, QWidget

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.scalars import same
from runbox_desktop.core.text import scalar
from runbox_desktop.games.edits import Edits
from runbox_desktop.games.harness import Harness
from runbox_desktop.ui.common.widgets import column, menu_text
from runbox_desktop.ui.dialogs.base import scrolled
from runbox_desktop.ui.jobs import Job, Jobs
from runbox_desktop.ui.tune.dialogs import ChangeDialog

_NO_EDITS = Edits([], [])


class ApplyPlan(NamedTuple):
    changes: dict[str, str]
    """For each value that differs from the game's, its name and the words for the change."""
    outcome: Edits | Refusal
    """What applying all of them would do."""


def plan_to_apply(harness: Harness, run: Item) -> ApplyPlan:
    """This reads the game's files, so it belongs on another thread."""
    changes = {}
    for name, present in harness.as_in(run.group[1]).present().items():
        value = run.tuning.get(name)
        if value is not None and not same(value, present):
            changes[name] = f"{name}: {scalar(present)} → {scalar(value)}"
    return ApplyPlan(changes, _outcome_of(harness, run, without=()))


def _outcome_of(harness: Harness, run: Item, without: Collection[str]) -> Edits | Refusal:
    try:
        return harness.edits_for(run, without=without)
    except Refusal as refusal:
        return refusal


class ApplyDialog(ChangeDialog):
    def __init__(self, harness: Harness, run: Item, plan: ApplyPlan, jobs: Jobs, parent: QWidget) -> None:
        checks = {name: QCheckBox(menu_text(words)) for name, words in plan.changes.items()}
        heading = [scrolled(column(*checks.values()))] if checks else []
        super().__init__(f"Apply “{run.label}”", _NO_EDITS, parent, heading)
        self.checks = checks
        self._harness, self._run, self._jobs = harness, run, jobs
        self._job: Job | None = None
        for check in checks.values():
            check.setChecked(True)
            check.toggled.connect(self._on_ticked)
        self.finished.connect(self._cancel_job)
        self._show_outcome(plan.outcome)

    @property
    def left_out(self) -> list[str]:
        return [name for name, check in self.checks.items() if not check.isChecked()]

    def _on_ticked(self) -> None:
        self._cancel_job()
        without = self.left_out
        if len(without) == len(self.checks):
            self.show_edits(Edits([], ["Tick a value to apply."]))
            return
        # The change on screen is out of date until the new one is known.
        self.ok.setEnabled(False)
        harness, run = self._harness, self._run
        self._job = self._jobs.start(
            lambda _: _outcome_of(harness, run, without), self._show_outcome, self._show_outcome
        )

    def _cancel_job(self) -> None:
        if self._job:
            self._job.cancel()

    def _show_outcome(self, outcome: Edits | Refusal) -> None:
        if not isinstance(outcome, Refusal):
            self.show_edits(outcome)
            return
        remarks = [str(outcome)]
        if len(self.checks) > 1:
            remarks.append("To apply the rest, untick a value that can't be applied.")
        self.show_edits(Edits([], remarks), role="bad")
