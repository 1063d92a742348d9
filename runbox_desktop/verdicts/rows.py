"""A verdict as JSON, in the store and in an exported file."""

from typing import Literal

from pydantic import BaseModel, TypeAdapter

from runbox_desktop.core.verdict import Verdict

EXPORT_VERSION = 2
"""The newest. A file has the lowest that its verdicts need, so that an earlier release can read it if it could."""

_VERDICT = TypeAdapter(Verdict)
read_row = _VERDICT.validate_json


class ExportFile(BaseModel, defer_build=True):
    format: Literal["runbox-verdicts"] = "runbox-verdicts"
    version: int
    verdicts: list[Verdict]


def row_of(verdict: Verdict) -> str:
    return _VERDICT.dump_json(verdict, exclude_none=True).decode()
