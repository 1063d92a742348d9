"""Walking the output folder, whole or in part, and keeping the catalog equal to what is there."""

import os
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from runbox_desktop.core.problems import Problem
from runbox_desktop.core.runs.catalog import Catalog
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.runs.result_reader import APPROVED_NAME, RESULT_NAME
from runbox_desktop.sources.runs.folder import ABSENT, BUSY, Signature, cannot_open, look

ScannedFolder = tuple[str, ...]
"""Folders below the output: nothing, a game, a game and scenario, or a run."""

RUN_DEPTH = 3
_FIRST_NEWS_SECONDS = 0.25
SETTLE_SECONDS = 0.6
"""How long a result.json that does not parse must stay unchanged before it is a problem and not half-written."""


class _Unsettled(NamedTuple):
    signature: Signature
    since: float
    place: ScannedFolder


class Scanner:
    """It belongs to one thread. `check_cancelled` is called between folders, and may raise to end a long scan."""

    def __init__(self, output: Path, check_cancelled: Callable[[], None] = lambda: None) -> None:
        self.output = output
        self.catalog = Catalog()
        self._check_cancelled = check_cancelled
        self._signatures: dict[str, Signature] = {}
        self._unsettled: dict[str, _Unsettled] = {}

    @property
    def unsettled(self) -> list[ScannedFolder]:
        """Runs that may be half-written, to be scanned again soon."""
        return [each.place for each in self._unsettled.values()]

    def scan(
        self, places: Iterable[ScannedFolder] = ((),), so_far: Callable[[Catalog], None] | None = None
    ) -> set[str]:
        """Bring the catalog up to date at and below these places. Returns the keys that changed.

        `so_far` hears of what a long scan has found, ever less often, so that telling takes a fixed share of the time.
        """
        changes: dict[str, Item | Problem | None] = {}
        seen: set[str] = set()
        places = set(places)
        for place in places:
            if len(place) == RUN_DEPTH:
                # Named on its own, a run is read even when a coarse file clock leaves its signature the same.
                self._signatures.pop(_key(place), None)
        outermost = {place for place in places if not any(place[:depth] in places for depth in range(len(place)))}
        began = time.monotonic()
        due = _FIRST_NEWS_SECONDS
        for place in outermost:
            for _ in self._walk(os.path.join(self.output, *place), place, changes, seen):
                if so_far and time.monotonic() - began > due:
                    so_far(self.catalog.changed(changes))
                    due = (time.monotonic() - began) * 2

        keys = {_key(place) for place in outermost}
        prefixes = tuple(f"{_key(place)}/" if place else "" for place in outermost if len(place) < RUN_DEPTH)
        if prefixes:
            for known in (self.catalog.runs, self.catalog.problems, self._unsettled):
                keys.update(key for key in known if key not in seen and key.startswith(prefixes))
        for key in keys - seen:
            changes[key] = None
            self._signatures.pop(key, None)
            self._unsettled.pop(key, None)

        runs, problems = self.catalog.runs, self.catalog.problems
        changes = {key: item for key, item in changes.items() if item != (runs.get(key) or problems.get(key))}
        if changes:
            self.catalog = self.catalog.changed(changes)
        return set(changes)

    def _walk(
        self, folder: str, place: ScannedFolder, changes: dict[str, Item | Problem | None], seen: set[str]
    ) -> Iterator[None]:
        """Adds what is at or below the place to `changes` and `seen`. It yields after each run."""
        self._check_cancelled()
        key = _key(place)
        # The output may be the project's own folder.
        if place[:1] == (APPROVED_NAME,):
            return
        if len(place) == RUN_DEPTH:
            signature, item = look(folder, key, self._signatures.get(key))
            if signature:
                seen.add(key)
            if signature and item and self._is_settled(place, signature, item):
                changes[key] = item
                if signature.result:
                    self._signatures[key] = signature
            yield
            return
        try:
            with os.scandir(folder) as listing:
                entries = list(listing)
        except ABSENT:
            return
        except OSError as error:
            seen.add(key)
            changes[key] = cannot_open(key, folder, error)
            return
        for entry in entries:
            if entry.name == RESULT_NAME and os.path.isfile(entry.path):
                seen.add(key)
                changes[key] = _misplaced(key, entry.path, len(place))
            else:
                yield from self._walk(entry.path, (*place, entry.name), changes, seen)

    def _is_settled(self, place: ScannedFolder, signature: Signature, item: Item | Problem) -> bool:
        """False for a result that can't be read and may still be half-written. It is noted, to be scanned again."""
        key = _key(place)
        if isinstance(item, Problem) and item.code in ("result-unreadable", BUSY):
            age = time.time() - signature.result[0] / 1e9 if signature.result else 0
            waiting = self._unsettled.get(key)
            if not waiting or waiting.signature.result != signature.result:
                waiting = self._unsettled[key] = _Unsettled(signature, time.monotonic(), place)
            # A network drive's clock may be ahead of ours, so the wait is also timed here.
            if max(age, time.monotonic() - waiting.since) < SETTLE_SECONDS:
                self._signatures.pop(key, None)
                return False
            if item.code == BUSY:
                # No event says that a file was let go, so it stays among those that are looked at again.
                self._signatures.pop(key, None)
                return True
        self._unsettled.pop(key, None)
        return True

    def settle(self) -> Catalog:
        """Wait a moment for files that were caught half-written, then take them as they are."""
        deadline = time.monotonic() + SETTLE_SECONDS * 3
        while self._unsettled and time.monotonic() < deadline:
            time.sleep(SETTLE_SECONDS / 6)
            self.scan(self.unsettled)
        last = {_key(place): os.path.join(self.output, *place) for place in self.unsettled}
        if not last:
            return self.catalog
        return self.catalog.changed({key: look(path, key)[1] for key, path in last.items()})


def _key(place: ScannedFolder) -> str:
    """Bytes of a folder's name that are not UTF-8 are spelled out, so that the key can be stored and typed."""
    key = "/".join(place)
    return key if key.isascii() else os.fsencode(key).decode("utf-8", "backslashreplace")


def _misplaced(key: str, path: str, depth: int) -> Problem:
    levels = "/".join(("<game>", "<scenario>", "<runId>")[depth:])
    where = ("the output folder", "a game folder", "a scenario folder")[depth]
    cause = f"result.json is directly in {where}: the {levels} level is missing."
    return Problem(key, path, "missing-run-level", cause, "Write each run to <game>/<scenario>/<runId>/result.json.")


def scan(output: Path) -> Catalog:
    scanner = Scanner(output)
    scanner.scan()
    return scanner.settle()
