"""A comparison as one HTML file that needs nothing else."""

import hashlib
import json
from base64 import b64encode
from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial
from html import escape
from itertools import groupby
from pathlib import Path
from string import Template
from typing import Any

from runbox_desktop.core.comparison import Comparison, cautions
from runbox_desktop.core.events import NOTE
from runbox_desktop.core.markers import Markers
from runbox_desktop.core.standing import Verdicts
from runbox_desktop.export.page_video import write_page_video
from runbox_desktop.export.sides import PLAIN, Shown, Side, comparison_of, every_tick, timeline_of
from runbox_desktop.export.target import export_file
from runbox_desktop.presentation.lane_shapes import LaneArea, lane_shapes
from runbox_desktop.presentation.lanes import TrackLane, readout
from runbox_desktop.presentation.marker_styles import MarkerStyles
from runbox_desktop.presentation.numbers import SLOT_NAMES
from runbox_desktop.presentation.palette import DARK, LIGHT, Colors
from runbox_desktop.presentation.shapes import Line, Shape
from runbox_desktop.presentation.wording import divergence_text, event_text, run_facts, span_text
from runbox_desktop.sources.table import changes_of
from runbox_desktop.system.files import scratch_in
from runbox_desktop.system.folders import resource

# A browser limits the length of one string, so the clip comes in pieces.
_PIECE = 3 * 2**20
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
            before, after = _markup(f"{a.run.label} and {b.run.label}", data)
            file.write(before.encode("utf-8", "backslashreplace"))
            with reel.open("rb") as clip:
                while piece := clip.read(_PIECE):
                    progress(_ENCODING_SHARE)
                    file.write(b'<script type="text/plain" class="reel">%b</script>\n' % b64encode(piece))
            file.write(after.encode())
        progress(1)


def _variables(colors: Colors) -> str:
    named = asdict(colors) | {"A": colors.a, "B": colors.b}
    return f":root {{ {' '.join(f'--{name}: {color};' for name, color in named.items())} }}"


def _markup(title: str, data: dict[str, Any]) -> list[str]:
    """What comes before the clip, and what comes after."""
    page, style, script = (resource(f"export.{kind}").read_text("utf-8") for kind in ("html", "css", "js"))
    style = f"{_variables(LIGHT)}\n@media (prefers-color-scheme: dark) {{ {_variables(DARK)} }}\n{style}"
    values = {
        "title": escape(title),
        "data": json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c"),
        "style": style,
        "script": script,
        "style_hash": b64encode(hashlib.sha256(style.encode()).digest()).decode(),
        "script_hash": b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    }
    return [Template(part).substitute(values) for part in page.split("<!-- reel -->\n")]


def _data(sides: Sequence[Side], comparison: Comparison, verdicts: Verdicts) -> dict[str, Any]:
    a, b = sides
    timeline, answer = timeline_of(sides), verdicts.answer_for(a.run, b.run)
    noted = any(verdicts.tick_notes_of(side.run) for side in sides)
    marks = MarkerStyles().of_all([a.run, b.run], [NOTE] * noted)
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
        "marks": [{"kind": kind, **mark._asdict()} for kind, mark in marks.items()],
        "sides": [_side(name, side, ticks, verdicts) for name, side in zip(SLOT_NAMES, sides, strict=True)],
        "reel": None,
    }


def _changing(ticks: Sequence[int], value_at: Callable[[int], object]) -> list[tuple[int, object]]:
    """Each value with the tick from which it holds."""
    return [(next(same), value) for value, same in groupby(ticks, value_at)]


def _side(name: str, side: Side, ticks: Sequence[int], verdicts: Verdicts) -> dict[str, Any]:
    run, span = side.run, side.run.measurement.span
    notes = [(each.tick or 0, each.note or "") for each in verdicts.tick_notes_of(run)]
    markers = Markers(run, notes).between(float("-inf"), float("inf"))
    warnings = run.warnings + side.timebase.warnings + verdicts.warnings_for(run)
    return {
        "name": name,
        "label": run.label,
        "key": run.key,
        "frames": run.frames,
        "offset": side.offset,
        "fault": None if side.playable else side.why_no_picture,
        "remarks": _changing(ticks, side.remark),
        "doubts": _changing(ticks, side.doubts),
        "mark": verdicts.mark_of(run.key) if run.passed else "failed",
        "notes": [*filter(None, [verdicts.note_of(run.key)]), *(f"Tick {tick}: {text}" for tick, text in notes)],
        "facts": run_facts(run, side.timebase),
        "warnings": [each.message for each in warnings],
        "span": (span.start, span.end, span_text(span, run.rule)[1]) if span else None,
        "markers": [(event.tick + side.offset, event.name, event_text(event)) for event in markers],
    }


def _lane(lane: TrackLane, sides: Sequence[Side]) -> dict[str, Any]:
    recorded, timeline = [side.recorded for side in sides], timeline_of(sides)
    area = LaneArea(timeline.first, timeline.last, _LANE_WIDTH, 72 if lane.is_curve(recorded) else 38)
    return {
        "title": lane.title(recorded),
        "width": area.width,
        "height": area.height,
        "shapes": [_shape(each) for each in lane_shapes(lane, recorded, area)],
        "values": _changing(every_tick(timeline), partial(readout, lane, recorded)),
    }


def _shape(shape: Shape) -> dict[str, Any]:
    points = {"points": shape.points.round(1).tolist()} if isinstance(shape, Line) else {}
    return {"kind": type(shape).__name__, **shape._asdict(), **points}
