"""The tracks, measures and sound of the runs in the bay. They are read on another thread."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Literal

from PySide6.QtCore import QObject, Signal

from runbox_desktop.core.comparing.comparison import Comparison
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.tracks.run_data import RunData, Sides, differences_of
from runbox_desktop.presentation.lanes import TrackLane, lanes_to_show
from runbox_desktop.presentation.timing_words import RunLeeway
from runbox_desktop.services.comparing.run_data import read_run_data
from runbox_desktop.services.projects.settings import GameFields, Settings
from runbox_desktop.ui.jobs import Job, Jobs
from runbox_desktop.ui.playback.clip_player import ClipPlayer
from runbox_desktop.ui.state.session import Session
from runbox_desktop.ui.state.slots import Slots

LeewayState = Literal["waiting", "searching", "done"]
"""It is waiting until the person lets the game be played for it."""


class Tracking(QObject):
    """Like `Slots`, during a blind choice it answers as if the slots were empty."""

    changed = Signal()
    previewed = Signal()
    """The preview has changed, and nothing else."""
    leeway_found = Signal()

    def __init__(self, session: Session, slots: Slots) -> None:
        super().__init__(slots)
        self.unmasked: Sides = (None, None)
        """Only for the sound, which is a part of what is judged."""
        self.jobs = Jobs("tracks", 1, self)
        self._session, self._slots = session, slots
        self._differences: Mapping[str, int] = {}
        self._read: dict[object, RunData] = {}
        self._asked: object = None
        self._job: Job | None = None
        self._preview: RunData | None = None
        self.previewed_from: Item | None = None
        """The run whose values the preview's were changed from."""
        self.is_preview_outdated = False
        """The preview is of earlier values, and the next one is on its way."""
        self._leeways: Mapping[str, RunLeeway] = {}
        self.leeway_state: LeewayState = "done"
        for signal in (slots.player.loaded, slots.changed, session.project_file.changed, session.preferences.changed):
            signal.connect(self._refresh)
        session.retried.connect(self._retry)

    @property
    def sides(self) -> Sides:
        return (None, None) if self._slots.blind else self.unmasked

    @property
    def preview(self) -> RunData | None:
        """It is shown only beside runs of its own scenario, and never on a wall."""
        preview = self._preview
        if preview is None or self._slots.blind or self._slots.wall:
            return None
        return preview if all(side.run.group == preview.run.group for side in self.sides if side) else None

    def show_preview(self, preview: RunData | None, origin: Item | None, *, is_outdated: bool = False) -> None:
        if preview is not self._preview or origin is not self.previewed_from or is_outdated != self.is_preview_outdated:
            self._preview, self.previewed_from, self.is_preview_outdated = preview, origin, is_outdated
            self.previewed.emit()

    @property
    def leeways(self) -> list[RunLeeway | None]:
        """For each slot, what is known of its run's leeway. It is None for a run that has none to be found."""
        return [self._leeways.get(side.run.key) if side else None for side in self.sides]

    def show_leeways(self, by_run_key: Mapping[str, RunLeeway], state: LeewayState) -> None:
        if (by_run_key, state) != (self._leeways, self.leeway_state):
            self._leeways, self.leeway_state = by_run_key, state
            self.leeway_found.emit()

    @property
    def reading(self) -> bool:
        return self._job is not None

    @property
    def differences(self) -> Mapping[str, int]:
        return {} if self._slots.blind else self._differences

    @property
    def comparison(self) -> Comparison | None:
        """That of the slots, with the measures once both runs' are known."""
        comparison, (a, b) = self._slots.comparison, self.sides
        if comparison and a and b and (a.run, b.run) == (comparison.a, comparison.b):
            return comparison.with_measures(a.measures, b.measures)
        return comparison

    @property
    def game(self) -> str | None:
        return next((side.run.game for side in self.sides if side), None)

    @property
    def fields(self) -> GameFields:
        return self._session.preferences.settings.game_fields(self._session.project, self.game or "")

    @property
    def lanes(self) -> list[TrackLane]:
        return lanes_to_show(self.fields.lanes, self.sides, self.differences)

    def show_lane(self, lane: TrackLane, shown: bool = True) -> None:
        stored = self.fields.lanes
        before = [each.stored for each in self.lanes] if stored is None else stored
        others = [each for each in before if each != lane.stored]
        self.remember("lanes", [lane.stored, *others] if shown else others)

    def remember(self, name: str, value: object) -> None:
        """Store one of the game's fields in the settings."""
        project, game = self._session.project, self.game

        def edit(stored: Settings) -> None:
            if project and game:
                setattr(stored.own_game(project, game), name, value)

        self._session.preferences.change(edit)

    def _retry(self) -> None:
        self._read = {key: each for key, each in self._read.items() if not each.warnings}
        self._asked = None
        self._refresh()

    def _reader(self, player: ClipPlayer) -> tuple[object, Callable[[Callable[[], None]], RunData]]:
        """All that a reading depends on, and the reading."""
        run, timebase, session = player.run, player.timebase, self._session
        clip = player.playable.clip if player.playable else None
        measurer = session.project_file.measurer
        view = session.preferences.settings.game_fields(session.project, run.game).view
        timing = (timebase.tick_rate, timebase.start, timebase.stride, len(timebase.ticks), timebase.by_count)
        key = (_files_of(run), timing, view, measurer.file.leads.get(run.game), *measurer.rules(run).items())
        return key, partial(read_run_data, run, clip, timebase, player.setting, view, measurer)

    def _refresh(self) -> None:
        player = self._slots.player
        clips = [None, None] if self._slots.wall else list(player.clips)
        runs, offsets = [each.run if each else None for each in clips], list(player.offsets)
        readers, known = [self._reader(each) if each else None for each in clips], self._read
        ignored = next((each.setting.ignore_fields for each in clips if each), ())
        fields = self.fields
        asked = [each and each[0] for each in readers], list(map(id, runs)), offsets, ignored
        if (asked, self._slots.blind, fields.lanes, fields.points) == self._asked:
            return
        same = isinstance(self._asked, tuple) and self._asked[0] == asked
        self._asked = asked, self._slots.blind, fields.lanes, fields.points

        def placed(found: Sides) -> Sides:
            sides = zip(found, runs, offsets, strict=False)
            return [replace(each, run=run, offset=at) if each and run else None for each, run, at in sides]

        def work(job: Job) -> tuple[Sides, Mapping[str, int]]:
            sides = placed([(known.get(each[0]) or each[1](job.check_cancelled)) if each else None for each in readers])
            return sides, differences_of(sides, ignored)

        def take(found: tuple[Sides, Mapping[str, int]]) -> None:
            self.unmasked, self._differences = found
            self._job = None
            self._read = {reader[0]: each for reader, each in zip(readers, found[0], strict=True) if reader and each}
            self.changed.emit()

        if not same:
            if self._job:
                self._job.cancel()
            # At once, so that nothing of one run is ever shown under another's name.
            earlier = {_files_of(each.run): each for each in known.values()}
            self.unmasked = placed([earlier.get(_files_of(run)) if run else None for run in runs])
            self._differences = {}
            self._job = self.jobs.start(work, take, self._refused)
        self.changed.emit()

    def _refused(self, refusal: Refusal) -> None:
        self._job = None
        self._session.notices.refuse(refusal, "tracks")


def _files_of(run: Item) -> object:
    return run.key, run.digest, run.clip, run.tracks, run.sound
