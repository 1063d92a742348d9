"""Replays without pictures that are never listed as runs: set-up plays them to learn about a game."""

import copy
import csv
import json
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from runbox_desktop.core.runs.extras import NOTES_FIELD
from runbox_desktop.core.runs.result_reader import RESULT_NAME
from runbox_desktop.games.config.parameter import Parameter, Value
from runbox_desktop.games.harness import Harness
from runbox_desktop.games.linked.samples import TRACKS_NAME
from runbox_desktop.games.protocol import SURVEY_NAME, Survey
from runbox_desktop.games.running_game import GameFault, Watch
from runbox_desktop.games.takes import Take
from runbox_desktop.games.tape import Tape
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.recording.batch import Progress
from runbox_desktop.services.recording.playing import play_take, stage_in

if TYPE_CHECKING:
    from runbox_desktop.core.tracks.tracks import Tracks

Report = Callable[[str, float | None], object]
"""Is told what is being done, and the share of that which is done, if that is known. It is called on any thread."""

_LEAST_SECONDS = 30
_TIMES_THE_SLOWEST = 10


def prepare(harness: Harness, progress: Progress, report: Report) -> None:
    """An import can take minutes, so its progress is reported as a step."""
    harness.prepare(Watch(progress.check_cancelled, lambda text: report(text, None)))


class Outcome(NamedTuple):
    rows: list[dict[str, str]]
    """The tracks of each tick, as they are written."""
    survey: Survey
    tick_rate: int
    notes: dict[str, Any]

    @classmethod
    def read(cls, folder: Path) -> "Outcome":
        with (folder / TRACKS_NAME).open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
        result = json.loads((folder / RESULT_NAME).read_bytes())
        file_of_survey = folder / SURVEY_NAME
        survey = Survey.model_validate_json(file_of_survey.read_bytes()) if file_of_survey.exists() else Survey()
        return cls(rows, survey, result["tick_rate"], result.get(NOTES_FIELD, {}))


class Trials:
    """Its methods may run on several threads at once, and raise GameFault if the game fails."""

    def __init__(self, project: Project, harness: Harness, take: Take, check_cancelled: Callable[[], None]) -> None:
        self.harness = harness
        self.check_cancelled = check_cancelled
        self._project = project
        self._take = take._replace(taping=False, real_saves=False, pictures=False)
        self._slowest = 0.0

    def survey(self, tape: Tape, *, drawn: bool = False) -> Outcome:
        """The game as runbox.toml has it."""
        take = self._take._replace(tape=tape._replace(first_tick=0), survey=True, drawn=drawn)
        return self._play(self._harness_with({}), take, self.check_cancelled)

    def changed(self, tape: Tape, tracks: Mapping[str, str], values: Mapping[str, Value]) -> Outcome:
        """With only these tracks, and with these values, by their paths. A value can make a game hang."""
        names = {f"number_{at}": path for at, path in enumerate(values)}
        tuning = {name: Parameter(default=values[path], property=path) for name, path in names.items()}
        harness = self._harness_with({"tuning": tuning, "tracks": dict(tracks), "events": {}})
        take = self._take._replace(tape=tape, tuning={name: values[path] for name, path in names.items()})
        began = time.monotonic()

        def check() -> None:
            self.check_cancelled()
            if values and time.monotonic() - began > max(_LEAST_SECONDS, _TIMES_THE_SLOWEST * self._slowest):
                raise GameFault("The game hangs.")

        outcome = self._play(harness, take, check)
        if not values:
            self._slowest = max(self._slowest, time.monotonic() - began)
        return outcome

    def tracked(self, tape: Tape, tracks: Mapping[str, str]) -> "Tracks":
        """The tracks that a run would have if runbox.toml listed these."""
        # NumPy takes longer to load than most commands take to run.
        from runbox_desktop.tracks.reader import read_tracks

        harness = self._harness_with({"tracks": dict(tracks), "events": {}})
        with stage_in(self._project) as stage:
            play_take(harness, self._take._replace(tape=tape), stage / "trial", Watch(self.check_cancelled))
            return read_tracks(str(stage / "trial" / TRACKS_NAME), self.check_cancelled)

    def _harness_with(self, fields: Mapping[str, Any]) -> Harness:
        harness = copy.copy(self.harness)
        harness.game = self.harness.game.model_copy(update=fields)
        harness.remarks = []
        return harness

    def _play(self, harness: Harness, take: Take, check: Callable[[], None]) -> Outcome:
        check()
        with stage_in(self._project) as stage:
            play_take(harness, take, stage / "trial", Watch(check))
            return Outcome.read(stage / "trial")
