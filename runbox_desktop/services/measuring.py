"""A run's tracks and its named measures, each worked out once."""

import threading
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from runbox_desktop.core.extras import measures_in, metrics_in
from runbox_desktop.core.findings import Problem, RunWarning
from runbox_desktop.core.item import Item, RunFile
from runbox_desktop.core.named_measures import Measures, MeasureValue, needs_tracks, work_out
from runbox_desktop.core.run import Run
from runbox_desktop.core.track_format import NamedMeasure
from runbox_desktop.recording.project_file import NAME, ProjectFile

if TYPE_CHECKING:
    from runbox_desktop.core.tracks import Tracks

_MOST_TRACK_BYTES = 256 << 20
_MOST_VALUES = 200_000


def file_problems(file: ProjectFile) -> list[Problem]:
    return [
        Problem(f"{NAME}:{at}" if at else NAME, str(file.path), "project-file-invalid", fault, "Correct runbox.toml.")
        for at, fault in enumerate(file.faults)
    ]


class Measurer:
    """For any thread. `file` may be replaced at any time."""

    def __init__(self, file: ProjectFile) -> None:
        self.file = file
        self._lock = threading.Lock()
        self._tracks: dict[RunFile, Tracks] = {}
        self._values: dict[object, MeasureValue] = {}

    def tracks(self, run: Item, check_cancelled: Callable[[], None] = lambda: None) -> "Tracks | None":
        if run.tracks is None:
            return None
        # Arrow and NumPy take longer to load than most commands take to run.
        from runbox_desktop.tracks.reader import read_tracks

        tracks = self._tracks.get(run.tracks) or read_tracks(run.tracks.path, check_cancelled)
        if not tracks.projection and (view := run.view) and view.projection:
            tracks = tracks.with_projection(view.projection)
        with self._lock:
            self._tracks.pop(run.tracks, None)
            while self._tracks and (
                len(self._tracks) > 16 or sum(each.size for each in self._tracks.values()) > _MOST_TRACK_BYTES
            ):
                del self._tracks[next(iter(self._tracks))]
            self._tracks[run.tracks] = tracks
        return tracks

    def forget(self) -> None:
        """A file that could not be read may be readable now."""
        with self._lock:
            self._tracks, self._values = {}, {}

    def warnings(self, run: Item) -> tuple[RunWarning, ...]:
        return tracks.warnings if (tracks := self.tracks(run)) else ()

    def rules(self, run: Item) -> dict[str, NamedMeasure]:
        """The project's file wins on a shared name."""
        return measures_in(run.unknown)[0] | self.file.measures.get(run.game, {}) if isinstance(run, Run) else {}

    def known(self, run: Item) -> Measures | None:
        """`of`, if that needs no work."""
        values = {name: self._values.get(_key(run, rule)) for name, rule in self.rules(run).items()}
        found = {name: value for name, value in values.items() if value}
        return _with_metrics(run, found) if len(found) == len(values) else None

    def of(self, run: Item, check_cancelled: Callable[[], None] = lambda: None) -> Measures:
        """Its measures, and then the metrics that its harness wrote."""
        return _with_metrics(
            run, {name: self.value(run, rule, check_cancelled) for name, rule in self.rules(run).items()}
        )

    def named(self, run: Item, wanted: Callable[[str], bool]) -> dict[str, float | None]:
        values = {name: self.value(run, rule) for name, rule in self.rules(run).items() if wanted(name)}
        return {name: each.value for name, each in _with_metrics(run, values).items() if wanted(name)}

    def value(self, run: Item, rule: NamedMeasure, check_cancelled: Callable[[], None] = lambda: None) -> MeasureValue:
        if (value := self._values.get(key := _key(run, rule))) is None:
            tracks = self.tracks(run, check_cancelled) if needs_tracks(rule) else None
            value = work_out(rule, run.events, tracks, run.units, run.tick_rate)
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
