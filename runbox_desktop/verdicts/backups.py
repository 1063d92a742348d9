"""A copy of the store for each of the last days that had a verdict."""

import sqlite3
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path

from runbox_desktop.system.files import replacing, sweep

_BACKUPS_KEPT = 14
# Enough to find damage in all of a usual store, and few enough that a click does not slow as the store grows.
_ROWS_COMPARED = 1000
ROWS = "SELECT seq, project, id, at, body FROM verdicts"


def backups_of(store: Path) -> list[Path]:
    """Newest first, as far as the clock was right."""
    return sorted((store.parent / "backups").glob("verdicts-*.sqlite3"), reverse=True)


def back_up(db: sqlite3.Connection, store: Path) -> None:
    path = store.parent / "backups" / f"verdicts-{datetime.now(UTC):%Y-%m-%d}.sqlite3"
    sweep(path.parent, ours=True)
    if path.exists():
        with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(path)) as copy:
            if _add_new_rows(db, copy):
                return
    # A sound backup is never replaced by a copy of damage. The check does not look at text, and reading it does.
    if db.execute("PRAGMA integrity_check").fetchone()[0] != "ok":
        return
    db.execute("SELECT body FROM verdicts").fetchall()
    path.parent.mkdir(exist_ok=True)
    with replacing(path) as scratch, closing(sqlite3.connect(scratch)) as copy:
        db.backup(copy)
    # Under a wrong clock this one may have the earliest date, and it is still the only one with every verdict.
    for old in [each for each in backups_of(store) if each != path][_BACKUPS_KEPT - 1 :]:
        old.unlink()


def _add_new_rows(db: sqlite3.Connection, copy: sqlite3.Connection) -> bool:
    """False if the copy is not of this store as it was a while ago, or is damaged."""
    with copy:
        copy.execute("BEGIN IMMEDIATE")
        last = copy.execute(f"{ROWS} ORDER BY seq DESC LIMIT {_ROWS_COMPARED}").fetchall()[::-1]
        rows = db.execute(f"{ROWS} WHERE seq >= ? ORDER BY seq", (last[0][0] if last else 0,)).fetchall()
        versions = {each.execute("PRAGMA user_version").fetchone() for each in (db, copy)}
        if rows[: len(last)] != last or len(versions) > 1:
            return False
        copy.executemany("INSERT INTO verdicts VALUES (?, ?, ?, ?, ?)", rows[len(last) :])
    return True
