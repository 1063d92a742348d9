"""Reading all that a run recorded beside its pictures."""

from collections.abc import Callable

from runbox_desktop.core.problems import RunWarning
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.timing.placing import GameSetting
from runbox_desktop.core.timing.timebase import Timebase
from runbox_desktop.core.tracks.run_data import RunData
from runbox_desktop.core.tracks.track_format import View
from runbox_desktop.core.tracks.tracks import NO_TRACKS
from runbox_desktop.media.probe import Clip
from runbox_desktop.media.sound import placed, samples_of
from runbox_desktop.services.comparing.measuring import Measurer


def read_run_data(
    run: Item,
    clip: Clip | None,
    timebase: Timebase,
    setting: GameSetting,
    view: View | None,
    measurer: Measurer,
    check_cancelled: Callable[[], None] = lambda: None,
) -> RunData:
    """`view` is the one that was set for the game. The run's own comes before it."""
    tracks = measurer.tracks(run, check_cancelled) or NO_TRACKS
    # Sound begins with the first picture, so it has no place beside a clip that is not known.
    samples = None if run.clip and clip is None else samples_of(run, clip, check_cancelled)
    sound = placed(samples, run, clip, timebase, setting)
    warnings = tracks.warnings
    if isinstance(sound, RunWarning):
        warnings += (sound,)
        sound = None
    return RunData(
        run,
        timebase.tick_rate,
        tracks,
        measurer.of(run, check_cancelled),
        sound,
        run.view or view,
        warnings,
    )
