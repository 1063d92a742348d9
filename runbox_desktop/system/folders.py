"""Where the app keeps its own files."""

import os
from pathlib import Path
from typing import Literal

import platformdirs


def user_folder(kind: Literal["data", "config", "cache", "log"]) -> Path:
    """One of the app's folders, which may not exist yet. RUNBOX_HOME gathers them all in one place."""
    if home := os.environ.get("RUNBOX_HOME"):
        return Path(home).absolute() / kind
    return Path(getattr(platformdirs.PlatformDirs("runbox-desktop", appauthor=False), f"user_{kind}_dir"))


def resource(name: str) -> Path:
    """A file of `resources/`, which is inside the package in a wheel and beside it in a checkout."""
    package = Path(__file__).parents[1]
    packed = package / "_resources"
    return (packed if packed.is_dir() else package.parent / "resources") / name
