"""Building the panes around the bay once its pictures are up, in steps too short to hold up a key or a picture."""

import sys
from collections.abc import Generator
from importlib import import_module
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from runbox_desktop.collector import leave_out_what_is_here
from runbox_desktop.playback.imports import after_importing_arrays
from runbox_desktop.playback.jobs import Job, Jobs
from runbox_desktop.playback.turns import in_turn
from runbox_desktop.ui.actions import Actions
from runbox_desktop.ui.bay.pane import BayPane
from runbox_desktop.ui.frame import Frame
from runbox_desktop.ui.session import Session
from runbox_desktop.ui.slots import Slots

if TYPE_CHECKING:
    from runbox_desktop.ui.panes import Panes

_PATIENCE_MS = 400
# All of `panes` at once would take too long.
_IMPORTED_ONE_BY_ONE = (
    "ui.tree.rows",
    "ui.tree.view",
    "ui.tree.pane",
    "ui.asking.desk",
    "ui.verdict.pane",
    "ui.details.table",
    "simulation.config",
    "ui.simulation.running",
    "ui.drawer",
)


class Furnishing(QObject):
    def __init__(
        self, session: Session, slots: Slots, bay: BayPane, frame: Frame, actions: Actions, window: QWidget
    ) -> None:
        super().__init__(window)
        self.panes: Panes | None = None
        """None until all are built."""
        self._building: Panes | None = None

        def steps() -> Generator[None, None, "Panes"]:
            for name in _IMPORTED_ONE_BY_ONE:
                import_module(f"runbox_desktop.{name}")
                yield
            from runbox_desktop.ui.panes import Panes

            panes = self._building = Panes(session, slots, bay, frame, actions, window)
            yield from panes.build()
            return panes

        self._steps = steps()
        self._jobs = Jobs("imports", 1, self)
        self._job: Job | None = None
        self._patience = QTimer(self, singleShot=True)
        self._patience.timeout.connect(self._begin)
        self._patience.start(0)
        # Were `/` dropped, the words meant for the filter would be taken for shortcuts, and a digit for a verdict.
        actions.before_the_rest(self._hurry)
        session.opened.connect(lambda: self._patience.start(_PATIENCE_MS))
        bay.canvas.painted.connect(lambda: self._begin() if any(slots.pair) and slots.bay.settled else None)
        session.scanned.connect(lambda: None if any(slots.pair) else self._begin())

    def finish(self) -> "Panes":
        while self.panes is None:
            self._step()
        return self.panes

    def may_leave(self) -> bool:
        return self._building is None or self._building.may_leave()

    def _hurry(self) -> None:
        if self.panes is None:
            # A key that came before the verdict buttons did is no verdict, nor one that waited for this.
            self.finish().verdict.start_guard()

    def stop(self) -> None:
        self._job = self._job or Job()
        self._job.cancel()

    def _begin(self) -> None:
        self._job = self._job or after_importing_arrays(self._jobs, self._go_on)

    def _go_on(self) -> None:
        if self.panes is None:
            self._step()
            in_turn(self, self._go_on, self._job)

    def _step(self) -> None:
        try:
            next(self._steps)
        except StopIteration as done:
            if done.value is None:
                raise RuntimeError("The window could not be built.") from None
            self.panes = done.value
            # Modules and panes last as long as the app, so no collection need go over them.
            leave_out_what_is_here()
            # For timing a real launch from outside.
            sys.audit("runbox_desktop.furnished")
