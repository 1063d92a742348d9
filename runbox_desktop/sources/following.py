"""Reading a source once, or following it as it changes."""

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, Protocol

from runbox_desktop.core.runs.catalog import Catalog

_POLL_SECONDS = 0.3
_STOP_SECONDS = 1.0
_WORK_SECONDS, _REST_SECONDS = 0.008, 0.003


class Listener(NamedTuple):
    """Each is called on the follower's thread."""

    found: Callable[[Catalog], None]
    so_far: Callable[[Catalog], None] = lambda _: None
    """Part of the first catalog, if that takes long."""
    notice: Callable[[str], None] = lambda _: None


class _Stopped(Exception):
    pass


class Follower(ABC):
    def __init__(self) -> None:
        self._wake = threading.Event()
        self._stopping = False
        self._rest_at = 0.0
        self._thread = threading.Thread(target=self._run, name=type(self).__name__, daemon=True)

    @abstractmethod
    def read(self) -> Catalog:
        """All that is there now, with no thread."""

    @abstractmethod
    def _follow(self) -> None:
        """Tell the listener of the first catalog and of each new one, calling `_check_cancelled` often."""

    def start(self, listener: Listener) -> None:
        self._listener = listener
        # A small project is read in one go.
        self._rest_at = time.monotonic() + _POLL_SECONDS
        self._thread.start()

    def expect(self, key: str) -> None:
        """Look for this item at once, because the window itself has just written it."""
        self._wake.set()

    def rescan(self) -> None:
        self._wake.set()

    def stop(self) -> None:
        self._stopping = True
        self._wake.set()
        # Setting up the watch on a huge output can't be cut short. The thread then ends by itself.
        self._thread.join(_STOP_SECONDS)

    def _check_cancelled(self) -> None:
        if self._stopping:
            raise _Stopped
        # In small pieces: the GUI thread takes Python's lock anew for each call into Qt, and would wait each time.
        if self._thread.is_alive() and time.monotonic() > self._rest_at:
            time.sleep(_REST_SECONDS)
            self._rest_at = time.monotonic() + _WORK_SECONDS

    def _run(self) -> None:
        with suppress(_Stopped):
            self._follow()


class Reader(Protocol):
    catalog: Catalog

    def refresh(self) -> bool:
        """Returns whether the catalog changed."""


class Poller(Follower):
    """For a source that is cheap to ask whether it has changed. `reader` is given a function to call often."""

    def __init__(self, reader: Callable[[Callable[[], None]], Reader]) -> None:
        super().__init__()
        self._reader = reader(self._check_cancelled)

    def read(self) -> Catalog:
        self._reader.refresh()
        return self._reader.catalog

    def _follow(self) -> None:
        self._listener.found(self.read())
        while True:
            self._wake.wait(_POLL_SECONDS)
            self._wake.clear()
            self._check_cancelled()
            if self._reader.refresh():
                self._listener.found(self._reader.catalog)
