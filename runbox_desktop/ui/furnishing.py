"""Building the panes around the bay once its pictures are up, in steps too short to hold up a key or a picture."""

import sys
from collections.abc import Generator
from importlib import import_module
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from runbox_desktop.playback.imports import after_importing_arrays
from runbox_desktop.playback.jobs import Jobs
from runbox_desktop.ui.actions import Actions
from runbox_desktop.ui.bay.pane import BayPane
from runbox_desktop.ui.frame import Frame
from runbox_desktop.ui.session import Session
from runbox_desktop.ui.slots import Slots

if TYPE_CHECKING:
    from runbox_desktop.ui.panes import Panes

_PATIENCE_MS = 400
# All of `panes` at once would take too long.
_IMPORTED_ONE_BY_ONE = ("tree.rows", "tree.pane", "verdict.pane", "details.table", "simulation.running", "drawer")


class Furnishing(QObject):
    def __init__(
        self, session: Session, slots: Slots, bay: BayPane, frame: Frame, actions: Actions, window: QWidget
    ) -> None:
        super().__init__(window)
        self.panes: Panes | None = None
        """None until all are built."""

        def steps() -> Generator[None, None, "Panes"]:
            for name in _IMPORTED_ONE_BY_ONE:
                import_module(f"runbox_desktop.ui.{name}")
                yield
            from runbox_desktop.ui.panes import Panes

            panes = Panes(session, slots, bay, frame, actions, window)
            yield from panes.build()
            return panes

        self._steps = steps()
        self.begun = self._importing = self._stopped = False
        self._jobs = Jobs("imports", 1, self)
        self._next, self._patience = QTimer(self, singleShot=True), QTimer(self, singleShot=True)
        self._next.timeout.connect(self._step)
        self._patience.timeout.connect(self._begin)
        self._patience.start(0)
        session.opened.connect(lambda: self._patience.start(_PATIENCE_MS))
        bay.canvas.painted.connect(lambda: self._begin() if any(slots.pair) and slots.bay.settled else None)
        session.scanned.connect(lambda: None if any(slots.pair) else self._begin())

    def finish(self) -> "Panes":
        while self.panes is None:
            self._step()
        return self.panes

    def stop(self) -> None:
        self._stopped = True
        self._next.stop()

    def _begin(self) -> None:
        if not self._importing:
            self._importing = True
            after_importing_arrays(self._jobs, self._go_on)

    def _go_on(self) -> None:
        if self.panes is None and not self._stopped:
            self._next.start(0)

    def _step(self) -> None:
        self.begun = True
        self._next.stop()
        try:
            next(self._steps)
        except StopIteration as done:
            if done.value is None:
                raise RuntimeError("The window could not be built.") from None
            self.panes = done.value
            # For timing a real launch from outside.
            sys.audit("runbox_desktop.furnished")
        self._go_on()
