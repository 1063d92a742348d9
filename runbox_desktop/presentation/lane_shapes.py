"""A lane as shapes. However long the run, there are no more of them than the lane has room for."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from runbox_desktop.core.tracks.run_data import RunData, Sides
from runbox_desktop.core.tracks.tracks import Track
from runbox_desktop.presentation.lanes import TrackLane
from runbox_desktop.presentation.numbers import NEGLIGIBLE, amount
from runbox_desktop.presentation.shapes import PREVIEW_COLOR, SLOT_COLORS, Box, Dot, Label, Line, Shape

_PAD = 4
_LEAST_LABEL = 9
_SAMPLES_A_PIXEL = 400
# A lies under B and is wider, so that both are seen where they agree.
_WIDTHS = (2.8, 1.4, 1.4)
_COLORS = (*SLOT_COLORS, PREVIEW_COLOR)
_PREVIEW_SLOT = 2


class LaneArea(NamedTuple):
    first: float
    last: float
    """The ticks of the timeline at its two ends."""
    width: float
    height: float

    @property
    def pace(self) -> float:
        """Pixels to a tick."""
        return self.width / max(self.last - self.first, 1)

    def xs(self, ticks: NDArray[np.int64], side: RunData) -> NDArray[np.float64]:
        return np.asarray((ticks + side.offset - self.first) * self.pace, np.float64)

    def row(self, slot: int) -> tuple[float, float]:
        """The top and the height of one run's half."""
        height = (self.height - _PAD - 2) / 2
        return _PAD / 2 + slot * (height + 2), height


def lane_shapes(lane: TrackLane, sides: Sides, area: LaneArea, preview: RunData | None = None) -> list[Shape]:
    if lane.is_curve(sides):
        return list(_curves(lane, sides, area, preview))
    draw = {"sound": _waveform, "measure": _spans}.get(lane.kind, _bars)
    return [
        shape for slot, side in enumerate(sides) if side and lane.is_in(side) for shape in draw(lane, side, slot, area)
    ]


def _curves(lane: TrackLane, sides: Sides, area: LaneArea, preview: RunData | None) -> Iterator[Shape]:
    curves: dict[int, NDArray[np.float64]] = {}
    for slot, side in (*enumerate(sides), (_PREVIEW_SLOT, preview)):
        if side and (track := lane.track_of(side)) and track.kind == "number":
            points = _in_view(track.rate(float(side.rate)) if lane.kind == "rate" else track, side, area)
            if len(points):
                curves[slot] = points
    if not curves:
        return
    low, high = min(each[:, 1].min() for each in curves.values()), max(each[:, 1].max() for each in curves.values())
    top, bottom = (low, high) if lane.is_upside_down(sides) else (high, low)

    def y_of(values: NDArray[np.float64]) -> NDArray[np.float64]:
        share = (values - top) / (bottom - top) if high - low > NEGLIGIBLE else values * 0 + 0.5
        return np.asarray(_PAD + share * (area.height - 2 * _PAD))

    if low < 0 < high:
        yield Box(0, round(float(y_of(np.zeros(1))[0])), area.width, 1, "faint", 0.6)
    for slot, points in curves.items():
        placed = np.column_stack((points[:, 0], y_of(points[:, 1])))
        # A wide line through many turns is slow to draw, and hides them.
        width = _WIDTHS[slot] if len(placed) < area.width else 1
        x, y = placed[0]
        color = _COLORS[slot]
        yield Line(placed, color, width, dashed=slot == _PREVIEW_SLOT) if len(placed) > 1 else Dot(x, y, 2, color)
    for value, y in {bottom: area.height - 8, top: 8}.items():
        text = amount(float(value), decimals=2)
        # A line through a number could be read as a sign or a digit.
        yield Box(0, y - 6, 7 * len(text) + 4, 12, "panel", 0.85)
        yield Label(2, y, area.width, (text,), "dim", centered=False)


def _in_view(track: Track, side: RunData, area: LaneArea) -> NDArray[np.float64]:
    """Each row's x and value. Where rows crowd, a pixel keeps its lowest and highest, so that no spike is lost."""
    rows = track.rows(area.first - side.offset, area.last - side.offset)
    rows = slice(max(rows.start - 1, 0), rows.stop + 1)
    xs, values = area.xs(track.ticks[rows], side), track.values[rows]
    if len(xs) > 2 * area.width:
        starts = np.flatnonzero(np.diff(np.floor(xs), prepend=-math.inf))
        ends = np.column_stack((np.minimum.reduceat(values, starts), np.maximum.reduceat(values, starts)))
        xs, values = xs[starts].repeat(2), ends.ravel()
    return np.column_stack((xs, values))


