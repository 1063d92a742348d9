"""What is done with a finding that has a tape: recording it as a run, and keeping it as a scenario."""

from pathlib import Path
from typing import NamedTuple

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.run import Check, Run
from runbox_desktop.core.timing.placing import GameSetting
from runbox_desktop.core.tracks.goal import Goal
from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.games.tape_editing import cut_at
from runbox_desktop.services.exploring.playtests import ready_again, take_of
from runbox_desktop.services.exploring.starting import CheckCancelled
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.recording.batch import Progress, ShownFault, harness_of, record
from runbox_desktop.services.setup.scenarios import add_scenario
from runbox_desktop.sources.playtest.config import PlaytestConfig
from runbox_desktop.sources.playtest.exploring.findings import proof_of
from runbox_desktop.sources.playtest.exploring.opening import ReadyGame
from runbox_desktop.sources.playtest.exploring.proving import Prover
from runbox_desktop.sources.playtest.exploring.runaways import runaway_heading
from runbox_desktop.sources.playtest.exploring.sightings import Sighting
from runbox_desktop.sources.playtest.files import Finding, Playtest

ERROR_CHECK = "error"
_SECONDS_SHOWN_AFTER = 2


class RecordedFinding(NamedTuple):
    run: Run
    tick: int
    """Of the run, where the finding is."""
    is_there: bool
    """False if today's build no longer shows it."""
    remarks: list[str]


def record_finding(
    project: Project,
    folder: Path,
    finding: Finding,
    config: PlaytestConfig,
    setting: GameSetting,
    check_cancelled: CheckCancelled,
) -> RecordedFinding:
    """On today's build. It is first played without pictures, so that its check only fails if the fault is there."""
    playtest, sighting = _as_it_is_now(folder, finding)
    ready = ready_again(project, playtest, config, check_cancelled)
    assert playtest.search
    is_there = Prover(ready.game, ready.bearings).shows(sighting)
    if is_there and sighting.kind in ("error", "crash", "hang"):
        ticks = sighting.tick
    else:
        ticks = sighting.tick + ready.game.ticks_in(_SECONDS_SHOWN_AFTER)
    if not ticks:
        raise Refusal(f"There is nothing to record, as this comes on the first tick: {finding.title}.")
    tape = cut_at(sighting.tape, ticks)
    harness = harness_of(project, ProjectFile(project.folder), playtest.game)
    take = take_of(harness, playtest.search, sighting.scenario)._replace(tape=tape, label=finding.kind)
    fault = ShownFault(f"finding-{finding.id}", Check(ERROR_CHECK, not is_there, finding.title))
    batch = record(project, harness, [take], setting, Progress(check_cancelled), fault=fault)
    if batch.failures:
        raise Refusal(batch.failures[0].message)
    (run,) = batch.runs
    return RecordedFinding(run, max(min(sighting.tick - tape.first_tick, run.frames - 1), 0), is_there, batch.remarks)


def usual_name(finding: Finding) -> str:
    """For the scenario that it is kept as."""
    return f"{finding.kind}-{finding.id[:4]}"


def keep_finding(
    project: Project, folder: Path, finding: Finding, config: PlaytestConfig, name: str, check_cancelled: CheckCancelled
) -> Path:
    """Returns the new scenario's tape."""
    playtest, sighting = _as_it_is_now(folder, finding)
    ready = ready_again(project, playtest, config, check_cancelled)
    # After a fix, the run goes on past the place of the fault.
    tape = sighting.tape._replace(ticks=max(sighting.tape.ticks, sighting.tick + ready.game.rate))
    if sighting.kind == "out-of-world":
        tape = tape._replace(goal=_goal_against(sighting, ready))
    add_scenario(ready.game.harness, name, tape, sighting.scenario)
    return ready.game.harness.tape_path(name)


def _as_it_is_now(folder: Path, finding: Finding) -> tuple[Playtest, Sighting]:
    """A playtest that is running may have shrunk the tape since, and the finding's tick has then moved."""
    playtest = Playtest.at(folder)
    stored = next((each for each in playtest.findings if each.id == finding.id), finding)
    return playtest, proof_of(folder, stored).sighting


def _goal_against(runaway: Sighting, ready: ReadyGame) -> Goal | None:
    """Never to get half as far as the fall goes. None if the fall is gone, as then nothing says how far that is."""
    grid = ready.bearings.grid
    played = ready.game.play(runaway.scenario, runaway.tape, runaway.tape.first_tick)
    heading = runaway_heading(played, grid, ready.game.rate)
    end = grid.position_in(played.rows[-1]) if heading else None
    if not (heading and end):
        return None
    limit = round((runaway.position[heading.axis] + end[heading.axis]) / 2)
    return Goal(never=(f"{grid.axes[heading.axis]} {'>' if heading.sign > 0 else '<'} {limit}",))
