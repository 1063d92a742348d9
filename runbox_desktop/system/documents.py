"""Reading and writing files that hold one JSON object."""

import json
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ValidationError

from runbox_desktop.core import loose_json
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.problems import Unreadable
from runbox_desktop.core.text import excerpt, field_path
from runbox_desktop.system.files import write_text

Json = dict[str, Any]
_MOST_BYTES = 32 * 1024 * 1024


def read_object(path: Path, fix: str) -> Json:
    try:
        with path.open("rb") as file:
            data = file.read(_MOST_BYTES + 1)
        if len(data) > _MOST_BYTES:
            raise Refusal(f"{path} is larger than 32 MiB. {fix}")
        value = loose_json.loads(data, str(path), [])
    except OSError as error:
        raise Refusal(f"{path} can't be read: {error.strerror}. {fix}") from error
    except ValueError as error:
        raise Refusal(f"{excerpt(str(path))} is not a path. {fix}") from error
    except Unreadable as error:
        raise Refusal(f"{error.cause} {fix}") from error
    if not isinstance(value, dict):
        raise Refusal(f"{path} holds {excerpt(value)}, and not a JSON object. {fix}")
    return value


class Stored(BaseModel, defer_build=True):
    """A file that Runbox wrote."""

    version: Literal[1]

    @classmethod
    def read(cls, path: Path, fix: str) -> Self:
        value = read_object(path, fix)
        found = value.get("version")
        if type(found) is int and found > 1:
            raise Refusal(f"{path} has version {found}, and this Runbox reads version 1. Update Runbox.")
        try:
            return cls.model_validate(value)
        except ValidationError as error:
            where = field_path(error.errors()[0]["loc"])
            raise Refusal(f"{path} is damaged, or is another kind of file (see {where}). {fix}") from error


def write_object(path: Path, value: Json, indent: int | None = 2) -> None:
    text = json.dumps(value, indent=indent, allow_nan=False) + "\n"
    despite_readers(lambda: write_text(path, text))


def despite_readers(replace: Callable[[], None]) -> None:
    """Windows won't replace a file while the window is reading it."""
    retries = 40 if sys.platform == "win32" else 0
    for _ in range(retries):
        try:
            return replace()
        except PermissionError:
            time.sleep(0.05)
    return replace()


@contextmanager
def writing_in(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refusal(
            f"{folder} can't be written: {error.strerror}. Free some space or correct its permissions, and try again."
        ) from error
