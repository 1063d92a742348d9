"""What changed from run A to run B. Every delta is B − A."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple

from runbox_desktop.core.comparing.divergence import Divergence
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.problems import RunWarning
from runbox_desktop.core.runs.extras import numbers_in, tape_in
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.scalars import number, same
from runbox_desktop.core.text import scalar
from runbox_desktop.core.tracks.named_measures import Measures, MeasureValue


def delta(a: float | None, b: float | None) -> float | None:
    return None if a is None or b is None else b - a


def measured_alike(a: Item, b: Item) -> bool:
    """Whether their `measured` values are of one thing, in one unit, and so can be subtracted."""
    return a.rule == b.rule or a.rule.folded == b.rule.folded


def measured_since(other: Item | None, run: Item) -> float | None:
    return delta(other.measured, run.measured) if other and measured_alike(other, run) else None


def measure_cautions(other: Item | None, run: Item) -> tuple[RunWarning, ...]:
    """Why there is no delta from the other run to this one, if that is their `measure`."""
    if other is None or measured_alike(other, run):
        return ()
    both = (f"“{each.label}” measures {each.rule.text}" for each in (other, run))
    return (RunWarning("measures-differ", f"{', and '.join(both)}, so they are not subtracted."),)


class Change(NamedTuple):
    name: str
    a: Any
    b: Any
    subtracts: bool = True

    @property
    def delta(self) -> float | None:
        if not self.subtracts:
            return None
        if type(self.a) is int and type(self.b) is int:
            return self.b - self.a
        return delta(number(self.a), number(self.b))


class MeasureChange(NamedTuple):
    name: str
    a: MeasureValue | None
    b: MeasureValue | None

    @property
    def why_unlike(self) -> str | None:
        return self.a.why_unlike(self.b) if self.a and self.b else None

    @property
    def unit(self) -> str | None:
        """The unit, unless the two runs state different ones."""
        units = {each.unit for each in (self.a, self.b) if each}
        return units.pop() if len(units) == 1 else None

    @property
    def change(self) -> Change:
        a, b = (each.value if each else None for each in (self.a, self.b))
        return Change(self.name, a, b, self.why_unlike is None)

    @property
    def leads(self) -> bool:
        return any(each.leads for each in (self.a, self.b) if each)

    @property
    def in_milliseconds(self) -> Change | None:
        a, b = (each.milliseconds if each else None for each in (self.a, self.b))
        if a is None and b is None:
            return None
        return Change(self.name, a, b, self.why_unlike is None)


def _number_changes(a: Mapping[str, Any], b: Mapping[str, Any]) -> tuple[Change, ...]:
    left, right = numbers_in(a), numbers_in(b)
    return tuple(Change(name, left.get(name), right.get(name)) for name in {**left, **right})


def why_incomparable(a: Item, b: Item) -> str | None:
    if a.comparison_group == b.comparison_group and type(a) is type(b):
        return None
    one, other = ("/".join(filter(None, run.comparison_group)) for run in (a, b))
    return (
        f"“{a.label}” is a run of {one} and “{b.label}” of {other}. Runs of different "
        "games or scenarios had different input, so they can't be compared. Choose two runs of one scenario."
    )


@dataclass(frozen=True, slots=True)
class Comparison:
    a: Item
    b: Item
    measured: Change
    claimed: Change
    drift: Change
    drift_pct: Change
    frames: Change
    events: tuple[Change, ...]
    """The count of each kind in either run."""
    tuning: tuple[Change, ...]
    """Only the values that differ."""
    ignored_fields: tuple[str, ...]
    divergence: Divergence | None
    claims: tuple[Change, ...] = ()
    """Those other than `reach`, which is `claimed`."""
    fields: tuple[Change, ...] = ()
    """The numbers at the top of result.json that the format does not name."""
    measures: tuple[MeasureChange, ...] = ()

    def with_measures(self, a: Measures, b: Measures) -> "Comparison":
        return replace(self, measures=tuple(MeasureChange(name, a.get(name), b.get(name)) for name in {**a, **b}))

    def swapped(self) -> "Comparison":
        """The comparison from B to A, made without reading the events again."""

        def turned(change: Change) -> Change:
            return change._replace(a=change.b, b=change.a)

        found = self.divergence
        single = ("measured", "claimed", "drift", "drift_pct", "frames")
        changes: dict[str, Any] = {name: turned(getattr(self, name)) for name in single}
        changes |= {name: tuple(map(turned, getattr(self, name))) for name in ("events", "tuning", "claims", "fields")}
        measures = tuple(each._replace(a=each.b, b=each.a) for each in self.measures)
        divergence = found._replace(a=found.b, b=found.a) if found else None
        return replace(self, a=self.b, b=self.a, measures=measures, divergence=divergence, **changes)

    @property
    def first_divergence(self) -> int | None:
        return self.divergence.tick if self.divergence else None

    @classmethod
    def of(cls, a: Item, b: Item, ignored_fields: tuple[str, ...] = ()) -> "Comparison":
        if reason := why_incomparable(a, b):
            raise Refusal(reason)
        counts_a, counts_b = (Counter(event.name for event in each.markers) for each in (a, b))
        alike = measured_alike(a, b)
        recorded = a.is_recorded and b.is_recorded
        kinds = {**counts_a, **counts_b} if recorded else {}
        claims: tuple[Change, ...] = ()
        fields: tuple[Change, ...] = ()
        if isinstance(a, Run) and isinstance(b, Run):
            claims = _number_changes(a.claims, b.claims)
            fields = _number_changes(a.unknown, b.unknown)
        return cls(
            claims=tuple(each for each in claims if each.name != "reach"),
            fields=fields,
            a=a,
            b=b,
            measured=Change("measured", a.measured, b.measured, alike),
            claimed=Change("claimed", a.claimed, b.claimed, alike),
            drift=Change("drift", a.drift, b.drift, alike),
            drift_pct=Change("drift %", a.drift_pct, b.drift_pct, alike),
            frames=Change("frames", a.frames, b.frames, recorded),
            events=tuple(Change(kind, counts_a[kind], counts_b[kind]) for kind in kinds),
            tuning=differing(a.tuning, b.tuning),
            ignored_fields=ignored_fields,
            divergence=a.divergence_from(b, ignored_fields),
        )


def differing(a: Mapping[str, Any], b: Mapping[str, Any]) -> tuple[Change, ...]:
    changes = (Change(name, a.get(name), b.get(name), subtracts=name != "seed") for name in sorted({*a, *b}))
    return tuple(change for change in changes if not same(change.a, change.b))


def last_changes(runs: Sequence[Item]) -> dict[str, int]:
    """For each tuning value, the last of these runs that changed it, or 0. What was changed last comes first."""
    last = {name: 0 for run in runs for name in run.tuning}
    for at, (before, run) in enumerate(pairwise(runs), 1):
        last |= dict.fromkeys((change.name for change in differing(before.tuning, run.tuning)), at)
    return dict(sorted(last.items(), key=lambda each: each[1], reverse=True))


def cautions(comparison: Comparison, rates: tuple[Fraction | None, Fraction | None]) -> list[RunWarning]:
    """Why a difference that is felt may not come from one cause. `rates` are the two tick rates, where known."""
    a, b = comparison.a, comparison.b
    found = list(measure_cautions(a, b))
    for each in comparison.measures:
        if each.why_unlike:
            message = f"“{each.name}” is not measured alike ({each.why_unlike}), so it is not subtracted."
            found.append(RunWarning("measures-differ", message))
    # A value that only one run states is not known to have changed: its parameter was added or removed.
    changed = [each for each in comparison.tuning if each.a is not None and each.b is not None]
    if len(changed) > 1 and a.parent is None:
        message = f"{len(changed)} tuning values changed at once, so any of them may be what you feel."
        found.append(RunWarning("several-changes", message))
    if isinstance(a, Run) and isinstance(b, Run) and not same(a.seed, b.seed):
        seeds = " and ".join("not stated" if run.seed is None else scalar(run.seed) for run in (a, b))
        found.append(RunWarning("seeds-differ", f"The seeds differ ({seeds}), so chance may be what you see."))
    tapes = [tape_in(run.unknown) for run in (a, b) if isinstance(run, Run)]
    if all(tapes) and len(set(tapes)) > 1:
        message = "The scenario's tape was changed between these runs, so the input differs. Record the older again."
        found.append(RunWarning("tapes-differ", message))
    if rates[0] and rates[1] and rates[0] != rates[1]:
        message = f"The tick rates differ ({float(rates[0]):g} and {float(rates[1]):g}), so one tick is not one moment."
        found.append(RunWarning("tick-rates-differ", message))
    return found
