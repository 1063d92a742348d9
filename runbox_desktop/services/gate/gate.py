"""The gate: each approved scenario is recorded with the game as it is, and held to the approved run."""

import shutil
from collections.abc import Callable, Collection, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.gate.changes import changes_in_feel
from runbox_desktop.core.gate.feel import Feel, FeelChange
from runbox_desktop.core.gate.not_compared import not_compared
from runbox_desktop.core.gate.tolerances import Tolerances
from runbox_desktop.core.runs.extras import moves_in, notes_in
from runbox_desktop.core.runs.result_reader import APPROVED_NAME
from runbox_desktop.core.runs.run import Check, Run, failed_checks
from runbox_desktop.core.text import some_of
from runbox_desktop.core.tracks.goal import GoalOutcome, missed_goal
from runbox_desktop.games.harness import Harness
from runbox_desktop.games.takes import Take
from runbox_desktop.games.tape import Tape
from runbox_desktop.presentation.timing_words import moves_text
from runbox_desktop.services.gate.approving import feel_of, listed_game, tolerances_for
from runbox_desktop.services.gate.newest_run import NewestRuns
from runbox_desktop.services.gate.timing import other_timing_text, too_tight_text
from runbox_desktop.services.previews.previewer import Previewer
from runbox_desktop.services.projects.snapshot import ProjectSnapshot
from runbox_desktop.services.recording.batch import RecordedBatch, harness_of
from runbox_desktop.services.recording.goals import outcome_of
from runbox_desktop.sources.runs.approved import LFS_FIX, approved_folders, is_lfs_pointer, read_approved

GateState = Literal["same", "changed", "unstable", "failed"]
Record = Callable[[Harness, Take], RecordedBatch]
_LABEL = "gate"


class GateResult(NamedTuple):
    game: str
    scenario: str
    state: GateState
    approved: Run | None = None
    run: Run | None = None
    changes: Sequence[FeelChange] = ()
    reason: str | None = None
    """Why it failed or is unstable, or what may have changed it other than the game."""
    not_compared: Sequence[str] = ()

    @property
    def has_missed_its_goal(self) -> bool:
        return self.run is not None and missed_goal(self.run.checks) is not None

    @property
    def title(self) -> str:
        return f"{self.game}/{self.scenario}"


