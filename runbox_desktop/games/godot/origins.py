"""Remembering which scenes and script each tuned node came from, which only a run can tell for sure."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from runbox_desktop.games.godot.files.origin import Origin
from runbox_desktop.system.files import write_text
from runbox_desktop.system.folders import user_folder


def cache_of(project_folder: Path) -> Path:
    """The app's own folder for what it has learnt of one project. It may be deleted at any time."""
    key = hashlib.sha256(str(project_folder).encode(errors="replace")).hexdigest()[:16]
    return user_folder("cache") / "godot" / key


def read_origins(file: Path) -> dict[str, Origin]:
    with suppress(OSError, ValueError, TypeError, AttributeError):
        stored = json.loads(file.read_bytes())
        return {path: Origin(tuple(map(tuple, scenes)), script) for path, (scenes, script) in stored.items()}
    return {}


def write_origins(file: Path, origins: Mapping[str, Origin]) -> None:
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        write_text(file, json.dumps(origins))
