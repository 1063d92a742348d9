"""Making a whole run of what a harness wrote."""

import os
from collections.abc import Callable, Mapping
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.events import Event
from runbox_desktop.core.runs.result_reader import RESULT_NAME, is_video
from runbox_desktop.core.runs.run import Check, Run
from runbox_desktop.core.scalars import is_about
from runbox_desktop.core.text import scalar
from runbox_desktop.core.timing.placing import GameSetting
from runbox_desktop.core.tracks.goal import Goal, GoalOutcome
from runbox_desktop.core.tracks.moments import Edge, Unmeasurable, edge_in, ticks_of
from runbox_desktop.core.tracks.track_format import SOUND_NAMES
from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.games.harness import Harness
from runbox_desktop.services.comparing.measuring import Measurer
from runbox_desktop.services.recording.goals import outcome_of
from runbox_desktop.services.recording.result_file import ResultFile
from runbox_desktop.sources.runs.folder import look

if TYPE_CHECKING:
    from runbox_desktop.core.tracks.tracks import Tracks


def read_run(folder: Path) -> Run:
    _, found = look(str(folder), "/".join(folder.parts[-3:]))
    if not isinstance(found, Run):
        raise Refusal(found.message if found else f"{RESULT_NAME} is gone. Record the run again.")
    return found


def finish(
    folder: Path,
    known: Mapping[str, Any],
    harness: Harness,
    setting: GameSetting,
    check_cancelled: Callable[[], None],
    *,
    ours: bool,
    goal: Goal | None,
    first_tick: int = 0,
    is_scratch: bool = False,
) -> list[str]:
    """`known` are the fields to fill in, `goal` is the tape's, and `first_tick` is its `from`.

    A folder that is `ours` loses its pictures once they are a clip. Returns what the person should know.
    """
    run = read_run(folder)
    if run.clip is None and not any(map(is_video, os.listdir(folder))):
        _encode(folder, setting, check_cancelled, ours=ours)
    sounds = [name for name in os.listdir(folder) if name.lower().endswith(".wav") and not name.startswith(".")]
    if ours and len(sounds) == 1:
        os.rename(folder / sounds[0], folder / SOUND_NAMES[0])
    if first_tick and run.unknown.get("from") != first_tick:
        from runbox_desktop.services.recording.trimming import trim

        trim(read_run(folder), first_tick, setting, check_cancelled)
        run = read_run(folder)
    result = ResultFile(folder)
    if harness.can_step:
        # It has stated each value that it knows the game to have played with.
        known = {name: value for name, value in known.items() if name != "tuning"}
    _fill_in(result, known)
    tracks = Measurer(ProjectFile()).tracks(run, check_cancelled) if goal or harness.game.events else None
    events = _events(run, tracks, harness) if harness.game.events else []
    if harness.game.events:
        # A game that can be stepped gives its events no place, so they are written anew.
        own = [] if harness.can_step else result.get("events") or []
        if isinstance(own, dict):
            own = [own]
        result.set("events", [*own, *events])
    remarks: list[str] = []
    if goal:
        made = [Event(each["frame"], each["name"], None, None, {}) for each in events]
        try:
            outcome = outcome_of(goal, run, tracks, harness, made)
        except Refusal as refusal:
            # A run in the harness's own folder stays there, and must not look as if it had passed.
            _add_check(result, GoalOutcome((str(refusal),)))
            result.save()
            raise
        _add_check(result, outcome)
        remarks += outcome.cautions
    result.save(is_scratch=is_scratch)
    if harness.can_step:
        return remarks
    return remarks + [
        f"{name} was to be {scalar(asked)}, and the harness says that it was {scalar(run.tuning[name])}. "
        "Have it read RUNBOX_TUNING, or pass it the value in its command."
        for name, asked in known["tuning"].items()
        if name in run.tuning and not is_about(run.tuning[name], asked)
    ]


def lead_with_check(folder: Path, check: Check) -> None:
    """Gives a finished run one more check, which is listed first."""
    result = ResultFile(folder)
    result.set("checks", [check._asdict(), *_checks_of(result)])
    if not check.ok:
        result.set("passed", False)
    result.save()


def _encode(folder: Path, setting: GameSetting, check_cancelled: Callable[[], None], *, ours: bool) -> None:
    if not any(name.lower().endswith((".png", ".jpg", ".jpeg")) for name in os.listdir(folder)):
        return
    # PyAV, NumPy and Pillow take a while to load.
    from runbox_desktop.record._encoding import encode_folder
    from runbox_desktop.record._files import numbered_files

    files = numbered_files(folder)
    # One picture alone is a screenshot.
    if len(files) < 2:
        return
    encode_folder(folder, setting, tick_rate=None, stride=None, force=False, progress=lambda _: check_cancelled())
    if ours:
        for name in files:
            os.unlink(folder / name)


def _checks_of(result: ResultFile) -> list[Any]:
    own = result.get("checks") or []
    return [own] if isinstance(own, dict) else list(own)


def _add_check(result: ResultFile, outcome: GoalOutcome) -> None:
    result.set("checks", [*_checks_of(result), outcome.check._asdict()])
    if not outcome.is_reached:
        result.set("passed", False)


def _events(run: Run, tracks: "Tracks | None", harness: Harness) -> list[dict[str, Any]]:
    """A game's signals, and the events that runbox.toml makes of tracks. Each gets the place of the first point."""
    from runbox_desktop.core.tracks.run_data import RunData
    from runbox_desktop.core.tracks.tracks import NO_TRACKS

    tracks = tracks or NO_TRACKS
    found = [(event.tick, event.name) for event in run.events] if harness.can_step else []
    for name, moment in harness.game.events.items():
        if name in harness.game.signals:
            continue
        try:
            found += [(tick, name) for tick in ticks_of(edge_in(moment) or Edge(moment.strip(), "on"), tracks)]
        except Unmeasurable as reason:
            raise Refusal(f"The event {name} = {moment} can't be found: {reason}. Correct runbox.toml.") from reason
    point = next(iter(RunData(run, Fraction(1), tracks, view=run.view).points), "")
    axes = {axis: track for axis in "xyz" if (track := tracks.number(f"{point}.{axis}"))}
    return [
        {"frame": tick, "name": name} | {axis: track.at(tick) for axis, track in axes.items()}
        for tick, name in sorted(found, key=lambda each: each[0])
    ]


def _fill_in(result: ResultFile, known: Mapping[str, Any]) -> None:
    """What the harness has stated itself is kept."""
    for name, value in known.items():
        stated = result.get(name)
        if name == "tuning" and isinstance(stated, dict):
            stated.update({each: value[each] for each in value if each not in stated})
        elif value is not None and stated in (None, "", []):
            result.set(name, value)
