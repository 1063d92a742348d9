"""Letting the GUI thread finish what it is doing.

It takes Python's lock anew for each of the thousands of calls in a repaint, and would wait each time behind a busy
worker. So the GUI thread says when it begins such work, and a worker that computes for long gives way meanwhile.

Qt's own `awake` can't say it: with GLib, events are handled between `aboutToBlock` and `awake`.
"""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_LONGEST_WAIT, _TURN = 0.1, 0.01
_turn_ends = 0.0

gui_rests = threading.Event()
gui_rests.set()


@contextmanager
def right_of_way() -> Iterator[None]:
    """For the GUI thread."""
    outermost = gui_rests.is_set()
    gui_rests.clear()
    try:
        yield
    finally:
        if outermost:
            gui_rests.set()


def give_way() -> None:
    global _turn_ends
    # A GUI thread that never rests, or that waits for this worker, still leaves it a turn now and then.
    if not gui_rests.is_set() and time.monotonic() > _turn_ends and not gui_rests.wait(_LONGEST_WAIT):
        _turn_ends = time.monotonic() + _TURN


@contextmanager
def giving_way_at_each_call() -> Iterator[None]:
    """For a worker, around code that is not ours."""
    tracer = sys.gettrace()
    sys.settrace(tracer or (lambda *_: give_way()))
    try:
        yield
    finally:
        sys.settrace(tracer)
