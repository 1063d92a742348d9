"""Remembering that a harness chooses its own folder, as each preview of it would leave a run among the person's."""

import hashlib
from contextlib import suppress
from pathlib import Path

from runbox_desktop.games.harness import Harness
from runbox_desktop.system.folders import user_folder


def chooses_own_folder(harness: Harness) -> bool:
    """Whether it did so the last time that it was run."""
    return not harness.takes_run_dir and _mark_of(harness).exists()


def note_folder(harness: Harness, *, is_own: bool) -> None:
    mark = _mark_of(harness)
    with suppress(OSError):
        if is_own:
            mark.parent.mkdir(parents=True, exist_ok=True)
            mark.touch()
        else:
            mark.unlink(missing_ok=True)


def _mark_of(harness: Harness) -> Path:
    about = ascii((str(harness.folder), harness.name, harness.command("record")))
    return user_folder("cache") / "own-folders" / hashlib.sha256(about.encode()).hexdigest()[:16]
