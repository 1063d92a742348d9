"""Keeping the folder of playable copies within its limit."""

import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from runbox_desktop.media.playable import cache_folder
from runbox_desktop.system.files import sweep


def _copies() -> list[tuple[float, int, Path]]:
    """When each file of the cache was last used, its size and its path. The oldest comes first."""
    found = []
    with suppress(OSError), os.scandir(cache_folder()) as entries:
        for entry in entries:
            if entry.name.startswith("."):
                continue
            with suppress(OSError):
                found.append((entry.stat().st_mtime, entry.stat().st_size, Path(entry.path)))
    return sorted(found)


def used_bytes() -> int:
    return sum(size for _, size, _ in _copies())


def trim(limit: int, in_use: Collection[Path] = (), *, with_proxies: bool = False) -> bool:
    """Delete what was used longest ago, until the rest fits. Returns whether it does.

    The copies that are in use stay, and `with_proxies` their proxies too.
    """
    sweep(cache_folder())
    copies = _copies()
    stems = {path.stem for path in in_use} if with_proxies else set()
    used = sum(size for _, size, _ in copies)
    for _, size, path in copies:
        if used > limit and path not in in_use and path.name.partition(".")[0] not in stems:
            with suppress(OSError):
                path.unlink()
                used -= size
    return used <= limit
