"""The SQLite file that holds every project's verdicts. Any thread or process may use it at any time."""

import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from pydantic_core import ValidationError

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.text import count_of
from runbox_desktop.core.verdicts.verdict import Verdict
from runbox_desktop.system.files import scratch_in
from runbox_desktop.system.folders import user_folder
from runbox_desktop.system.sharing import patiently
from runbox_desktop.verdicts.backups import ROWS, back_up, backups_of
from runbox_desktop.verdicts.rows import read_row, row_of

VERSION = 3
"""A store stays at 1 until it is given a verdict that needs more, so that an earlier release can still use it."""
_SCHEMA = """
CREATE TABLE verdicts (
    seq INTEGER PRIMARY KEY,
    project TEXT NOT NULL,
    id TEXT NOT NULL,
    at TEXT NOT NULL,
    body TEXT NOT NULL,
    UNIQUE (project, id)
)"""
_INSERT = "INSERT OR IGNORE INTO verdicts (project, id, at, body) VALUES (?, ?, ?, ?)"
_BUSY_SECONDS = 15


StorePosition = tuple[int, str]
"""A row's number and its verdict's id."""


class StoreReading(NamedTuple):
    verdicts: list[Verdict]
    last: StorePosition | None
    whole: bool


def _create(db: sqlite3.Connection, *, fresh: bool) -> None:
    if fresh:
        db.execute(_SCHEMA)
        db.execute("PRAGMA user_version = 1")
    # It only saves time, so a store is of the same format with it or without.
    db.execute("CREATE INDEX IF NOT EXISTS verdicts_by_time ON verdicts (project, at)")


def _raise_format_for(db: sqlite3.Connection, verdict: Verdict) -> None:
    """Raises the store's format to the one that this verdict needs."""
    if verdict.format > 1 and verdict.format > db.execute("PRAGMA user_version").fetchone()[0]:
        db.execute(f"PRAGMA user_version = {verdict.format}")


class DamagedStore(Refusal):
    pass


class BusyStore(Refusal):
    pass


