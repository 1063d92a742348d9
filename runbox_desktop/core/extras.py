"""The optional fields of result.json. A user's own field of the same name and another shape is not one of them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from pydantic import ValidationError

from runbox_desktop.core.events import fold
from runbox_desktop.core.findings import RunWarning
from runbox_desktop.core.scalars import number, unquote
from runbox_desktop.core.track_format import NamedMeasure, View, why_not_a_measure


def _object(unknown: Mapping[str, Any], name: str) -> dict[str, Any] | None:
    value = unknown.get(name, next((value for key, value in unknown.items() if fold(key) == name), None))
    return value if isinstance(value, dict) else None


def view_in(unknown: Mapping[str, Any]) -> View | None:
    try:
        return None if (fields := _object(unknown, "view")) is None else View.model_validate(fields)
    except ValidationError:
        return None


def units_in(unknown: Mapping[str, Any]) -> dict[str, str]:
    return {name: unit for name, unit in (_object(unknown, "units") or {}).items() if isinstance(unit, str)}


def metrics_in(unknown: Mapping[str, Any]) -> dict[str, float]:
    return numbers_in(_object(unknown, "metrics") or {})


def tape_in(unknown: Mapping[str, Any]) -> str | None:
    return mark if isinstance(mark := unknown.get("tape"), str) else None


def own_tuning_in(unknown: Mapping[str, Any]) -> Mapping[str, Any]:
    return _object(unknown, "own_tuning") or {}


def numbers_in(values: Mapping[str, Any]) -> dict[str, float]:
    return {name: unquote(value) for name, value in values.items() if number(value) is not None}


def measures_in(unknown: Mapping[str, Any]) -> tuple[dict[str, NamedMeasure], list[RunWarning]]:
    """What has a "from" or a "to" was meant as a measure, and is warned of if it is not one."""
    measures, warnings = {}, []
    for name, fields in (_object(unknown, "measures") or {}).items():
        if isinstance(fields, dict) and any(
            isinstance(each, str) for key, each in fields.items() if fold(key) in _ENDS
        ):
            try:
                measures[name] = NamedMeasure.model_validate(fields)
            except ValidationError as error:
                message = f"The measure “{name}” in result.json is left out. {why_not_a_measure(error)}"
                warnings.append(RunWarning("measure-invalid", message))
    return measures, warnings


_ENDS = ("from", "to")


class Commit(NamedTuple):
    commit: str
    dirty: bool

    @property
    def text(self) -> str:
        return self.commit[:8] + ", with changes" * self.dirty


def source_in(unknown: Mapping[str, Any]) -> Commit | None:
    fields = _object(unknown, "source") or {}
    return Commit(fields["commit"], fields.get("dirty") is True) if isinstance(fields.get("commit"), str) else None
