"""Keeping the folder of playable copies within its limit."""

import os
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from runbox_desktop.media.playable import cache_folder

_ABANDONED_SECONDS = 3600


def _copies() -> list[tuple[float, int, Path]]:
    found = []
    with suppress(OSError), os.scandir(cache_folder()) as entries:
        for entry in entries:
            with suppress(OSError):
                found.append((entry.stat().st_mtime, entry.stat().st_size, Path(entry.path)))
    return sorted(found)


def used_bytes() -> int:
    return sum(size for _, size, _ in _copies())


def trim(limit: int, in_use: Collection[Path] = ()) -> None:
    """Delete the copies that were used longest ago, until the rest fit."""
    copies = _copies()
    used = sum(size for _, size, _ in copies)
    for touched, size, path in copies:
        being_made = path.suffix == ".part" and time.time() - touched < _ABANDONED_SECONDS
        if (used > limit or path.suffix == ".part") and path not in in_use and not being_made:
            with suppress(OSError):
                path.unlink()
                used -= size
