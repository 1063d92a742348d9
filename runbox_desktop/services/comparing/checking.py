"""Everything that is wrong with a project's runs, each with a stable code and its fix."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from typing import Literal, NamedTuple

from runbox_desktop.core.comparing.divergence import POSITION, first_divergence
from runbox_desktop.core.problems import RunWarning
from runbox_desktop.core.runs.catalog import Catalog
from runbox_desktop.core.runs.item import Item, RunFile
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.text import scalar
from runbox_desktop.core.timing.placing import GameSetting
from runbox_desktop.core.verdicts.standing import Verdicts
from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.media.changes import changes_in_clip
from runbox_desktop.media.container import BrokenClip
from runbox_desktop.media.footage import timebase_of
from runbox_desktop.media.probe import Clip
from runbox_desktop.media.sound import placed, samples_of
from runbox_desktop.services.comparing.measuring import Measurer
from runbox_desktop.sources.table import is_output

_SERIOUS_WARNINGS = ("clip-unreadable", "clip-out-of-sync")
_MILD_PROBLEMS = ("verdicts-unreadable", "kept-unreadable")


class CheckRemark(NamedTuple):
    key: str
    level: Literal["error", "warning"]
    code: str
    message: str
    fix: str


class Checker:
    """Remembers what it has decoded, so that checking again reads only new clips."""

    def __init__(self) -> None:
        self._clips: dict[RunFile, tuple[Clip, bytes]] = {}
        self._track_and_sound_warnings: dict[object, list[RunWarning]] = {}

    def check(
        self,
        catalog: Catalog,
        verdicts: Verdicts,
        setting_for: Callable[[str], GameSetting],
        progress: Callable[[float], None],
        only: Collection[str] | None = None,
    ) -> list[CheckRemark]:
        """Errors first, then newest first. `progress` may raise to give up. `only` are the keys to look at."""
        findings = [
            CheckRemark(key, "warning" if each.code in _MILD_PROBLEMS else "error", each.code, each.cause, each.fix)
            for key, each in sorted(catalog.problems.items())
            if only is None or key in only
        ]
        runs = [run for run in catalog.newest_first() if is_output(run) and _is_wanted(run, only)]
        not_deterministic: dict[str, RunWarning] = {}
        for game, scenario in {run.group for run in runs}:
            ignored = setting_for(game).ignore_fields
            not_deterministic.update(_not_deterministic(catalog.scenarios[game, scenario], ignored))
        for done, run in enumerate(runs):
            report_progress = partial(progress, done / len(runs))
            report_progress()
            warnings = [*run.warnings, *verdicts.warnings_for(run)]
            if run.key in not_deterministic:
                warnings.append(not_deterministic[run.key])
            warnings += self._of_clip(run, setting_for(run.game), report_progress)
            warnings += self._of_tracks_and_sound(run, setting_for(run.game), report_progress)
            findings += (_remark_on(run, each) for each in warnings)
        return sorted(findings, key=lambda each: each.level != "error")

    def _of_tracks_and_sound(
        self, run: Item, setting: GameSetting, check_cancelled: Callable[[], None]
    ) -> list[RunWarning]:
        clip = self._clips[run.clip][0] if run.clip in self._clips else None
        timebase = timebase_of(run, clip, setting)
        key = (run.clip, run.tracks, run.sound, timebase)
        if key not in self._track_and_sound_warnings:
            tracks = Measurer(ProjectFile()).tracks(run, check_cancelled)
            sound = placed(samples_of(run, clip, check_cancelled), run, clip, timebase, setting)
            warnings = list(tracks.warnings) if tracks else []
            if isinstance(sound, RunWarning):
                warnings.append(sound)
            self._track_and_sound_warnings[key] = warnings
        return self._track_and_sound_warnings[key]

    def _of_clip(self, run: Item, setting: GameSetting, check_cancelled: Callable[[], None]) -> list[RunWarning]:
        if run.clip is None:
            return []
        if run.clip not in self._clips:
            try:
                self._clips[run.clip] = changes_in_clip(run.clip.path, check_cancelled)
            except BrokenClip as error:
                return [RunWarning("clip-unreadable", error.cause)]
        clip, changes = self._clips[run.clip]
        return list(timebase_of(run, clip, setting, changes).warnings)


def _is_wanted(run: Item, only: Collection[str] | None) -> bool:
    """A kept copy is checked only when it is named."""
    return not run.kept if only is None else run.key in only


def _remark_on(run: Item, warning: RunWarning) -> CheckRemark:
    is_serious = warning.code in _SERIOUS_WARNINGS
    return CheckRemark(run.key, "error" if is_serious else "warning", warning.code, warning.message, warning.fix)


def _not_deterministic(runs: Sequence[Item], ignored: Collection[str]) -> Iterator[tuple[str, RunWarning]]:
    """Holds each run that states a tuning to the last one before it with the same tuning and seed."""
    latest: dict[object, Run] = {}
    for run in runs:
        if not isinstance(run, Run) or not run.tuning or run.kept:
            continue
        tuning = tuple((name, scalar(value)) for name, value in sorted(run.tuning.items()))
        inputs = (tuning, scalar(run.seed))
        before = latest.get(inputs)
        latest[inputs] = run
        if before is None:
            continue
        found = first_divergence(before.markers, run.markers, ignored, only=POSITION)
        if found and found.tick <= min(before.frames, run.frames):
            message = (
                f"It has the tuning and seed of {before.key}, but their events differ from tick {found.tick}. "
                "Either the game's code changed between them, or the game is not deterministic."
            )
            yield run.key, RunWarning("not-deterministic", message)
