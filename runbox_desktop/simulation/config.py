"""simulation.json and bridge.json, checked field by field."""

import difflib
import os
import re
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.fields import excerpt
from runbox_desktop.simulation import limits
from runbox_desktop.simulation.documents import Json, read_object
from runbox_desktop.simulation.plan import Bridge, Plan, Settings, Strategy

POLICIES = ("random", "scripted", "scored")
_SETTINGS = ("version", "seed", "runs", "max_steps", "workers", "strategies", "driver_config", "reuse_process")
_NAME = re.compile(r"[a-z][a-z0-9_-]{0,63}")
_NAME_A_CONFIG = "Name a simulation.json, written as plain JSON."
_PYTHONS = {"python": "python3", "python3": "python"}


def load_plan(config: Path, driver: Path | None) -> Plan:
    value = read_object(config, _NAME_A_CONFIG)
    settings = settings_of(value, config)
    if driver is None:
        named = value.get("driver_config")
        if not isinstance(named, str) or not named:
            fix = "Write the path of the adapter's bridge.json there, or give --driver-config FILE."
            raise _Fields(value, config).wrong("driver_config", fix)
        driver = _beside(config, named)
    return Plan(settings, load_bridge(driver), Path(os.path.abspath(driver)))


def usual_bridge(config: Path) -> Path | None:
    """The bridge.json beside a config that names none."""
    beside = config.parent / "bridge.json"
    return beside if not read_object(config, _NAME_A_CONFIG).get("driver_config") and beside.is_file() else None


def settings_of(value: Json, file: Path) -> Settings:
    fields = _Fields(value, file)
    if type(value.get("version")) in (int, float) and value["version"] > 1:
        raise fields.wrong("version", "This Runbox reads version 1. Update Runbox, or write 1.")
    fields.allow(*_SETTINGS)
    if value.get("version") != 1 or value["version"] is True:
        raise fields.wrong("version", "Write the number 1.")
    seed = value.get("seed")
    if isinstance(seed, float) and seed.is_integer() and abs(seed) < 2**53:
        seed = int(seed)
    if not isinstance(seed, str | int) or isinstance(seed, bool) or seed == "":
        raise fields.wrong("seed", 'Write a string or a whole number, such as "balance-1".')
    listed = value.get("strategies")
    if not isinstance(listed, list) or not 1 <= len(listed) <= limits.STRATEGIES:
        raise fields.wrong(
            "strategies", f'List 1 to {limits.STRATEGIES}, such as [{{"name": "any", "policy": "random"}}].'
        )
    strategies: list[Strategy] = []
    for at, each in enumerate(listed):
        if not isinstance(each, dict):
            raise Refusal(f'{file}: strategies[{at}] is {excerpt(each)}. Write an object with "name" and "policy".')
        strategies.append(_strategy(_Fields(each, file, f"strategies[{at}]."), strategies))
    return Settings(
        seed,
        fields.count("runs", limits.GAMES),
        fields.count("max_steps", limits.STEPS),
        1 if value.get("workers") is None else fields.count("workers", limits.WORKERS),
        tuple(strategies),
        fields.flag("reuse_process"),
    )


def load_bridge(file: Path) -> Bridge:
    value = read_object(file, "Name the adapter's bridge.json, written as plain JSON.")
    fields = _Fields(value, file)
    fields.allow("command", "args", "cwd", "reuse_process")
    program: Any = value.get("command")
    if not _is_argument(program) or not program:
        raise fields.wrong("command", 'Write one program, such as "node", and list its arguments in "args".')
    args = [] if value.get("args") is None else value["args"]
    if not isinstance(args, list) or not all(map(_is_argument, args)):
        raise fields.wrong("args", 'Write a list of strings, such as ["adapter.js", "--level", "3"].')
    named = "." if value.get("cwd") is None else value["cwd"]
    if not _is_argument(named) or not os.path.isdir(cwd := _beside(file, named)):
        raise fields.wrong("cwd", "Name a folder that exists. A relative path starts at this file's folder.")
    if program in _PYTHONS and not _is_installed(program) and _is_installed(_PYTHONS[program]):
        program = _PYTHONS[program]
    if find_program(program, cwd) is None:
        raise fields.wrong(
            "command",
            f"That is not a program on PATH, nor the path of an executable file from {cwd}. "
            'Install it or correct the name. No shell is used, so arguments go in "args".',
        )
    return Bridge((program, *args), cwd, fields.flag("reuse_process"))


