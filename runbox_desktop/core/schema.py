"""The fields of result.json, and the untidy spellings that mean the same."""

import json
from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Any, NotRequired

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError, with_config
from typing_extensions import TypedDict

from runbox_desktop.core.events import fold
from runbox_desktop.core.findings import RunWarning, Unreadable
from runbox_desktop.core.loose_json import NON_FINITE, is_non_finite_word

MAX_TICK = 1_000_000_000

Tick = Annotated[int, Field(ge=0, le=MAX_TICK)]
Number = Annotated[float, Field(ge=-1e300, le=1e300)]
_OPEN = ConfigDict(extra="allow", coerce_numbers_to_str=True)


@with_config(_OPEN)
class EventFields(TypedDict):
    frame: Tick
    name: str
    x: NotRequired[Number | None]
    y: NotRequired[Number | None]


@with_config(_OPEN)
class CheckFields(TypedDict):
    name: str
    ok: bool
    detail: NotRequired[Any]


@with_config(_OPEN)
class ClaimFields(TypedDict, total=False):
    reach: Number | None


MeasureFields = with_config(_OPEN)(
    TypedDict("MeasureFields", {"from": str, "to": str, "abortOn": str, "axis": str, "by": str}, total=False)  # type: ignore[operator]
)


@with_config(_OPEN)
class ResultFields(TypedDict):
    frames: Tick
    passed: bool
    events: Annotated[list[EventFields], Field(fail_fast=True)]
    run_at: NotRequired[Any]
    label: NotRequired[str]
    reason: NotRequired[str]
    scenario: NotRequired[Any]
    capture_stride: NotRequired[Annotated[int, Field(ge=1, le=MAX_TICK)]]
    capture_start: NotRequired[Tick]
    tick_rate: NotRequired[Annotated[float, Field(ge=0.001, le=1e6)]]
    measured: NotRequired[Number]
    claimed: NotRequired[Number]
    claims: NotRequired[ClaimFields]
    measure: NotRequired[MeasureFields]  # type: ignore[valid-type]
    counts: NotRequired[dict[str, Any]]
    tuning: NotRequired[dict[str, Any]]
    checks: NotRequired[list[CheckFields]]
    seed: NotRequired[Any]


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


RESULT = _Spelling(ResultFields.__annotations__)
MEASURE = _Spelling(MeasureFields.__annotations__)
_NESTED = {
    "events": _Spelling(EventFields.__annotations__),
    "checks": _Spelling(CheckFields.__annotations__),
    "claims": _Spelling(ClaimFields.__annotations__),
    "measure": MEASURE,
}
_LISTS = ("events", "checks")
_OBJECTS = ("claims", "measure", "counts", "tuning")
_NUMBERS = ("frames", "capture_stride", "capture_start", "tick_rate", "measured", "claimed")
_validate: Callable[..., dict[str, Any]] = TypeAdapter(ResultFields).validator.validate_python

_WHOLE = f"a whole number from 0 to {MAX_TICK:,}"
_EXPECTED = {
    **dict.fromkeys(("frames", "frame", "capture_start"), f"{_WHOLE}, in ticks"),
    **dict.fromkeys(("passed", "ok"), "true or false"),
    **dict.fromkeys(("x", "y", "reach", "measured", "claimed"), "a number, with a point for decimals"),
    **dict.fromkeys(_OBJECTS, "an object"),
    "capture_stride": "a whole number of 1 or more",
    "tick_rate": "a number above 0",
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


def field_path(location: Iterable[int | str]) -> str:
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in location).lstrip(".")


def excerpt(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 60 else f"{text[:59]}…"


def _explain(error: Mapping[str, Any]) -> Unreadable:
    if error["type"] == "string_unicode" or not error["loc"]:
        where = f' in "{field_path(error["loc"])}"' if error["loc"] else ""
        cause = f"result.json has half of a character{where}."
        return Unreadable(cause, "Write the whole character, or leave it out.", "field-invalid")
    path = field_path(error["loc"])
    name = next((part for part in reversed(error["loc"]) if isinstance(part, str)), "")
    expected = _EXPECTED.get(name, "text")
    if error["type"] == "missing":
        return Unreadable(f'result.json lacks "{path}".', f"Add it: {expected}.", "field-missing")
    if isinstance(error["loc"][-1], int):
        expected = expected.replace("a list of objects", "an object")
    return Unreadable(f'In result.json, "{path}" is {excerpt(error["input"])}.', f"Write {expected}.", "field-invalid")
