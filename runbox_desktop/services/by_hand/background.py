"""Work that goes on beside the game: one piece at a time, of which only the newest is wanted."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from runbox_desktop.games.running_game import Watch

T = TypeVar("T")


class _Dropped(Exception):
    pass


class Background:
    """`post` has a function called on the owner's thread, which is the only one that uses this object."""

    def __init__(self, post: Callable[[Callable[[], object]], object]) -> None:
        self._post = post
        self._pool = ThreadPoolExecutor(1, "by hand")
        self._dropped: threading.Event | None = None

    @property
    def is_idle(self) -> bool:
        return self._dropped is None

    def start(self, work: Callable[[Watch], T], then: Callable[[T], object]) -> None:
        """Drops the work that is under way. What `work` raises is raised on the owner's thread."""
        self.drop()
        self._dropped = dropped = threading.Event()

        def check_cancelled() -> None:
            if dropped.is_set():
                raise _Dropped

        def run() -> T:
            check_cancelled()
            return work(Watch(check_cancelled))

        def deliver(done: Future[T]) -> None:
            if not dropped.is_set():
                self._dropped = None
                then(done.result())

        self._pool.submit(run).add_done_callback(lambda done: self._post(partial(deliver, done)))

    def drop(self) -> None:
        if self._dropped:
            self._dropped.set()
            self._dropped = None

    def close(self) -> None:
        self.drop()
        self._pool.shutdown()
