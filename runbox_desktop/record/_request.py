"""What `runbox record` asks of a harness, through its environment."""

import json
import os
from pathlib import Path
from typing import Any, NamedTuple

from runbox_desktop.core.scalars import number, unquote
from runbox_desktop.record._error import RecordError

OWN_TUNING: dict[str, Any] = {}
"""The game's own values that others have taken the place of. The gate could not otherwise see one change."""


class Request(NamedTuple):
    """Without the variables, it is empty."""

    folder: Path | None
    scenario: str | None
    seed: int | str | None
    label: str | None
    tuning: dict[str, Any]

    @classmethod
    def read(cls) -> "Request":
        folder, scenario, seed, label, text = (
            os.environ.get(f"RUNBOX_{name}") or None for name in ("RUN_DIR", "SCENARIO", "SEED", "LABEL", "TUNING")
        )
        try:
            tuning = json.loads(text or "{}")
        except ValueError:
            tuning = None
        if not isinstance(tuning, dict):
            raise RecordError("RUNBOX_TUNING is not a JSON object. Correct it, or unset it.")
        return cls(Path(folder).absolute() if folder else None, scenario, unquote(seed), label, tuning)


def tuning(**defaults: Any) -> dict[str, Any]:
    """These values, with those in their place that runbox asks for. It serves a recording and the real game alike."""
    asked = Request.read().tuning
    for name, value in defaults.items():
        if name in asked and (isinstance(value, bool | str) or number(value) is not None):
            OWN_TUNING[name] = value
    return defaults | asked


def read_tape() -> tuple[int | None, dict[str, list[list[float]]]]:
    """Its length, and for each action its holds: first tick, tick of release, strength."""
    if not (path := os.environ.get("RUNBOX_TAPE")):
        return None, {}
    try:
        tape = json.loads(Path(path).read_bytes())
        return tape["ticks"], tape["hold"]
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise RecordError(f"RUNBOX_TAPE names {path}, which can't be read. Unset it.") from error
