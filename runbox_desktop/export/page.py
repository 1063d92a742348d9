"""A comparison as one HTML file that needs nothing else."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from runbox_desktop.core.comparing.comparison import Comparison, cautions
from runbox_desktop.core.verdicts.standing import Verdicts
from runbox_desktop.export.page_data import changing, marks_data, side_data
from runbox_desktop.export.page_file import embed, markup
from runbox_desktop.export.page_video import write_page_video
from runbox_desktop.export.sides import PLAIN, Shown, Side, comparison_of, every_tick, timeline_of
from runbox_desktop.export.target import export_file
from runbox_desktop.presentation.lane_shapes import LaneArea, lane_shapes
from runbox_desktop.presentation.lanes import TrackLane, readout
from runbox_desktop.presentation.shapes import Line, Shape
from runbox_desktop.presentation.wording import divergence_text
from runbox_desktop.sources.table import changes_of
from runbox_desktop.system.files import scratch_in

_ENCODING_SHARE = 0.97
_LANE_WIDTH = 1400


def export_html(
    a: Side, b: Side, verdicts: Verdicts, path: Path, progress: Callable[[float], None], shown: Shown = PLAIN
) -> None:
    comparison = comparison_of(a, b)
    with export_file(path, (a.run, b.run)) as scratch, scratch.open("wb") as file:
        sides = [side.checked(lambda: progress(0)) for side in (a, b)]
        data = _data(sides, comparison, verdicts) | {"lanes": [_lane(lane, sides) for lane in shown.lanes]}
        with scratch_in(scratch.parent) as reel:
            reel.touch()
            if any(side.playable or (side.recorded and side.recorded.sound) for side in sides):
                data["reel"] = write_page_video(
                    sides, timeline_of(sides), shown.overlays, reel, lambda share: progress(share * _ENCODING_SHARE)
                )
            before, *after = markup(f"{a.run.label} and {b.run.label}", data, "pair")
            file.write(before)
            embed(reel, "reel", file, lambda: progress(_ENCODING_SHARE))
            file.writelines(after)
        progress(1)


def _data(sides: Sequence[Side], comparison: Comparison, verdicts: Verdicts) -> dict[str, Any]:
    a, b = sides
    timeline, answer = timeline_of(sides), verdicts.answer_for(a.run, b.run)
    # Without pictures, only a run's two ends change what is said of it.
    ends = {timeline.first, *(side.offset + tick for side in sides for tick in (0, side.run.frames + 1))}
    ticks = every_tick(timeline) if a.playable or b.playable or b.offset else sorted(ends)
    return {
        "scenario": " / ".join(a.run.group),
        "first": timeline.first,
        "last": timeline.last,
        "stride": timeline.stride,
        "origin": timeline.origin,
        "rate": float(timeline.rate),
        "answer": {"a": "A was preferred", "b": "B was preferred", "tie": "Judged no different"}.get(answer or ""),
        "divergence": divergence_text(comparison),
        "cautions": [each.message for each in cautions(comparison, (a.timebase.known_rate, b.timebase.known_rate))],
        "changes": [(title, [row.cells for row in rows]) for title, rows in changes_of(comparison).sections.items()],
        "marks": marks_data([a.run, b.run], verdicts),
        "sides": [side_data(side, ticks, verdicts) for side in sides],
        "reel": None,
    }


def _lane(lane: TrackLane, sides: Sequence[Side]) -> dict[str, Any]:
    recorded, timeline = [side.recorded for side in sides], timeline_of(sides)
    area = LaneArea(timeline.first, timeline.last, _LANE_WIDTH, 72 if lane.is_curve(recorded) else 38)
    return {
        "title": lane.title(recorded),
        "width": area.width,
        "height": area.height,
        "shapes": [_shape(each) for each in lane_shapes(lane, recorded, area)],
        "values": changing(every_tick(timeline), partial(readout, lane, recorded)),
    }


def _shape(shape: Shape) -> dict[str, Any]:
    points = {"points": shape.points.round(1).tolist()} if isinstance(shape, Line) else {}
    return {"kind": type(shape).__name__, **shape._asdict(), **points}
