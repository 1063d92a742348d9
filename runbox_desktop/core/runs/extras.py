"""The optional fields of result.json. A user's own field of the same name and another shape is not one of them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from pydantic import ValidationError

from runbox_desktop.core.presses.presses import Move
from runbox_desktop.core.problems import FIXES, RunWarning
from runbox_desktop.core.ranges import MAX_TICK
from runbox_desktop.core.runs.events import fold
from runbox_desktop.core.scalars import number, unquote, whole_characters
from runbox_desktop.core.tracks.track_format import NamedMeasure, View, why_not_a_measure

NOTES_FIELD = "runbox_notes"
_NOTES_VERSION = 1


def _object(unknown: Mapping[str, Any], name: str) -> dict[str, Any] | None:
    """The field of this name, in any spelling, if it is an object."""
    if name in unknown:
        value = unknown[name]
    else:
        value = next((value for key, value in unknown.items() if fold(key) == name), None)
    return value if isinstance(value, dict) else None


def view_in(unknown: Mapping[str, Any]) -> View | None:
    fields = _object(unknown, "view")
    if fields is None:
        return None
    try:
        return View.model_validate(fields)
    except ValidationError:
        return None


def units_in(unknown: Mapping[str, Any]) -> dict[str, str]:
    return {name: unit for name, unit in (_object(unknown, "units") or {}).items() if isinstance(unit, str)}


def metrics_in(unknown: Mapping[str, Any]) -> dict[str, float]:
    return numbers_in(_object(unknown, "metrics") or {})


def is_filmed_by_ticks(unknown: Mapping[str, Any]) -> bool:
    """Whether the app itself had the engine draw each picture on its tick, so that no capture can have been late."""
    return (_object(unknown, NOTES_FIELD) or {}).get("drawn") is True


def tape_in(unknown: Mapping[str, Any]) -> str | None:
    mark = unknown.get("tape")
    return mark if isinstance(mark, str) else None


def first_tick_in(unknown: Mapping[str, Any]) -> int:
    """The tick of the tape that is the run's tick 0."""
    tick = unknown.get("from")
    return tick if type(tick) is int and tick > 0 else 0


def moves_in(unknown: Mapping[str, Any]) -> list[Move]:
    """The presses that were moved so that the run reaches its goal."""
    moves = []
    for each in _items_of(unknown.get("retimed"), dict):
        action, tick, by = each.get("action"), each.get("tick"), each.get("by")
        if isinstance(action, str) and _is_tick(tick) and _is_tick(by):
            moves.append(Move(whole_characters(action), each["tick"], each["by"]))
    return moves


def _is_tick(value: object) -> bool:
    return isinstance(value, int) and abs(value) <= MAX_TICK


def was_retiming_tried(unknown: Mapping[str, Any]) -> bool:
    return isinstance(unknown.get("retimed"), list)


def is_nearest_timing(unknown: Mapping[str, Any]) -> bool:
    return unknown.get("retimed_nearest") is not False


def own_tuning_in(unknown: Mapping[str, Any]) -> Mapping[str, Any]:
    return _object(unknown, "own_tuning") or {}


def numbers_in(values: Mapping[str, Any]) -> dict[str, float]:
    return {name: unquote(value) for name, value in values.items() if number(value) is not None}


def measures_in(unknown: Mapping[str, Any]) -> tuple[dict[str, NamedMeasure], list[RunWarning]]:
    """Returns the measures, and a warning for each that was meant as one and can't be used."""
    measures, warnings = {}, []
    for name, fields in (_object(unknown, "measures") or {}).items():
        if not _is_meant_as_a_measure(fields):
            continue
        try:
            measures[name] = NamedMeasure.model_validate(fields)
        except ValidationError as error:
            message = f"The measure “{name}” in result.json is left out. {why_not_a_measure(error)}"
            warnings.append(RunWarning("measure-invalid", message))
    return measures, warnings


def _is_meant_as_a_measure(fields: Any) -> bool:
    if not isinstance(fields, dict):
        return False
    return any(fold(key) in ("from", "to") and isinstance(value, str) for key, value in fields.items())


class Commit(NamedTuple):
    commit: str
    dirty: bool
    branch: str | None = None
    subject: str | None = None
    at: str | None = None
    """What was asked for with `record --at`. Such a run is not of the checkout."""

    @property
    def name(self) -> str:
        return self.branch or self.commit[:8]

    @property
    def text(self) -> str:
        text = f"{self.branch} {self.commit[:8]}" if self.branch else self.commit[:8]
        return f"{text}, with changes" if self.dirty else text

    @property
    def text_with_subject(self) -> str:
        return f"{self.text}: {self.subject}" if self.subject else self.text

    @property
    def caption(self) -> str:
        """For beside a run's label, which names the branch already if the run is of another commit."""
        return f"{self.commit[:8]}: {self.subject}" if self.at and self.subject else self.text

    @property
    def fields(self) -> dict[str, Any]:
        """As it is written in JSON."""
        return {name: value for name, value in self._asdict().items() if value is not None}


def source_in(unknown: Mapping[str, Any]) -> Commit | None:
    fields = _object(unknown, "source") or {}
    if not isinstance(fields.get("commit"), str):
        return None
    names = [name for name in ("branch", "subject", "at") if isinstance(fields.get(name), str)]
    texts = {name: whole_characters(fields[name]) for name in names}
    return Commit(fields["commit"], fields.get("dirty") is True, **texts)


class RecordingNotes(NamedTuple):
    """What Runbox noticed while it recorded the run."""

    warnings: tuple[RunWarning, ...] = ()
    causes: tuple[str, ...] = ()
    """Sentences that say why an earlier release may have recorded the same game otherwise."""
    needs_display: bool | None = None
    """Whether a replay without a display differed, for a game that asks what is on the screen."""


def notes_in(unknown: Mapping[str, Any]) -> RecordingNotes | None:
    """None if the run has none. What a newer release wrote, such as an unknown code, is passed over."""
    fields = _object(unknown, NOTES_FIELD)
    if fields is None:
        return None
    if fields.get("version") != _NOTES_VERSION:
        return RecordingNotes()
    warnings = []
    for each in _items_of(fields.get("warnings"), dict):
        code, message = each.get("code"), each.get("message")
        if isinstance(code, str) and code in FIXES and isinstance(message, str):
            warnings.append(RunWarning(code, whole_characters(message)))
    causes = [whole_characters(each) for each in _items_of(fields.get("causes"), str)]
    needs_display = fields.get("needs_display")
    return RecordingNotes(tuple(warnings), tuple(causes), needs_display if isinstance(needs_display, bool) else None)


def _items_of(value: Any, kind: type) -> list[Any]:
    return [each for each in value if isinstance(each, kind)] if isinstance(value, list) else []
