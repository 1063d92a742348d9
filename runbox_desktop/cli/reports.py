"""The JSON objects that commands print. Programs depend on these keys: add, and never rename or remove."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from runbox_desktop.core.comparing.comparison import Comparison, cautions, measured_since
from runbox_desktop.core.comparing.matching import Match, matches
from runbox_desktop.core.problems import Problem, RunWarning
from runbox_desktop.core.runs.extras import is_nearest_timing, moves_in
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.runs.result_format import RULE_KEYS
from runbox_desktop.core.runs.run import Run, stated_capture
from runbox_desktop.core.timestamps import iso
from runbox_desktop.core.timing.timebase import Timebase
from runbox_desktop.core.tracks.measure import Span
from runbox_desktop.core.verdicts.ballots import Tally
from runbox_desktop.core.verdicts.best import is_best
from runbox_desktop.core.verdicts.standing import Standing, Verdicts
from runbox_desktop.core.verdicts.verdict import BallotVerdict, ChoiceVerdict, TickNoteVerdict
from runbox_desktop.presentation.descriptions import ChangeRow
from runbox_desktop.services.projects.snapshot import ProjectSnapshot
from runbox_desktop.sources.table import changes_of, facts_of

if TYPE_CHECKING:
    from runbox_desktop.services.recording.batch import RecordedBatch
    from runbox_desktop.sources.playtest.files import Finding, Playtest

Json = dict[str, Any]


def warning_reports(warnings: Iterable[RunWarning]) -> list[Json]:
    return [{"code": each.code, "message": each.message} for each in warnings]


def item_report(item: Item) -> Json:
    return {"key": item.key, "kind": item.kind, "label": item.label, "parent": item.parent}


def run_report(snapshot: ProjectSnapshot, run: Item, timebase: Timebase | None = None) -> Json:
    previous = snapshot.predecessors.get(run.key)
    warnings = snapshot.warnings(run) + (timebase.warnings if timebase else ())
    return {
        "key": run.key,
        "game": run.game,
        "scenario": run.group[1],
        "run_id": run.name,
        "label": run.label,
        "run_at": iso(run.run_at),
        "frames": run.frames,
        "passed": run.passed,
        "capture_stride": stated_capture(run)[0] or (timebase.stride if timebase else 1),
        "has_clip": run.clip is not None,
        "measured": run.measured,
        "measured_reason": run.why_unmeasured,
        "claimed": run.claimed,
        "drift": run.drift,
        "drift_pct": run.drift_pct,
        "previous": previous.key if previous else None,
        "delta_measured": measured_since(previous, run),
        "verdict": snapshot.verdicts.mark_of(run.key),
        "note": snapshot.verdicts.note_of(run.key) or None,
        "kept": run.kept,
        "baseline": snapshot.verdicts.is_baseline(run),
        "best": is_best(snapshot.verdicts, run),
        "tuning": run.tuning or {},
        "source": run.source.fields if isinstance(run, Run) and run.source else None,
        **retimed_report(run.unknown if isinstance(run, Run) else {}),
        "warnings": warning_reports(warnings),
    }


def retimed_report(fields: Mapping[str, Any]) -> Json:
    """`fields` are those of a run's result.json."""
    moves = moves_in(fields)
    return {
        "retimed": [move._asdict() for move in moves],
        "retimed_nearest": is_nearest_timing(fields) if moves else None,
    }


def full_report(snapshot: ProjectSnapshot, run: Item, timebase: Timebase) -> Json:
    own = run if isinstance(run, Run) else None
    report = run_report(snapshot, run, timebase) | item_report(run)
    tracks = snapshot.measurer.tracks(run)
    measures = snapshot.measurer.of(run).items()
    if own is None:
        report["facts"] = {title: [each[:2] for each in rows] for title, rows in facts_of(run).items()}
    return report | {
        "events": [
            {"frame": event.tick, "name": event.name}
            | {axis: value for axis, value in (("x", event.x), ("y", event.y)) if value is not None}
            | dict(event.fields)
            for event in run.events
        ],
        "checks": [check._asdict() for check in own.checks] if own else [],
        "spans": list(map(_span_report, run.measurement.spans)),
        "measure": dict(zip(RULE_KEYS, run.rule, strict=True)),
        "reason": own.reason if own else None,
        "seed": own.seed if own else None,
        "claims": dict(own.claims) if own else {},
        "counts": dict(own.counts) if own else {},
        "unknown": dict(own.unknown) if own else {},
        "tick_rate": float(timebase.tick_rate),
        "capture_start": timebase.start if timebase.ticks else stated_capture(run)[1],
        "pictures": len(timebase.ticks) or None,
        "folder": run.folder,
        "tracks": [
            {"name": name, "kind": track.kind, "unit": run.units.get(name)}
            for name, track in (tracks.by_name if tracks else {}).items()
        ],
        "measures": {name: {"value": each.value, "unit": each.unit, "reason": each.reason} for name, each in measures},
        "measure_spans": {name: list(map(_span_report, each.spans)) for name, each in measures if each.rule},
    }


def _span_report(span: Span) -> Json:
    return span._asdict() | {"status": span.status}


