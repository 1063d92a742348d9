"""Finding the run that a harness has just written into a folder of its own choice."""

import time
from pathlib import Path

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.result_reader import RESULT_NAME
from runbox_desktop.system.files import file_stamp

_FIX = "into the folder that RUNBOX_RUN_DIR names."
_MOST_SECONDS_AHEAD = 60

_Written = tuple[Path, tuple[int, ...]]
"""A run's folder, and the stamp of its result."""


class OwnRuns:
    """For one batch. Times are those of files, in nanoseconds."""

    def __init__(self, output: Path, game: str) -> None:
        self.published: set[Path] = set()
        """The folders that the batch itself puts among the runs, perhaps while another of its takes is played."""
        self._output, self._game = output, game
        self._passed_over: set[_Written] = set()

    def pass_over_those_since(self, since: int) -> None:
        """Before a take is played. Files' times are coarse, so what a failed take has just left can look new."""
        self._passed_over.update(self._written_since(since))

    def pass_over(self, folder: Path) -> None:
        if stamp := file_stamp(folder / RESULT_NAME):
            self._passed_over.add((folder, stamp))

    def folder_written_since(self, since: int, scenario: str) -> Path:
        new = [
            folder
            for folder, stamp in self._written_since(since)
            if folder not in self.published and (folder, stamp) not in self._passed_over
        ]
        new = [each for each in new if each.parts[-3:-1] == (self._game, scenario)] or new
        if not new:
            raise Refusal(f"The harness wrote no {RESULT_NAME}. Have it write one {_FIX}")
        if len(new) > 1:
            raise Refusal(f"The harness wrote {len(new)} runs at once. Have it write one, {_FIX}")
        return new[0]

    def _written_since(self, since: int) -> list[_Written]:
        # A file whose date has yet to come was not written just now.
        until = (time.time() + _MOST_SECONDS_AHEAD) * 1e9
        return [
            (path.parent, stamp)
            for path in self._output.glob(f"*/*/*/{RESULT_NAME}")
            if (stamp := file_stamp(path)) and since <= stamp[0] < until
        ]
