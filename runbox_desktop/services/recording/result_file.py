"""Changing the result.json of a run that has just been recorded, however its harness spells the fields."""

import json
from pathlib import Path
from typing import Any

from runbox_desktop.core import loose_json
from runbox_desktop.core.problems import RunWarning
from runbox_desktop.core.runs.events import fold
from runbox_desktop.core.runs.extras import NOTES_FIELD
from runbox_desktop.core.runs.result_reader import RESULT_NAME
from runbox_desktop.system.files import write_text

_MOST_INDENTED_EVENTS = 999


class ResultFile:
    def __init__(self, folder: Path) -> None:
        self._path = folder / RESULT_NAME
        warnings: list[RunWarning] = []
        self._fields: dict[str, Any] = loose_json.loads(self._path.read_bytes(), RESULT_NAME, warnings)
        if loose_json.NON_FINITE in warnings:
            # They were read as null, and the run must still be warned of.
            self._fields["non_finite"] = float("nan")

    def get(self, name: str) -> Any:
        return self._fields.get(self._key_of(name))

    def set(self, name: str, value: Any) -> None:
        self._fields[self._key_of(name)] = value

    @property
    def notes(self) -> dict[str, Any]:
        """What Runbox Desktop itself has to say about the run."""
        notes: dict[str, Any] = self._fields.setdefault(NOTES_FIELD, {"version": 1, "warnings": []})
        return notes

    def warn(self, code: str, message: str) -> None:
        self.notes["warnings"].append({"code": code, "message": message})

    def save(self, *, is_scratch: bool = False) -> None:
        """A scratch file is about to be deleted, so the disk is not waited for."""
        is_long = len(self.get("events") or ()) > _MOST_INDENTED_EVENTS
        text = json.dumps(self._fields, ensure_ascii=False, indent=None if is_long else 1)
        if is_scratch:
            self._path.write_bytes(text.encode("utf-8", "backslashreplace"))
        else:
            write_text(self._path, text)

    def _key_of(self, name: str) -> str:
        if name in self._fields:
            return name
        return next((key for key in self._fields if fold(key) == fold(name)), name)
