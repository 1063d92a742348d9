"""What the deltas say of timing: the presses that were moved, and the one with the least leeway."""

from runbox_desktop.core.runs.extras import is_nearest_timing, moves_in
from runbox_desktop.core.runs.run import Run
from runbox_desktop.presentation.numbers import SLOT_NAMES
from runbox_desktop.presentation.timing_words import moves_text, tightest_text
from runbox_desktop.ui.common.page import Cell, paragraph
from runbox_desktop.ui.state.tracking import Tracking


def timing_paragraphs(tracking: Tracking) -> str:
    return _retimed(tracking) + _leeway(tracking)


def _retimed(tracking: Tracking) -> str:
    page = ""
    for name, side in zip(SLOT_NAMES, tracking.sides, strict=True):
        if side and isinstance(side.run, Run) and (moves := moves_in(side.run.unknown)):
            cells = [Cell(f"{name} is retimed:", "dim"), Cell(f"{moves_text(moves)}.")]
            if not is_nearest_timing(side.run.unknown):
                cells.append(Cell("A nearer timing may exist.", "dim"))
            page += paragraph(*cells)
    return page


def _leeway(tracking: Tracking) -> str:
    a, b = tracking.leeways
    bands_a, bands_b = a.bands if a else (), b.bands if b else ()
    cells = []
    if bands_b:
        cells = [Cell("Least leeway", "dim"), Cell(tightest_text(bands_b, bands_a), bold=True)]
    elif bands_a:
        cells = [Cell("Least leeway in A", "dim"), Cell(tightest_text(bands_a), bold=True)]
    if (a or b) and tracking.leeway_state == "searching":
        cells = [*(cells or [Cell("Finding each press's leeway…", "dim")]), Cell("Stop", link="leeway")]
    elif (a or b) and tracking.leeway_state == "waiting":
        cells.append(Cell("Go on" if cells else "Find each press's leeway", link="leeway"))
    page = paragraph(*cells) if cells else ""
    for name, leeway in zip(SLOT_NAMES, (a, b), strict=True):
        if leeway and leeway.why_none:
            page += paragraph(Cell(f"No leeway is shown, as {name} {leeway.why_none}", "dim"))
    return page
