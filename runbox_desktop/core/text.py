"""Values as they are quoted in a message."""

import json
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any

NONE = "—"


def scalar(value: Any, *, signed: bool = False) -> str:
    """A value that the game chose, with all the digits that it needs."""
    if value is None:
        return NONE
    if isinstance(value, str):
        return value
    if isinstance(value, bool) or not isinstance(value, int | float):
        return json.dumps(value, ensure_ascii=False)
    digits = str(abs(value)) if isinstance(value, int) else f"{abs(value):.12g}"
    return sign_of(value, signed=signed) + digits


def sign_of(value: float, *, signed: bool) -> str:
    """What stands before its digits. A positive value gets a plus only if `signed`, and zero never gets a sign."""
    if value < 0:
        return "−"
    return "+" if signed and value else ""


def local_time(moment: datetime) -> datetime:
    try:
        return moment.astimezone()
    except (OverflowError, OSError, ValueError):
        return moment


def full_time(moment: datetime) -> str:
    return f"{local_time(moment):%Y-%m-%d %H:%M:%S}"


def count_of(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def field_path(location: Iterable[int | str]) -> str:
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in location).lstrip(".")


def excerpt(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= 80 else f"{text[:79]}…"


def some_of(names: Sequence[str], most: int = 4) -> str:
    listed = ", ".join(names[:most])
    return f"{listed} and {len(names) - most} more" if len(names) > most else listed


def tuning_words(tuning: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} {scalar(value)}" for name, value in tuning.items())
