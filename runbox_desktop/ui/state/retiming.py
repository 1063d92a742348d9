"""The window retimes what it records, unless previews are off for the game."""

from collections.abc import Callable, Sequence
from contextlib import closing
from itertools import count

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.timing.placing import GameSetting
from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.games.harness import Harness
from runbox_desktop.games.moved_tape import Retimed
from runbox_desktop.games.takes import Take
from runbox_desktop.services.previews.previewer import Previewer
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.recording.batch import Progress, harness_of, usual_jobs
from runbox_desktop.services.timing.retiming import remark_on, retime_all
from runbox_desktop.services.timing.timings import WINDOW_BUDGET, tape_with_goal
from runbox_desktop.ui.state.session import Session


def may_preview(session: Session, game: str) -> bool:
    return session.preferences.settings.game_fields(session.project, game).previews is not False


def retimed_takes(
    project: Project,
    harness: Harness,
    setting: GameSetting,
    takes: Sequence[Take],
    progress: Progress,
    say: Callable[[str], object],
) -> tuple[Sequence[Take], list[str]]:
    """The takes to record, and a remark on each that misses its goal all the same. `say` hears how far it has come."""
    tapes = [tape_with_goal(harness, take) for take in takes]
    if not any(tapes):
        return takes, []
    for take in takes:
        harness.check(take)
    harness.prepare(progress.watch)
    file, tried = ProjectFile(project.folder), count(1)

    def played() -> None:
        say(f"Looking for a timing that reaches the goal: {next(tried)} tried")

    try:
        with closing(Previewer(project, harness_of(project, file, harness.name), file, setting)) as previewer:
            found = retime_all(previewer, takes, WINDOW_BUDGET, usual_jobs(), progress.check_cancelled, played)
    except Refusal:
        # A game that can't be previewed is recorded as taped. Any other fault is met again, and told, by the recording.
        pairs = zip(takes, tapes, strict=True)
        return [take._replace(tape=tape, retimed=Retimed(tape)) if tape else take for take, tape in pairs], []
    finally:
        say("")
    remarks = [remark_on(each) for each in found if each and each.nearest and each.nearest.timing is None]
    return [each.take if each else take for take, each in zip(takes, found, strict=True)], remarks
