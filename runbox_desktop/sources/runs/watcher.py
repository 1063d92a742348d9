"""Following the output folder as it changes. An event is only a hint of where to scan."""

import os
import queue
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from runbox_desktop.core.runs.catalog import Catalog
from runbox_desktop.sources.following import Follower
from runbox_desktop.sources.runs.scanner import ScannedFolder, Scanner, scan

if TYPE_CHECKING:
    from watchdog.observers.api import BaseObserver

_GATHER_SECONDS = 0.03
_BEAT_SECONDS = 0.25
_POLL_SECONDS = 0.5
AUDIT_SECONDS = 4.0
_EVENT_GRACE_SECONDS = 1.5
_WHOLE_OUTPUT: ScannedFolder = ()


class Watcher(Follower):
    """`locate` gives the output folder. It is asked often, as the folder may appear in more than one place."""

    def __init__(self, locate: Callable[[], Path]) -> None:
        super().__init__()
        self._locate = locate
        self._lock = threading.Lock()
        self._dirty: set[ScannedFolder] = set()
        self._root_lost = False
        self._last_hint = 0.0
        self._observer: BaseObserver | None = None
        self._watched: tuple[int, int] | None = None
        """The device and inode of the folder that is watched."""
        self._unopened: tuple[int, int] | None = None
        """Those of a folder that watchdog has failed to open once."""
        self._polling = False

    def read(self) -> Catalog:
        return scan(self._locate())

    def rescan(self) -> None:
        self._hint(_WHOLE_OUTPUT, False)

    def expect(self, key: str) -> None:
        # watchdog holds back a folder's move for half a second, to see where it came from.
        self._hint(tuple(key.split("/")), False)

    def _hint(self, place: ScannedFolder, root_lost: bool) -> None:
        with self._lock:
            self._dirty.add(place)
            self._root_lost |= root_lost
            self._last_hint = time.monotonic()
        self._wake.set()

    def _follow(self) -> None:
        try:
            self._watch()
        finally:
            self._disarm()

    def _watch(self) -> None:
        """Scans the folders that events hint at, and now and then the whole output, which is an *audit*.

        If an audit finds a change, and no event comes around that time, events are not to be trusted and it polls.
        """
        scanner = Scanner(self._locate(), self._check_cancelled)
        # The first catalog does not wait for the watch, which takes longer to set up than a scan.
        scanner.scan(so_far=self._listener.so_far)
        self._listener.found(scanner.catalog)
        next_audit = 0.0
        unannounced_at: float | None = None
        while True:
            self._check_cancelled()
            scanner.output = self._locate()
            rearmed = self._keep_armed(scanner.output)
            with self._lock:
                places, self._dirty = self._dirty, set()
            began = time.monotonic()
            audit = began >= next_audit
            hinted = rearmed or bool(places) or bool(scanner.unsettled)
            places.update(scanner.unsettled)
            if rearmed or audit:
                places.add(_WHOLE_OUTPUT)
            if places and scanner.scan(places):
                self._listener.found(scanner.catalog)
                if not hinted and self._observer and unannounced_at is None:
                    unannounced_at = began
            now = time.monotonic()
            if unannounced_at is not None and now - unannounced_at > _EVENT_GRACE_SECONDS:
                if self._last_hint < unannounced_at - _EVENT_GRACE_SECONDS:
                    self._poll("This folder does not announce its changes")
                    next_audit = now
                unannounced_at = None
            if audit:
                next_audit = now + self._seconds_between_audits(now - began)
            if self._wake.wait(_BEAT_SECONDS) and not self._stopping:
                time.sleep(_GATHER_SECONDS)
                self._wake.clear()

    def _seconds_between_audits(self, scan_seconds: float) -> float:
        """However large the output, looking at all of it takes a small share of the time."""
        if self._polling:
            return max(_POLL_SECONDS, scan_seconds * 4)
        return max(AUDIT_SECONDS, scan_seconds * 100)

    def _keep_armed(self, output: Path) -> bool:
        """Watch the folder that is there now. Deleting the watched one ends its events without a word.

        Returns whether the watch was changed, as events may then have been missed.
        """
        # A command reads once and watches nothing, so it does not load watchdog.
        from runbox_desktop.sources.runs.hints import observer_for

        try:
            status = output.stat()
            identity = (status.st_dev, status.st_ino)
        except OSError:
            identity = None
        with self._lock:
            lost, self._root_lost = self._root_lost, False
        dead = self._observer is not None and not all(emitter.is_alive() for emitter in self._observer.emitters)
        if identity == self._watched and not lost and not dead:
            return False
        self._disarm()
        self._watched = identity
        if identity and not self._polling:
            try:
                self._observer = observer_for(os.path.realpath(output), self._hint)
                self._observer.start()
                self._unopened = None
            except (FileNotFoundError, NotADirectoryError):
                self._disarm()
                self._watched = None
            except OSError as error:
                self._poll(f"This folder can't be watched ({error.strerror or error})")
            except queue.Empty:
                # On Windows, watchdog opens the folder on a thread of its own, and waits in vain if that fails.
                # The first time, the folder may only have been deleted meanwhile.
                if self._unopened == identity:
                    self._poll("This folder can't be watched")
                else:
                    self._disarm()
                    self._unopened = identity
                    self._watched = None
        return True

    def _poll(self, why: str) -> None:
        self._disarm()
        self._polling = True
        self._listener.notice(f"{why}, so it is polled. New runs may take longer to appear.")

    def _disarm(self) -> None:
        observer, self._observer = self._observer, None
        if observer:
            observer.stop()
            if observer.is_alive():
                observer.join()
