"""state.json: what a batch was asked to play, and whether it has."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from runbox_desktop.core.moments import iso, read_moment
from runbox_desktop.simulation.config import settings_of
from runbox_desktop.simulation.documents import stored, write_object
from runbox_desktop.simulation.plan import Bridge, Plan

NAME = "state.json"
VERSION = 1


@dataclass(frozen=True, slots=True)
class Journal:
    plan: Plan
    label: str | None
    started_at: datetime
    finished: bool = False
    duration_ms: int = 0


def read_journal(folder: Path) -> Journal:
    path = folder / NAME
    with stored(path, VERSION, "Name a batch's state.json, or start a new batch.") as value:
        kept, label = value["bridge"], value["label"]
        bridge = Bridge(tuple(map(str, (kept["command"], *kept["args"]))), Path(kept["cwd"]), kept["reuse_process"])
        return Journal(
            Plan(settings_of(value["config"], path), bridge, Path(value["bridge_file"])),
            None if label is None else str(label),
            read_moment(value["started_at"])[0],
            value["finished"] is True,
            int(value["duration_ms"]),
        )


def write_journal(folder: Path, journal: Journal) -> None:
    value = {
        "version": VERSION,
        "label": journal.label,
        "started_at": iso(journal.started_at),
        "finished": journal.finished,
        "duration_ms": journal.duration_ms,
        "config": journal.plan.settings.as_json(),
        "bridge": journal.plan.bridge.as_json(),
        "bridge_file": str(journal.plan.bridge_file),
        "config_hash": journal.plan.hash,
    }
    write_object(folder / NAME, value)
