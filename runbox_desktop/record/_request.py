"""What `runbox record` asks of a harness, through its environment."""

import json
import os
from bisect import bisect_right
from pathlib import Path
from typing import Any, NamedTuple

from runbox_desktop.core.scalars import number, unquote
from runbox_desktop.record._error import RecordError

OWN_TUNING: dict[str, Any] = {}
"""The game's own values that others have taken the place of. The gate could not otherwise see one change."""
_GIVEN_OUT: list[dict[str, Any]] = []
"""What `tuning` has returned, if values may be set on the running game."""
_SET_LIVE: dict[str, Any] = {}
"""The values that have been set on it. A game may call `tuning` again, as for a new life, and must then get these."""


class Request(NamedTuple):
    """The RUNBOX_ variables. Each field is empty if its variable is not set."""

    folder: Path | None
    scenario: str | None
    seed: int | str | None
    label: str | None
    tuning: dict[str, Any]
    pictures: bool
    """False in a preview."""

    @classmethod
    def read(cls) -> "Request":
        try:
            tuning = json.loads(_variable("TUNING") or "{}")
        except ValueError:
            tuning = None
        if not isinstance(tuning, dict):
            raise RecordError("RUNBOX_TUNING is not a JSON object. Correct it, or unset it.")
        folder = _variable("RUN_DIR")
        return cls(
            folder=Path(folder).absolute() if folder else None,
            scenario=_variable("SCENARIO"),
            seed=unquote(_variable("SEED")),
            label=_variable("LABEL"),
            tuning=tuning,
            pictures=not folder or _variable("PICTURES") != "0",
        )


def _variable(name: str) -> str | None:
    return os.environ.get(f"RUNBOX_{name}") or None


def tuning(**defaults: Any) -> dict[str, Any]:
    """Returns the defaults, each replaced by the value that runbox asks for, in a recording or in the real game."""
    asked = Request.read().tuning
    for name, value in defaults.items():
        if name in asked and (isinstance(value, bool | str) or number(value) is not None):
            OWN_TUNING[name] = value
    values = defaults | asked | _SET_LIVE
    if _variable("BY_HAND") or values_to_set_live():
        _GIVEN_OUT.append(values)
    return values


def values_to_set_live() -> dict[str, Any]:
    values: dict[str, Any] = json.loads(_variable("SET_LIVE") or "{}")
    return values


def set_live(changes: dict[str, Any]) -> None:
    """Changes all that `tuning` has returned, and will return. A replay and a person's game both go through this."""
    _SET_LIVE.update(changes)
    for values in _GIVEN_OUT:
        values.update(changes)


class TapedHold(NamedTuple):
    first_tick: int
    release_tick: int
    strength: float


class AskedTape(NamedTuple):
    ticks: int | None
    """None if the scenario has no tape."""
    first_tick: int
    """The tape's `from`."""
    holds: dict[str, list[TapedHold]]
    """Each action's, in order."""

    def held(self, tick: int, action: str) -> float:
        holds = self.holds.get(action, [])
        begun = bisect_right(holds, tick, key=lambda hold: hold.first_tick)
        if begun and tick < holds[begun - 1].release_tick:
            return holds[begun - 1].strength
        return 0


def read_tape() -> AskedTape:
    if not (path := os.environ.get("RUNBOX_TAPE")):
        return AskedTape(None, 0, {})
    try:
        tape = json.loads(Path(path).read_bytes())
        holds = {action: [TapedHold(*each) for each in held] for action, held in tape["hold"].items()}
        return AskedTape(tape["ticks"], tape.get("from", 0), holds)
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise RecordError(f"RUNBOX_TAPE names {path}, which can't be read. Unset it.") from error
