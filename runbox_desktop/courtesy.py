"""Letting the GUI thread finish what it is doing.

It takes Python's lock anew for each of the thousands of calls in a repaint, and would wait each time behind a
busy worker. So a worker that computes for long gives way while the GUI thread is awake.
"""

import threading
import time

_LONGEST_WAIT, _TURN = 0.1, 0.01
_turn_ends = 0.0

gui_rests = threading.Event()
gui_rests.set()


def give_way() -> None:
    global _turn_ends
    # A GUI thread that never rests, or that waits for this worker, still leaves it a turn now and then.
    if not gui_rests.is_set() and time.monotonic() > _turn_ends and not gui_rests.wait(_LONGEST_WAIT):
        _turn_ends = time.monotonic() + _TURN