class Gate:
    def __init__(self, snapshot: ProjectSnapshot, record: Record | None, check_cancelled: Callable[[], None]) -> None:
        """Without `record`, it takes each scenario's newest run."""
        self.remarks: list[str] = []
        self._snapshot = snapshot
        self._file = snapshot.measurer.file
        self._record = record
        self._check_cancelled = check_cancelled
        self._unused_tolerances: dict[str, set[str]] = {}
        """For each game, the names that fit none of its approved runs so far."""

    def check(self, game: str | None) -> list[GateResult]:
        """A scenario that can't be checked fails, and the others go on. Those that miss their goal come first."""
        project = self._snapshot.project
        folders = {group: each for group, each in approved_folders(project.folder).items() if game in (None, group[0])}
        if not folders:
            nothing = f"Nothing of “{game}”" if game else "Nothing"
            raise Refusal(
                f"{nothing} is approved in {project.folder / APPROVED_NAME}. "
                "Approve a run with `runbox approve RUN`, and commit that folder."
            )
        results = []
        for (name, scenario), folder in folders.items():
            try:
                results.append(self._check_scenario(name, folder))
            except Refusal as refusal:
                results.append(GateResult(name, scenario, "failed", reason=str(refusal)))
        self._remark_on_unused_tolerances()
        self._remark_on_unapproved_scenarios(game, folders)
        return sorted(results, key=lambda each: not each.has_missed_its_goal)

    def _check_scenario(self, game: str, folder: Path) -> GateResult:
        if fault := self._file.measure_faults.get(game):
            raise Refusal(fault)
        approved = read_approved(folder)
        tolerances = tolerances_for(approved, self._file)
        before = self._feel_of(approved.run)
        if fault := _tracks_fault(before):
            raise Refusal(fault)
        unused = tolerances.unused_in(before)
        self._unused_tolerances[game] = unused & self._unused_tolerances.get(game, unused)
        if approved.run.clip and is_lfs_pointer(Path(approved.run.clip.path)):
            self._remark(f"{approved.run.clip.path} is a Git LFS pointer, so a report can't show it. {LFS_FIX}")

        if self._record is None:
            try:
                run = self._newest_runs.to_compare_with(approved)
            except Refusal as refusal:
                return GateResult(*approved.run.group, "failed", approved.run, reason=str(refusal))
        else:
            run = self._record_like(self._record, approved.run, _LABEL, pictures=True)
        result = self._with_timing(self._compare(before, run, tolerances), run)
        if result.state != "changed" or self._record is None:
            return result
        if reason := self._why_unstable(self._record, approved.run, run, tolerances):
            return result._replace(state="unstable", reason=reason)
        return result

    def _compare(self, before: Feel, run: Run, tolerances: Tolerances) -> GateResult:
        outcome = self._outcome_of_present_goal(run)
        if not outcome.is_reached and not missed_goal(run.checks):
            run = replace(run, passed=False, checks=(*run.checks, outcome.check))
        result = GateResult(*before.run.group, "failed", before.run, run)
        if missed := missed_goal(run.checks):
            changes = changes_in_feel(before, self._feel_of(run), tolerances)
            return result._replace(reason=_missed_goal_text(run, missed), changes=changes)
        if not run.passed_every_check:
            return result._replace(reason=f"It {run.failure_text}.")
        after = self._feel_of(run)
        skipped = not_compared(before, after, tolerances, self._given_parameters(run.game))
        if fault := _tracks_fault(after):
            if before.run.tracks:
                return result._replace(reason=fault)
            skipped.append("the run's tracks, which can't be read")
        if before.run.tracks and not before.run.tracks.size and after.tracks.by_name:
            return result._replace(reason=f"{before.run.tracks.path} is empty. Restore it, or approve a run again.")
        if self._record is None and not self._newest_runs.is_of_present_code(run):
            skipped.append("any change to the game's code since this run was recorded")

        changes = changes_in_feel(before, after, tolerances)
        result = result._replace(changes=changes, not_compared=skipped)
        if not changes:
            return result._replace(state="same")
        warning = run.warning("needs-display")
        if warning and not _plays_without_a_display(before.run):
            return result._replace(reason=f"{warning.message} {warning.fix}")
        return result._replace(state="changed", reason=_earlier_release_text(before.run, run))

    def _with_timing(self, result: GateResult, run: Run) -> GateResult:
        """Says whether another timing reaches a missed goal, and fails a run whose presses have too little leeway."""
        if listed_game(self._file, run.game) is None:
            return result
        harness = harness_of(self._snapshot.project, self._file, run.game)
        tape = Tape.read(harness.tape_path(result.scenario))
        if tape is None or tape.goal is None:
            return result
        least = tape.goal.leeway if result.state != "failed" else None
        if self._record is None:
            skipped = ["the leeway of its presses, as the game was not played"] if least else []
            return result._replace(not_compared=[*result.not_compared, *skipped])
        if not (least or result.has_missed_its_goal):
            return result
        seed = harness.game.seed if run.seed is None else run.seed
        take = Take(result.scenario, {}, _LABEL, seed, tape=tape)
        previewer = Previewer(self._snapshot.project, harness, self._file, self._snapshot.setting(run.game))
        try:
            with closing(previewer):
                if least:
                    text = too_tight_text(previewer, take, least, self._check_cancelled)
                else:
                    text = other_timing_text(previewer, take, self._check_cancelled)
        except Refusal as refusal:
            text = f"No other timing could be tried. {refusal}"
        if text is None:
            return result
        return result._replace(state="failed", reason=f"{result.reason}\n{text}" if result.reason else text)

    def _outcome_of_present_goal(self, run: Run) -> GoalOutcome:
        """A run that the gate did not record may be retimed, or older than its scenario's goal."""
        if moves := moves_in(run.unknown):
            return GoalOutcome((f"it reached it only when retimed, where {moves_text(moves)}",))
        if self._record is not None or listed_game(self._file, run.game) is None:
            return GoalOutcome()
        harness = harness_of(self._snapshot.project, self._file, run.game)
        tape = Tape.read(harness.tape_path(run.group[1]))
        if tape is None or tape.goal is None:
            return GoalOutcome()
        outcome = outcome_of(tape.goal, run, self._snapshot.measurer.tracks(run, self._check_cancelled), harness)
        for caution in outcome.cautions:
            self._remark(caution)
        return outcome

    def _why_unstable(self, record: Record, approved: Run, run: Run, tolerances: Tolerances) -> str | None:
        """Records a second time, and holds that to the first."""
        label = f"{_LABEL}, again"
        again = self._record_like(record, approved, label, pictures=False)
        if again.warning("needs-display"):
            # Without its pictures this game plays otherwise, which is not to be unstable.
            _discard(again, run)
            again = self._record_like(record, approved, label, pictures=True)
        if not again.passed_every_check:
            return "One of two recordings passed, and the other did not."
        if changes := changes_in_feel(self._feel_of(run), self._feel_of(again), tolerances):
            names = some_of([each.what for each in changes])
            return f"Two recordings differ in {names}. Make the harness deterministic."
        _discard(again, run)
        return None

    def _record_like(self, record: Record, approved: Run, label: str, *, pictures: bool) -> Run:
        harness = harness_of(self._snapshot.project, self._file, approved.game)
        seed = harness.game.seed if approved.seed is None else approved.seed
        batch = record(harness, Take(approved.group[1], {}, label, seed, pictures=pictures))
        for remark in batch.remarks:
            self._remark(remark)
        if batch.failures:
            raise Refusal(batch.failures[0]._replace(tuning={}).text)
        return batch.runs[0]

    @cached_property
    def _newest_runs(self) -> NewestRuns:
        return NewestRuns(self._snapshot)

    def _feel_of(self, run: Run) -> Feel:
        return feel_of(run, self._snapshot.measurer, self._check_cancelled)

    def _given_parameters(self, name: str) -> list[str]:
        if listed_game(self._file, name) is None:
            return []
        return harness_of(self._snapshot.project, self._file, name).parameters_given()

    def _remark(self, text: str) -> None:
        if text not in self.remarks:
            self.remarks.append(text)

    def _remark_on_unused_tolerances(self) -> None:
        for game, names in self._unused_tolerances.items():
            for name in sorted(names):
                self._remark(
                    f"The tolerance “{name}” names no measure or track of {game}'s approved runs. Correct runbox.toml."
                )

    def _remark_on_unapproved_scenarios(self, only: str | None, approved: Collection[tuple[str, str]]) -> None:
        unapproved = []
        for game in self._file.games:
            if only not in (None, game):
                continue
            try:
                scenarios = self._file.game(game).scenarios
            except Refusal:
                # The fault is the reason of each of the game's results.
                continue
            unapproved += [f"{game}/{each}" for each in scenarios if (game, each) not in approved]
        if unapproved:
            self._remark(f"Not compared, for lack of an approved run: {some_of(unapproved, 12)}.")


