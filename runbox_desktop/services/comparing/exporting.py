"""Getting runs ready for an export, without a window."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from runbox_desktop.core.comparing.comparison import why_incomparable
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.timing.placing import GameSetting
from runbox_desktop.core.tracks.run_data import differences_of
from runbox_desktop.core.tracks.track_format import View
from runbox_desktop.core.verdicts.standing import Verdicts
from runbox_desktop.export.gallery import export_ballot, export_gallery
from runbox_desktop.export.sides import Shown, Side
from runbox_desktop.media.container import BrokenClip
from runbox_desktop.media.footage import timebase_of
from runbox_desktop.media.playable import prepare
from runbox_desktop.presentation.lanes import lanes_to_show
from runbox_desktop.presentation.overlays import Overlays
from runbox_desktop.services.comparing.measuring import Measurer
from runbox_desktop.services.comparing.run_data import read_run_data
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.projects.settings import Settings
from runbox_desktop.services.projects.snapshot import ProjectSnapshot

Warn = Callable[[str], object]


def side_to_export(
    run: Item,
    setting: GameSetting,
    view: View | None,
    measurer: Measurer,
    warn: Warn,
    check_cancelled: Callable[[], None] = lambda: None,
) -> Side:
    playable, fault = None, None
    try:
        playable = prepare(run.clip.path) if run.clip else None
    except BrokenClip as error:
        fault = error.cause
    # The timing is the copy's own: the run's file may be written again between two reads.
    timebase = timebase_of(run, playable.clip if playable else None, setting)
    side = Side(run, timebase, playable, fault=fault, setting=setting).checked(check_cancelled)
    clip = side.playable.clip if side.playable else None
    recorded = read_run_data(run, clip, side.timebase, setting, view, measurer, check_cancelled)
    if side.fault:
        warn(f"{run.key}: {side.fault}")
    for warning in side.timebase.warnings + recorded.warnings:
        warn(f"{run.key}: {warning.message}")
    return side._replace(recorded=recorded)


def pair_to_export(snapshot: ProjectSnapshot, a: Item, b: Item, warn: Warn) -> tuple[Side, Side, Shown]:
    """Returns the two sides, and the lanes and trails that the window shows for their game."""
    if reason := why_incomparable(a, b):
        raise Refusal(reason)
    fields = snapshot.settings.game_fields(snapshot.project, a.game)
    setting = snapshot.setting(a.game)
    left, right = (side_to_export(run, setting, fields.view, snapshot.measurer, warn) for run in (a, b))
    recorded = [left.recorded, right.recorded]
    lanes = lanes_to_show(fields.lanes, recorded, differences_of(recorded, fields.ignore_fields))
    return left, right, Shown(lanes, Overlays(fields.points))


def gallery_export(
    project: Project,
    runs: Iterable[Item],
    stored: Settings,
    verdicts: Verdicts,
    measurer: Measurer,
    warn: Warn,
    *,
    ballot: bool,
) -> Callable[[Path, Callable[[float], None]], int]:
    """Returns a function that writes the gallery. `runs` come newest first, and only recorded runs are shown."""
    scenarios: dict[tuple[str, str], list[Item]] = defaultdict(list)
    for run in runs:
        if isinstance(run, Run):
            scenarios[run.group].append(run)
    if not scenarios:
        raise Refusal("There are no such runs, so there is nothing to show. `runbox list` shows what there is.")

    def ready(run: Item, check_cancelled: Callable[[], None]) -> Side:
        return side_to_export(run, stored.game(project, run.game), None, measurer, warn, check_cancelled)

    return partial(export_ballot if ballot else export_gallery, project.name, list(scenarios.values()), ready, verdicts)
