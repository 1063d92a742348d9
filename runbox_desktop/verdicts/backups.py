"""A copy of the store for each of the last days that had a verdict."""

import sqlite3
import time
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from runbox_desktop import disk

_BACKUPS_KEPT = 14
_SMALL_BYTES = 4 << 20
_LARGE_BACKUP_SECONDS = 600


def backups_of(store: Path) -> list[Path]:
    """Newest first."""
    return sorted((store.parent / "backups").glob("verdicts-*.sqlite3"), reverse=True)


def back_up(db: sqlite3.Connection, store: Path) -> None:
    path = store.parent / "backups" / f"verdicts-{datetime.now(UTC):%Y-%m-%d}.sqlite3"
    # Today's backup follows every write, until the store is so large that this would be felt.
    large = store.stat().st_size > _SMALL_BYTES
    if large and path.exists() and time.time() - path.stat().st_mtime < _LARGE_BACKUP_SECONDS:
        return
    # A sound backup is never replaced by a copy of damage. The check does not look at text, and reading it does.
    if db.execute("PRAGMA integrity_check").fetchone()[0] != "ok":
        return
    db.execute("SELECT body FROM verdicts").fetchall()
    path.parent.mkdir(exist_ok=True)
    with disk.replacing(path) as scratch, closing(sqlite3.connect(scratch)) as copy:
        db.backup(copy)
    for old in backups_of(store)[_BACKUPS_KEPT:]:
        old.unlink()
    disk.sweep(path.parent, ours=True)
