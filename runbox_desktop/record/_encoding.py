"""From a run folder's numbered pictures to its clip, at the rate that keeps pictures on their ticks."""

import os
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.problems import Problem, RunWarning
from runbox_desktop.core.runs.result_reader import CLIP_NAMES, RESULT_NAME
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.text import some_of
from runbox_desktop.core.timing.clip_timing import ClipTiming
from runbox_desktop.core.timing.placing import DEFAULT_RATE, GameSetting
from runbox_desktop.core.timing.sound import Samples
from runbox_desktop.core.timing.timebase import Timebase
from runbox_desktop.core.tracks.track_format import SOUND_NAMES
from runbox_desktop.media.sound import read_sound
from runbox_desktop.record import _files
from runbox_desktop.record._clip import CLIP_NAME, clip_rate, whole_clip
from runbox_desktop.sources.runs.folder import look


class Encoded(NamedTuple):
    clip: Path
    pictures: int
    rate: Fraction
    tick_rate: float
    tick_rate_assumed: bool
    stride: int
    warnings: tuple[RunWarning, ...]


def encode_folder(
    folder: Path,
    setting: GameSetting,
    *,
    tick_rate: float | None,
    stride: int | None,
    force: bool,
    progress: Callable[[float], None],
) -> Encoded:
    for name in CLIP_NAMES:
        if os.path.lexists(folder / name) and not force:
            raise Refusal(f"{folder / name} exists already. Add --force to encode the run again.")
    run = _run_in(folder)
    if run:
        _check_agrees("--tick-rate", tick_rate, "tick_rate", run.tick_rate)
        _check_agrees("--stride", stride, "capture_stride", run.capture_stride)
        tick_rate = float(run.tick_rate) if run.tick_rate else tick_rate
        stride = run.capture_stride or stride
    stated = tick_rate or setting.tick_rate
    tick_rate = stated or float(DEFAULT_RATE)
    files = _files.find(folder, stride)

    def timebase(run: Run, rate: Fraction) -> Timebase:
        timing = ClipTiming(range(len(files)), 1 / rate, rate, len(files) / rate)
        return Timebase.of(run, timing, setting._replace(tick_rate=stated))

    if not stride:
        stride = timebase(run, clip_rate(tick_rate, 1)).stride if run else 1
    rate = clip_rate(tick_rate, stride)
    sound, warnings = _sound_in(folder)
    _encode(folder, files, rate, sound, progress)
    warnings += _files.order_warnings(files)
    if run:
        warnings += timebase(run, rate).warnings
    return Encoded(folder / CLIP_NAME, len(files), rate, tick_rate, stated is None, stride, warnings)


def _run_in(folder: Path) -> Run | None:
    """None when the harness has yet to write its result."""
    _, found = look(str(folder), "game/scenario/run")
    if isinstance(found, Problem):
        raise Refusal(f"{found.path}: {found.message}")
    return found


def _sound_in(folder: Path) -> tuple[Samples | None, tuple[RunWarning, ...]]:
    names = sorted(name for name in os.listdir(folder) if name.lower().endswith(".wav") and name[0] != ".")
    if len(names) > 1 and SOUND_NAMES[0] not in names:
        message = f"The clip has no sound, as there are several WAV files: {some_of(names)}. Keep one."
        return None, (RunWarning("sound-unreadable", message),)
    if len(names) != 1 or not (folder / names[0]).is_file():
        return None, ()
    try:
        return read_sound(str(folder / names[0]), None), ()
    except Refusal as refusal:
        return None, (RunWarning("sound-unreadable", str(refusal)),)


def _check_agrees(flag: str, given: float | None, field: str, written: Fraction | int | None) -> None:
    if given and written and given != float(written):
        raise Refusal(
            f"{flag} is {given:g}, but {RESULT_NAME} has {field} {float(written):g}. Drop the flag or correct the file."
        )


def _encode(
    folder: Path, files: list[Path], rate: Fraction, sound: Samples | None, progress: Callable[[float], None]
) -> None:
    alpha = _files.alpha_counts(files)
    first = None
    with whole_clip(folder, rate, sound) as clip:
        for file in files:
            pixels = _files.read(file, alpha=alpha)
            size = f"{pixels.shape[1]}×{pixels.shape[0]}"
            first = first or size
            if size != first:
                raise Refusal(f"{file.name} is {size}, and {files[0].name} is {first}. Capture at one size.")
            clip.add(pixels)
            progress(clip.count / len(files))
