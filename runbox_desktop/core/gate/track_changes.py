"""How a run's tracks differ from the approved run's."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from runbox_desktop.core.comparing.divergence import POSITION, TOLERANCE
from runbox_desktop.core.gate.feel import Feel, FeelChange
from runbox_desktop.core.gate.tolerances import Tolerances, stem_of
from runbox_desktop.core.runs.extras import notes_in
from runbox_desktop.core.tracks.track_format import NO_STATE
from runbox_desktop.core.tracks.tracks import Ticks, Track, Tracks

# 100.001 − 100 is a little over 0.001 in binary.
_ROUNDING = 1e-9
_PROJECTION_ROW = 4


def filled_tracks(tracks: Tracks) -> dict[str, Track]:
    """All that have a value on some tick, with those of the camera's projection."""
    return {track.name: track for track in (*tracks.by_name.values(), *tracks.projection) if len(track.ticks)}


def empty_columns(tracks: Tracks) -> list[str]:
    filled = filled_tracks(tracks)
    return [name for name in dict.fromkeys((*tracks.by_name, *tracks.last_written)) if name not in filled]


def track_changes(approved: Feel, now: Feel, tolerances: Tolerances) -> list[FeelChange]:
    """The first change of each track. A track that the approved run has no column for is no change."""
    before, after = filled_tracks(approved.tracks), filled_tracks(now.tracks)
    if notes_in(approved.run.unknown) is None and notes_in(now.run.unknown) is not None:
        after = {name: _as_the_add_on_wrote_it(track) for name, track in after.items()}
    changes: list[FeelChange | None] = []

    # Numbers are compared as far as both files go. A flag or a state holds, so it is compared to the end of the run.
    last_row = min(approved.tracks.last, now.tracks.last)
    last_held = max(last_row, min(approved.run.frames, now.run.frames) - 1)
    if cut_short := _end_change(approved, now, tolerances, last_row):
        changes.append(cut_short)
        last_held = last_row

    for name, track in before.items():
        if tolerances.ignores_track(name) or track in approved.tracks.projection:
            continue
        amount, present = tolerances.of_track(track), after.get(name)
        if present is None or (track.kind == "number") != (present.kind == "number"):
            changes.append(_change_of_kind(track, present))
        elif track.kind == "number":
            changes.append(_number_change(track, present, np.full(len(track.ticks), amount), last_row))
        else:
            of_values = _state_change(track, present, amount, last_held)
            changes.append(_earliest([of_values, _gap_change(track, present, amount, last_row)]))

    for name in empty_columns(approved.tracks):
        if not tolerances.ignores_track(name):
            changes.append(_first_value(name, before, after))
    changes.append(_projection_change(approved, now, tolerances, last_row))
    return [each for each in changes if each]


def _as_the_add_on_wrote_it(track: Track) -> Track:
    """The earlier add-on for Godot left the cells of an empty state empty."""
    if NO_STATE not in track.states:
        return track
    kept = track.values != track.states.index(NO_STATE)
    return replace(track, ticks=track.ticks[kept], values=track.values[kept]) if kept.any() else track


def _end_change(approved: Feel, now: Feel, tolerances: Tolerances, last_row: int) -> FeelChange | None:
    """Finds a track that goes on after either file has ended, where nothing could be compared."""
    after = filled_tracks(now.tracks)
    for name, track in filled_tracks(approved.tracks).items():
        if name not in after or tolerances.ignores_track(name):
            continue
        allowed = max(tolerances.ticks, abs(approved.run.frames - now.run.frames))
        if track.kind != "number":
            allowed = max(allowed, tolerances.of_track(track))
        if max(track.ticks[-1], after[name].ticks[-1]) - last_row > allowed:
            ends = approved.tracks.last, now.tracks.last
            return FeelChange("last tick of the tracks", *ends, tolerances.ticks, last_row + 1)
    return None


def _earliest(changes: Iterable[FeelChange | None]) -> FeelChange | None:
    return min((each for each in changes if each), key=lambda each: each.tick or 0, default=None)


def _change_of_kind(approved: Track, now: Track | None) -> FeelChange:
    return FeelChange(f"track {approved.name}", f"a {approved.kind}", f"a {now.kind}" if now else None, 0)


def _first_value(name: str, before: dict[str, Track], after: dict[str, Track]) -> FeelChange | None:
    """Finds where a column that was empty throughout gets a value, which may be a point's."""
    return _earliest(
        FeelChange(f"track {track.name}", None, track.value(0), 0, int(track.ticks[0]))
        for track in after.values()
        if name in (track.name, stem_of(track)) and track.name not in before
    )


