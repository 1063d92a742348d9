"""What a page is told of one run."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any

from runbox_desktop.core.best import chain_of_wins
from runbox_desktop.core.events import NOTE
from runbox_desktop.core.item import Item
from runbox_desktop.core.markers import Markers
from runbox_desktop.core.standing import Verdicts
from runbox_desktop.core.text import scalar
from runbox_desktop.export.sides import Side
from runbox_desktop.presentation.marker_styles import MarkerStyles
from runbox_desktop.presentation.wording import event_text, run_facts, span_text


def changing(ticks: Sequence[int], value_at: Callable[[int], object]) -> list[tuple[int, object]]:
    """Each value with the tick from which it holds."""
    return [(next(same), value) for value, same in groupby(ticks, value_at)]


def side_data(side: Side, ticks: Sequence[int], verdicts: Verdicts) -> dict[str, Any]:
    run, span = side.run, side.run.measurement.span
    notes = [(each.tick or 0, each.note or "") for each in verdicts.tick_notes_of(run)]
    markers = Markers(run, notes).between(float("-inf"), float("inf"))
    warnings = run.warnings + side.timebase.warnings + verdicts.warnings_for(run)
    return {
        "label": run.label,
        "key": run.key,
        "frames": run.frames,
        "offset": side.offset,
        "fault": None if side.playable else side.why_no_picture,
        "remarks": changing(ticks, side.remark),
        "doubts": changing(ticks, side.doubts),
        "mark": verdicts.mark_of(run.key) if run.passed else "failed",
        "notes": [*filter(None, [verdicts.note_of(run.key)]), *(f"Tick {tick}: {text}" for tick, text in notes)],
        "facts": run_facts(run, side.timebase),
        "tuning": [(name, scalar(value)) for name, value in run.tuning.items()],
        "wins": win_rows(verdicts, run),
        "warnings": [each.message for each in warnings],
        "span": (span.start, span.end, span_text(span, run.rule)[1]) if span else None,
        "markers": [(event.tick + side.offset, event.name, event_text(event)) for event in markers],
    }


def marks_data(runs: Sequence[Item], verdicts: Verdicts) -> list[dict[str, Any]]:
    marks = MarkerStyles().of_all(runs, [NOTE] * any(map(verdicts.tick_notes_of, runs)))
    return [{"kind": kind, **mark._asdict()} for kind, mark in marks.items()]


def win_rows(verdicts: Verdicts, run: Item) -> list[tuple[str, str]]:
    """What it beat, and what those had beaten, each with the reason."""
    wins = chain_of_wins(verdicts, run)
    return [(f"“{each.winner.label}” over “{each.loser.label}”", each.choice.note or "") for each in wins]