def _missed_goal_text(run: Run, missed: Check) -> str:
    lines = [f"It missed its goal: {missed.detail}." if missed.detail else "It missed its goal."]
    if others := failed_checks([each for each in run.checks if each is not missed]):
        lines.append(f"It also did not pass {others}.")
    return "\n".join(lines)


def _tracks_fault(feel: Feel) -> str | None:
    for warning in feel.tracks.warnings:
        if warning.code == "tracks-unreadable":
            return f"{feel.run.folder}: {warning.message}"
    return None


def _plays_without_a_display(approved: Run) -> bool:
    notes = notes_in(approved.unknown)
    return notes is not None and notes.needs_display is False


def _earlier_release_text(approved: Run, run: Run) -> str | None:
    """Says so if this release records the game in another way than the one that recorded the approved run."""
    notes = notes_in(run.unknown)
    if notes is None or not notes.causes or notes_in(approved.unknown) is not None:
        return None
    lines = [
        "The approved run was recorded by an earlier release of Runbox, which may be why it differs.",
        *notes.causes,
        f"If the new run looks right, approve it anew: `runbox approve {run.key}`.",
    ]
    return "\n".join(lines)


def _discard(again: Run, run: Run) -> None:
    """Deletes a second recording that lacks the pictures: as the newest run, it would be looked at and approved."""
    if run.clip and not again.clip and again.folder != run.folder:
        shutil.rmtree(again.folder, ignore_errors=True)
