"""Approving a run, and holding other runs to it."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from runbox_desktop.core.comparison import differing
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.item import Item
from runbox_desktop.core.placing import GameSetting
from runbox_desktop.core.run import Run, failed_checks
from runbox_desktop.core.scalars import is_about, same, whole_characters
from runbox_desktop.core.text import some_of
from runbox_desktop.recording.project_file import ProjectFile
from runbox_desktop.services.measuring import Measurer
from runbox_desktop.services.project import Project
from runbox_desktop.services.recording import harness_of
from runbox_desktop.sources.recordings.approved import Approved, write_approved

if TYPE_CHECKING:
    from runbox_desktop.core.feel import Feel, FeelChange


def approve(
    project: Project, file: ProjectFile, run: Item, note: str | None, setting: GameSetting
) -> tuple[Path, list[str]]:
    """Returns the copy's folder, and what the person should know."""
    if not isinstance(run, Run):
        raise Refusal(f"“{run.label}” is not a recorded run, and only those can be approved.")
    if not run.passed:
        raise Refusal(f"“{run.label}” did not pass{failed_checks(run.checks, ' ')}, so it can't be approved.")
    folder = write_approved(project.folder, run, note and whole_characters(note), setting.ignore_fields)
    present: Mapping[str, Any] = {}
    with suppress(Refusal):
        present = harness_of(project, file, run.game).present()
    others = [name for name, value in present.items() if name in run.tuning and not is_about(value, run.tuning[name])]
    remark = f"The game does not have this run's {some_of(others)} yet, so the gate would fail. Apply its tuning."
    return folder, [remark] * bool(others)


def tolerance_of(file: ProjectFile, game: str) -> Mapping[str, float]:
    return file.game(game).tolerance if game in file.games or (file.faults and not file.games) else {}


def feel_of(run: Run, measurer: Measurer, check_cancelled: Callable[[], None]) -> "Feel":
    # NumPy takes longer to load than most commands take to run.
    from runbox_desktop.core.feel import Feel
    from runbox_desktop.core.tracks import NO_TRACKS

    return Feel(run, measurer.of(run, check_cancelled), measurer.tracks(run, check_cancelled) or NO_TRACKS)


def changes_since(
    approved: Approved, run: Run, measurer: Measurer, check_cancelled: Callable[[], None]
) -> "list[FeelChange]":
    from runbox_desktop.core.feel import changes_in_feel

    then, now = (feel_of(each, measurer, check_cancelled) for each in (approved.run, run))
    return changes_in_feel(then, now, tolerance_of(measurer.file, run.game), approved.approval.ignored_fields)


def should_match(approved: Approved, run: Run) -> bool:
    """It had the same tuning and seed, so nothing but the game's code can have changed it."""
    return run.passed and not differing(approved.run.tuning, run.tuning) and same(approved.run.seed, run.seed)
