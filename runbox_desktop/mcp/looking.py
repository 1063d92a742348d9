"""A pair as one picture for a model."""

import io
from collections.abc import Sequence

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.text import excerpt, some_of
from runbox_desktop.export.contact_sheet import contact_sheet, ticks_across, ticks_around
from runbox_desktop.export.pictures import picture_of
from runbox_desktop.export.sides import first_difference, timeline_of
from runbox_desktop.mcp.handles import ToolOutput
from runbox_desktop.mcp.paging import pages_of
from runbox_desktop.presentation.lanes import MOST_LANES, TrackLane
from runbox_desktop.services.comparing.exporting import pair_to_export
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.projects.snapshot import ProjectSnapshot

# Models shrink anything larger, and are charged for it.
_LARGEST = (1568, 1568)


def look(project: Project, first: str, second: str, tick: int | None, tracks: Sequence[str]) -> ToolOutput:
    snapshot = ProjectSnapshot.of(project)
    warnings: list[str] = []
    comparison = snapshot.compare(first, second)
    a, b, shown = pair_to_export(snapshot, comparison.a, comparison.b, warnings.append)
    known = [name for side in (a, b) if side.recorded for name in side.recorded.tracks.by_name]
    for name in tracks:
        if name not in known:
            raise Refusal(
                f"These runs have no track {excerpt(name)}. They have: {some_of(sorted(set(known)), 40) or 'none'}."
            )
    track_divergence = snapshot.track_divergence(comparison)
    differs_at = first_difference(a, b)
    timeline = timeline_of((a, b))
    around = timeline.clamp(differs_at or 0)
    if tick is None and not tracks and (a.playable or b.playable):
        ticks = ticks_across(timeline) if differs_at is None else ticks_around(timeline, around)
        image = contact_sheet((a, b), ticks, shown.overlays)
    else:
        ticks = [around if tick is None else tick]
        lanes = [TrackLane("track", name) for name in tracks[:MOST_LANES]]
        image = picture_of((a, b), ticks[0], shown._replace(lanes=lanes or shown.lanes))
    image.thumbnail(_LARGEST)
    png = io.BytesIO()
    image.save(png, "PNG")
    report = {
        "a": a.run.key,
        "b": b.run.key,
        "ticks": ticks,
        "first_divergence": comparison.first_divergence,
        "first_track_divergence": track_divergence and track_divergence._asdict(),
        "warnings": warnings,
    }
    return ToolOutput(pages_of(report), png.getvalue())
