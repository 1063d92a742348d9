"""Telling a capture that repeats pictures from a game that stands still."""

from collections.abc import Sequence
from itertools import groupby

from runbox_desktop.core.findings import RunWarning
from runbox_desktop.core.run import Run
from runbox_desktop.core.timebase import Timebase

_LEAST_SHARE = 0.25
# Inside a measured span the game is known to move, so any short hold is a fault. Elsewhere a hold may be
# an idle animation, whose pictures last longer than a late capture's do.
_IN_A_SPAN = (4, 10)
_ANYWHERE = (10, 2)


def _stutters(repeats: Sequence[bool], fewest: int, longest: int) -> bool:
    """Holds are repeats with a change on both sides."""
    stretches = [(repeat, len(list(same))) for repeat, same in groupby(repeats)]
    holds = [length for repeat, length in stretches[1:-1] if repeat and length <= longest]
    return len(holds) >= fewest and sum(holds) >= _LEAST_SHARE * (sum(holds) + repeats.count(False))


def repeated_pictures(run: Run, timebase: Timebase, repeats: Sequence[bool]) -> RunWarning | None:
    """`repeats` says of each picture whether it is the one before again."""
    spans = [(span.start, span.end) for span in run.measurement.spans if span.value and span.end is not None]
    moving = [
        each for start, end in spans for each in repeats[timebase.picture_at(start) : timebase.picture_at(end) + 1]
    ]
    if not (_stutters(moving, *_IN_A_SPAN) or (timebase.stride == 1 and _stutters(repeats, *_ANYWHERE))):
        return None
    distinct = repeats.count(False)
    return RunWarning("repeated-pictures", f"Only {distinct} of {len(repeats)} pictures are new, while the game moves.")
