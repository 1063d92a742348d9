"""A browser game's saves are its localStorage."""

import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path

from pydantic import Field

from runbox_desktop.system.documents import writing_in
from runbox_desktop.system.files import write_text
from runbox_desktop.system.folders import user_folder
from runbox_desktop.system.user_files import UserFile, Whole

_NAME = "storage.json"
_VERSION = 1


class _Storage(UserFile):
    version: Whole = Field(_VERSION, ge=1, le=_VERSION, description="Write 1, or upgrade Runbox Desktop.")
    items: dict[str, str] = Field(alias="localStorage", description='Write an object of texts, as in {"level": "3"}.')


def own_saves(project: Path, game: str) -> Path:
    """The folder of what the person has saved in `runbox play`. Their everyday browser is never read."""
    key = hashlib.sha256(os.fsencode(os.path.realpath(project / game))).hexdigest()[:16]
    return user_folder("data") / "browser-saves" / key


def read_saves(folder: Path) -> dict[str, str]:
    path = folder / _NAME
    if not os.path.exists(path):
        return {}
    return _Storage.read(path, 'Write an object such as {"localStorage": {"level": "3"}}.').items


def write_saves(folder: Path, items: Mapping[str, str]) -> None:
    with writing_in(folder):
        folder.mkdir(parents=True, exist_ok=True)
        write_text(folder / _NAME, json.dumps({"version": _VERSION, "localStorage": items}, indent=1))
