"""Reading and writing points in time."""

import re
from datetime import UTC, datetime, timedelta
from typing import Any

from runbox_desktop.core.runs.events import fold
from runbox_desktop.core.scalars import number

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_POWERSHELL = re.compile(r"/Date\((\d+)(?:[+-]\d{4})?\)/")
_ZONE = re.compile(r"\s*(?:UTC|GMT|z)$|\s+(?=Z$|[+-]\d\d(?::?\d\d)?$)")
_PARTS = ("year", "month", "day", "hour", "minute", "second")
_LUA_PARTS = {"min": "minute", "sec": "second"}
# As seconds this is the year 5138, and as milliseconds 1973.
_FIRST_MILLISECONDS = 1e11


def read_moment(value: Any) -> tuple[datetime, bool]:
    """The time in UTC, and whether the value said its zone. Raises ValueError."""
    try:
        moment = _parse(value)
        zoned = moment.tzinfo is not None
        return (moment.astimezone(UTC) if zoned else moment.replace(tzinfo=UTC)), zoned
    except (OverflowError, TypeError, KeyError) as error:
        raise ValueError(str(error)) from error


def from_epoch(seconds: float) -> datetime:
    # Not fromtimestamp, which refuses times before 1970 on Windows.
    return _EPOCH + timedelta(seconds=seconds)


def iso(moment: datetime) -> str:
    return moment.isoformat().replace("+00:00", "Z")


def _parse(value: Any) -> datetime:
    if isinstance(value, dict):
        parts: dict[str, Any] = {_LUA_PARTS.get(fold(key), fold(key)): number(part) for key, part in value.items()}
        year, month, day, hour, minute = (int(parts[name]) for name in _PARTS[:-1])
        return datetime(year, month, day, hour, minute) + timedelta(seconds=parts["second"])  # noqa: DTZ001
    if isinstance(value, str):
        value = value.strip()
        if match := _POWERSHELL.fullmatch(value):
            return from_epoch(int(match[1]) / 1000)
        if value[4:5] == "-" and value[-1] == "Z" and value[-2] != " ":
            return datetime.fromisoformat(value)
        # Eight digits are an ISO date.
        if len(value) == 8 or number(value) is None:
            return datetime.fromisoformat(_ZONE.sub(lambda zone: "Z" if zone[0].strip() else "", value))
    count = number(value)
    if count is None or not 0 <= count < _FIRST_MILLISECONDS * 100:
        raise ValueError("not a time")
    return from_epoch(count if count < _FIRST_MILLISECONDS else count / 1000)
