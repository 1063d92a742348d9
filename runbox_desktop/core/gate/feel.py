"""What the gate compares of a run, and one difference that it finds."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from runbox_desktop.core.comparing.divergence import alike
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.tracks.named_measures import Measures
from runbox_desktop.core.tracks.tracks import Tracks


class Feel(NamedTuple):
    run: Run
    measures: Measures
    tracks: Tracks


class FeelChange(NamedTuple):
    what: str
    approved: Any
    now: Any
    tolerance: float
    tick: int | None = None
    """Where it first shows, if it has a place on the timeline."""

    @property
    def exceeds_tolerance(self) -> bool:
        return not alike(self.approved, self.now, self.tolerance)


def first_tick(changes: Iterable[FeelChange]) -> int | None:
    return min((each.tick for each in changes if each.tick is not None), default=None)
