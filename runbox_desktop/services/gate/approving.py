"""Approving a run, and holding other runs to it."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from runbox_desktop.core.comparing.comparison import differing
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.extras import moves_in
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.scalars import is_about, same, whole_characters
from runbox_desktop.core.text import some_of
from runbox_desktop.core.timing.placing import GameSetting
from runbox_desktop.games.config.game import Game
from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.presentation.timing_words import moves_text
from runbox_desktop.services.comparing.measuring import Measurer
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.recording.batch import harness_of
from runbox_desktop.sources.runs.approved import Approved, write_approved

if TYPE_CHECKING:
    from runbox_desktop.core.gate.feel import Feel, FeelChange
    from runbox_desktop.core.gate.tolerances import Tolerances

# The functions here import core.gate themselves, as NumPy takes longer to load than most commands take to run.


def approve(
    project: Project,
    file: ProjectFile,
    run: Item,
    note: str | None,
    setting: GameSetting,
    check_cancelled: Callable[[], None] = lambda: None,
) -> tuple[Path, list[str]]:
    """Returns the copy's folder, and what the person should know."""
    if not isinstance(run, Run):
        raise Refusal(f"“{run.label}” is not a recorded run, and only those can be approved.")
    if not run.passed_every_check:
        raise Refusal(f"“{run.label}” {run.failure_text}, so it can't be approved.")
    note = whole_characters(note) if note else note
    folder = write_approved(project.folder, run, note, setting.ignore_fields, check_cancelled)
    try:
        unapplied = unapplied_parameters(project, file, run)
    except Refusal:
        # A run can be approved before runbox.toml says how its game is recorded.
        unapplied = []
    remarks = []
    if unapplied:
        remarks.append(
            f"The game does not have this run's {some_of(unapplied)} yet, so the gate would fail. Apply its tuning."
        )
    if moves := moves_in(run.unknown):
        remarks.append(
            "This run is retimed and the gate never is, so the gate would fail. "
            f"Change the tape so that {moves_text(moves)}."
        )
    return folder, remarks


def unapplied_parameters(project: Project, file: ProjectFile, run: Run) -> list[str]:
    """The parameters whose values in the run are not the game's present ones."""
    present = harness_of(project, file, run.game).as_in(run.group[1]).present()
    return [name for name, value in present.items() if name in run.tuning and not is_about(value, run.tuning[name])]


def listed_game(file: ProjectFile, name: str) -> Game | None:
    """None if runbox.toml does not list the game. It refuses if the game's table, or the whole file, has a fault."""
    is_unreadable = bool(file.faults) and not file.games
    return file.game(name) if name in file.games or is_unreadable else None


def tolerances_for(approved: Approved, file: ProjectFile) -> "Tolerances":
    from runbox_desktop.core.gate.tolerances import Tolerances

    game = listed_game(file, approved.run.game)
    return Tolerances(game.tolerance if game else {}, approved.approval.ignored_fields)


def feel_of(run: Run, measurer: Measurer, check_cancelled: Callable[[], None]) -> "Feel":
    from runbox_desktop.core.gate.feel import Feel
    from runbox_desktop.core.tracks.tracks import NO_TRACKS

    return Feel(run, measurer.of(run, check_cancelled), measurer.tracks(run, check_cancelled) or NO_TRACKS)


def changes_since(
    approved: Approved, run: Run, measurer: Measurer, check_cancelled: Callable[[], None]
) -> "list[FeelChange]":
    from runbox_desktop.core.gate.changes import changes_in_feel

    before = feel_of(approved.run, measurer, check_cancelled)
    after = feel_of(run, measurer, check_cancelled)
    return changes_in_feel(before, after, tolerances_for(approved, measurer.file))


def should_match(approved: Approved, run: Run) -> bool:
    """Whether it had the same tuning and seed, so that nothing but the game's code can have changed it."""
    return run.passed and not differing(approved.run.tuning, run.tuning) and same(approved.run.seed, run.seed)
