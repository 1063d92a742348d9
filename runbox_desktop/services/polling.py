"""Following a source that is cheap to ask whether it has changed: a ledger, or a folder of batches."""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol

from runbox_desktop.core.catalog import Catalog
from runbox_desktop.courtesy import give_way

_BEAT_SECONDS = 0.3


class Source(Protocol):
    catalog: Catalog

    def refresh(self) -> bool: ...


class _Stopped(Exception):
    pass


class Poller:
    """Calls back from its own thread with the first catalog and each new one."""

    def __init__(self, source: Callable[[Callable[[], None]], Source], on_catalog: Callable[[Catalog], None]) -> None:
        """`source` is given a function to call often, which raises when it is time to stop."""
        self._source, self._on_catalog = source, on_catalog
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="poller", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        if self._thread.is_alive():
            self._thread.join()

    def rescan(self) -> None:
        """It is never more than a beat behind."""

    def _breathe(self) -> None:
        give_way()
        if self._stopping.is_set():
            raise _Stopped

    def _run(self) -> None:
        with suppress(_Stopped):
            source = self._source(self._breathe)
            source.refresh()
            self._on_catalog(source.catalog)
            while not self._stopping.wait(_BEAT_SECONDS):
                if source.refresh():
                    self._on_catalog(source.catalog)
