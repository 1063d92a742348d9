"""Making a scenario by playing it once, and finding out whether its replay is the same."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.names import FOLDER_NAME, is_folder_name
from runbox_desktop.core.placing import GameSetting
from runbox_desktop.core.text import excerpt, some_of
from runbox_desktop.recording import toml_file
from runbox_desktop.recording.harness import Harness
from runbox_desktop.recording.project_file import NAME, ProjectFile, present_text, save
from runbox_desktop.recording.takes import Take
from runbox_desktop.recording.tape import Tape
from runbox_desktop.services.finishing import read_run
from runbox_desktop.services.measuring import Measurer
from runbox_desktop.services.project import Project
from runbox_desktop.services.recording import Batch, Failure, Progress, record, run_harness, stage_in
from runbox_desktop.system.documents import read_object

if TYPE_CHECKING:
    from runbox_desktop.core.tracks import TrackDivergence

_REST_SECONDS = 2
_CAUSES = (
    "The usual causes are the mouse or keys that are read without an input action, the clock, "
    "a random generator of the game's own, a saved game, and threads."
)


class Taped(NamedTuple):
    path: Path | None
    ticks: int
    batch: Batch
    """The replay. Its first remark says where it parts from the play, if it does."""
    parting: "TrackDivergence | None"


def check_new_scenario(harness: Harness, scenario: str, *, replace: bool) -> None:
    if not is_folder_name(scenario):
        raise Refusal(f"{excerpt(scenario)} can't name a scenario. Give {FOLDER_NAME}.")
    if not replace and os.path.exists(harness.tape_path(scenario)):
        raise Refusal(f"{harness.tape_path(scenario)} exists already. Give another name, or add --force.")


def tape_scenario(project: Project, harness: Harness, take: Take, setting: GameSetting, progress: Progress) -> Taped:
    from runbox_desktop.core.tracks import NO_TRACKS, TrackDivergence, first_differences, is_input

    playing, measurer = take._replace(taping=True), Measurer(ProjectFile())
    harness.launch(playing, project.folder)
    harness.prepare(progress.check_cancelled)
    with stage_in(project) as stage:
        folder = stage / harness.name / take.scenario / "played"
        fault, log = run_harness(harness, playing, folder, progress.output, progress.check_cancelled)
        if fault:
            failure = Failure(take.scenario, take.tuning, f"No tape was made. {fault}", log)
            return Taped(None, 0, Batch([], [failure], []), None)
        if not (written := folder / "played.json").exists():
            raise Refusal(f"This harness can't be played. Write {harness.tape_path(take.scenario)} by hand.")
        played = read_run(folder)
        tape = Tape.of(read_object(written, "Play it again."), written)
        tracks = measurer.tracks(played) or NO_TRACKS
    tape = tape.trimmed(round(_REST_SECONDS * (played.tick_rate or 60)))
    save(path := harness.tape_path(take.scenario), tape.as_toml)
    _list_scenario(harness, take.scenario)
    batch = record(project, harness, [take], setting, progress)
    replayed = (measurer.tracks(batch.runs[0]) if batch.runs else None) or NO_TRACKS
    parting = TrackDivergence.among(first_differences(tracks, replayed, 0, list(filter(is_input, tracks.by_name))))
    if parting:
        remark = f"The replay parts from your play at tick {parting.tick}, in {some_of(parting.tracks)}. {_CAUSES}"
        batch.remarks.insert(0, remark)
    elif not tape.holds:
        batch.remarks.append("No input action was held, so the tape is empty. It takes no mouse, and no other keys.")
    return Taped(path, tape.ticks, batch, parting)


def _list_scenario(harness: Harness, scenario: str) -> None:
    def edit(document: Any) -> None:
        document["games"][harness.name]["scenarios"].append(scenario)

    if harness.game.scenarios and scenario not in harness.game.scenarios:
        save(harness.folder / NAME, toml_file.edited(present_text(harness.folder), harness.folder / NAME, edit))
