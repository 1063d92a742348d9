"""Cutting the ticks before a tape's `from` out of the run of a harness that does not know `from`."""

import csv
import os
from bisect import bisect_left
from collections.abc import Callable
from pathlib import Path
from typing import Any

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.result_reader import CLIP_NAMES
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.timing.placing import GameSetting
from runbox_desktop.core.timing.sound import Samples, Soundtrack
from runbox_desktop.core.timing.timebase import Timebase
from runbox_desktop.core.tracks.tracks import Track, TrackValue
from runbox_desktop.media.cutting import write_rest
from runbox_desktop.media.probe import probe
from runbox_desktop.media.sound import placed, samples_of
from runbox_desktop.services.recording.result_file import ResultFile
from runbox_desktop.tracks.reader import read_tracks

_FIX = 'Have the harness leave those ticks out itself and write "from" in result.json, or take from out of the tape.'


def trim(run: Run, first_tick: int, setting: GameSetting, check_cancelled: Callable[[], None]) -> None:
    """`first_tick` becomes tick 0. What the harness has measured or checked itself is left as it is."""
    if run.frames <= first_tick:
        raise Refusal(f"The run ended at tick {run.frames}, before the tape's from = {first_tick}. Lower that.")
    folder = Path(run.folder)
    result = ResultFile(folder)
    result.set("frames", run.frames - first_tick)
    result.set("from", first_tick)
    result.set("events", _events_from(run, first_tick))
    if run.clip:
        _trim_clip(run, first_tick, setting, result, check_cancelled)
    elif run.sound:
        os.unlink(run.sound.path)
    if run.tracks:
        _trim_tracks(Path(run.tracks.path), first_tick, check_cancelled)
    result.save()


def _events_from(run: Run, first_tick: int) -> list[dict[str, Any]]:
    events = []
    for event in run.events:
        if event.tick >= first_tick:
            place = {axis: value for axis, value in (("x", event.x), ("y", event.y)) if value is not None}
            events.append({"frame": event.tick - first_tick, "name": event.name, **place, **event.fields})
    return events


def _trim_clip(
    run: Run, first_tick: int, setting: GameSetting, result: ResultFile, check_cancelled: Callable[[], None]
) -> None:
    assert run.clip
    clip = probe(run.clip.path)
    timebase = Timebase.of(run, clip.timing, setting)
    is_even = list(timebase.ticks) == list(range(timebase.start, timebase.ticks[-1] + 1, timebase.stride))
    if not is_even or any(warning.caption for warning in timebase.warnings):
        raise Refusal(f"It is not sure which tick each picture shows, so the clip can't be cut at from. {_FIX}")
    first_picture = bisect_left(timebase.ticks, first_tick)
    if first_picture == clip.count:
        raise Refusal(f"The clip ends before the tape's from = {first_tick}. Lower that.")
    soundtrack = placed(samples_of(run, clip, check_cancelled), run, clip, timebase, setting)

    def sound_of(picture: int, length: int) -> Samples:
        assert isinstance(soundtrack, Soundtrack)
        return soundtrack.of_ticks(timebase.ticks[first_picture + picture], timebase.stride, length)

    cut = Path(run.folder, ".cut.mp4")
    sound = sound_of if isinstance(soundtrack, Soundtrack) else None
    write_rest(run.clip.path, clip, first_picture, cut, timebase.tick_rate / timebase.stride, sound, check_cancelled)
    for old in filter(None, (run.clip, run.sound)):
        os.unlink(old.path)
    os.rename(cut, cut.with_name(CLIP_NAMES[0]))
    result.set("capture_stride", timebase.stride)
    result.set("capture_start", timebase.ticks[first_picture] - first_tick)


def _trim_tracks(path: Path, first_tick: int, check_cancelled: Callable[[], None]) -> None:
    tracks = read_tracks(str(path), check_cancelled)
    if unreadable := [each for each in tracks.warnings if each.code == "tracks-unreadable"]:
        raise Refusal(unreadable[0].message)
    ticks = sorted({first_tick, *(tick for tick in tracks.row_ticks.tolist() if tick >= first_tick)})
    columns = [_cells_of(track, ticks) for track in tracks.by_name.values()]
    path.unlink()
    with path.with_suffix(".csv").open("w", encoding="utf-8", errors="replace", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["tick", *tracks.by_name])
        writer.writerows(zip((tick - first_tick for tick in ticks), *columns, strict=True))


def _cells_of(track: Track, ticks: list[int]) -> list[TrackValue]:
    """A flag or a state that was last written before the first tick still holds there."""
    written = {tick: track.value(row) for row, tick in enumerate(track.ticks.tolist())}
    if (held := track.at(ticks[0])) is not None:
        written[ticks[0]] = held
    cells = [written.get(tick, "") for tick in ticks]
    return [str(cell).lower() if isinstance(cell, bool) else cell for cell in cells]
