"""What the gate found, as JUnit XML and as a folder for a pull request."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from runbox_desktop.core.text import count_of
from runbox_desktop.export.page import export_html
from runbox_desktop.presentation.markdown import block, inline, markdown_table
from runbox_desktop.presentation.wording import feel_change_cells, feel_change_text
from runbox_desktop.services.exporting import pair_to_export
from runbox_desktop.services.gate import GateResult
from runbox_desktop.services.snapshot import ProjectSnapshot
from runbox_desktop.system.documents import writing_in
from runbox_desktop.system.files import output_file

SUMMARY_NAME = "summary.md"
_MOST_ROWS = 30
_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_MEANINGS = {
    "same": "It feels as it was approved.",
    "changed": "It has changed since it was approved.",
    "unstable": "The harness is not deterministic.",
    "failed": "The recording or one of its checks failed.",
}


def lines_of(result: GateResult) -> list[str]:
    return [*(result.reason or "").splitlines(), *map(feel_change_text, result.changes)]


def write_junit(results: Sequence[GateResult], path: Path) -> None:
    kinds = [{"same": None, "failed": "error"}.get(each.state, "failure") for each in results]
    counts = {"tests": str(len(kinds)), "failures": str(kinds.count("failure")), "errors": str(kinds.count("error"))}
    top = Element("testsuites", counts)
    suite = SubElement(top, "testsuite", counts, name="runbox gate")
    for result, kind in zip(results, kinds, strict=True):
        case = SubElement(suite, "testcase", classname=result.game, name=result.scenario)
        if kind:
            fault = SubElement(case, kind, type=result.state, message=f"{result.state}: {lines_of(result)[0]}")
            fault.text = "\n".join(lines_of(result))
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
    same = sum(each.state == "same" for each in results)
    parts = [
        f"## Game feel: {same} of {count_of(len(results), 'scenario')} as approved",
        markdown_table(("Scenario", "State"), [(each.title, each.state) for each in results]),
    ]
    for at, result in enumerate((each for each in results if each.state != "same"), 1):
        parts += [
            f"### {inline(result.title)}",
            _MEANINGS[result.state],
            *([block(result.reason)] if result.reason else []),
        ]
        if result.approved and result.run and result.changes:
            rows = list(map(feel_change_cells, result.changes))
            parts.append(markdown_table(("What", "Approved", "Now", "Tolerance", "From tick"), rows[:_MOST_ROWS]))
            parts += [f"and {len(rows) - _MOST_ROWS:,} more."] * (len(rows) > _MOST_ROWS)
            name = f"{at}-{re.sub(r'[^A-Za-z0-9]+', '-', result.title)[:80].strip('-')}.html"
            a, b, shown = pair_to_export(snapshot, result.approved, result.run, lambda _: None)
            export_html(a, b, snapshot.verdicts, folder / name, progress, shown)
            parts.append(f"[Side by side]({name}): A is the approved run, “{inline(result.approved.label)}”.")
    with output_file(folder / SUMMARY_NAME) as scratch:
        scratch.write_text("\n\n".join(parts) + "\n", "utf-8")
