"""A verdict as JSON, in the store and in an exported file."""

from functools import cache
from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter
from pydantic_core import ErrorDetails, ValidationError, from_json, to_json

from runbox_desktop.core.verdicts.verdict import Verdict

EXPORT_VERSION = 3
"""The newest. A file has the lowest that its verdicts need, so that an earlier release can read it if it could."""

_StoredVerdict = Annotated[Verdict, Field(discriminator="kind")]
_ONCE_ON_ANY_KIND = {
    "mark",
    "answer",
    "note",
    "tick",
    "blind",
    "question",
    "pick",
    "undoes",
    "tuned",
    "ruling",
    "asked",
    "by",
}


class ExportFile(BaseModel, defer_build=True):
    format: Literal["runbox-verdicts"] = "runbox-verdicts"
    version: int
    verdicts: list[_StoredVerdict]


@cache
def _adapter() -> TypeAdapter[Verdict]:
    """It is made on first use, so that a command in a project without verdicts does not wait for it."""
    return TypeAdapter(_StoredVerdict)


def _is_stray_key(error: ErrorDetails) -> bool:
    """The error's place is the verdict's kind and then the key."""
    if len(error["loc"]) != 2:
        return False
    is_blind = error["loc"][1] == "blind" and error["input"] is True
    return is_blind or error["type"] == "unexpected_keyword_argument"


def read_row(body: str) -> Verdict:
    """Earlier releases imported such things as a pin with a ruling. Keys that mean nothing for the kind are passed
    over, as one such row must not make a whole store unreadable."""
    try:
        return _adapter().validate_json(body)
    except ValidationError as error:
        stray = {each["loc"][1] for each in error.errors() if _is_stray_key(each)}
        if not stray or not stray <= _ONCE_ON_ANY_KIND:
            raise
    fields = {key: value for key, value in from_json(body).items() if key not in stray}
    return _adapter().validate_json(to_json(fields))


def row_of(verdict: Verdict) -> str:
    """The row is read back first, so that the store is never given one that it could not read."""
    row = _adapter().dump_json(verdict, exclude_none=True)
    _adapter().validate_json(row)
    return row.decode()
