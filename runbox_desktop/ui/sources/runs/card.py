"""The sections of a run's card."""

from collections.abc import Mapping
from itertools import islice
from typing import Any

from runbox_desktop.core.runs.events import NOTE
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.text import scalar
from runbox_desktop.core.timing.placing import GameSetting
from runbox_desktop.core.timing.timebase import Timebase
from runbox_desktop.presentation.wording import event_text, run_facts, span_text
from runbox_desktop.ui.common.page import Cell
from runbox_desktop.ui.sources.view import Block


def run_blocks(run: Run, timebase: Timebase | None, setting: GameSetting, most: int) -> list[Block]:
    def values(title: str, named: Mapping[str, Any]) -> Block:
        return title, [(Cell(name, "dim"), scalar(value)) for name, value in islice(named.items(), most)], len(named)

    facts: list[tuple[Cell | str, ...]] = [(Cell(name, "dim"), value) for name, value in run_facts(run, timebase)]
    if run.clip and run.capture_start is None and setting.capture_start is None:
        facts.append(("", Cell("First tick assumed: set it", "dim", link="timing")))
    if timebase and timebase.choices:
        facts.append(("", Cell("The clip fits two ways: choose", "dim", link="reading")))
    checks = [
        (Cell("✓", "good") if check.ok else Cell("✗", "bad"), check.name, Cell(check.detail or "", "dim"))
        for check in run.checks[:most]
    ]
    spans = []
    for span in run.measurement.spans[:most]:
        ticks, outcome = span_text(span, run.rule)
        spans.append((Cell(ticks, link=str(span.start)), Cell(outcome, bold=span is run.measurement.span)))
    notes = [event for event in run.events if event.name == NOTE]
    return [
        ("Run", facts, 0),
        ("Checks", checks, len(run.checks)),
        values("Tuning", run.tuning),
        (f"Spans: {run.rule.start} to {run.rule.end}", spans, len(run.measurement.spans)),
        values("Claims", run.claims),
        values("Counts", run.counts),
        ("Notes", [(Cell(event_text(each), link=str(each.tick)),) for each in notes[:most]], len(notes)),
        values("Other fields", run.unknown),
    ]
