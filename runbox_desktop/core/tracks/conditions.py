"""How a condition is written: a flag, `not` a flag, TRACK = VALUE, or a track against a number with < or >."""

import difflib
import math
import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

_FORMS = 'Write it like "on_floor", "not on_floor", "state = run", "hero.x > 700" or "|velocity.x| < 1".'
_COMPARISON = re.compile(r"([^<>=]*?)\s*([!<>=≤≥≠]+)\s*(.*)", re.DOTALL)
_JOINED = re.compile(r"\s(and|or)\s|&&|\|\|")
_SIGNS_MEANT = {">=": ">", "=>": ">", "≥": ">", "<=": "<", "=<": "<", "≤": "<", "==": "="}


class Condition(NamedTuple):
    track: str
    """A track's name, or |NAME| for its size."""
    test: Literal["on", "off", "=", "<", ">"]
    value: str = ""

    @property
    def limit(self) -> float:
        """The number after < or >."""
        return float(self.value)


class MistypedCondition(ValueError):
    """Its text quotes the condition, and says how to write it."""


def read_condition(text: str) -> Condition:
    """A name alone is read as a flag, though the caller may know it as an event."""
    text = text.strip()
    if _JOINED.search(text):
        raise MistypedCondition(f"“{text}” joins two conditions. Write each by itself.")
    found = _COMPARISON.fullmatch(text)
    if found is None:
        return _flag_condition(text)
    track, sign, value = found.groups()
    if sign in _SIGNS_MEANT and track and value:
        raise MistypedCondition(f"“{text}” has {sign}. Did you mean “{track} {_SIGNS_MEANT[sign]} {value}”?")
    if sign not in ("=", "<", ">") or not value or not _is_track_name(track) or track.startswith("not "):
        raise MistypedCondition(f"“{text}” is not a condition. {_FORMS}")
    if sign == "=":
        return Condition(track, "=", value)
    value = value.replace("−", "-")
    if not _is_number(value):
        raise MistypedCondition(f"“{text}” needs one number after {sign}, with a point for decimals and no unit.")
    return Condition(track, "<" if sign == "<" else ">", value)


def has_a_sign(text: str) -> bool:
    """Whether it is meant as more than a name. An event may be called something like idle->run."""
    return text.startswith(("not ", "!")) or not set(text.replace("->", "")).isdisjoint("<>=≤≥≠|")


def sized_name(track: str) -> str | None:
    """The NAME of |NAME|."""
    is_size = len(track) > 2 and track[0] == track[-1] == "|"
    return track[1:-1].strip() if is_size else None


def nearest(name: str, known: Iterable[str], likeness: float = 0.6) -> str | None:
    """The known name that is most like this one, in any case."""
    by_lower_case = {each.lower(): each for each in known}
    found = difflib.get_close_matches(name.lower(), by_lower_case, 1, likeness)
    return by_lower_case[found[0]] if found else None


def _flag_condition(text: str) -> Condition:
    name = text.removeprefix("not ").strip()
    if not name or "|" in name or name.startswith("!"):
        raise MistypedCondition(f"“{text}” is not a condition. {_FORMS}")
    return Condition(name, "on" if name == text else "off")


def _is_track_name(track: str) -> bool:
    name = sized_name(track) or track
    return bool(name) and "|" not in name


def _is_number(text: str) -> bool:
    try:
        return math.isfinite(float(text))
    except ValueError:
        return False
