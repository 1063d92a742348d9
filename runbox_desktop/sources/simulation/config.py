"""simulation.json: what a batch is asked to play, and through which adapter."""

import hashlib
import json
import os
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field, field_validator, model_validator

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.ranges import Name
from runbox_desktop.games.adapter import limits
from runbox_desktop.games.adapter.bridge import Bridge, load_bridge
from runbox_desktop.system.documents import read_object
from runbox_desktop.system.user_files import UserFile, Whole, WrongField, beside

_NAME_A_CONFIG = "Name a simulation.json, written as plain JSON."
_NAME_A_BRIDGE = "Write the path of the adapter's bridge.json there, or give --driver-config FILE."
_LIST_ACTIONS = f"List 1 to {limits.STEPS} action ids, each a string of 1 to {limits.ID_LENGTH} characters."


def _count(most: int) -> Any:
    return Field(ge=1, le=most, description=f"Write a whole number from 1 to {most}, without quotes.")


class Strategy(UserFile):
    name: str = Field(
        pattern=r"^[a-z][a-z0-9_-]{0,63}$",
        description="Start with a letter from a to z, and go on with at most 63 of a-z, 0-9, _ and -.",
    )
    policy: Literal["random", "scripted", "scored"] = Field(description='Write "random", "scripted" or "scored".')
    actions: list[Annotated[str, Field(min_length=1, max_length=limits.ID_LENGTH)]] = Field(
        [], max_length=limits.STEPS, description=_LIST_ACTIONS, exclude_if=lambda actions: not actions
    )

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.name in limits.REFUSED_NAMES:
            raise WrongField("The protocol refuses that name. Choose another.", "name")
        if self.actions and self.policy != "scripted":
            raise WrongField('Only the policy "scripted" plays them. Remove them, or change the policy.', "actions")
        if self.policy == "scripted" and not self.actions:
            raise WrongField(_LIST_ACTIONS, "actions")
        return self


class SimulationConfig(UserFile):
    version: Whole = Field(ge=1, le=1, description="This Runbox reads version 1. Update Runbox, or write the number 1.")
    seed: Name | Whole = Field(description='Write a string or a whole number, such as "balance-1".')
    runs: Annotated[Whole, _count(limits.GAMES)]
    max_steps: Annotated[Whole, _count(limits.STEPS)]
    workers: Annotated[Whole, _count(limits.WORKERS)] = 1
    strategies: list[Strategy] = Field(
        min_length=1,
        max_length=limits.STRATEGIES,
        description=f'List 1 to {limits.STRATEGIES} objects, such as [{{"name": "any", "policy": "random"}}].',
    )
    reuse_process: bool = Field(False, description="Write true or false, without quotes.")
    driver_config: str = Field("", description=_NAME_A_BRIDGE, exclude=True)

    @field_validator("strategies")
    @classmethod
    def _check_names(cls, strategies: list[Strategy]) -> list[Strategy]:
        for at, each in enumerate(strategies):
            if any(earlier.name == each.name for earlier in strategies[:at]):
                raise WrongField("An earlier strategy has that name. Give each its own.", at, "name")
        return strategies


class AdapterCommand(NamedTuple):
    """What a person is shown, and agrees to run."""

    command: tuple[str, ...]
    cwd: str


class Plan(NamedTuple):
    settings: SimulationConfig
    bridge: Bridge
    bridge_file: Path

    @property
    def command(self) -> tuple[str, ...]:
        return self.bridge.command, *self.bridge.args

    @property
    def adapter_command(self) -> AdapterCommand:
        return AdapterCommand(self.command, self.bridge.cwd)

    def check_agreed(self, agreed: AdapterCommand | None) -> None:
        """A batch's file may have been edited since its command was shown. None is for a command that was typed."""
        if agreed is not None and agreed != self.adapter_command:
            raise Refusal(
                "The batch's command has changed since it was shown, so nothing was run. Try again to see it."
            )

    @property
    def runs(self) -> int:
        return self.settings.runs

    @property
    def reuses_process(self) -> bool:
        return self.settings.reuse_process or self.bridge.reuse_process

    @property
    def hash(self) -> str:
        whole = json.dumps([self.settings.model_dump(), self.bridge.model_dump()], sort_keys=True)
        return hashlib.sha256(whole.encode()).hexdigest()


def load_plan(config: Path, driver: Path | None) -> Plan:
    settings = SimulationConfig.read(config, _NAME_A_CONFIG)
    if not (driver or settings.driver_config):
        raise Refusal(f"{config}: driver_config is missing. {_NAME_A_BRIDGE}")
    driver = driver or beside(config, settings.driver_config)
    return Plan(settings, load_bridge(driver), Path(os.path.abspath(driver)))


def usual_bridge(config: Path) -> Path | None:
    """The bridge.json beside a config that names none."""
    usual = config.parent / "bridge.json"
    return usual if not read_object(config, _NAME_A_CONFIG).get("driver_config") and usual.is_file() else None
