"""Whether a run still feels like the one that was approved: its checks, measures, events and tracks."""

from collections import Counter
from collections.abc import Iterator

from runbox_desktop.core.comparing.comparison import measured_alike
from runbox_desktop.core.comparing.divergence import TOLERANCE, alike
from runbox_desktop.core.gate.event_changes import event_changes
from runbox_desktop.core.gate.feel import Feel, FeelChange
from runbox_desktop.core.gate.tolerances import Tolerances
from runbox_desktop.core.gate.track_changes import track_changes
from runbox_desktop.core.runs.extras import metrics_in, notes_in, own_tuning_in
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.timing.placing import DEFAULT_RATE
from runbox_desktop.core.tracks.goal import GOAL_CHECK, missed_goal


def changes_in_feel(approved: Feel, now: Feel, tolerances: Tolerances) -> list[FeelChange]:
    """The first change of each thing. A check, a track or a measure that is lost is a change, and a new one is not."""
    compared = [
        *_timing(approved.run, now.run, tolerances),
        *_measures(approved, now, tolerances),
        *_own_tuning(approved.run, now.run),
    ]
    return [
        *_missed_goal(now.run),
        *_lost_checks(approved.run, now.run),
        *_new_error(approved.run, now.run),
        *(each for each in compared if each.exceeds_tolerance),
        *event_changes(approved.run, now.run, tolerances),
        *track_changes(approved, now, tolerances),
    ]


def _missed_goal(now: Run) -> Iterator[FeelChange]:
    if missed_goal(now.checks):
        yield FeelChange(GOAL_CHECK, "reached", "missed", 0)


def _new_error(approved: Run, now: Run) -> Iterator[FeelChange]:
    """A run without notes is of a release that did not listen for errors."""
    error = now.warning("game-error")
    if error and notes_in(approved.unknown) and not approved.warning("game-error"):
        yield FeelChange("the game's errors", "none", error.message, 0)


def _timing(approved: Run, now: Run, tolerances: Tolerances) -> Iterator[FeelChange]:
    yield FeelChange("frames", approved.frames, now.frames, tolerances.ticks)
    if (approved.tick_rate or DEFAULT_RATE) != (now.tick_rate or DEFAULT_RATE):
        yield FeelChange("tick_rate", _stated_rate(approved), _stated_rate(now), TOLERANCE)


def _stated_rate(run: Run) -> float | None:
    return float(run.tick_rate) if run.tick_rate else None


def _measures(approved: Feel, now: Feel, tolerances: Tolerances) -> Iterator[FeelChange]:
    if measured_alike(approved.run, now.run):
        yield FeelChange("measured", approved.run.measured, now.run.measured, tolerances.position)
    elif approved.run.measured is not None:
        yield FeelChange("measure", approved.run.rule.text, now.run.rule.text, 0)
    approved_metrics, present_metrics = metrics_in(approved.run.unknown), metrics_in(now.run.unknown)
    for name, measure in approved.measures.items():
        if tolerances.ignores(name):
            continue
        amount, present = tolerances.of_measure(name), now.measures.get(name)
        yield FeelChange(name, measure.value, present.value if present else None, amount)
        # A metric is among the measures, unless a named measure has taken its name.
        if measure.rule and name in approved_metrics:
            yield FeelChange(f"metric {name}", approved_metrics[name], present_metrics.get(name), amount)


def _own_tuning(approved: Run, now: Run) -> Iterator[FeelChange]:
    """The recording had runbox's values in place of these. To copy the approved one into the code is no change."""
    before = own_tuning_in(approved.unknown)
    for name, value in own_tuning_in(now.unknown).items():
        if name in before and not alike(approved.tuning.get(name), value, 0):
            yield FeelChange(f"{name} in the game's code", before[name], value, 0)


def _lost_checks(approved: Run, now: Run) -> Iterator[FeelChange]:
    before = Counter(check.name for check in approved.checks)
    after = Counter(check.name for check in now.checks)
    failing = {check.name for check in now.checks if not check.ok}
    for name, count in before.items():
        if name in failing and name == GOAL_CHECK:
            continue
        if name in failing:
            yield FeelChange(f"check {name}", "ok", "not ok", 0)
        elif name not in after:
            yield FeelChange(f"check {name}", "ok", "removed", 0)
        # A shorter run may make a check fewer times.
        elif after[name] < count and now.frames >= approved.frames:
            yield FeelChange(f"count of check {name}", count, after[name], 0)
