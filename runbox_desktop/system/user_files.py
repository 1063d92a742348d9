"""Files that people write by hand. A wrong field is named, with its value and its fix."""

import difflib
import os
from collections.abc import Sequence
from contextlib import suppress
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Annotated, Any, Self, get_args

from pydantic import BaseModel, BeforeValidator, ValidationError, model_validator
from pydantic_core import ErrorDetails

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.text import excerpt, field_path
from runbox_desktop.system.documents import read_object

_COMMENTS = ("$", "_comment", "//")


def _whole(value: Any) -> Any:
    """Some JSON writers have only floats."""
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 2**53 else value


Whole = Annotated[int, BeforeValidator(_whole)]


class WrongField(ValueError):
    """For a validator to raise. `below` leads on from what it validates to the field."""

    def __init__(self, fix: str, *below: str | int) -> None:
        super().__init__(fix)
        self.below = below


class UserFile(BaseModel, strict=True, frozen=True, extra="forbid", defer_build=True):
    """A field's description is the fix for a wrong value. Validators find the file's path in their context."""

    @model_validator(mode="before")
    @classmethod
    def _without_nulls_and_comments(cls, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        return {key: each for key, each in value.items() if each is not None and not key.startswith(_COMMENTS)}

    @classmethod
    def read(cls, path: Path, fix: str) -> Self:
        return cls.checked(read_object(path, fix), path)

    @classmethod
    def checked(cls, value: Any, path: Path, *within: str) -> Self:
        """`within` leads from the top of the file to this value."""
        try:
            return cls.model_validate(value, context=path)
        except ValidationError as error:
            # A newer version explains unknown fields, and a misspelt field explains a missing one.
            first = min(
                error.errors(), key=lambda each: (each["loc"] != ("version",), each["type"] != "extra_forbidden")
            )
            raise Refusal(f"{path}: {_explain(cls, value, first, within)}") from error


def _explain(model: type[BaseModel], value: Any, error: ErrorDetails, within: Sequence[str]) -> str:
    raised = error.get("ctx", {}).get("error")
    path: Sequence[str | int] = (*error["loc"], *(raised.below if isinstance(raised, WrongField) else ()))
    known: list[str | int] = []
    fix = ""
    for part in path:
        fields = {field.alias or name: field for name, field in model.model_fields.items()}
        if isinstance(part, str) and part not in fields:
            if error["type"] != "extra_forbidden":
                break
            near = difflib.get_close_matches(part.lower(), fields, 1)
            fix = f'Did you mean "{near[0]}"?' if near else f"The fields are {', '.join(fields)}."
            return f"{field_path([*within, *known, excerpt(part)])} is not a field. {fix}"
        known.append(part)
        if isinstance(part, str):
            field = fields[part]
            fix = field.description or fix
            model = next((each for each in get_args(field.annotation) if hasattr(each, "model_fields")), model)
    found = "missing"
    with suppress(LookupError):
        found = excerpt(reduce(getitem, known, value))
    return f"{field_path([*within, *known])} is {found}. {raised if isinstance(raised, WrongField) else fix}"


def beside(file: Path, named: str) -> Path:
    """A path that is written in this file, perhaps on another system."""
    path = file.parent / named
    if not os.path.exists(path):
        path = file.parent / os.path.expanduser(named.replace("\\", "/").replace("\0", " "))
    return Path(os.path.realpath(path))
