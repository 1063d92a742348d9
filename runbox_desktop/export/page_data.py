"""What a page is told of one run."""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import Any

from runbox_desktop.core.runs.events import NOTE
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.runs.markers import Markers
from runbox_desktop.core.text import scalar
from runbox_desktop.core.verdicts.best import chain_of_wins
from runbox_desktop.core.verdicts.standing import Verdicts
from runbox_desktop.export.sides import Side
from runbox_desktop.presentation.marker_lane import MarkerLane, MarkerLaneShape
from runbox_desktop.presentation.marker_styles import MarkerStyles
from runbox_desktop.presentation.wording import event_text, run_facts

_LANE_WIDTH, _LANE_HEIGHT = 1000, 30
_LETTER_WIDTH = 7


def changing(ticks: Sequence[int], value_at: Callable[[int], object]) -> list[tuple[int, object]]:
    """Each value with the tick from which it holds."""
    return [(next(same), value) for value, same in groupby(ticks, value_at)]


def side_data(side: Side, ticks: Sequence[int], verdicts: Verdicts) -> dict[str, Any]:
    run = side.run
    notes = [(each.tick, each.note) for each in verdicts.tick_notes_of(run)]
    markers = Markers(run, notes)
    events = markers.between(-math.inf, math.inf)
    warnings = run.warnings + side.timebase.warnings + verdicts.warnings_for(run)
    return {
        "label": run.label,
        "key": run.key,
        "frames": run.frames,
        "offset": side.offset,
        "fault": None if side.playable else side.why_no_picture,
        "remarks": changing(ticks, side.remark),
        "doubts": changing(ticks, side.clip_warnings),
        "mark": verdicts.mark_of(run.key) if run.passed else "failed",
        "notes": [*filter(None, [verdicts.note_of(run.key)]), *(f"Tick {tick}: {text}" for tick, text in notes)],
        "facts": run_facts(run, side.timebase),
        "tuning": [(name, scalar(value)) for name, value in run.tuning.items()],
        "wins": win_rows(verdicts, run),
        "warnings": [each.message for each in warnings],
        "lane": _lane_data(_page_lane(markers).shapes(lambda text: _LETTER_WIDTH * len(text))),
        "markers": [(event.tick + side.offset, event.name, event_text(event)) for event in events],
    }


def blind_lane_data(run: Item, *, with_markers: bool) -> dict[str, Any]:
    """A lane without the spans and the measured number, which would tell which run it is."""
    lane = _page_lane(Markers(run))
    if with_markers:
        return _lane_data([*lane.crowds(), lane.run_line(), *lane.single_markers()])
    return _lane_data([lane.run_line()])


def _page_lane(markers: Markers) -> MarkerLane:
    """It spans just the run's own ticks. The page stretches it to where those lie beside the other run's."""
    return MarkerLane(markers, 0, 0, _LANE_WIDTH, _LANE_HEIGHT, 0, markers.run.frames)


def _lane_data(shapes: Iterable[MarkerLaneShape]) -> dict[str, Any]:
    """A shape is a list of its type's name and its fields, as a lane may have thousands."""
    rows = [
        [type(shape).__name__, *(round(each, 2) if isinstance(each, float) else each for each in shape)]
        for shape in shapes
    ]
    return {"width": _LANE_WIDTH, "shapes": rows}


def marks_data(runs: Sequence[Item], verdicts: Verdicts) -> list[dict[str, Any]]:
    has_notes = any(map(verdicts.tick_notes_of, runs))
    marks = MarkerStyles().of_all(runs, [NOTE] if has_notes else [])
    return [{"kind": kind, **mark._asdict()} for kind, mark in marks.items()]


def win_rows(verdicts: Verdicts, run: Item) -> list[tuple[str, str]]:
    """What it beat, and what those had beaten, each with the reason."""
    wins = chain_of_wins(verdicts, run)
    return [(f"“{each.winner.label}” over “{each.loser.label}”", each.choice.note or "") for each in wins]
