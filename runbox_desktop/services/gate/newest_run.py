"""The run that the gate takes when it does not record. It must be a run of the game as it is now."""

import os
from contextlib import suppress
from pathlib import Path

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.extras import tape_in
from runbox_desktop.core.runs.result_reader import RESULT_NAME
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.text import some_of
from runbox_desktop.games.checkout import source_of
from runbox_desktop.services.gate.approving import listed_game, unapplied_parameters
from runbox_desktop.services.projects.snapshot import ProjectSnapshot
from runbox_desktop.services.recording.batch import harness_of
from runbox_desktop.sources.runs.approved import Approved
from runbox_desktop.system.files import file_stamp

_FIX = "Record the scenario again, or leave out --no-record."


class NewestRuns:
    def __init__(self, snapshot: ProjectSnapshot) -> None:
        self._snapshot = snapshot
        self._checkout = source_of(snapshot.project.folder)

    def to_compare_with(self, approved: Approved) -> Run:
        """The newest run of the approved one's scenario. It refuses one that is known not to show the present game."""
        group = approved.run.group
        runs = [each for each in self._snapshot.live.scenarios.get(group, ()) if isinstance(each, Run)]
        run = runs[-1] if runs else None
        self._refuse_newer_problems(group, run)
        if run is None:
            raise Refusal("This scenario has no run. Record one, or leave out --no-record.")
        _refuse_unfinished_recordings(run)
        if reason := _why_not_newer(run, approved) or self._why_not_of_this_game(run):
            raise Refusal(f"The newest run, {run.key}, {reason}. {_FIX}")
        return run

    def is_of_present_code(self, run: Run) -> bool:
        """Whether that is sure: both the run and the checkout are of one commit, with nothing uncommitted."""
        return bool(self._checkout and run.source and not self._checkout.dirty and not run.source.dirty)

    def _refuse_newer_problems(self, group: tuple[str, str], run: Run | None) -> None:
        """A newer run that can't be read must not let an older one pass."""
        prefix = f"{group[0]}/{group[1]}/"
        for problem in self._snapshot.live.problems.values():
            if problem.key.startswith(prefix) and not (run and _is_older(Path(problem.path), run)):
                raise Refusal(f"{problem.path}: {problem.message}")

    def _why_not_of_this_game(self, run: Run) -> str | None:
        project, file = self._snapshot.project, self._snapshot.measurer.file
        if run.source and run.source.at:
            return f"was recorded at {run.source.name}, and not from the checkout"
        if self._checkout and run.source and not self._checkout.commit.startswith(run.source.commit):
            return f"is of commit {run.source.commit[:8]}, and the checkout is at {self._checkout.commit[:8]}"
        if listed_game(file, run.game) is None:
            return None
        if unapplied := unapplied_parameters(project, file, run):
            return f"is an experiment: it does not have the game's present {some_of(unapplied)}"
        played, present = tape_in(run.unknown), harness_of(project, file, run.game).tape_mark(run.group[1])
        if played and present and played != present:
            return "was recorded before the scenario's tape was changed"
        return None


def _why_not_newer(run: Run, approved: Approved) -> str | None:
    is_copied = (run.name, run.digest) == (approved.approval.key.rpartition("/")[2], approved.run.digest)
    # A harness without run_at may write the same bytes into the same folder again. Its file's time then tells.
    if is_copied and (_states_its_time(run) or run.run_at <= approved.approval.approved_at):
        return "is the approved run itself, so nothing was recorded since, or the recording failed"
    if _states_its_time(approved.run) and run.run_at < approved.run.run_at:
        return "is older than the approved run"
    return None


def _states_its_time(run: Run) -> bool:
    return run.warning("run-at-missing") is None


def _refuse_unfinished_recordings(run: Run) -> None:
    """A harness that crashes leaves a folder without a result."""
    with suppress(OSError):
        for folder in sorted(Path(run.folder).parent.glob("[!.]*/")):
            if not os.path.lexists(folder / RESULT_NAME) and not _is_older(folder, run):
                raise Refusal(f"{folder} is newer than any run, and has no {RESULT_NAME}: it did not finish. {_FIX}")


def _is_older(path: Path, run: Run) -> bool:
    written, recorded = file_stamp(path), file_stamp(Path(run.folder, RESULT_NAME))
    return bool(written and recorded and written[0] < recorded[0])
