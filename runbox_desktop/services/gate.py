"""The gate: each approved scenario is recorded with the game as it is, and held to the approved run."""

import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.feel import FeelChange, unused_tolerances
from runbox_desktop.core.result_reader import APPROVED_NAME
from runbox_desktop.core.run import Run, failed_checks
from runbox_desktop.core.text import some_of
from runbox_desktop.recording.harness import Harness
from runbox_desktop.recording.takes import Take
from runbox_desktop.services.approving import changes_since, feel_of, tolerance_of
from runbox_desktop.services.recording import Batch, harness_of
from runbox_desktop.services.snapshot import ProjectSnapshot
from runbox_desktop.sources.recordings.approved import Approved, approved_folders, read_approved
from runbox_desktop.system.files import file_stamp

State = Literal["same", "changed", "unstable", "failed"]
Record = Callable[[Harness, Take], Batch]
_LABEL = "gate"


class GateResult(NamedTuple):
    game: str
    scenario: str
    state: State
    approved: Run | None = None
    run: Run | None = None
    changes: Sequence[FeelChange] = ()
    reason: str | None = None
    """Why it failed or is unstable."""

    @property
    def title(self) -> str:
        return f"{self.game}/{self.scenario}"


class Gate:
    def __init__(self, snapshot: ProjectSnapshot, record: Record | None, check_cancelled: Callable[[], None]) -> None:
        """Without `record`, it takes each scenario's newest run."""
        self.remarks: list[str] = []
        self._snapshot, self._record, self._check_cancelled = snapshot, record, check_cancelled
        self._measurer = snapshot.measurer

    def check(self, game: str | None) -> list[GateResult]:
        """A scenario that can't be checked fails, and the others go on."""
        project = self._snapshot.project
        folders = {group: each for group, each in approved_folders(project.folder).items() if game in (None, group[0])}
        if not folders:
            raise Refusal(
                f"Nothing{f' of “{game}”' * bool(game)} is approved in {project.folder / APPROVED_NAME}. "
                "Approve a run with `runbox approve RUN`, and commit that folder."
            )
        results, unused = [], dict[str, set[str]]()
        for (name, scenario), folder in folders.items():
            amounts = tolerance_of(self._measurer.file, name)
            left = unused.setdefault(name, set(amounts))
            try:
                if mistyped := self._measurer.file.measure_faults.get(name):
                    raise Refusal(mistyped)
                approved = read_approved(folder)
                feel = feel_of(approved.run, self._measurer, self._check_cancelled)
                left.intersection_update(unused_tolerances(feel, amounts))
                if fault := next((each for each in feel.tracks.warnings if each.code == "tracks-unreadable"), None):
                    raise Refusal(f"{folder}: {fault.message}")
                results.append(self._check(approved))
            except Refusal as refusal:
                results.append(GateResult(name, scenario, "failed", reason=str(refusal)))
        self.remarks += (
            f"The tolerance “{each}” names no measure or track of {name}'s approved runs. Correct runbox.toml."
            for name, names in unused.items()
            for each in sorted(names)
        )
        return results

    def _check(self, approved: Approved) -> GateResult:
        run = self._run_like(approved.run, pictures=True)
        result = GateResult(*approved.run.group, "same", approved.run, run)
        if not run.passed:
            return result._replace(state="failed", reason=f"It did not pass{failed_checks(run.checks, ' ')}.")
        if not (changes := changes_since(approved, run, self._measurer, self._check_cancelled)):
            return result
        result = result._replace(state="changed", changes=changes)
        if self._record is None:
            return result
        again = self._run_like(approved.run, pictures=False)
        if not again.passed:
            return result._replace(state="unstable", reason="One of two recordings passed, and the other did not.")
        if unsteady := changes_since(approved._replace(run=run), again, self._measurer, self._check_cancelled):
            reason = (
                f"Two recordings differ in {some_of([each.what for each in unsteady])}. Make the harness deterministic."
            )
            return result._replace(state="unstable", reason=reason)
        if run.clip and not again.clip and again.folder != run.folder:
            # As the newest run, it would be the one that is looked at and approved.
            shutil.rmtree(again.folder, ignore_errors=True)
        return result

    def _run_like(self, approved: Run, *, pictures: bool) -> Run:
        snapshot = self._snapshot
        if self._record is None:
            return self._newest(approved.group)
        harness = harness_of(snapshot.project, self._measurer.file, approved.game)
        seed = harness.game.seed if approved.seed is None else approved.seed
        label = _LABEL if pictures else f"{_LABEL}, again"
        batch = self._record(harness, Take(approved.group[1], {}, label, seed, pictures=pictures))
        self.remarks += (each for each in batch.remarks if each not in self.remarks)
        if batch.failures:
            raise Refusal(batch.failures[0]._replace(tuning={}).text)
        return batch.runs[0]

    def _newest(self, group: tuple[str, str]) -> Run:
        live, prefix = self._snapshot.live, "/".join((*group, ""))
        newest = next((each for each in reversed(live.scenarios.get(group, ())) if isinstance(each, Run)), None)
        # A newer run that can't be read must not let an older one pass.
        for problem in (each for each in live.problems.values() if each.key.startswith(prefix)):
            written, known = file_stamp(Path(problem.path)), newest and file_stamp(Path(newest.files[0]))
            if not (written and known and written[0] < known[0]):
                raise Refusal(f"{problem.path}: {problem.message}")
        if newest is None:
            raise Refusal("This scenario has no run. Record one, or leave out --no-record.")
        return newest
