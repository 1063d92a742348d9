"""Numbers and times for people. This is the only place that rounds."""

import json
import math
from datetime import datetime
from typing import Any

NONE = "—"
SLOT_NAMES = "AB"


def amount(value: float | None, *, signed: bool = False, decimals: int = 3, even: bool = False) -> str:
    """Up to so many decimals, or more where they would show a real value as zero."""
    if value is None:
        return NONE
    size = abs(value)
    if isinstance(value, int):
        digits = f"{size:,}"
    elif size < 1e-9:
        # What subtracting equal floats leaves over.
        size, digits = 0, "0.0"
    elif size < 10**-decimals or size >= 1e12:
        digits = f"{size:.2g}" if size < 1 else f"{size:.4g}"
    else:
        whole, _, fraction = f"{size:.{decimals}f}".partition(".")
        digits = f"{whole}.{fraction if even else fraction.rstrip('0') or '0'}"
    return ("" if size == 0 else "−" if value < 0 else "+" if signed else "") + digits


def percent(value: float | None) -> str:
    return NONE if value is None else f"{amount(value, signed=True, decimals=2, even=True)} %"


def scalar(value: Any, *, signed: bool = False) -> str:
    """A value that the game chose, with all the digits that it needs."""
    if value is None:
        return NONE
    if isinstance(value, str):
        return value
    if isinstance(value, bool) or not isinstance(value, int | float):
        return json.dumps(value, ensure_ascii=False)
    digits = str(abs(value)) if isinstance(value, int) else f"{abs(value):.12g}"
    return ("−" if value < 0 else "+" if signed and value else "") + digits


def _local(moment: datetime) -> datetime:
    try:
        return moment.astimezone()
    except (OverflowError, OSError, ValueError):
        return moment


def short_time(moment: datetime) -> str:
    local, now = _local(moment), datetime.now().astimezone()
    if local.date() == now.date():
        return f"{local:%H:%M:%S}"
    return f"{local.day} {local:%b %H:%M}" if local.year == now.year else f"{local.day} {local:%b ’%y %H:%M}"


def full_time(moment: datetime) -> str:
    return f"{_local(moment):%Y-%m-%d %H:%M:%S}"


def count_of(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def megabytes(size: int) -> str:
    if size < 2**20:
        return f"{math.ceil(size / 2**10)} KiB"
    return f"{size / 2**30:.2f} GiB" if size >= 2**30 else f"{size / 2**20:.1f} MiB"


def dollars(value: float | None, *, signed: bool = False) -> str:
    if value is None:
        return NONE
    text = amount(float(value), signed=signed, decimals=2, even=True) if value else "0.00"
    return f"{text[0]}${text[1:]}" if text[0] in "+−" else f"${text}"


def duration(seconds: float | None, *, signed: bool = False) -> str:
    if seconds is None:
        return NONE
    whole = round(abs(seconds))
    sign = "−" if seconds < 0 else "+" if signed and seconds else ""
    return f"{sign}{whole // 3600}:{whole // 60 % 60:02}:{whole % 60:02}" if whole else f"{sign}{abs(seconds):.2g} s"
