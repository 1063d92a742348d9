"""The user's settings as the window holds them. The command line may change the file at any time."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QObject, Signal

from runbox_desktop.core.errors import Refusal
from runbox_desktop.services.projects import settings
from runbox_desktop.system.files import file_stamp
from runbox_desktop.ui.jobs import Job, Jobs
from runbox_desktop.ui.state.notices import Notice, Notices


class Preferences(QObject):
    changed = Signal()

    def __init__(self, notices: Notices, parent: QObject) -> None:
        super().__init__(parent)
        self.settings = settings.Settings()
        self.jobs = Jobs("settings", 1, self)
        self._notices = notices
        self._edits = 0
        self._stamp: object = None

    def load(self) -> None:
        try:
            self.settings = settings.load()
        except Refusal as refusal:
            self._notices.tell(Notice(f"{refusal} The defaults are in use.", error=True, topic="settings"))

    def change(self, edit: Callable[[settings.Settings], None]) -> None:
        edit(self.settings)
        self._edits += 1
        self.changed.emit()
        self.jobs.start(lambda _: settings.change(edit), refused=partial(self._notices.refuse, topic="settings"))

    def look(self) -> None:
        edits = self._edits

        def read(_: Job) -> None:
            if (stamp := file_stamp(settings.path())) != self._stamp:
                with suppress(Refusal):
                    self.jobs.post(take, stamp, settings.load())

        def take(stamp: object, stored: settings.Settings) -> None:
            # A change of ours that waits behind this look is not in what was read.
            if self._edits == edits:
                before = self.settings
                self.settings = stored
                self._stamp = stamp
                if stored != before:
                    self.changed.emit()

        self.jobs.start(read)
