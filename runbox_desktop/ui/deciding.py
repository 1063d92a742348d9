"""The commands that take a pile of runs towards a decision: baseline, wall, blind choice and pick."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from runbox_desktop.core.run import Run
from runbox_desktop.core.verdict import MOST_IN_A_PICK
from runbox_desktop.playback.bay import A
from runbox_desktop.services.judging import why_no_choice
from runbox_desktop.ui.actions import Actions
from runbox_desktop.ui.notices import Notice
from runbox_desktop.ui.session import Session
from runbox_desktop.ui.slots import WALL_SIZES, Slots
from runbox_desktop.ui.verdict.choosers import RunChooser
from runbox_desktop.ui.verdict.picking import Picking

_MOST_OFFERED = 500
_TICKED_IN_A_PICK = 8


class Deciding(QObject):
    def __init__(self, session: Session, slots: Slots, picking: Picking, actions: Actions, window: QWidget) -> None:
        super().__init__(window)
        self.selection: list[Run] = []
        self.scenario: tuple[str, str] | None = None
        self._session, self._slots, self._picking, self._actions, self._window = (
            session,
            slots,
            picking,
            actions,
            window,
        )
        actions.bind(
            {
                "pin": lambda: self.toggle_pin(self.selection[0] if self.selection else slots.a or slots.b),
                "wall": self._ask_for_wall,
                "pick": self._ask_for_pick,
                "blind": self._toggle_blind,
            }
        )
        session.opened.connect(self._on_opened)
        for signal in (slots.changed, picking.changed):
            signal.connect(self._refresh)
        self._refresh()

    def toggle_pin(self, run: Run | None) -> None:
        if run:
            pinned = not self._session.verdicts.is_baseline(run)
            self._session.judge(
                lambda judge: judge.pin(run, pinned), lambda _: self._slots.put(A, run) if pinned else None
            )

    def _on_opened(self) -> None:
        self.scenario, self.selection = None, []

    def _refresh(self) -> None:
        slots, (a, b) = self._slots, self._slots.pair
        self._actions["blind"].setChecked(slots.blind)
        self._actions.enable(bool(a and b and not why_no_choice(a, b) and not self._picking.current), "blind")
        self._actions.enable(not slots.blind, "pin", "wall", "pick", "load-a", "load-b", "filter", "game", "kept")
        self._actions.enable(not slots.blind, "history", "log", "check")

    def _toggle_blind(self) -> None:
        a, b = self._slots.pair
        if self._slots.blind:
            self._slots.unblind()
        elif a and b:
            self._slots.offer(a, b, blind=True)

    def _offer(self, title: str, allowed: range, usual: int, *, judged: bool) -> tuple[list[Run], set[str]] | None:
        loaded = self._slots.foremost
        group = self.scenario or (loaded.group if loaded else ("", ""))
        runs = [
            run
            for run in reversed(self._session.catalog.scenarios.get(group, ()))
            if not (judged and run.why_unjudgeable)
        ]
        if len(runs) < allowed[0]:
            kind = "passed runs" if judged else "runs"
            self._session.tell(
                Notice(f"{title} needs {allowed[0]} or more {kind} of one scenario. Select a scenario that has them.")
            )
            return None
        selected = {run.key for run in self.selection if run.group == group}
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
