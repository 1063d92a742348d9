"""A game's `tolerance` table in runbox.toml."""

from collections.abc import Iterator
from typing import Any

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.text import excerpt

_MOST_PARTS = 32
_FIX = "Write lines such as position = 0.5, each with an amount of 0 or more."


def read_tolerance(written: Any, where: str) -> dict[str, float]:
    """Returns each amount by its whole name, as TOML reads hero.x = 1 as a table. `where` begins each refusal."""
    if not isinstance(written, dict):
        raise Refusal(f"{where} is {_described(written)}. {_FIX}")
    amounts: dict[str, float] = {}
    for name, amount in _flattened(written, (), where):
        if name in amounts:
            raise Refusal(f"{where} has {excerpt(name)} twice. Keep one.")
        if not _is_amount(amount):
            raise Refusal(f"{where}.{name} is {_described(amount)}. {_FIX}")
        amounts[name] = amount
    return amounts


def _flattened(table: dict[str, Any], parts: tuple[str, ...], where: str) -> Iterator[tuple[str, Any]]:
    if len(parts) == _MOST_PARTS:
        beginning = excerpt(".".join(parts[:4]))
        raise Refusal(f"{where} has a name of over {_MOST_PARTS} parts, which begins {beginning}. {_FIX}")
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, (*parts, key), where)
        else:
            yield ".".join((*parts, key)), value


def _is_amount(value: Any) -> bool:
    if isinstance(value, float):
        return value >= 0
    return type(value) is int and 0 <= value <= 1e300


def _described(value: Any) -> str:
    """A list is not quoted, as it may hold tables of any depth."""
    return "a list" if isinstance(value, list) else excerpt(value)
