"""Where the app keeps its own files."""

import os
import sys
from pathlib import Path
from typing import Literal

import platformdirs

_NAME = "runbox-desktop"
_ON_MACOS = {"data": "Application Support", "config": "Application Support", "cache": "Caches", "log": "Logs"}


def user_folder(kind: Literal["data", "config", "cache", "log"]) -> Path:
    """One of the app's folders, which may not exist yet. RUNBOX_HOME gathers them all in one place."""
    if home := os.environ.get("RUNBOX_HOME"):
        return Path(home).absolute() / kind
    system: str = sys.platform
    if system == "darwin":
        # platformdirs obeys XDG variables here too, which a terminal may have and Finder has not.
        return Path.home() / "Library" / _ON_MACOS[kind] / _NAME
    if system == "win32" and kind != "cache":
        # Python from the Microsoft Store sees an AppData of its own, which is deleted with it.
        return Path.home() / f".{_NAME}" / ("Logs" if kind == "log" else "")
    return _usual_folder(kind)


def earlier_folders(kind: Literal["data", "config"]) -> list[Path]:
    """Where an earlier release may have kept what is now in `user_folder`."""
    if os.environ.get("RUNBOX_HOME"):
        return []
    usual = _usual_folder(kind)
    private = usual.parent.glob(f"Packages/PythonSoftwareFoundation.Python.*/LocalCache/Local/{_NAME}")
    return [folder for folder in (usual, *private) if folder != user_folder(kind)]


def _usual_folder(kind: str) -> Path:
    return Path(getattr(platformdirs.PlatformDirs(_NAME, appauthor=False), f"user_{kind}_dir"))


def resource(name: str) -> Path:
    """A file of `resources/`, which is inside the package in a wheel and beside it in a checkout."""
    return _shipped("resources") / name


def manual_page(name: str) -> Path:
    return _shipped("docs") / name


def _shipped(folder: str) -> Path:
    package = Path(__file__).parents[1]
    packed = package / f"_{folder}"
    return packed if packed.is_dir() else package.parent / folder
