"""A run's tracks and its named measures, each worked out once."""

import threading
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from runbox_desktop.core.comparing.leading import Leading
from runbox_desktop.core.problems import Problem, RunWarning
from runbox_desktop.core.runs.extras import measures_in, metrics_in
from runbox_desktop.core.runs.item import Item, RunFile
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.tracks.named_measures import Measures, MeasureValue, needs_tracks, work_out
from runbox_desktop.core.tracks.track_format import NamedMeasure
from runbox_desktop.games.config.project_file import NAME, ProjectFile

if TYPE_CHECKING:
    from runbox_desktop.core.tracks.tracks import Tracks

_MOST_TRACK_FILES = 16
_MOST_TRACK_BYTES = 256 << 20
_MOST_VALUES = 200_000


def file_problems(file: ProjectFile) -> list[Problem]:
    return [
        Problem(f"{NAME}:{at}" if at else NAME, str(file.path), "project-file-invalid", fault, "Correct runbox.toml.")
        for at, fault in enumerate(file.faults)
    ]


class Measurer:
    """It may be used from any thread, and `file` may be replaced at any time."""

    def __init__(self, file: ProjectFile) -> None:
        self.file = file
        self._lock = threading.Lock()
        self._tracks: dict[RunFile, Tracks] = {}
        self._values: dict[object, MeasureValue] = {}

    def tracks(self, run: Item, check_cancelled: Callable[[], None] = lambda: None) -> "Tracks | None":
        if run.tracks is None:
            return None
        # NumPy takes longer to load than most commands take to run.
        from runbox_desktop.tracks.reader import read_tracks

        tracks = self._tracks.get(run.tracks) or read_tracks(run.tracks.path, check_cancelled)
        if not tracks.projection and (view := run.view) and view.projection:
            tracks = tracks.with_projection(view.projection)
        with self._lock:
            self._tracks.pop(run.tracks, None)
            while self._holds_too_many_tracks():
                del self._tracks[next(iter(self._tracks))]
            self._tracks[run.tracks] = tracks
        return tracks.checked_against(run.frames)

    def _holds_too_many_tracks(self) -> bool:
        size = sum(each.size for each in self._tracks.values())
        return len(self._tracks) > _MOST_TRACK_FILES or size > _MOST_TRACK_BYTES

    def forget(self) -> None:
        """Drops all that it has worked out, as a file that could not be read may be readable now."""
        with self._lock:
            self._tracks, self._values = {}, {}

    def warnings(self, run: Item) -> tuple[RunWarning, ...]:
        tracks = self.tracks(run)
        return tracks.warnings if tracks else ()

    def rules(self, run: Item) -> dict[str, NamedMeasure]:
        """The project's file wins on a shared name."""
        if not isinstance(run, Run):
            return {}
        own, _ = measures_in(run.unknown)
        return own | self.file.measures.get(run.game, {})

    def known(self, run: Item) -> Measures | None:
        """What `of` would return, if all of it is worked out already."""
        values = {name: self._values.get(_key(run, rule)) for name, rule in self.rules(run).items()}
        found = {name: value for name, value in values.items() if value}
        return self._with_lead(run, _with_metrics(run, found)) if len(found) == len(values) else None

    def of(self, run: Item, check_cancelled: Callable[[], None] = lambda: None) -> Measures:
        """Its measures, and then the metrics that its harness wrote."""
        values = {name: self.value(run, rule, check_cancelled) for name, rule in self.rules(run).items()}
        return self._with_lead(run, _with_metrics(run, values))

    def leading(self, run: Item) -> Leading:
        """It reads the run's tracks only if its game names a measure to lead."""
        return Leading.of(run, self.of(run) if run.game in self.file.leads else {})

    def _with_lead(self, run: Item, measures: Measures) -> Measures:
        """Marks the measure that leads, and puts it first."""
        name = self.file.leads.get(run.game)
        if name is None or name not in measures:
            return measures
        others = {each: value for each, value in measures.items() if each != name}
        return {name: measures[name]._replace(leads=True), **others}

    def named(self, run: Item, wanted: Callable[[str], bool]) -> dict[str, float | None]:
        values = {name: self.value(run, rule) for name, rule in self.rules(run).items() if wanted(name)}
        return {name: each.value for name, each in _with_metrics(run, values).items() if wanted(name)}

    def value(self, run: Item, rule: NamedMeasure, check_cancelled: Callable[[], None] = lambda: None) -> MeasureValue:
        key = _key(run, rule)
        value = self._values.get(key)
        if value is None:
            tracks = self.tracks(run, check_cancelled) if needs_tracks(rule, run.events) else None
            value = work_out(rule, run.events, tracks, run.units, run.tick_rate, run.view)
            if len(self._values) > _MOST_VALUES:
                self._values = {}
            self._values[key] = value
        return value


def _key(run: Item, rule: NamedMeasure) -> object:
    return run.digest, run.tracks, rule


def _with_metrics(run: Item, values: Mapping[str, MeasureValue]) -> Measures:
    metrics = metrics_in(run.unknown) if isinstance(run, Run) else {}
    own = {name: MeasureValue(value, run.units.get(name)) for name, value in metrics.items() if name not in values}
    return {**values, **own}
