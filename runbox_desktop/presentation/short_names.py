"""Shorter forms of a run's name and time, for where the whole does not fit. They keep what tells runs apart."""

import re
from datetime import datetime

from runbox_desktop.core.text import local_time
from runbox_desktop.presentation.numbers import short_time

_NAME_AND_VALUE = re.compile(r"(\S+) ([−-]?\d\S*|true|false)")
_LETTERS_KEPT = (12, 9, 7, 5, 4, 3, 2)


def label_forms(label: str) -> list[str]:
    """The label, and then ever shorter forms of it. Of one such as "jump_force 600, gravity 2170", the values stay."""
    matches = [_NAME_AND_VALUE.fullmatch(part) for part in label.split(", ")]
    values = [(match[1], match[2]) for match in matches if match]
    if len(values) < len(matches):
        return [label]
    forms = [label]
    for letters in _LETTERS_KEPT:
        forms.append(", ".join(f"{_clipped(name, letters)} {value}" for name, value in values))
    forms.append(" ".join(f"{_initials(name)} {value}" for name, value in values))
    forms.append(", ".join(value for _, value in values))
    return forms


def _clipped(name: str, letters: int) -> str:
    return name if len(name) <= letters + 1 else f"{name[:letters]}…"


def _initials(name: str) -> str:
    return "".join(word[:1] for word in name.split("_"))


def time_forms(moment: datetime, newest: datetime) -> list[str]:
    """Ever shorter forms of a run's time. `newest` is that of its scenario's newest run."""
    local = local_time(moment)
    day, clock = f"{local.day} {local:%b}", f"{local:%H:%M}"
    if local.date() == datetime.now().astimezone().date():
        return [short_time(moment), clock]
    # The clock tells the runs of one day apart, and the date those of other days.
    return [short_time(moment), f"{day} {clock}", clock if local.date() == local_time(newest).date() else day]
