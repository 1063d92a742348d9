"""What a batch is asked to play, and through which adapter."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from runbox_desktop.simulation.documents import Json


@dataclass(frozen=True, slots=True)
class Strategy:
    name: str
    policy: str
    actions: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Bridge:
    command: tuple[str, ...]
    cwd: Path
    reuse_process: bool = False

    def as_json(self) -> Json:
        program, *args = self.command
        return {"command": program, "args": args, "cwd": str(self.cwd), "reuse_process": self.reuse_process}


@dataclass(frozen=True, slots=True)
class Settings:
    seed: str | int
    runs: int
    max_steps: int
    workers: int
    strategies: tuple[Strategy, ...]
    reuse_process: bool

    def as_json(self) -> Json:
        strategies = [
            {"name": each.name, "policy": each.policy} | ({"actions": list(each.actions)} if each.actions else {})
            for each in self.strategies
        ]
        return {
            "version": 1,
            "seed": self.seed,
            "runs": self.runs,
            "max_steps": self.max_steps,
            "workers": self.workers,
            "strategies": strategies,
            "reuse_process": self.reuse_process,
        }


@dataclass(frozen=True, slots=True)
class Plan:
    settings: Settings
    bridge: Bridge
    bridge_file: Path

    @property
    def command(self) -> tuple[str, ...]:
        return self.bridge.command

    @property
    def cwd(self) -> Path:
        return self.bridge.cwd

    @property
    def runs(self) -> int:
        return self.settings.runs

    @property
    def reuses_process(self) -> bool:
        return self.settings.reuse_process or self.bridge.reuse_process

    @property
    def hash(self) -> str:
        whole = json.dumps([self.settings.as_json(), self.bridge.as_json()], sort_keys=True)
        return hashlib.sha256(whole.encode()).hexdigest()
