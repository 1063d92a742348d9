"""The fields of result.json, and the untidy spellings that mean the same."""

import json
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from pydantic_core import CoreConfig, SchemaValidator, ValidationError, core_schema

from runbox_desktop.core.events import fold
from runbox_desktop.core.fields import (
    ANY,
    FLAG,
    MAX_RATE,
    MAX_TICK,
    MIN_RATE,
    RATE,
    TEXT,
    TICK,
    by_name,
    excerpt,
    field_path,
    list_of,
    object_of,
    or_none,
)
from runbox_desktop.core.findings import RunWarning, Unreadable
from runbox_desktop.core.loose_json import NON_FINITE, is_non_finite_word

RULE_KEYS = ("from", "to", "abortOn", "axis", "by")

_NUMBER = core_schema.float_schema(ge=-1e300, le=1e300)
_object = partial(object_of, config=CoreConfig(coerce_numbers_to_str=True))

_EVENT = _object({"frame": TICK, "name": TEXT}, {"x": or_none(_NUMBER), "y": or_none(_NUMBER)})
_CHECK = _object({"name": TEXT, "ok": FLAG}, {"detail": ANY})
_CLAIMS = _object({}, {"reach": or_none(_NUMBER)})
_MEASURE = _object({}, dict.fromkeys(RULE_KEYS, TEXT))
_RESULT = _object(
    {"frames": TICK, "passed": FLAG, "events": list_of(_EVENT, fail_fast=True)},
    {
        "run_at": ANY,
        "label": TEXT,
        "reason": TEXT,
        "scenario": ANY,
        "capture_stride": core_schema.int_schema(ge=1, le=MAX_TICK),
        "capture_start": TICK,
        "tick_rate": RATE,
        "measured": _NUMBER,
        "claimed": _NUMBER,
        "claims": _CLAIMS,
        "measure": _MEASURE,
        "counts": by_name(ANY),
        "tuning": by_name(ANY),
        "checks": list_of(_CHECK),
        "seed": ANY,
    },
)


class _Spelling:
    """Gives an object's keys their proper spelling."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = frozenset(names)
        self._by_fold = {fold(name): name for name in self.names}

    def correct(self, fields: Any) -> Any:
        if type(fields) is not dict or self.names.issuperset(fields):
            return fields
        corrected = {}
        for key, value in fields.items():
            name = self._by_fold.get(fold(key), key)
            corrected[key if name in fields or name in corrected else name] = value
        return corrected


RESULT, MEASURE = _Spelling(_RESULT["fields"]), _Spelling(RULE_KEYS)
_NESTED = {
    "events": _Spelling(_EVENT["fields"]),
    "checks": _Spelling(_CHECK["fields"]),
    "claims": _Spelling(_CLAIMS["fields"]),
    "measure": MEASURE,
}
_LISTS = ("events", "checks")
_OBJECTS = ("claims", "measure", "counts", "tuning")
_NUMBERS = ("frames", "capture_stride", "capture_start", "tick_rate", "measured", "claimed")
_validate: Callable[..., dict[str, Any]] = SchemaValidator(_RESULT).validate_python

_FIGURES = ("x", "y", "reach", "measured", "claimed")
_WHOLE = f"a whole number from 0 to {MAX_TICK:,}"
_EXPECTED = {
    **dict.fromkeys(("frames", "frame", "capture_start"), f"{_WHOLE}, in ticks"),
    **dict.fromkeys(("passed", "ok"), "true or false"),
    **dict.fromkeys(_FIGURES, "a number, with a point for decimals"),
    **dict.fromkeys(_OBJECTS, "an object"),
    "capture_stride": f"a whole number from 1 to {MAX_TICK:,}",
    "tick_rate": f"a number from {MIN_RATE} to {MAX_RATE:,}, in ticks a second",
    "events": 'a list of objects such as {"frame": 22, "name": "jump"}',
    "checks": 'a list of objects such as {"name": "no_deaths", "ok": true}',
}


def validate(value: Any, warnings: list[RunWarning]) -> dict[str, Any]:
    """The fields of a parsed result.json, spelled and typed as the contract has them."""
    if not isinstance(value, dict):
        raise Unreadable("result.json is not a JSON object.", 'Write one object with "frames", "passed" and "events".')
    fields = RESULT.correct(value)
    for name, spelling in _NESTED.items():
        if nested := fields.get(name):
            fields[name] = list(map(spelling.correct, nested)) if type(nested) is list else spelling.correct(nested)
    try:
        valid = _validate(fields, strict=True)
    except ValidationError:
        try:
            valid = _validate(_tidy(fields, warnings))
        except ValidationError as error:
            raise _explain(error.errors()[0]) from error
    return valid


def _tidy(fields: dict[str, Any], warnings: list[RunWarning]) -> dict[str, Any]:
    _tidy_numbers(fields, _NUMBERS, warnings)
    fields = {key: value for key, value in fields.items() if value is not None or key not in RESULT.names}
    for name in _OBJECTS:
        if fields.get(name) == []:
            fields[name] = {}
    for name in _LISTS:
        if isinstance(fields.get(name), dict):
            fields[name] = [fields[name]] if fields[name] else []
    if isinstance(fields.get("measure"), dict):
        fields["measure"] = {key: value for key, value in fields["measure"].items() if value is not None}
    _tidy_numbers(fields.get("claims"), ("reach",), warnings)
    if isinstance(fields.get("events"), list):
        for event in fields["events"]:
            _tidy_numbers(event, ("frame", "x", "y"), warnings)
    return fields


def _tidy_numbers(fields: Any, names: Iterable[str], warnings: list[RunWarning]) -> None:
    for name in names if isinstance(fields, dict) else ():
        value = fields.get(name)
        if isinstance(value, bool):
            # As text it is refused. As a flag, pydantic would read it as 0 or 1.
            fields[name] = json.dumps(value)
        elif isinstance(value, str) and is_non_finite_word(value):
            fields[name] = None
            if NON_FINITE not in warnings:
                warnings.append(NON_FINITE)


def _explain(error: Mapping[str, Any]) -> Unreadable:
    if error["type"] == "string_unicode" or not error["loc"]:
        where = f' in "{field_path(error["loc"])}"' if error["loc"] else ""
        cause = f"result.json has half of a character{where}."
        return Unreadable(cause, "Write the whole character, or leave it out.", "field-invalid")
    path = field_path(error["loc"])
    name = next((part for part in reversed(error["loc"]) if isinstance(part, str)), "")
    expected = _EXPECTED.get(name, "text")
    if error["type"] in ("less_than_equal", "greater_than_equal") and name in _FIGURES:
        expected = "a number from −1e300 to 1e300"
    if error["type"] == "missing":
        return Unreadable(f'result.json lacks "{path}".', f"Add it: {expected}.", "field-missing")
    if isinstance(error["loc"][-1], int):
        expected = expected.replace("a list of objects", "an object")
    return Unreadable(f'In result.json, "{path}" is {excerpt(error["input"])}.', f"Write {expected}.", "field-invalid")
