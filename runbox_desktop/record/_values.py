"""Turning a game's values into JSON values, or saying why one can't be."""

import reprlib
from collections.abc import Mapping
from numbers import Integral, Real

import numpy as np
from pydantic import ValidationError

from runbox_desktop.core.tracks.track_format import NamedMeasure, View, why_not_a_measure
from runbox_desktop.record._error import RecordError

_LARGEST = 1e300
_DEEPEST = 32


def wrong(what: str, value: object, expected: str) -> RecordError:
    return RecordError(f"{what} is {reprlib.repr(value)}. Give {expected}.")


def text(what: str, value: object) -> str:
    if not isinstance(value, str):
        raise wrong(what, value, "text")
    try:
        value.encode()
    except UnicodeEncodeError:
        raise wrong(what, value, "text that can be written as UTF-8") from None
    return value


def name(what: str, value: object) -> str:
    checked = text(what, value)
    if not checked.strip():
        raise wrong(what, value, "a name that is not blank")
    return checked


def flag(what: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise wrong(what, value, "True or False")
    return bool(value)


def number(what: str, value: object, least: float = -_LARGEST, most: float = _LARGEST) -> float:
    if isinstance(value, Real) and not isinstance(value, bool):
        found = int(value) if isinstance(value, Integral) else float(value)
        if least <= found <= most:
            return found
    raise wrong(what, value, "a finite number" if most == _LARGEST else f"a number from {least:,} to {most:,}")


def whole(what: str, value: object, least: int, most: int) -> int:
    if isinstance(value, Integral) and not isinstance(value, bool) and least <= int(value) <= most:
        return int(value)
    raise wrong(what, value, f"a whole number from {least:,} to {most:,}")


def scalar(what: str, value: object) -> object:
    if value is None:
        return None
    if isinstance(value, str):
        return text(what, value)
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, Real):
        return number(what, value)
    raise wrong(what, value, "a number, text, True, False or None")


def named(what: str, values: object) -> dict[str, object]:
    if not isinstance(values, Mapping):
        raise wrong(what, values, "a dict")
    return {name(f"A key of {what}", key): value for key, value in values.items()}


def nested(what: str, value: object, depth: int = 0) -> object:
    if depth > _DEEPEST:
        raise RecordError(f"{what} is nested over {_DEEPEST} deep, or holds itself. Give a flatter value.")
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {key: nested(what, each, depth + 1) for key, each in named(what, value).items()}
    if isinstance(value, list | tuple):
        return [nested(what, each, depth + 1) for each in value]
    return scalar(what, value)


def named_measure(what: str, value: object) -> object:
    try:
        return NamedMeasure.model_validate(named(what, value)).as_written
    except ValidationError as error:
        raise RecordError(f"{what} is not a measure. {why_not_a_measure(error)}") from None


def view(value: object) -> object:
    try:
        return View.model_validate(nested("view", named("view", value))).model_dump(exclude_none=True)
    except ValidationError:
        raise wrong("view", value, "any of camera (a point's name), scale, offset (x, y) and y_up") from None