def find_program(program: str, cwd: Path) -> str | None:
    found = shutil.which(str(cwd / program) if os.path.dirname(program) else program)
    return found and os.path.abspath(found)


def _is_installed(python: str) -> bool:
    # Windows comes with a python3.exe that only opens its store.
    found = shutil.which(python)
    return found is not None and not (sys.platform == "win32" and "WindowsApps" in found)


def _is_argument(value: Any) -> bool:
    return isinstance(value, str) and not re.search("[\0\ud800-\udfff]", value)


def _beside(file: Path, named: str) -> Path:
    path = file.parent / named
    if not os.path.exists(path):
        path = file.parent / os.path.expanduser(named.replace("\\", "/").replace("\0", " "))
    return Path(os.path.realpath(path))


@dataclass(frozen=True, slots=True)
class _Fields:
    value: Json
    file: Path
    within: str = ""

    def wrong(self, key: str, fix: str) -> Refusal:
        found = excerpt(self.value[key]) if key in self.value else "missing"
        return Refusal(f"{self.file}: {self.within}{key} is {found}. {fix}")

    def allow(self, *known: str) -> None:
        for key in self.value:
            if key not in known and not key.startswith(("$", "_comment", "//")):
                near = difflib.get_close_matches(key.lower(), known, 1)
                fix = f'Did you mean "{near[0]}"?' if near else f"The fields are {', '.join(known)}."
                raise Refusal(f"{self.file}: {self.within}{excerpt(key)} is not a field. {fix}")

    def count(self, key: str, most: int) -> int:
        value: Any = self.value.get(key)
        if type(value) not in (int, float) or not 1 <= value <= most or value != int(value):
            quotes = ", without quotes" if isinstance(value, str) else ""
            raise self.wrong(key, f"Write a whole number from 1 to {most}{quotes}.")
        return int(value)

    def flag(self, key: str) -> bool:
        if not isinstance(value := self.value.get(key), bool | None):
            raise self.wrong(key, "Write true or false, without quotes.")
        return bool(value)


def _strategy(fields: _Fields, earlier: list[Strategy]) -> Strategy:
    fields.allow("name", "policy", "actions")
    name, policy, actions = (fields.value.get(key) for key in ("name", "policy", "actions"))
    if not isinstance(name, str) or not _NAME.fullmatch(name):
        raise fields.wrong("name", "Start with a letter from a to z, and go on with at most 63 of a-z, 0-9, _ and -.")
    if name in limits.REFUSED_NAMES:
        raise fields.wrong("name", "The protocol refuses that name. Choose another.")
    if any(each.name == name for each in earlier):
        raise fields.wrong("name", "An earlier strategy has that name. Give each its own.")
    if not isinstance(policy, str) or policy not in POLICIES:
        raise fields.wrong("policy", 'Write "random", "scripted" or "scored".')
    if policy != "scripted":
        if actions:
            raise fields.wrong("actions", 'Only the policy "scripted" plays them. Remove them, or change the policy.')
        return Strategy(name, policy)
    if (
        not isinstance(actions, list)
        or not 1 <= len(actions) <= limits.STEPS
        or not all(isinstance(each, str) and 0 < len(each) <= limits.ID_LENGTH for each in actions)
    ):
        raise fields.wrong(
            "actions", f"List 1 to {limits.STEPS} action ids, each a string of 1 to {limits.ID_LENGTH} characters."
        )
    return Strategy(name, policy, tuple(actions))
