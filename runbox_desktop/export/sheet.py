"""Every run as a row of a CSV file."""

import csv
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from runbox_desktop.core.comparing.comparison import measure_cautions, measured_since
from runbox_desktop.core.comparing.leading import Leading
from runbox_desktop.core.runs.catalog import Catalog
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.timestamps import iso
from runbox_desktop.core.tracks.named_measures import Measures
from runbox_desktop.core.verdicts.standing import Verdicts
from runbox_desktop.export.target import export_file

# These come last, so that a spreadsheet that counts columns finds the others where they have always been.
_LEADING_COLUMNS = ("measured_name", "leading_name", "leading", "leading_unit", "delta_leading")
_FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")


def text_cell(text: str) -> str:
    """The text, behind an apostrophe where a spreadsheet would take it for a formula."""
    first = next((each for each in text if each.isprintable() and not each.isspace()), "")
    return f"'{text}" if first in _FORMULA_STARTS or text.startswith(("\t", "\r", "\n")) else text


def _cell(value: Any) -> str | float:
    if value is None:
        return ""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return value
    return text_cell(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))


def _columns(catalog: Catalog, verdicts: Verdicts) -> dict[str, Callable[[Item], Any]]:
    def previous(run: Item) -> str | None:
        before = catalog.previous(run)
        return before.key if before else None

    def warnings(run: Item) -> str:
        found = run.warnings + verdicts.warnings_for(run) + measure_cautions(catalog.previous(run), run)
        return " ".join(each.code for each in found)

    return {
        "key": lambda run: run.key,
        "game": lambda run: run.game,
        "scenario": lambda run: run.group[1],
        "run_id": lambda run: run.name,
        "label": lambda run: run.label,
        "run_at": lambda run: iso(run.run_at),
        "frames": lambda run: run.frames,
        "passed": lambda run: run.passed,
        "has_clip": lambda run: run.clip is not None,
        "measured": lambda run: run.measured,
        "measured_reason": lambda run: run.why_unmeasured,
        "claimed": lambda run: run.claimed,
        "drift": lambda run: run.drift,
        "drift_pct": lambda run: run.drift_pct,
        "previous": previous,
        "delta_measured": lambda run: measured_since(catalog.previous(run), run),
        "verdict": lambda run: verdicts.mark_of(run.key),
        "note": lambda run: verdicts.note_of(run.key),
        "seed": lambda run: run.seed if isinstance(run, Run) else None,
        "warnings": warnings,
    }


def _leading_cells(leading: Leading, before: Leading | None) -> list[Any]:
    """What `measured` is, and then the number that the window shows the run by."""
    unit = leading.measure.unit if leading.measure else None
    return [leading.run.rule.title, leading.name, leading.value, unit, leading.since(before)]


def export_csv(
    catalog: Catalog,
    verdicts: Verdicts,
    measures_of: Callable[[Item], Measures],
    path: Path,
    progress: Callable[[float], None],
) -> None:
    runs, columns = catalog.newest_first(), _columns(catalog, verdicts)
    tuning = sorted({name for run in runs for name in run.tuning})
    measured = {}
    for done, run in enumerate(runs):
        progress(done / len(runs))
        measured[run.key] = measures_of(run)
    names = sorted({name for each in measured.values() for name in each})
    leading = {run.key: Leading.of(run, measured[run.key]) for run in runs}
    # Without the byte order mark, Excel reads UTF-8 as the local code page.
    with (
        export_file(path, runs) as scratch,
        scratch.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file,
    ):
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        titles = (f"{what}.{name}" for name in names for what in ("measures", "units"))
        writer.writerow([*columns, *(f"tuning.{name}" for name in tuning), *titles, *_LEADING_COLUMNS])
        for run in runs:
            cells = [*(read(run) for read in columns.values()), *map(run.tuning.get, tuning)]
            for each in map(measured[run.key].get, names):
                cells += (each.value, each.unit) if each else (None, None)
            previous = catalog.previous(run)
            cells += _leading_cells(leading[run.key], leading[previous.key] if previous else None)
            writer.writerow(map(_cell, cells))
        progress(1)
