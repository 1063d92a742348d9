"""What stands in for a clip in a slot."""

from collections.abc import Sequence

from runbox_desktop.core.markers import Markers
from runbox_desktop.ledger.entry import Entry
from runbox_desktop.simulation.listing import BatchDetail, EpisodeDetail
from runbox_desktop.ui.bay.sketch import Sketch
from runbox_desktop.ui.ledger.grid import ActionGrid
from runbox_desktop.ui.simulation.drawings import MetricChart, ShareChart

Drawing = Sketch | ActionGrid | ShareChart | MetricChart


def drawing_of(markers: Markers, loaded: Sequence[Markers]) -> Drawing:
    """`loaded` are all in the bay that have no clip, this one too."""
    match markers.run.detail:
        case Entry():
            return ActionGrid(markers.run)
        case BatchDetail() as batch:
            return ShareChart(batch)
        case EpisodeDetail() as episode:
            return MetricChart(
                episode, [each.run.detail for each in loaded if isinstance(each.run.detail, EpisodeDetail)]
            )
    return Sketch(markers, loaded)
