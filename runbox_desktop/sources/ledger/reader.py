"""Reading a ledger, and then only what is appended to it."""

import codecs
import os
import stat
import time
import zlib
from collections.abc import Callable
from dataclasses import replace
from io import BufferedReader
from pathlib import Path

from runbox_desktop.core.problems import Problem, Unreadable
from runbox_desktop.core.runs.catalog import Catalog
from runbox_desktop.core.runs.item import Item
from runbox_desktop.sources.ledger.entry import Entry
from runbox_desktop.system.sharing import is_busy, open_shared

MAX_LINE_BYTES = 8 << 20
_SEAM_BYTES = 4096
AUDIT_SECONDS = 10.0


def line_of(problem: Problem) -> int:
    """The number of the problem's line, or 0 for a problem with the file as a whole."""
    return int(problem.key.rpartition(" ")[2]) if problem.key.startswith("line") else 0


class LedgerReader:
    """Only one thread may use it. `check_cancelled` is called between lines, and may raise to give up."""

    def __init__(self, path: Path, check_cancelled: Callable[[], None] = lambda: None) -> None:
        self._path, self._check_cancelled = str(path), check_cancelled
        self._status: tuple[int, ...] | None = None
        self._restart()

    def _restart(self) -> None:
        self.catalog = Catalog()
        self._offset = self._lines = 0
        """Up to the end of the last whole line."""
        self._seams, self._checksum = b"", 0
        self._audit_at: float | None = None
        self._ids: dict[str, int] = {}
        self._unfinished: list[str] = []
        """What the last line gave while it had no line end. It is read again."""

    def refresh(self) -> bool:
        """Returns whether the catalog changed."""
        before = self.catalog
        try:
            status = os.stat(self._path)
            now = (status.st_ino, status.st_size, status.st_mtime_ns)
            if now == self._status and self._is_as_it_was_read():
                return False
            if not stat.S_ISREG(status.st_mode):
                raise OSError(0, "It is not a plain file")
            with open_shared(self._path) as file:
                grew = self._status is not None and now[0] == self._status[0] and now[1] > self._status[1]
                if not grew or self._seams != self._read_seams(file):
                    self._restart()
                else:
                    self._audit_at = self._audit_at or time.monotonic() + AUDIT_SECONDS
                self._read_on(file)
                self._status, self._seams = now, self._read_seams(file)
        except OSError as error:
            if is_busy(error) and self._status and self.catalog is before:
                # What was read stays up, and the next look tries again.
                self._seams = b""
                return False
            self._restart()
            self._status = None
            problem = Problem(
                "file", self._path, "path-unreadable", f"The ledger can't be read: {error.strerror}.", "Check its path."
            )
            self.catalog = before if before.problems.get("file") == problem else self.catalog.changed({"file": problem})
        return self.catalog is not before

    def _is_as_it_was_read(self) -> bool:
        """Checks the checksum a while after an append, as an edit that keeps its length would hide behind it."""
        if self._audit_at is None or time.monotonic() < self._audit_at:
            return True
        self._audit_at, checksum = None, 0
        with open_shared(self._path) as file:
            while block := file.read(min(self._offset - file.tell(), 1 << 20)):
                self._check_cancelled()
                checksum = zlib.crc32(block, checksum)
        return checksum == self._checksum

    def _read_seams(self, file: BufferedReader) -> bytes:
        """The start and the end of what was read. A file that was written anew differs at one of them."""
        file.seek(0)
        start = file.read(min(self._offset, _SEAM_BYTES))
        file.seek(self._offset - len(start))
        return start + file.read(len(start))

    def _read_on(self, file: BufferedReader) -> None:
        changes: dict[str, Item | Problem | None] = dict.fromkeys(self._unfinished)
        self._unfinished = []
        if self._offset == 0:
            file.seek(0)
            start = file.read(3)
            if start[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
                problem = Problem("file", self._path, "ledger-unreadable", "The ledger is UTF-16.", "Save it as UTF-8.")
                self.catalog = self.catalog.changed({"file": problem})
                return
            if start == codecs.BOM_UTF8:
                self._offset, self._checksum = len(start), zlib.crc32(start)
        file.seek(self._offset)
        while line := file.readline(MAX_LINE_BYTES + 1):
            self._check_cancelled()
            number = self._lines + 1
            checksum = zlib.crc32(line, self._checksum)
            tail = line
            if len(line) > MAX_LINE_BYTES:
                # The rest of a line that is too long is passed over, piece by piece.
                while tail and not tail.endswith(b"\n"):
                    tail = file.readline(MAX_LINE_BYTES)
                    checksum = zlib.crc32(tail, checksum)
            whole = tail.endswith(b"\n")
            found = self._read_line(line, number, whole) if not line.isspace() else {}
            changes |= found
            if not whole:
                self._unfinished = list(found)
                break
            self._checksum = checksum
            self._offset = self._offset + len(line) if tail is line else file.tell()
            self._lines = number
        if changes:
            self.catalog = self.catalog.changed(changes)

    def _read_line(self, line: bytes, number: int, whole: bool) -> dict[str, Item | Problem]:
        try:
            if len(line) > MAX_LINE_BYTES:
                raise Unreadable(
                    "The line is over the limit of 8 MiB.", "Keep transcripts in files of their own.", "over-limit"
                )
            if not whole and b"}\r{" in line:
                raise Unreadable(
                    "Lines end in a lone CR.", "Save the ledger with LF or CRLF line ends.", "line-invalid"
                )
            entry = Entry.of(line, self._path, number, self._offset)
        except Unreadable as error:
            return {} if not whole and error.code == "line-unreadable" else self._problem(number, error)
        first = self._ids.setdefault(entry.run_id, number) if whole else self._ids.get(entry.run_id, number)
        if first == number:
            return {entry.key: entry}
        run = replace(entry, key=f"{entry.key}#{number}")
        cause = f"The run_id {entry.run_id} is on line {first} too. Both rows are counted."
        return {
            run.key: run,
            **self._problem(number, Unreadable(cause, "Delete one, or give it an id of its own.", "repeated-id")),
        }

    def _problem(self, number: int, error: Unreadable) -> dict[str, Item | Problem]:
        # Padded, so that problems sort by their line.
        key = f"line {number:9}"
        return {key: Problem(key, self._path, error.code, f"Line {number}: {error.cause}", error.fix)}


def read_ledger(path: Path) -> Catalog:
    reader = LedgerReader(path)
    reader.refresh()
    return reader.catalog


def entries_of(catalog: Catalog) -> list[Entry]:
    """In the order of their lines."""
    return sorted((each for each in catalog.runs.values() if isinstance(each, Entry)), key=lambda each: each.line)