def _visible(lefts: NDArray[np.float64], rights: NDArray[np.float64], width: float) -> NDArray[np.intp]:
    """Which bars to draw. Of those that begin in one pixel it is the last, which reaches furthest."""
    rows = np.flatnonzero((rights >= 0) & (lefts <= width))
    return rows[np.diff(np.floor(lefts[rows]), append=math.inf) > 0]


def _bar(left: float, right: float, slot: int, area: LaneArea, alpha: float, texts: tuple[str, ...]) -> Iterator[Shape]:
    top, height = area.row(slot)
    left, right = max(left, 0), min(right, area.width)
    if alpha:
        yield Box(left, top, max(right - left - 1, 1), height, SLOT_COLORS[slot], alpha)
    if right - left > _LEAST_LABEL:
        yield Label(left, top + height / 2, right - left - 1, texts, "text" if alpha else "dim")


def _bars(lane: TrackLane, side: RunData, slot: int, area: LaneArea) -> Iterator[Shape]:
    track = lane.track_of(side)
    if track is None or track.kind == "number" or not len(track.ticks):
        return
    changes = track.changes
    edges = np.append(changes.ticks, side.end)
    xs, lengths = area.xs(edges, side), np.diff(edges)
    if track.kind == "state":
        groups = [np.arange(len(lengths))]
    else:
        groups = [np.flatnonzero(changes.values == on) for on in (0, 1)]
    for rows in groups:
        for row in rows[_visible(xs[rows], xs[rows + 1], area.width)].tolist():
            value, length = changes.value(row), str(lengths[row])
            if isinstance(value, str):
                yield from _bar(xs[row], xs[row + 1], slot, area, (0.45, 0.25)[row % 2], (f"{value} {length}", length))
            else:
                yield from _bar(xs[row], xs[row + 1], slot, area, 0.45 if value else 0, (length,))


def _spans(lane: TrackLane, side: RunData, slot: int, area: LaneArea) -> Iterator[Shape]:
    spans = side.measures[lane.name].spans
    lefts = area.xs(np.array([span.start for span in spans], np.int64), side)
    rights = area.xs(np.array([side.end if span.end is None else span.end for span in spans], np.int64), side)
    for row in _visible(lefts, rights, area.width).tolist():
        span, done = spans[row], spans[row].status == "completed"
        text = amount(span.value) if done else span.status
        room = (lefts[row + 1] if row + 1 < len(spans) else area.width) - rights[row]
        alpha = 0.45 if done else 0.15
        fits_only_beside = rights[row] - lefts[row] < 8 * len(text) < room
        if not fits_only_beside:
            yield from _bar(lefts[row], rights[row], slot, area, alpha, (text,))
        else:
            yield from _bar(lefts[row], rights[row] + 2, slot, area, alpha, ())
            top, height = area.row(slot)
            yield Label(rights[row] + 5, top + height / 2, room - 5, (text,), "text", centered=False)


def _waveform(lane: TrackLane, side: RunData, slot: int, area: LaneArea) -> Iterator[Shape]:
    sound = side.sound
    top, height = area.row(slot)
    assert sound
    ticks = area.first - side.offset - sound.start + np.arange(math.ceil(area.width) + 1) / area.pace
    edges = np.clip(ticks * float(sound.pace), 0, len(sound.samples)).astype(np.intp)
    xs = np.flatnonzero(np.diff(edges))
    if not len(xs):
        return
    every = max(int(edges[-1] - edges[0]) // len(xs) // _SAMPLES_A_PIXEL, 1)
    loudness = np.abs(sound.samples[edges[0] : edges[-1] : every].astype(np.int32)).max(axis=1)
    peaks = np.maximum.reduceat(loudness, np.minimum((edges[xs] - edges[0]) // every, len(loudness) - 1))
    # On a root scale that is the same for every run, so that a quiet sound shows and a louder one is taller.
    reach = np.sqrt(peaks / 32768) * height / 2
    ys = top + height / 2 + np.column_stack((-reach, reach)).ravel()
    yield Line(np.column_stack((xs.repeat(2) + 0.5, ys)), SLOT_COLORS[slot])
