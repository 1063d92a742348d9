"""Making a whole run of what a harness wrote."""

import json
import os
from collections.abc import Callable, Mapping
from fractions import Fraction
from pathlib import Path
from typing import Any

from runbox_desktop.core import loose_json
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.events import fold
from runbox_desktop.core.findings import RunWarning
from runbox_desktop.core.moments import Unmeasurable, edge_in, ticks_of
from runbox_desktop.core.placing import GameSetting
from runbox_desktop.core.result_reader import RESULT_NAME, is_video
from runbox_desktop.core.run import Run
from runbox_desktop.core.scalars import is_about
from runbox_desktop.core.text import scalar
from runbox_desktop.core.track_format import SOUND_NAMES
from runbox_desktop.recording.game import Game
from runbox_desktop.recording.godot.harness import MOVIE_NAME
from runbox_desktop.recording.project_file import ProjectFile
from runbox_desktop.services.measuring import Measurer
from runbox_desktop.sources.recordings.folder import look
from runbox_desktop.system.files import write_text


def read_run(folder: Path) -> Run:
    _, found = look(str(folder), "/".join(folder.parts[-3:]))
    if not isinstance(found, Run):
        raise Refusal(found.message if found else f"{RESULT_NAME} is gone. Record the run again.")
    return found


def finish(
    folder: Path,
    known: Mapping[str, Any],
    game: Game,
    setting: GameSetting,
    check_cancelled: Callable[[], None],
    *,
    ours: bool,
) -> list[str]:
    """`known` are the fields to fill in. A folder that is `ours` loses its pictures once they are a clip.

    Returns what the person should know.
    """
    run = read_run(folder)
    if game.engine and (folder / MOVIE_NAME).exists():
        _encode_movie(run, folder, check_cancelled)
    elif run.clip is None and not any(map(is_video, os.listdir(folder))):
        _encode(folder, setting, check_cancelled, ours=ours)
    sounds = [name for name in os.listdir(folder) if name.lower().endswith(".wav") and name[0] != "."]
    if ours and len(sounds) == 1:
        os.rename(folder / sounds[0], folder / SOUND_NAMES[0])
    _fill_in(
        folder / RESULT_NAME,
        known,
        _events(run, game, check_cancelled) if game.events else None,
        only=bool(game.engine),
    )
    return [
        f"{name} was to be {scalar(asked)}, and the harness says that it was {scalar(run.tuning[name])}. "
        "Have it read RUNBOX_TUNING, or pass it the value in its command."
        for name, asked in known["tuning"].items()
        if not game.engine and name in run.tuning and not is_about(run.tuning[name], asked)
    ]


def _encode(folder: Path, setting: GameSetting, check_cancelled: Callable[[], None], *, ours: bool) -> None:
    if not any(name.lower().endswith((".png", ".jpg", ".jpeg")) for name in os.listdir(folder)):
        return
    # PyAV, NumPy and Pillow take a while to load.
    from runbox_desktop.record._encoding import encode_folder
    from runbox_desktop.record._files import numbered_files

    # One picture alone is a screenshot.
    if len(files := numbered_files(folder)) > 1:
        encode_folder(folder, setting, tick_rate=None, stride=None, force=False, progress=lambda _: check_cancelled())
        for name in files if ours else ():
            os.unlink(folder / name)


def _encode_movie(run: Run, folder: Path, check_cancelled: Callable[[], None]) -> None:
    """Movie Maker's fastest format is ten times the size, and has pictures past the run's end."""
    from runbox_desktop.media.recode import recode
    from runbox_desktop.record._clip import CLIP_NAME, clip_rate, writing

    stride, (width, height) = run.capture_stride or 1, run.unknown["picture_size"]
    rate = clip_rate(run.tick_rate or 60, stride)
    if count := run.frames // stride:
        with writing(folder):
            recode(folder / MOVIE_NAME, folder / CLIP_NAME, rate, count, (width, height), check_cancelled)
    os.unlink(folder / MOVIE_NAME)


def _events(run: Run, game: Game, check_cancelled: Callable[[], None]) -> list[dict[str, Any]]:
    """The harness's own, and those that runbox.toml makes of tracks. One without a place gets the first point's."""
    from runbox_desktop.core.recorded import Recorded
    from runbox_desktop.core.tracks import NO_TRACKS

    tracks = Measurer(ProjectFile()).tracks(run, check_cancelled) or NO_TRACKS
    found = [(event.tick, event.name) for event in run.events] if game.engine else []
    for name, moment in game.events.items():
        try:
            found += ((tick, name) for tick in ticks_of(edge, tracks)) if (edge := edge_in(moment)) else ()
        except Unmeasurable as reason:
            raise Refusal(f"The event {name} = {moment} can't be found: {reason}. Correct runbox.toml.") from reason
    point = next(iter(Recorded(run, Fraction(1), tracks, view=run.view).points), "")
    return [
        {"frame": tick, "name": name}
        | {axis: track.at(tick) for axis in "xyz" if (track := tracks.number(f"{point}.{axis}"))}
        for tick, name in sorted(found, key=lambda each: each[0])
    ]


def _fill_in(path: Path, known: Mapping[str, Any], events: list[dict[str, Any]] | None, *, only: bool) -> None:
    fields = loose_json.loads(path.read_bytes(), RESULT_NAME, found := list[RunWarning]())
    spelled = {fold(key): key for key in fields}
    for name, value in known.items():
        key = name if name in fields else spelled.get(fold(name), name)
        if name == "tuning" and isinstance(fields.get(key), dict):
            fields[key] |= {each: value[each] for each in value if each not in fields[key]}
        elif value is not None and fields.get(key) in (None, "", []):
            fields[key] = value
    if events is not None:
        own = [] if only else fields.get(spelled["events"]) or []
        fields[spelled["events"]] = [*([own] if isinstance(own, dict) else own), *events]
    # They were read as null, and the run must still be warned of.
    marks = {"non_finite": float("nan")} if loose_json.NON_FINITE in found else {}
    write_text(
        path, json.dumps(fields | marks, ensure_ascii=False, indent=None if len(fields.get("events", ())) > 999 else 1)
    )
