"""A progress bar on stderr, when that is a terminal."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_WIDTH = 28
_REDRAW_SECONDS = 0.1


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float], None]]:
    """Gives a function that takes the share that is done."""
    drawn_at, shown = 0.0, sys.stderr is not None and sys.stderr.isatty()

    def draw(share: float) -> None:
        nonlocal drawn_at
        if shown and time.monotonic() - drawn_at > _REDRAW_SECONDS:
            drawn_at, filled = time.monotonic(), round(share * _WIDTH)
            print(
                f"\r{title} [{'#' * filled}{'.' * (_WIDTH - filled)}] {share:4.0%}", end="", file=sys.stderr, flush=True
            )

    try:
        yield draw
    finally:
        if drawn_at:
            print("\r" + " " * (len(title) + _WIDTH + 8), end="\r", file=sys.stderr, flush=True)
