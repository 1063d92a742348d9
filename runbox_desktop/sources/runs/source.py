"""Recorded runs as a source."""

from functools import partial

from runbox_desktop.core.comparing.comparison import Comparison
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.text import scalar
from runbox_desktop.core.tracks.goal import missed_goal
from runbox_desktop.core.tracks.measure import MeasureRule
from runbox_desktop.presentation.descriptions import (
    ChangeRow,
    Changes,
    Fact,
    Facts,
    measure_rows,
    span_rows,
    tuning_rows,
)
from runbox_desktop.presentation.numbers import SLOT_NAMES, amount
from runbox_desktop.presentation.wording import span_text
from runbox_desktop.sources.runs.watcher import Watcher
from runbox_desktop.sources.source import Describer, Source


def _facts(run: Run) -> Facts:
    return {
        "Checks": [Fact("ok" if each.ok else "FAILED", each.name, more=(each.detail or "",)) for each in run.checks],
        "Spans": [Fact(*span_text(span, run.rule)) for span in run.measurement.spans],
        "Tuning": [Fact(name, scalar(value)) for name, value in run.tuning.items()],
        "Events": [Fact(str(each.tick), each.name, more=(amount(each.x), amount(each.y))) for each in run.events],
        "Other fields": [Fact(name, scalar(value)) for name, value in run.unknown.items()],
    }


def _changes(a: Run, b: Run, comparison: Comparison) -> Changes:
    measured = ChangeRow.of(comparison.measured)
    if comparison.measured.subtracts:
        measured = measured._replace(name=a.rule.title, name_in_json=measured.name)
    sections = {
        "Measures": [
            *measure_rows(comparison),
            measured,
            ChangeRow.of(comparison.claimed),
            ChangeRow.of(comparison.drift, partial(amount, signed=True)),
            ChangeRow.of(comparison.drift_pct, partial(amount, signed=True, decimals=2, even=True)),
            ChangeRow.of(comparison.frames),
        ],
        "Tuning": tuning_rows(comparison),
        "Events": [ChangeRow.of(change) for change in comparison.events],
    }
    if spans := span_rows(comparison):
        sections["Spans"] = spans
    others = {"Claims": comparison.claims, "Other fields": comparison.fields}
    sections |= {title: list(map(ChangeRow.of, changes)) for title, changes in others.items() if changes}
    return Changes(_headline(comparison, measured), sections, _why_values_are_missing(a, b, comparison))


def _headline(comparison: Comparison, measured: ChangeRow) -> tuple[str, str] | None:
    lead = next((each for each in comparison.measures if each.leads), None)
    if lead is None:
        return None if comparison.measured.delta is None else (measured.difference, measured.name)
    if lead.change.delta is None:
        return None
    return f"{ChangeRow.of(lead.change).difference} {lead.unit or ''}".strip(), lead.name


def _is_meant_to_be_measured(run: Run) -> bool:
    """The usual rule is of a jump, which is not missing from a game that has none."""
    return run.rule != MeasureRule() or bool(run.measurement.spans) or run.claimed is not None


def _why_values_are_missing(a: Run, b: Run, comparison: Comparison) -> list[str]:
    remarks = []
    expects_a_value = _is_meant_to_be_measured(a) or _is_meant_to_be_measured(b)
    for side, run in zip(SLOT_NAMES, (a, b), strict=True):
        if missed := missed_goal(run.checks):
            remarks.append(f"{side} missed its goal: {missed.detail}." if missed.detail else f"{side} missed its goal.")
        if run.why_unmeasured and expects_a_value:
            remarks.append(f"{side} is not measured: {run.why_unmeasured}.")
    for measure in comparison.measures:
        values = zip(SLOT_NAMES, (measure.a, measure.b), strict=True)
        reasons = {side: value.reason for side, value in values if value and value.reason}
        if len(reasons) == 2 and reasons["A"] == reasons["B"]:
            reasons = {"A or B": reasons["A"]}
        remarks += (f"No {measure.name} for {side}: {reason}." for side, reason in reasons.items())
    return remarks


RECORDINGS = Source(
    lambda project: None if project.is_ledger else Watcher(project.locator()), {Run: Describer(_facts, _changes)}
)
