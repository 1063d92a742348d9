"""state.json: what a batch was asked to play, and whether it has."""

from pathlib import Path

from pydantic import AwareDatetime

from runbox_desktop.games.adapter.bridge import Bridge
from runbox_desktop.sources.simulation.config import Plan, SimulationConfig
from runbox_desktop.system.documents import Stored, write_object

NAME = "state.json"


class Journal(Stored):
    label: str | None
    started_at: AwareDatetime
    finished: bool = False
    duration_ms: int = 0
    config: SimulationConfig
    bridge: Bridge
    bridge_file: Path

    @property
    def plan(self) -> Plan:
        return Plan(self.config, self.bridge, self.bridge_file)


def read_journal(folder: Path) -> Journal:
    return Journal.read(folder / NAME, "Name a batch's state.json, or start a new batch.")


def write_journal(folder: Path, journal: Journal) -> None:
    write_object(folder / NAME, journal.model_dump(mode="json") | {"config_hash": journal.plan.hash})