def _number_change(approved: Track, now: Track, amounts: NDArray[np.float64], last: int) -> FeelChange | None:
    """`amounts` has the tolerance for each of the approved track's rows."""
    shared, approved_rows, present_rows = np.intersect1d(
        approved.ticks, now.ticks, assume_unique=True, return_indices=True
    )
    within = np.abs(approved.values[approved_rows] - now.values[present_rows]) <= amounts[approved_rows] + _ROUNDING
    in_one_only = np.setxor1d(approved.ticks, now.ticks, assume_unique=True)
    differing = np.concatenate((shared[~within], in_one_only))
    if not len(differing) or differing.min() > last:
        return None
    tick = int(differing.min())
    amount = float(amounts[min(int(approved.ticks.searchsorted(tick)), len(amounts) - 1)])
    return FeelChange(f"track {approved.name}", approved.at(tick), now.at(tick), amount, tick)


def _state_change(approved: Track, now: Track, ticks_allowed: float, last: int) -> FeelChange | None:
    """Holds the nth change of a flag or a state to the nth. One that never comes counts as coming after the end."""
    before, after = approved.changes, now.changes
    for row in range(max(len(before.ticks), len(after.ticks))):
        ticks = [int(each.ticks[row]) if row < len(each.ticks) else last + 1 for each in (before, after)]
        tick = min(ticks)
        if tick > last:
            break
        in_both = row < min(len(before.ticks), len(after.ticks))
        if max(ticks) - tick > ticks_allowed or (in_both and before.value(row) != after.value(row)):
            return FeelChange(f"track {approved.name}", approved.at(tick), now.at(tick), ticks_allowed, tick)
    return None


def _gap_change(approved: Track, now: Track, ticks_allowed: float, last: int) -> FeelChange | None:
    """Finds cells that only one run left empty. They read as the value before, but the game may have had none."""
    what = f"track {approved.name}"
    lost = _first_far_from(approved.ticks, now.ticks, ticks_allowed)
    gained = _first_far_from(now.ticks, approved.ticks, ticks_allowed)
    changes = []
    if lost is not None and lost + ticks_allowed <= last:
        changes.append(FeelChange(what, approved.at(lost), None, ticks_allowed, lost))
    if gained is not None and gained + ticks_allowed <= last:
        changes.append(FeelChange(what, None, now.at(gained), ticks_allowed, gained))
    return _earliest(changes)


def _first_far_from(ticks: Ticks, others: Ticks, distance: float) -> int | None:
    """The first of the ticks that has none of the others within this distance."""
    is_far = others.searchsorted(ticks - distance, "left") == others.searchsorted(ticks + distance, "right")
    return int(ticks[is_far.argmax()]) if is_far.any() else None


def _projection_change(approved: Feel, now: Feel, tolerances: Tolerances, last: int) -> FeelChange | None:
    """The twelve numbers move together, so only the earliest of their changes is given."""
    before, after = filled_tracks(approved.tracks), filled_tracks(now.tracks)
    matrix = approved.tracks.projection or now.tracks.projection
    if not matrix or tolerances.ignores(stem_of(matrix[0])):
        return None
    if not approved.tracks.projection:
        # An engine writes a projection only for a camera that turns or zooms.
        had_fixed_scale = approved.run.view and not approved.run.view.projection and matrix[0].name not in before
        return FeelChange("view", "a fixed scale", "a projection", 0) if had_fixed_scale else None
    changes: list[FeelChange | None] = []
    for index, track in enumerate(matrix):
        if track.name not in before or tolerances.ignores(track.name):
            continue
        present = after.get(track.name)
        if present is None or present.kind != "number":
            return _change_of_kind(track, present)
        changes.append(_number_change(track, present, _projection_amounts(approved, index, tolerances), last))
    return _earliest(changes)


def _projection_amounts(approved: Feel, index: int, tolerances: Tolerances) -> NDArray[np.float64]:
    """The matrix's last column moves with the camera, so it may differ as far as the camera's tolerance takes it."""
    matrix, view = approved.tracks.projection, approved.run.view
    track = matrix[index]
    given = tolerances.given_for_track(track.name, stem_of(track))
    amounts = np.full(len(track.ticks), TOLERANCE if given is None else given, np.float64)
    if given is not None or index % _PROJECTION_ROW != _PROJECTION_ROW - 1 or not (view and view.camera):
        return amounts
    for axis, factor in zip(POSITION, matrix[index - len(POSITION) : index], strict=True):
        name = f"{view.camera}.{axis}"
        if tolerances.ignores_track(name):
            return np.full(len(track.ticks), np.inf)
        camera_amount = tolerances.given_for_track(name, view.camera)
        if camera_amount and np.array_equal(factor.ticks, track.ticks):
            moved = factor.values != 0
            amounts[moved] += camera_amount * np.abs(factor.values[moved])
    return amounts
