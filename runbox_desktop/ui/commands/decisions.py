"""The commands that take a pile of runs towards a decision: baseline, wall, blind choice and pick."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.verdicts.verdict import MOST_IN_A_PICK
from runbox_desktop.services.verdicts.judging import why_no_choice
from runbox_desktop.ui.actions.registry import Actions
from runbox_desktop.ui.activities.current import Activities
from runbox_desktop.ui.activities.picking import Picking
from runbox_desktop.ui.dialogs.run_chooser import RunChooser
from runbox_desktop.ui.playback.synced_player import A
from runbox_desktop.ui.state.notices import Notice
from runbox_desktop.ui.state.selection import Selection
from runbox_desktop.ui.state.session import Session
from runbox_desktop.ui.state.slots import WALL_SIZES, Slots

_MOST_OFFERED = 500
_TICKED_IN_A_PICK = 12


class DecisionActions(QObject):
    def __init__(
        self,
        session: Session,
        slots: Slots,
        selection: Selection,
        activities: Activities,
        picking: Picking,
        actions: Actions,
        window: QWidget,
    ) -> None:
        super().__init__(window)
        self._session, self._slots, self._selection = session, slots, selection
        self._picking, self._actions, self._window = picking, actions, window
        actions.bind(
            {
                "pin": lambda: self.toggle_pin(selection.items[0] if selection.items else slots.a or slots.b),
                "wall": self._ask_for_wall,
                "pick": self._ask_for_pick,
                "blind": activities.blind.toggle,
            }
        )
        for signal in (slots.changed, picking.changed):
            signal.connect(self._refresh)
        self._refresh()

    def toggle_pin(self, run: Item | None) -> None:
        if run:
            pinned = not self._session.verdicts.is_baseline(run)
            self._session.judging.give(
                lambda judge: judge.pin(run, pinned), lambda _: self._slots.put(A, run) if pinned else None
            )

    def _refresh(self) -> None:
        slots = self._slots
        a, b = slots.pair
        may_begin = bool(a and b and not why_no_choice(a, b))
        self._actions["blind"].setChecked(slots.blind)
        self._actions.enable((may_begin or slots.blind) and not self._picking.current, "blind")

    def _offer(self, title: str, allowed: range, usual: int, *, judged: bool) -> tuple[list[Item], set[str]] | None:
        loaded = self._slots.foremost
        group = self._selection.scenario or (loaded.group if loaded else ("", ""))
        runs = [
            run
            for run in reversed(self._session.catalog.scenarios.get(group, ()))
            if not (judged and run.why_unjudgeable)
        ]
        if len(runs) < allowed[0]:
            kind = "passed runs" if judged else "runs"
            self._session.notices.tell(
                Notice(f"{title} needs {allowed[0]} or more {kind} of one scenario. Select a scenario that has them.")
            )
            return None
        selected = {run.key for run in self._selection.items if run.group == group}
        ticked = selected if len(selected) > 1 else {run.key for run in runs[:usual]}
        return [run for at, run in enumerate(runs) if at < _MOST_OFFERED or run.key in ticked], ticked

    def _ask_for_wall(self) -> None:
        if offer := self._offer("The wall", WALL_SIZES, 6, judged=False):
            chooser = RunChooser(
                "Show the Wall", *offer, WALL_SIZES, lambda runs, _: self._slots.show_wall(runs), self._window
            )
            chooser.blind.hide()
            chooser.open()

    def _ask_for_pick(self) -> None:
        sizes = range(2, MOST_IN_A_PICK + 1)
        if offer := self._offer("A pick", sizes, _TICKED_IN_A_PICK, judged=True):
            RunChooser("Pick the Best", *offer, sizes, self._picking.start, self._window).open()
