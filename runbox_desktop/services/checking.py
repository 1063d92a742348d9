"""Everything that is wrong with a project's runs, each with a stable code and its fix."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from typing import Literal, NamedTuple

from runbox_desktop.core.catalog import Catalog
from runbox_desktop.core.divergence import POSITION, first_divergence
from runbox_desktop.core.findings import RunWarning
from runbox_desktop.core.item import Item, RunFile
from runbox_desktop.core.placing import GameSetting
from runbox_desktop.core.run import Run
from runbox_desktop.core.standing import Verdicts
from runbox_desktop.core.text import scalar
from runbox_desktop.media.changes import changes_in_clip
from runbox_desktop.media.container import BrokenClip
from runbox_desktop.media.footage import timebase_of
from runbox_desktop.media.probe import Clip
from runbox_desktop.media.sound import placed, samples_of
from runbox_desktop.recording.project_file import ProjectFile
from runbox_desktop.services.measuring import Measurer
from runbox_desktop.sources.table import is_output

_SERIOUS_WARNINGS = ("clip-unreadable", "clip-out-of-sync")
_MILD_PROBLEMS = ("verdicts-unreadable", "kept-unreadable")


class Finding(NamedTuple):
    key: str
    level: Literal["error", "warning"]
    code: str
    message: str
    fix: str


class Checker:
    """Remembers what it has decoded, so that checking again reads only new clips."""

    def __init__(self) -> None:
        self._clips: dict[RunFile, tuple[Clip, bytes]] = {}
        self._beside: dict[object, list[RunWarning]] = {}

    def check(
        self,
        catalog: Catalog,
        verdicts: Verdicts,
        setting_for: Callable[[str], GameSetting],
        progress: Callable[[float], None],
        only: Collection[str] | None = None,
    ) -> list[Finding]:
        """Errors first, then newest first. `progress` may raise to give up. `only` are the keys to look at."""
        findings = [
            Finding(key, "warning" if each.code in _MILD_PROBLEMS else "error", each.code, each.cause, each.fix)
            for key, each in sorted(catalog.problems.items())
            if only is None or key in only
        ]
        runs = [run for run in catalog.newest_first() if is_output(run)]
        runs = [run for run in runs if (not run.kept if only is None else run.key in only)]
        unsteady = {
            key: warning
            for game, scenario in {run.group for run in runs}
            for key, warning in _unsteady(catalog.scenarios[game, scenario], setting_for(game).ignore_fields)
        }
        for done, run in enumerate(runs):
            progress(done / len(runs))
            warnings = [*run.warnings, *verdicts.warnings_for(run), *filter(None, [unsteady.get(run.key)])]
            warnings += self._of_clip(run, setting_for(run.game), partial(progress, done / len(runs)))
            warnings += self._of_tracks_and_sound(run, setting_for(run.game), partial(progress, done / len(runs)))
            findings += (
                Finding(
                    run.key, "error" if each.code in _SERIOUS_WARNINGS else "warning", each.code, each.message, each.fix
                )
                for each in warnings
            )
        return sorted(findings, key=lambda each: each.level != "error")

    def _of_tracks_and_sound(
        self, run: Item, setting: GameSetting, check_cancelled: Callable[[], None]
    ) -> list[RunWarning]:
        clip = self._clips[run.clip][0] if run.clip in self._clips else None
        timebase = timebase_of(run, clip, setting)
        if (key := (run.clip, run.tracks, run.sound, timebase)) not in self._beside:
            tracks = Measurer(ProjectFile()).tracks(run, check_cancelled)
            sound = placed(samples_of(run, clip, check_cancelled), run, clip, timebase, setting)
            self._beside[key] = [
                *(tracks.warnings if tracks else ()),
                *([sound] if isinstance(sound, RunWarning) else []),
            ]
        return self._beside[key]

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


def _unsteady(runs: Sequence[Item], ignored: Collection[str]) -> Iterator[tuple[str, RunWarning]]:
    """Each run against the last before it with the same stated tuning and seed. Without tuning nothing is stated."""
    last: dict[str, Item] = {}
    for run in (each for each in runs if isinstance(each, Run) and each.tuning and not each.kept):
        stated = repr([(name, scalar(value)) for name, value in (*sorted(run.tuning.items()), ("", run.seed))])
        before, last[stated] = last.get(stated), run
        found = first_divergence(before.markers, run.markers, ignored, only=POSITION) if before else None
        if before and found and found.tick <= min(before.frames, run.frames):
            message = (
                f"It has the tuning and seed of {before.key}, but their events differ from tick {found.tick}. "
                "Either the game's code changed between them, or the game is not deterministic."
            )
            yield run.key, RunWarning("not-deterministic", message)
