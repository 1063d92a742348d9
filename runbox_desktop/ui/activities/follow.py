"""Follow: while the person is browsing, each new run lands in B. It waits for as long as they are busy."""

import time
from collections.abc import Container

from PySide6.QtCore import QObject, QTimer

from runbox_desktop.core.runs.catalog import Catalog, age
from runbox_desktop.core.runs.run import Run
from runbox_desktop.ui.actions.registry import Actions
from runbox_desktop.ui.activities.current import Activities
from runbox_desktop.ui.state.notices import Notice
from runbox_desktop.ui.state.session import Session
from runbox_desktop.ui.state.slots import Slots

SCRUB_REST_SECONDS = 3.0
_RETRY_MS = 200


class Follow(QObject):
    def __init__(
        self, session: Session, slots: Slots, actions: Actions, activities: Activities, ours: Container[str]
    ) -> None:
        """`ours` are the keys of the runs that the window recorded, which it shows in its own way."""
        super().__init__(slots)
        self.waiting: str | None = None
        self._session, self._slots, self._activities = session, slots, activities
        self._on = actions["follow"]
        self._ours = ours
        self._known: Catalog | None = None
        self._tick = slots.player.transport.tick
        self._busy_at = -SCRUB_REST_SECONDS
        self._retry = QTimer(self, singleShot=True, interval=_RETRY_MS)
        self._retry.timeout.connect(self._land)
        self._on.toggled.connect(self._land)
        session.opened.connect(self._on_opened)
        session.scanned.connect(self._on_scanned)
        slots.player.moved.connect(self._on_moved)

    def _on_opened(self) -> None:
        self._known = self.waiting = None

    def _on_moved(self) -> None:
        transport = self._slots.player.transport
        if transport.tick != self._tick and not transport.playing:
            self._busy_at = time.monotonic()
        self._tick = transport.tick

    def _on_scanned(self) -> None:
        before, now = self._known, self._session.catalog
        self._known = now
        if before is None or not self._on.isChecked():
            return
        changed = (runs for group, runs in now.scenarios.items() if runs is not before.scenarios.get(group))
        new = [
            run
            for runs in changed
            for run in runs
            if not run.kept
            and run.key not in self._ours
            and (run.passed or isinstance(run, Run))
            and (run.key not in before.runs or before.runs[run.key].digest != run.digest)
        ]
        if new:
            self.waiting = max(new, key=age).key
            self._land()
            if self.waiting:
                self._session.notices.tell(
                    Notice(
                        "A new run will land in B when you have finished with this pair.", topic="follow", stays=True
                    )
                )

    def _land(self) -> None:
        run = self._session.catalog.runs.get(self.waiting or "") if self._on.isChecked() else None
        busy = self._activities.busy
        if busy:
            # A verdict most likely follows a note, and is meant for the run that the note was about.
            self._busy_at = time.monotonic()
        resting = time.monotonic() - self._busy_at < SCRUB_REST_SECONDS
        if run and (resting or busy or self._slots.wall):
            self._retry.start()
            return
        self.waiting = None
        self._session.notices.tell(Notice("", topic="follow"))
        if run:
            self._slots.land(run)
