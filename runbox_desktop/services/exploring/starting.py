"""Getting a game ready for a search."""

from collections.abc import Callable, Sequence
from contextlib import closing

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.extras import NOTES_FIELD
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.tracks.run_data import RunData
from runbox_desktop.demo.stepping import PlatformerHarness, is_sample_platformer
from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.games.harness import Harness
from runbox_desktop.games.takes import Take
from runbox_desktop.games.tape import Tape
from runbox_desktop.services.previews.previewer import Preview, Previewer
from runbox_desktop.services.projects import settings
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.recording.batch import usual_jobs
from runbox_desktop.services.recording.playing import WORKPLACE
from runbox_desktop.services.recording.trust import TrustCheck
from runbox_desktop.sources.playtest.config import SearchWishes
from runbox_desktop.sources.playtest.exploring.opening import ReadyGame, take_bearings
from runbox_desktop.sources.playtest.exploring.stepping import SteppedGame
from runbox_desktop.system.documents import writing_in

CheckCancelled = Callable[[], None]


def _stepping_harness(harness: Harness) -> Harness:
    """The sample's runs stay those of a game with a record command, so its harness can step only here."""
    if harness.can_step:
        return harness
    if is_sample_platformer(harness):
        return PlatformerHarness(harness.name, harness.game, harness.folder)
    raise Refusal(
        f"{harness.name} has a record command, which can only play a whole tape. A search needs a game with an "
        "“engine”, and any other playtest a “driver” in the game's playtest table."
    )


def preview_of(project: Project, harness: Harness, take: Take, check_cancelled: CheckCancelled) -> Preview:
    setting = settings.load().game(project, harness.name)
    with closing(Previewer(project, harness, ProjectFile(project.folder), setting)) as previewer:
        return previewer.play(take, check_cancelled, ahead=False)


def get_ready(
    project: Project, harness: Harness, takes: Sequence[Take], wishes: SearchWishes, check_cancelled: CheckCancelled
) -> ReadyGame:
    """The takes differ only in their scenarios. One that can be played to its end gives the bearings."""
    # This refuses a game that can only play a whole tape, before anything is started.
    _stepping_harness(harness)
    tapes = {take.scenario: tape for take in takes if (tape := harness.needed_tape(take))}
    if not tapes:
        raise Refusal(f"A search starts from a scenario's tape, and {harness.name} has none. Make a scenario first.")
    take, data = _first_playable(project, harness, [each for each in takes if each.scenario in tapes], check_cancelled)
    tapes = {take.scenario: tapes[take.scenario], **tapes}
    searched = take._replace(with_view=_may_need_camera(wishes, tapes[take.scenario]))
    game = stepped_game(project, harness, searched, round(data.rate), wishes.timeout, check_cancelled)
    bearings = take_bearings(game, tapes, data.points, wishes)
    if _may_need_display(harness, take, data):
        bearings.warnings["needs-display"] = (
            "The game asks what is on the screen, and a search has no display. So it may play otherwise here than "
            "for a person, and a finding may not show in its clip."
        )
    return ReadyGame(game, bearings, tapes, jobs_for(harness))


def stepped_game(
    project: Project, harness: Harness, take: Take, rate: int, timeout: float, check_cancelled: CheckCancelled
) -> SteppedGame:
    workplace = project.folder / WORKPLACE
    with writing_in(workplace):
        workplace.mkdir(parents=True, exist_ok=True)
    return SteppedGame(_stepping_harness(harness), take, rate, timeout, workplace, check_cancelled)


def jobs_for(harness: Harness) -> int:
    """The sample is stepped in this process, where more threads would gain nothing."""
    return usual_jobs() if harness.can_step else 1


def _may_need_camera(wishes: SearchWishes, tape: Tape) -> bool:
    """Only `progress` and the goal can name its track."""
    conditions = [*tape.goal.end, *tape.goal.happens, *tape.goal.never] if tape.goal else []
    return any("camera" in text for text in (*wishes.progress, *conditions))


def _may_need_display(harness: Harness, take: Take, data: RunData) -> bool:
    """With a display, the preview has found out whether the scenario plays otherwise without one."""
    if not (
        harness.can_step and isinstance(data.run, Run) and data.run.unknown.get(NOTES_FIELD, {}).get("uses_screen")
    ):
        return False
    return not harness.has_display or TrustCheck(harness).needs_display(take)


def _first_playable(
    project: Project, harness: Harness, takes: Sequence[Take], check_cancelled: CheckCancelled
) -> tuple[Take, RunData]:
    failures = []
    for take in takes:
        preview = preview_of(project, harness, take, check_cancelled)
        if preview.data:
            return take, preview.data
        failures.append(f"{take.scenario} can't be played. {preview.failure}")
    raise Refusal(failures[0])
