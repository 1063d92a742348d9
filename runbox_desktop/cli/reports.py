"""The JSON objects that commands print. Programs depend on these keys: add, and never rename or remove."""

from collections.abc import Iterable
from typing import Any

from runbox_desktop.core.comparison import Comparison, cautions, measured_since
from runbox_desktop.core.findings import Problem, RunWarning
from runbox_desktop.core.moments import iso
from runbox_desktop.core.run import Run
from runbox_desktop.core.schema import RULE_KEYS
from runbox_desktop.core.standing import Standing
from runbox_desktop.core.timebase import Timebase
from runbox_desktop.core.verdict import Verdict
from runbox_desktop.services.review import Review

Json = dict[str, Any]


def warning_reports(warnings: Iterable[RunWarning]) -> list[Json]:
    return [{"code": each.code, "message": each.message} for each in warnings]


def run_report(review: Review, run: Run, timebase: Timebase | None = None) -> Json:
    previous = review.predecessors.get(run.key)
    warnings = review.warnings(run) + (timebase.warnings if timebase else ())
    return {
        "key": run.key,
        "game": run.game,
        "scenario": run.scenario,
        "run_id": run.run_id,
        "label": run.label,
        "run_at": iso(run.run_at),
        "frames": run.frames,
        "passed": run.passed,
        "capture_stride": run.capture_stride or (timebase.stride if timebase else 1),
        "has_clip": run.clip is not None,
        "measured": run.measured,
        "measured_reason": run.why_unmeasured,
        "claimed": run.claimed,
        "drift": run.drift,
        "drift_pct": run.drift_pct,
        "previous": previous.key if previous else None,
        "delta_measured": measured_since(previous, run),
        "verdict": review.verdicts.mark_of(run.key),
        "note": review.verdicts.note_of(run.key) or None,
        "kept": run.kept,
        "baseline": review.verdicts.is_baseline(run),
        "tuning": run.tuning or {},
        "warnings": warning_reports(warnings),
    }


def full_report(review: Review, run: Run, timebase: Timebase) -> Json:
    return run_report(review, run, timebase) | {
        "events": [
            {"frame": event.tick, "name": event.name}
            | {axis: value for axis, value in (("x", event.x), ("y", event.y)) if value is not None}
            | dict(event.fields)
            for event in run.events
        ],
        "checks": [check._asdict() for check in run.checks],
        "spans": [span._asdict() | {"status": span.status} for span in run.measurement.spans],
        "measure": dict(zip(RULE_KEYS, run.rule, strict=True)),
        "reason": run.reason,
        "seed": run.seed,
        "claims": dict(run.claims),
        "counts": dict(run.counts),
        "unknown": dict(run.unknown),
        "tick_rate": float(timebase.tick_rate),
        "capture_start": timebase.start if timebase.ticks else run.capture_start,
        "pictures": len(timebase.ticks) or None,
        "folder": run.folder,
    }


def comparison_report(review: Review, comparison: Comparison) -> Json:
    a, b = review.timebase(comparison.a), review.timebase(comparison.b)
    return {
        "a": run_report(review, comparison.a, a),
        "b": run_report(review, comparison.b, b),
        "cautions": warning_reports(cautions(comparison, (a.known_rate, b.known_rate))),
        "delta": {
            "measured": comparison.measured.delta,
            "claimed": comparison.claimed.delta,
            "drift": comparison.drift.delta,
            "frames": comparison.frames.delta,
            "events": {change.name: change.delta for change in comparison.events},
        },
        "tuning": {change.name: {"a": change.a, "b": change.b} for change in comparison.tuning},
        "first_divergence": comparison.first_divergence,
        "divergence": comparison.divergence._asdict() if comparison.divergence else None,
        "ignored_fields": comparison.ignored_fields,
    }


def problem_report(problem: Problem) -> Json:
    return {"path": problem.path, "message": problem.message, "code": problem.code}


def standing_report(review: Review, standing: Standing) -> Json:
    return {
        "key": standing.run.key,
        "verdict": standing.mark,
        "note": standing.note or None,
        "label": standing.run.label,
        "at": iso(standing.at),
        "source": standing.source,
        "run": review.verdicts.state_of(standing.run, review.catalog.runs),
        "measured": standing.run.measured,
        "claimed": standing.run.claimed,
        "hash": standing.run.digest,
    }


def choice_report(choice: Verdict) -> Json:
    return {
        "a": choice.runs[0].key,
        "b": choice.runs[1].key,
        "winner": choice.winner.key if choice.winner else None,
        "at": iso(choice.at),
        "note": choice.note,
        "source": choice.source,
        "blind": choice.blind,
        "question": choice.question,
        "pick": choice.pick,
    }


def tick_note_report(note: Verdict) -> Json:
    return {"key": note.runs[0].key, "tick": note.tick, "note": note.note, "at": iso(note.at), "source": note.source}
