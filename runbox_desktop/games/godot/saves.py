"""Giving one run a home of its own, so that `user://` is never the person's real folder."""

import hashlib
import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path

from runbox_desktop.core.errors import Refusal

_CACHES = ("shader_cache", "vulkan")
"""What Godot itself keeps in user://. Without these, each run would compile the game's shaders again."""
_NOT_SAVES = (*_CACHES, "logs", "objectdb_snapshots")
_MOST_SAVES_MIB = 50


def home_variable() -> str:
    """The variable from which Godot works out where user:// is."""
    return {"win32": "APPDATA", "darwin": "HOME"}.get(sys.platform, "XDG_DATA_HOME")


def real_home() -> Path:
    given = os.environ.get(home_variable())
    return Path(given) if given and os.path.isabs(given) else Path.home() / ".local" / "share"


def clear(home: Path) -> None:
    """An earlier try of the same take may have left saves there."""
    shutil.rmtree(home, ignore_errors=True)
    home.mkdir(parents=True, exist_ok=True)


def inside(home: Path, user_folder: str) -> Path:
    """The way from a run's home to the folder that the game says is its user://."""
    try:
        return Path(os.path.realpath(user_folder)).relative_to(os.path.realpath(home))
    except ValueError:
        raise Refusal(
            f"This Godot keeps the game's saves in {user_folder} whatever it is told, as one from Flatpak or Snap "
            "does, so a run could overwrite them. Choose a Godot from godotengine.org: `runbox init --godot PATH`."
        ) from None


def copy_saves(source: Path, target: Path) -> None:
    """Nothing is copied if there are none."""
    files = _saves_in(source)
    try:
        if sum(file.stat().st_size for file in files) > _MOST_SAVES_MIB << 20:
            raise Refusal(f"The saves in {source} are over the limit of {_MOST_SAVES_MIB} MiB. Tape without them.")
        for file in files:
            copy = target / file.relative_to(source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
    except OSError as error:
        raise Refusal(f"The saves in {source} can't be copied: {error.strerror}. Check the free space.") from error


def digest_of_saves(folder: Path) -> str:
    """It is of their bytes, as a file's time may not show a write that comes soon after another."""
    digest = hashlib.sha256()
    for file in sorted(_saves_in(folder)):
        digest.update(os.fsencode(file) + b"\0" + file.read_bytes())
    return digest.hexdigest()


def _saves_in(folder: Path) -> list[Path]:
    if not os.path.isdir(folder):
        return []
    entries = [each for each in folder.iterdir() if each.name not in (*_NOT_SAVES, ".gdignore")]
    return [file for entry in entries for file in (entry, *entry.rglob("*")) if file.is_file()]


def lend_shaders(kept: Path, home: Path) -> None:
    with suppress(OSError):
        shutil.copytree(kept, home, dirs_exist_ok=True)


def keep_shaders(home: Path, user_folder: Path, kept: Path) -> None:
    """Each file is moved whole, as another run may be copying them."""
    for file in (file for name in _CACHES for file in (home / user_folder / name).rglob("*")):
        target = kept / file.relative_to(home)
        with suppress(OSError):
            if file.is_file() and not (target.exists() and target.stat().st_size == file.stat().st_size):
                target.parent.mkdir(parents=True, exist_ok=True)
                os.replace(file, target)
