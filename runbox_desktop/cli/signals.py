"""Ending long work in good order at Ctrl+C."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def cancelled_by_signals() -> Iterator[threading.Event]:
    """Gives an event that is set by Ctrl+C, or by a request to end the process."""
    cancel = threading.Event()
    before = {}
    if threading.current_thread() is threading.main_thread():
        for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
            number = getattr(signal, name, None)
            # nohup ignores SIGHUP so that the batch outlives its terminal.
            if number and (name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN):
                before[number] = signal.signal(number, lambda *_: cancel.set())
    try:
        yield cancel
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


@contextmanager
def interruptible() -> Iterator[Callable[[], None]]:
    """Gives a function for any thread to call often. After a signal, it raises KeyboardInterrupt."""
    with cancelled_by_signals() as cancel:

        def check_cancelled() -> None:
            if cancel.is_set():
                raise KeyboardInterrupt

        yield check_cancelled
