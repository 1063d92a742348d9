"""Whether previews may be played now."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Signal

from runbox_desktop.services.projects.agreement import has_agreed
from runbox_desktop.ui.sources.view import Context
from runbox_desktop.ui.state.record_queue import RecordQueue
from runbox_desktop.ui.tune.sliders.form import TuneForm


class PreviewSwitch(QObject):
    """Nothing is played until the person has come to the form, as opening a project must not run anything."""

    changed = Signal()
    came_back = Signal()
    """The person is back from another program, where they may have changed the game."""

    def __init__(
        self, context: Context, recording: RecordQueue, form: TuneForm, is_playing: Callable[[], bool]
    ) -> None:
        super().__init__(form)
        self._session, self._slots, self._recording, self._form = context.session, context.slots, recording, form
        self._is_playing = is_playing
        self._is_awake = False
        self._was_left = False
        form.outcomes.allowed.connect(self._ask_to_agree)
        form.outcomes.is_on.clicked.connect(self._switch)
        self._session.preferences.changed.connect(self.changed)
        self._session.leaving.connect(self._sleep)
        form.installEventFilter(self)

    @property
    def is_on(self) -> bool:
        harness, stored = self._form.harness, self._session.preferences.settings
        return harness is not None and stored.game_fields(self._session.project, harness.name).previews is not False

    @property
    def has_agreed(self) -> bool:
        project, harness = self._session.project, self._form.harness
        if not (project and harness):
            return False
        stored = self._session.preferences.settings
        return has_agreed(stored, project, harness.name, "record", harness.needed_command("record"))

    @property
    def is_in_use(self) -> bool:
        return self._is_awake and self.is_on and self._form.isVisible() and not self._slots.blind

    @property
    def can_play(self) -> bool:
        return self.is_in_use and self.has_agreed and self._form.take is not None

    def wake(self) -> None:
        self._is_awake = True
        self.changed.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.Enter:
            self._is_awake = True
        elif kind == QEvent.Type.WindowDeactivate:
            # While a preview is played, it may be the game's own window that has come to the front.
            self._was_left = not self._is_playing()
        elif kind == QEvent.Type.WindowActivate:
            if self._was_left:
                self.came_back.emit()
        elif kind not in (QEvent.Type.Show, QEvent.Type.Hide):
            return False
        self.changed.emit()
        return False

    def _sleep(self) -> None:
        self._is_awake = False

    def _ask_to_agree(self) -> None:
        if self._form.harness:
            self._recording.once_agreed(self._form.harness, "record", self.changed.emit)

    def _switch(self, is_on: bool) -> None:
        project, harness = self._session.project, self._form.harness
        self._is_awake = True
        if project and harness:
            self._session.preferences.change(
                lambda stored: setattr(stored.own_game(project, harness.name), "previews", is_on)
            )
