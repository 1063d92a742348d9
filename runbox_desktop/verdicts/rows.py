"""A verdict as JSON, in the store and in an exported file."""

from typing import Literal

from pydantic import BaseModel, TypeAdapter

from runbox_desktop.core.verdict import Verdict

EXPORT_VERSION = 1

_VERDICT = TypeAdapter(Verdict)
read_row = _VERDICT.validate_json


class ExportFile(BaseModel, defer_build=True):
    format: Literal["runbox-verdicts"] = "runbox-verdicts"
    version: int = EXPORT_VERSION
    verdicts: list[Verdict]


def row_of(verdict: Verdict) -> str:
    return _VERDICT.dump_json(verdict, exclude_none=True).decode()
