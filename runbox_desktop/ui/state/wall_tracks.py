"""The tracks of the runs on the wall, for their trails. They are read on another thread."""

from PySide6.QtCore import QObject, Signal

from runbox_desktop.core.tracks.run_data import RunData
from runbox_desktop.core.tracks.tracks import NO_TRACKS
from runbox_desktop.services.projects.settings import GameFields
from runbox_desktop.ui.jobs import Job, Jobs
from runbox_desktop.ui.state.session import Session
from runbox_desktop.ui.state.slots import Slots


class WallTracks(QObject):
    changed = Signal()

    def __init__(self, session: Session, slots: Slots) -> None:
        super().__init__(slots)
        self.jobs = Jobs("wall tracks", 1, self)
        self.sides: list[RunData] = []
        self._session, self._slots = session, slots
        self._job: Job | None = None
        self._asked: object = None
        for signal in (slots.changed, slots.player.loaded, session.preferences.changed):
            signal.connect(self._refresh)

    @property
    def fields(self) -> GameFields | None:
        """The settings of the wall's game, while the wall is up."""
        session, wall = self._session, self._slots.wall
        return session.preferences.settings.game_fields(session.project, wall[0].game) if wall else None

    def _refresh(self) -> None:
        fields, measurer = self.fields, self._session.project_file.measurer
        view = fields.view if fields else None
        players = filter(None, self._slots.player.clips) if self._slots.wall else ()
        wanted = [(each.run, each.timebase.tick_rate) for each in players if each.run.tracks]
        asked = [(id(run), rate) for run, rate in wanted], view
        if asked == self._asked:
            return
        self._asked = asked
        if self._job:
            self._job.cancel()

        def read(job: Job) -> list[RunData]:
            return [
                RunData(run, rate, measurer.tracks(run, job.check_cancelled) or NO_TRACKS, view=run.view or view)
                for run, rate in wanted
            ]

        if wanted:
            self._job = self.jobs.start(read, self._take)
        else:
            self._take([])

    def _take(self, sides: list[RunData]) -> None:
        self.sides = sides
        self.changed.emit()
