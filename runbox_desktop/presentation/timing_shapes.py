"""What an input's lane shows of timing: each press's leeway as a band, and where a retimed press came from."""

from collections.abc import Iterator, Sequence

from runbox_desktop.core.presses.leeway import Band
from runbox_desktop.core.runs.extras import first_tick_in, moves_in
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.tracks.run_data import RunData, Sides
from runbox_desktop.presentation.lane_shapes import LaneArea
from runbox_desktop.presentation.lanes import TrackLane
from runbox_desktop.presentation.shapes import SLOT_COLORS, Box, Dot, Shape
from runbox_desktop.presentation.timing_words import RunLeeway, band_size, moves_text

_BAND_HEIGHT = 3
_MOVED_COLOR = "text"


def timing_shapes(lane: TrackLane, sides: Sides, leeways: Sequence[RunLeeway | None], area: LaneArea) -> list[Shape]:
    shapes: list[Shape] = []
    for slot, side in enumerate(sides):
        if side is None:
            continue
        top, height = area.row(slot)
        for band in _bands_in(lane, leeways, slot):
            left, right = _x_of(band.earliest, side, area), _x_of(band.latest + 1, side, area)
            color = SLOT_COLORS[slot]
            shapes.append(Box(left, top + height - _BAND_HEIGHT, right - left, _BAND_HEIGHT, color))
            if band.is_complete:
                shapes += [Box(x, top + height / 3, 1, height * 2 / 3, color) for x in (left, right - 1)]
        shapes += _moved_marks(lane, side, top + 3, area)
    return shapes


def timing_lines(lane: TrackLane, sides: Sides, leeways: Sequence[RunLeeway | None], tick: int) -> list[str]:
    """For the tip at a tick of the timeline."""
    lines = []
    for slot, (name, side) in enumerate(zip("AB", sides, strict=False)):
        if side is None or not isinstance(side.run, Run):
            continue
        on_tape = tick - side.offset + first_tick_in(side.run.unknown)
        for band in _bands_in(lane, leeways, slot):
            if band.earliest <= on_tape <= band.latest:
                lines.append(f"{name} reaches the goal with this press anywhere in the band: {band_size(band)}.")
        if moves := [move for move in moves_in(side.run.unknown) if _is_lane_of(move.action, lane)]:
            lines.append(f"{name} is retimed: {moves_text(moves)}.")
    return lines


def _moved_marks(lane: TrackLane, side: RunData, y: float, area: LaneArea) -> Iterator[Shape]:
    """A ring where the press is on the tape, and a line to where it was played."""
    if not isinstance(side.run, Run):
        return
    for move in moves_in(side.run.unknown):
        if _is_lane_of(move.action, lane):
            taped, played = _x_of(move.tick, side, area), _x_of(move.tick + move.by, side, area)
            yield Box(min(taped, played), y - 0.5, abs(played - taped), 1, _MOVED_COLOR)
            yield Dot(taped, y, 2.5, _MOVED_COLOR, filled=False)
            yield Dot(played, y, 2.5, _MOVED_COLOR)


def _bands_in(lane: TrackLane, leeways: Sequence[RunLeeway | None], slot: int) -> list[Band]:
    leeway = leeways[slot] if slot < len(leeways) else None
    if leeway is None:
        return []
    return [band for band in leeway.bands if any(_is_lane_of(name, lane) for name in band.press.names)]


def _is_lane_of(action: str, lane: TrackLane) -> bool:
    return lane == TrackLane("track", f"input.{action}")


def _x_of(tape_tick: int, side: RunData, area: LaneArea) -> float:
    first_tick = first_tick_in(side.run.unknown) if isinstance(side.run, Run) else 0
    return (tape_tick - first_tick + side.offset - area.first) * area.pace
