"""The fields of result.json, and the untidy spellings that mean the same."""

import json
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, NotRequired

from pydantic import BaseModel, ConfigDict, Field, ValidationError, with_config
from typing_extensions import TypedDict

from runbox_desktop.core.loose_json import NON_FINITE, is_non_finite_word
from runbox_desktop.core.problems import RunWarning, Unreadable
from runbox_desktop.core.ranges import MAX_RATE, MAX_TICK, MIN_RATE, Rate, Tick
from runbox_desktop.core.runs.events import fold
from runbox_desktop.core.text import excerpt, field_path

_Number = Annotated[float, Field(ge=-1e300, le=1e300)]
_LENIENT = ConfigDict(extra="allow", coerce_numbers_to_str=True)


@with_config(_LENIENT)
class EventFields(TypedDict):
    """An event is a dict and not a model, as a run may have a million."""

    frame: Tick
    name: str
    x: NotRequired[_Number | None]
    y: NotRequired[_Number | None]


class CheckFields(BaseModel):
    model_config = _LENIENT
    name: str
    ok: bool
    detail: Any = None


@with_config(_LENIENT)
class Claims(TypedDict):
    reach: NotRequired[_Number | None]


class MeasureFields(BaseModel):
    model_config = _LENIENT
    start: str | None = Field(None, alias="from")
    end: str | None = Field(None, alias="to")
    abort: str | None = Field(None, alias="abortOn")
    axis: str | None = None
    by: str | None = None


class ResultFile(BaseModel):
    model_config = _LENIENT
    frames: Tick
    passed: bool
    events: list[EventFields] = Field(fail_fast=True)
    run_at: Any = None
    label: str = ""
    reason: str | None = None
    scenario: Any = None
    capture_stride: Annotated[Tick, Field(ge=1)] | None = None
    capture_start: Tick | None = None
    tick_rate: Rate | None = None
    measured: _Number | None = None
    claimed: _Number | None = None
    claims: Claims | None = None
    measure: MeasureFields | None = None
    counts: dict[str, Any] | None = None
    tuning: dict[str, Any] | None = None
    checks: list[CheckFields] | None = None
    seed: Any = None


RULE_KEYS = tuple(field.alias or name for name, field in MeasureFields.model_fields.items())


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
            is_taken = name in fields or name in corrected
            corrected[key if is_taken else name] = value
        return corrected


_RESULT = _Spelling(ResultFile.model_fields)
_NESTED = {
    "events": _Spelling(EventFields.__annotations__),
    "checks": _Spelling(CheckFields.model_fields),
    "claims": _Spelling(Claims.__annotations__),
    "measure": _Spelling(RULE_KEYS),
}
_LISTS = ("events", "checks")
_OBJECTS = ("claims", "measure", "counts", "tuning")
_NUMBERS = ("frames", "capture_stride", "capture_start", "tick_rate", "measured", "claimed")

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


def validate(value: Any, warnings: list[RunWarning]) -> ResultFile:
    """The fields of a parsed result.json, spelled and typed as the contract has them."""
    if not isinstance(value, dict):
        raise Unreadable("result.json is not a JSON object.", 'Write one object with "frames", "passed" and "events".')
    fields = _RESULT.correct(value)
    for name, spelling in _NESTED.items():
        if nested := fields.get(name):
            fields[name] = list(map(spelling.correct, nested)) if type(nested) is list else spelling.correct(nested)
    try:
        return ResultFile.model_validate(fields, strict=True)
    except ValidationError:
        try:
            return ResultFile.model_validate(_tidy(fields, warnings))
        except ValidationError as error:
            raise _explain(error.errors()[0]) from error


def _tidy(fields: dict[str, Any], warnings: list[RunWarning]) -> dict[str, Any]:
    """Corrects what some JSON writers do: null for a field that is not set, [] for {}, an object for a list of one."""
    _tidy_numbers(fields, _NUMBERS, warnings)
    fields = {key: value for key, value in fields.items() if value is not None or key not in _RESULT.names}
    for name in _OBJECTS:
        if fields.get(name) == []:
            fields[name] = {}
    for name in _LISTS:
        if isinstance(fields.get(name), dict):
            fields[name] = [fields[name]] if fields[name] else []
    _tidy_numbers(fields.get("claims"), ("reach",), warnings)
    if isinstance(fields.get("events"), list):
        for event in fields["events"]:
            _tidy_numbers(event, ("frame", "x", "y"), warnings)
    return fields


def _tidy_numbers(fields: Any, names: Iterable[str], warnings: list[RunWarning]) -> None:
    if not isinstance(fields, dict):
        return
    for name in names:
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
