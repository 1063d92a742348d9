"""A sweep in which some measures are kept."""

from collections.abc import Sequence
from typing import NamedTuple

from runbox_desktop.games.config.parameter import Tuning
from runbox_desktop.games.takes import Start, Take
from runbox_desktop.services.previews.fitting import Fitter
from runbox_desktop.services.previews.previewer import CheckCancelled
from runbox_desktop.services.recording.batch import FailedTake


class Sweep(NamedTuple):
    start: Start
    scenarios: Sequence[str]
    fixed: Tuning
    points: Sequence[Tuning]


def kept_takes(
    fitter: Fitter, sweep: Sweep, names: Sequence[str], by: Sequence[str], check_cancelled: CheckCancelled
) -> tuple[list[Take], list[FailedTake]]:
    """The takes that keep these measures in the first scenario, and the points at which they can't be kept."""
    start, scenarios, fixed, points = sweep
    lock = fitter.lock(start.take(scenarios[0], fixed), names, points[0].keys(), by, check_cancelled)
    kept, failures = [], []
    for point in points:
        fitted = fitter.keep(start.swept(scenarios[0], fixed, point), lock, check_cancelled)
        if fitted.reached:
            kept.append(point | fitted.moved)
        else:
            failures.append(FailedTake(scenarios[0], fitted.preview.tuning, fitted.shortfall, ""))
    return [start.swept(scenario, fixed, point) for scenario in scenarios for point in kept], failures