def comparison_report(snapshot: ProjectSnapshot, comparison: Comparison) -> Json:
    a, b = snapshot.timebase(comparison.a), snapshot.timebase(comparison.b)
    changes = changes_of(comparison)
    track_divergence = snapshot.track_divergence(comparison)
    return {
        "a": run_report(snapshot, comparison.a, a),
        "b": run_report(snapshot, comparison.b, b),
        "cautions": warning_reports(cautions(comparison, (a.known_rate, b.known_rate))),
        "delta": {
            "measured": comparison.measured.delta,
            "claimed": comparison.claimed.delta,
            "drift": comparison.drift.delta,
            "frames": comparison.frames.delta,
            "events": {change.name: change.delta for change in comparison.events},
            "measures": {each.name: each.change.delta for each in comparison.measures},
            "claims": {change.name: change.delta for change in comparison.claims},
            "fields": {change.name: change.delta for change in comparison.fields},
        },
        "tuning": {change.name: {"a": change.a, "b": change.b} for change in comparison.tuning},
        "first_divergence": comparison.first_divergence,
        "divergence": comparison.divergence._asdict() if comparison.divergence else None,
        "first_track_divergence": track_divergence._asdict() if track_divergence else None,
        "matches": [_match_report(each) for each in matches(comparison.a, comparison.b)],
        "ignored_fields": comparison.ignored_fields,
        "changes": {title: [_row_report(row) for row in rows] for title, rows in changes.sections.items()},
        "remarks": changes.remarks,
    }


def _row_report(row: ChangeRow) -> Json:
    name = row.name_in_json or row.name
    return {"name": name, "a": row.a, "b": row.b, "difference": row.difference, "changed": row.changed}


def _match_report(match: Match) -> Json:
    return {"name": match.name, "a": match.a, "b": match.b, "ticks": match.ticks, "dx": match.dx, "dy": match.dy}


def batch_report(snapshot: ProjectSnapshot, batch: "RecordedBatch") -> Json:
    return {
        "runs": [run_report(snapshot, run) for run in batch.runs],
        "failures": [each._asdict() for each in batch.failures],
        "remarks": batch.remarks,
    }


def problem_report(problem: Problem) -> Json:
    return {"path": problem.path, "message": problem.message, "code": problem.code}


def standing_report(snapshot: ProjectSnapshot, standing: Standing) -> Json:
    return {
        "key": standing.run.key,
        "verdict": standing.mark,
        "note": standing.note or None,
        "label": standing.run.label,
        "at": iso(standing.at),
        "source": standing.source,
        "run": snapshot.verdicts.state_of(standing.run, snapshot.catalog.runs),
        "measured": standing.run.measured,
        "claimed": standing.run.claimed,
        "hash": standing.run.digest,
    }


def choice_report(choice: ChoiceVerdict | BallotVerdict) -> Json:
    return {
        "a": choice.runs[0].key,
        "b": choice.runs[1].key,
        "winner": choice.winner.key if choice.winner else None,
        "at": iso(choice.at),
        "note": choice.note,
        "source": choice.source,
        "blind": choice.blind,
        "question": choice.question if choice.kind == "choice" else None,
        "pick": choice.pick if choice.kind == "choice" else None,
        "for_tuner": choice.only_informs,
        "by_hand": choice.kind == "choice" and bool(choice.by_hand),
    }


def tally_report(each: Tally) -> Json:
    return {
        "by": each.by,
        "key": each.run.key,
        "label": each.run.label,
        "won": each.won,
        "lost": each.lost,
        "tied": each.tied,
    }


def tick_note_report(note: TickNoteVerdict) -> Json:
    return {"key": note.runs[0].key, "tick": note.tick, "note": note.note, "at": iso(note.at), "source": note.source}


def playtest_report(folder: Path, playtest: "Playtest", verdicts: Verdicts) -> Json:
    # Only the commands about playtests load them.
    from runbox_desktop.sources.playtest.items import judged_as, playthrough_key

    def finding_report(finding: "Finding") -> Json:
        ruling, comment = verdicts.ruling_on(judged_as(playtest.game, finding).key)
        tape = finding.tape_in(folder)
        return finding.model_dump(include={"id", "kind", "status", "title", "step", "seed", "repro", "screen"}) | {
            "severity": finding.severity,
            "count": len(finding.seen_in),
            "shortest": finding.is_shortest and finding.status == "reproduced",
            "playthrough": None if tape else playthrough_key(folder, finding.playthrough),
            "tape": tape and str(tape),
            "scenario": finding.scenario,
            "place": dict(zip("xyz", finding.place, strict=False)) or None,
            "ruling": ruling,
            "comment": comment or None,
        }

    fields = {"persona", "seed", "actions", "screens"}
    search = playtest.search
    return {
        "playtest_dir": str(folder),
        "playthroughs": [
            {"key": playthrough_key(folder, each.name), **each.model_dump(include=fields), "ended": each.ended or None}
            for each in playtest.playthroughs
            if each.screens
        ],
        "findings": list(map(finding_report, playtest.findings)),
        "search": search
        and {
            "places": search.places,
            "ticks": search.ticks,
            "ended": search.ended or None,
            "inputs": search.inputs,
            "personas": [{"persona": name, **each.model_dump()} for name, each in search.tallies.items()],
        },
        "tokens": playtest.model.tokens if playtest.model else None,
        "remarks": playtest.remarks,
        "warnings": playtest_warnings(playtest),
    }


def playtest_warnings(playtest: "Playtest") -> list[Json]:
    return [{"code": code, "message": message} for code, message in playtest.warnings.items()]
