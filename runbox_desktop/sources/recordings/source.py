"""Recorded runs as a source."""

from functools import partial

from runbox_desktop.core.comparison import Comparison
from runbox_desktop.core.run import Run
from runbox_desktop.core.text import scalar
from runbox_desktop.presentation.descriptions import ChangeRow, Changes, Fact, Facts, measure_rows, tuning_rows
from runbox_desktop.presentation.numbers import SLOT_NAMES, amount
from runbox_desktop.presentation.wording import span_text
from runbox_desktop.sources.recordings.watcher import Watcher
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
    others = {"Claims": comparison.claims, "Other fields": comparison.fields}
    sections |= {title: list(map(ChangeRow.of, changes)) for title, changes in others.items() if changes}
    sides = zip(SLOT_NAMES, (a, b), strict=True)
    remarks = [f"{side} is not measured: {run.why_unmeasured}." for side, run in sides if run.why_unmeasured]
    for each in comparison.measures:
        reasons = {
            side: value.reason for side, value in zip(SLOT_NAMES, each[1:], strict=True) if value and value.reason
        }
        if len(reasons) == 2 and len(set(reasons.values())) == 1:
            reasons = {"A or B": reasons["A"]}
        remarks += (f"No {each.name} for {side}: {reason}." for side, reason in reasons.items())
    return Changes(None if comparison.measured.delta is None else (measured.difference, "measured"), sections, remarks)


RECORDINGS = Source(
    lambda project: None if project.is_ledger else Watcher(project.locator()), {Run: Describer(_facts, _changes)}
)
