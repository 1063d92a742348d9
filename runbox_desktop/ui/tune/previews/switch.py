"""Whether previews may be played now."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QTimer, Signal

from runbox_desktop.services.projects.agreement import has_agreed
from runbox_desktop.ui.sources.view import Context
from runbox_desktop.ui.state.record_queue import RecordQueue
from runbox_desktop.ui.tune.sliders.form import TuneForm

_AWAY_MS = 1000


class PreviewSwitch(QObject):
    """Nothing is played until the person has come to the form, as opening a project must not run anything."""

    changed = Signal()
    came_back = Signal()
    """The person is back from another program or tab, and meanwhile they may have changed the game."""

    def __init__(
        self, context: Context, recording: RecordQueue, form: TuneForm, is_playing: Callable[[], bool]
    ) -> None:
        super().__init__(form)
        self._session, self._slots, self._recording, self._form = context.session, context.slots, recording, form
        self._is_playing = is_playing
        self._is_awake = False
        self._was_left = False
        self._away = QTimer(self, interval=_AWAY_MS)
        self._away.timeout.connect(self._note_leaving)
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
            self._away.start()
            self._note_leaving()
        elif kind == QEvent.Type.Hide:
            self._was_left = True
        elif kind in (QEvent.Type.WindowActivate, QEvent.Type.Show):
            self._note_coming_back()
        else:
            return False
        self.changed.emit()
        return False

    def _note_leaving(self) -> None:
        """While a preview is played, it may be the game's own window that has come to the front."""
        if not self._is_playing():
            self._was_left = True
            self._away.stop()

    def _note_coming_back(self) -> None:
        self._away.stop()
        if self._was_left:
            self._was_left = False
            self.came_back.emit()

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