class Store:
    def __init__(self, path: Path | None = None) -> None:
        self.path = path or user_folder("data") / "verdicts.sqlite3"

    def read(self, project: str) -> list[Verdict]:
        return self.read_after(project, None).verdicts

    def read_after(self, project: str, last: StorePosition | None) -> StoreReading:
        """Reads only what came after this row, if the store still has it there. A store that was restored may not."""
        # A spoiled byte in the table or in its index can hide a verdict and raise no error, so both are counted.
        indexed = "SELECT count(*) FROM verdicts WHERE project = ?1"
        agree = f"SELECT ({indexed}) = (SELECT count(*) FROM verdicts NOT INDEXED WHERE project = ?1)"
        if last is None and self._select(agree, project) == [(0,)]:
            raise self._damaged("its index does not match it")
        query = "SELECT seq, id, body FROM verdicts NOT INDEXED WHERE project = ? AND seq >= ? ORDER BY seq"
        rows = self._select(query, project, last[0] if last else 0)
        if last and (not rows or rows[0][:2] != last):
            return self.read_after(project, None)
        new_rows = rows[1:] if last else rows
        try:
            verdicts = [read_row(body) for _, _, body in new_rows]
        except ValidationError as error:
            raise self._damaged("a verdict in it can't be read") from error
        return StoreReading(verdicts, rows[-1][:2] if rows else None, whole=last is None)

    def judged_elsewhere(self, project: str) -> list[tuple[str, str, str | None]]:
        """The project, key and digest of each run that has a verdict in another project."""
        fields = "project, json_extract(value, '$.key'), json_extract(value, '$.digest')"
        return self._select(
            f"SELECT DISTINCT {fields} FROM verdicts, json_each(body, '$.runs') WHERE project != ?", project
        )

    def projects(self) -> list[str]:
        return [project for (project,) in self._select("SELECT DISTINCT project FROM verdicts")]

    def append(self, project: str, verdicts: Iterable[Verdict], *, keep_times: bool = False) -> int:
        """Add those that are not there yet, all or none, and return how many. They are on disk when this returns."""
        with self._connect("Not saved") as db:
            db.execute("BEGIN IMMEDIATE")
            _create(db, fresh=self._version(db) == 0)
            added = 0
            for verdict in verdicts:
                _raise_format_for(db, verdict)
                if not keep_times:
                    verdict = self._after_the_last(db, project, verdict)
                at = verdict.at.astimezone(UTC).isoformat(timespec="microseconds")
                added += db.execute(_INSERT, (project, verdict.id, at, row_of(verdict))).rowcount
            db.execute("COMMIT")
            # The verdict is saved whether or not the backup can be.
            with suppress(OSError, sqlite3.Error, UnicodeDecodeError):
                back_up(db, self.path)
        return added

    def backups(self) -> list[Path]:
        """Newest first."""
        return backups_of(self.path)

    def restore(self) -> str:
        """Set a damaged store aside, put all that the sound backups hold in its place, and say what was done."""
        try:
            self._verify()
        except DamagedStore:
            pass
        else:
            raise Refusal(f"The verdict store {self.path} is sound, so there is nothing to restore.")
        aside = self.path.with_name(f"verdicts-damaged-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.sqlite3")
        sound = [store for store in map(Store, self.backups()) if store._is_sound()]
        # No date says which is the fullest, as the clock may have been wrong.
        rows = {row[1:3]: row for store in sound for row in store._select(ROWS)}
        try:
            with scratch_in(self.path.parent) as scratch:
                with closing(sqlite3.connect(scratch)) as db, db:
                    _create(db, fresh=True)
                    db.executemany(_INSERT, (row[1:] for row in sorted(rows.values())))
                    for row in rows.values():
                        _raise_format_for(db, read_row(row[-1]))
                for unsound in set(self.backups()) - {store.path for store in sound}:
                    unsound.replace(unsound.with_name(f"damaged-{unsound.name}"))
                for suffix in ("-journal", ""):
                    with suppress(FileNotFoundError):
                        patiently(partial(os.rename, f"{self.path}{suffix}", f"{aside}{suffix}"))
                patiently(partial(os.replace, scratch, self.path))
        except (OSError, sqlite3.Error) as error:
            raise Refusal(f"The store could not be restored: {error}. Free some space, and try again.") from error
        kept = f" The damaged store is kept as {aside}." if aside.exists() else ""
        if not sound:
            return f"There is no sound backup, so the store starts empty.{kept}"
        return f"Restored all that the sound backups hold: {count_of(len(rows), 'verdict')}.{kept}"

    def _verify(self) -> None:
        if self._select("PRAGMA integrity_check") not in ([], [("ok",)]):
            raise self._damaged("it fails its check")
        for project in self.projects():
            self.read(project)

    def _is_sound(self) -> bool:
        try:
            self._verify()
        except Refusal:
            return False
        return True

    def _select(self, query: str, *arguments: object) -> list[Any]:
        if not os.path.exists(self.path):
            if self.backups():
                raise self._damaged("it is missing")
            return []
        with self._connect("Verdicts can't be read") as db:
            db.execute("BEGIN")
            return db.execute(query, arguments).fetchall() if self._version(db) else []

    @contextmanager
    def _connect(self, failure: str) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=_BUSY_SECONDS, isolation_level=None)) as db:
                # The default reports text that is not UTF-8 like any other failure.
                db.text_factory = bytes.decode
                db.execute("PRAGMA synchronous = EXTRA")
                db.execute("PRAGMA fullfsync = ON")
                yield db
        except UnicodeDecodeError as error:
            raise self._damaged("some text in it is spoiled") from error
        except (sqlite3.Error, OSError) as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR):
                raise self._damaged(str(error)) from error
            fix = {
                sqlite3.SQLITE_BUSY: "Close the program that holds it",
                sqlite3.SQLITE_FULL: "Free some disk space",
            }.get(code, "Check that it can be written and that the disk has space")
            kind = BusyStore if code == sqlite3.SQLITE_BUSY else Refusal
            raise kind(f"{failure}: {self.path}: {error}. {fix}, and try again.") from error

    def _version(self, db: sqlite3.Connection) -> int:
        version: int = db.execute("PRAGMA user_version").fetchone()[0]
        if version > VERSION:
            raise Refusal(
                f"The verdict store {self.path} has format {version}, and this release reads format {VERSION}. "
                "It is left untouched. Upgrade Runbox Desktop."
            )
        # SQLite takes a file that was deleted, or cut to nothing, for a new one. Its backups say otherwise.
        if version == 0 and (db.execute("SELECT 1 FROM sqlite_master").fetchone() or self.backups()):
            raise self._damaged("it is empty or holds other data")
        return version

    def _damaged(self, why: str) -> DamagedStore:
        then = "restores its backups" if self.backups() else "starts a new one"
        return DamagedStore(
            f"The verdict store {self.path} is damaged ({why}), and is left untouched. "
            f"`runbox verdict restore` sets it aside and {then}."
        )

    @staticmethod
    def _after_the_last(db: sqlite3.Connection, project: str, verdict: Verdict) -> Verdict:
        """Verdicts apply in order of time, so a clock that was set back must not bury a new one."""
        last = db.execute("SELECT max(at) FROM verdicts WHERE project = ?", (project,)).fetchone()[0]
        if last is None or datetime.fromisoformat(last) < verdict.at:
            return verdict
        return replace(verdict, at=datetime.fromisoformat(last) + timedelta(microseconds=1))
