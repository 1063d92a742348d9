"""An entry's card."""

import os
from collections.abc import Iterator, Mapping
from typing import Any

from runbox_desktop.core.text import NONE, full_time, scalar
from runbox_desktop.presentation.descriptions import Fact, Facts
from runbox_desktop.presentation.numbers import amount, dollars, duration
from runbox_desktop.sources.ledger.entry import Entry

_FILES = {"Prompt": "prompt_file", "Solution": "solution_file", "Transcript": "transcript_file"}
_PROVENANCE = ("git", "host", "benchmark", "dataset_version", "pipeline", "provenance")
_MOST_FINDINGS = 30


def _fields(value: Any) -> Mapping[str, Any]:
    return value if isinstance(value, dict) else {}


def _flat(name: str, value: Any) -> Iterator[Fact]:
    if isinstance(value, dict) and "sha256" in value:
        yield Fact(name, scalar(value["sha256"])[:12])
    elif isinstance(value, dict):
        for key, each in value.items():
            yield from _flat(key, each)
    elif value is not None:
        yield Fact(name.replace("_", " "), scalar(value))


def _gate(name: str, state: bool | None, words: tuple[str, str], report: Any = None) -> Iterator[Fact]:
    """The result of one check, and what its report found. `words` are those for passing and for failing."""
    if state is None:
        yield Fact(name, "not run", "dim")
    elif state:
        yield Fact(name, words[0], "good")
    else:
        yield Fact(name, words[1], "bad")
    findings = _fields(report).get("findings") or []
    if not isinstance(findings, list):
        findings = [findings]
    for finding in findings[:_MOST_FINDINGS]:
        yield Fact("", scalar(finding), "warn")
    if isinstance(report, str):
        yield Fact("", report, "warn")
    for key in ("error", "misses"):
        if value := _fields(report).get(key):
            yield Fact("", f"{key}: {scalar(value)}", "warn")


def _memory(entry: Entry, row: Mapping[str, Any]) -> Iterator[Fact]:
    if entry.tainted:
        yield Fact("Memory", "tainted", "bad")
        yield Fact("", scalar(row.get("memory_tainted_reason") or "No reason is given."), "warn")
    elif "memory_tainted" in row:
        yield Fact("Memory", "untainted", "good")
    else:
        yield Fact("Memory", "not stated", "dim")


def file_fact(ledger: str, name: str, written: Any) -> Fact:
    """A path in a row is opened only if it leads to a file inside the ledger's folder."""
    if not isinstance(written, str) or not written:
        return Fact(name, "none", "dim")
    folder = os.path.dirname(os.path.realpath(ledger))
    relative = written.replace("\\", "/")
    try:
        # By its name first: on Windows, to resolve a network path is already to contact its host.
        path = os.path.normpath(os.path.join(folder, relative))
        inside = os.path.commonpath([folder, path]) == folder
        if inside:
            path = os.path.realpath(path)
            inside = os.path.commonpath([folder, path]) == folder
    except ValueError:
        inside = False
    if not inside:
        return Fact(name, f"not opened, as it is outside the ledger's folder: {written}", "warn")
    return Fact(name, written, file=path) if os.path.isfile(path) else Fact(name, f"missing: {written}", "dim")


def entry_facts(entry: Entry) -> Facts:
    row = entry.stored.read()
    if row is None:
        return {"Entry": [Fact("", f"Line {entry.line} of the ledger has changed or is gone.", "warn")]}
    outcome = _fields(row.get("outcome"))
    transcript = _fields(row.get("transcript") or row.get("transcript_summary"))
    costs = (
        ("reported", entry.reported),
        ("estimated", entry.estimated),
        ("in its summary, and in no total", entry.summarised),
    )
    return {
        "Outcome": [
            Fact("Levels", entry.figure),
            Fact("Full solve", "yes" if entry.full_solve else "no", "good" if entry.full_solve else "text"),
            Fact("May be banked", "yes" if entry.bankable else "no"),
            Fact("Actions", "not recorded" if entry.action_count is None else amount(entry.action_count)),
            Fact("Started", full_time(entry.started) if entry.started else NONE),
            Fact("Took", duration(entry.seconds)),
            Fact("Cost", next((f"{dollars(cost)} {kind}" for kind, cost in costs if cost is not None), "unknown")),
            Fact("Line", amount(entry.line)),
            *_flat("Method", row.get("method")),
            *_flat("Exit code", row.get("exit_code")),
        ],
        "Integrity": [
            *_memory(entry, row),
            *_gate("Audit", entry.audit, ("clean", "unclean"), outcome.get("audit")),
            *_gate("Knowledge", entry.knowledge_audit, ("clean", "unclean"), row.get("knowledge_audit")),
            *_gate("Replay", entry.replay, ("verified", "not verified")),
            *_gate("Round trip", entry.round_trip, ("passed", "failed"), outcome.get("openworld_roundtrip")),
            *_flat("Source-free", row.get("source_free")),
            *_flat("Fairness", row.get("fairness")),
        ],
        "Model": [*_flat("model", row.get("model_config")), *_flat("params", row.get("params"))],
        "Tokens": [
            *(
                Fact(name.replace("_", " "), amount(count))
                for name, count in _fields(transcript.get("tokens")).items()
                if type(count) is int
            ),
            *(
                fact
                for name in ("num_turns", "n_tool_calls", "cost_basis", "pricing_assumed")
                for fact in _flat(name, transcript.get(name))
            ),
        ],
        "Files": [file_fact(entry.stored.path, name, row.get(field)) for name, field in _FILES.items()],
        "Provenance": [fact for name in _PROVENANCE for fact in _flat(name, row.get(name))],
    }
