"""What the gate found, as JUnit XML and as a folder for a pull request."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from runbox_desktop.core.text import count_of
from runbox_desktop.export.page import export_html
from runbox_desktop.presentation.markdown import block, inline, markdown_table
from runbox_desktop.presentation.wording import feel_change_cells, feel_change_text
from runbox_desktop.services.comparing.exporting import pair_to_export
from runbox_desktop.services.gate.gate import GateResult
from runbox_desktop.services.projects.snapshot import ProjectSnapshot
from runbox_desktop.system.documents import writing_in
from runbox_desktop.system.files import output_file

SUMMARY_NAME = "summary.md"
_MOST_ROWS = 30
_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_MEANINGS = {
    "changed": "It has changed since it was approved.",
    "unstable": "The harness is not deterministic.",
    "failed": "It could not be compared, or one of its checks failed.",
}
_JUNIT_TAGS = {"changed": "failure", "unstable": "failure", "failed": "error"}


def lines_of(result: GateResult, most_changes: int | None = None) -> list[str]:
    """Its reason, and then its changes."""
    shown = result.changes[:most_changes]
    lines = [*(result.reason or "").splitlines(), *map(feel_change_text, shown)]
    if len(shown) < len(result.changes):
        lines.append(f"and {len(result.changes) - len(shown):,} more")
    return lines


def not_compared_lines(result: GateResult) -> list[str]:
    return [f"Not compared: {phrase}." for phrase in result.not_compared]


def write_junit(results: Sequence[GateResult], path: Path) -> None:
    tags = [_JUNIT_TAGS.get(each.state) for each in results]
    counts = {"tests": str(len(tags)), "failures": str(tags.count("failure")), "errors": str(tags.count("error"))}
    top = Element("testsuites", counts)
    suite = SubElement(top, "testsuite", counts, name="runbox gate")
    for result, tag in zip(results, tags, strict=True):
        case = SubElement(suite, "testcase", classname=result.game, name=result.scenario)
        if tag:
            lines = lines_of(result)
            fault = SubElement(case, tag, type=result.state, message=f"{result.state}: {lines[0]}")
            fault.text = "\n".join(lines)
        if result.not_compared:
            SubElement(case, "system-out").text = "\n".join(not_compared_lines(result))
    indent(top)
    text = _NOT_XML.sub("\ufffd", tostring(top, "unicode"))
    with writing_in(path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)
    with output_file(path) as scratch:
        scratch.write_text(f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n', "utf-8")


def write_report(
    snapshot: ProjectSnapshot, results: Sequence[GateResult], folder: Path, progress: Callable[[float], None]
) -> None:
    with writing_in(folder):
        folder.mkdir(parents=True, exist_ok=True)
    others = [each for each in results if each.state != "same"]
    rows = [(each.title, each.state, "; ".join(each.not_compared)) for each in results]
    parts = [
        f"## Game feel: {len(results) - len(others)} of {count_of(len(results), 'scenario')} as approved",
        markdown_table(("Scenario", "State", "Not compared"), rows),
    ]
    for number, result in enumerate(others, 1):
        parts += [f"### {inline(result.title)}", _MEANINGS[result.state]]
        if result.reason:
            parts.append(block(result.reason))
        if result.approved and result.run and result.changes:
            parts += _changes_table(result)
            slug = re.sub(r"[^A-Za-z0-9]+", "-", result.title)[:80].strip("-")
            name = f"{number}-{slug}.html"
            a, b, shown = pair_to_export(snapshot, result.approved, result.run, lambda _: None)
            export_html(a, b, snapshot.verdicts, folder / name, progress, shown)
            parts.append(f"[Side by side]({name}): A is the approved run, “{inline(result.approved.label)}”.")
    with output_file(folder / SUMMARY_NAME) as scratch:
        scratch.write_text("\n\n".join(parts) + "\n", "utf-8")


def _changes_table(result: GateResult) -> list[str]:
    rows = [feel_change_cells(each) for each in result.changes[:_MOST_ROWS]]
    parts = [markdown_table(("What", "Approved", "Now", "Tolerance", "From tick"), rows)]
    if len(result.changes) > _MOST_ROWS:
        parts.append(f"and {len(result.changes) - _MOST_ROWS:,} more.")
    return parts
